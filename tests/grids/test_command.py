"""`quoth grid`."""

import json
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, nullcontext, suppress

import pytest

from quoth.cli.main import main

RENT = "How much is the rent?"


@pytest.fixture
def quoth(start, capsys, monkeypatch):
    app = start().app
    monkeypatch.setattr("quoth.cli.session.open_app", lambda *_: nullcontext(app))
    return lambda *arguments: (main(["grid", *map(str, arguments)]), *capsys.readouterr())


def test_the_terminal_shows_a_table_with_places_and_no_escape_codes(quoth, leases):
    (leases / "\x1b[2J[red]broken.docx").write_bytes(b"no")
    code, out, err = quoth("[b]Deposit: How much is the deposit?")
    assert code == 0 and "\x1b" not in out + err
    assert all(text in out for text in ("│ [b]Deposit", "│ £1,325", "(line 15", "│ Not found", "[red]broken.docx"))
    assert "broken.docx was not read" in err


def test_a_narrow_terminal_shows_one_document_under_another(quoth, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "40")
    out = quoth(f"Rent: {RENT}", "Deposit: How much is the deposit?", "--file", "mill-cottage.md")[1]
    assert "│" not in out and out.index("mill-cottage.md") < out.index("£1,400") < out.index("Deposit")


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_a_file_of_questions_is_the_same_however_it_was_saved(quoth, leases, encoding, end):
    lines = ["# Money", f"1. Rent (£): {RENT} ", "", "- Who is the tenant?"]
    (leases / "asked.txt").write_bytes(end.join(lines).encode(encoding))
    record = json.loads(quoth("--questions", leases / "asked.txt", "--json")[1])
    assert (record["questions"], record["labels"][0]) == ([RENT, "Who is the tenant?"], "Rent (£)")
    assert [row["source"] for row in record["rows"]] == ["birch-lane.md", "canal-wharf.txt", "mill-cottage.md"]
    assert record["rows"][2]["cells"][1]["short"] == "Joel Navarro"


def test_a_saved_grid_is_listed_opened_and_deleted(quoth, tmp_path):
    name = json.loads(quoth(RENT, "--file", "mill-cottage.md", "--json")[1])["grid_id"]
    assert quoth("--list")[1].startswith(name)
    assert "0 asked now" in quoth("--open", name, "--output", tmp_path / "out.md")[1]
    assert "£1,400" in (tmp_path / "out.md").read_text(encoding="utf-8")
    assert quoth("--delete", name)[0] == 0 and "no grids yet" in quoth("--list")[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give either questions"),
        ([RENT, "--list"], "Give either questions"),
        ([RENT, "--output", "grid.pdf"], ".csv, .xlsx"),
        ([RENT, "--output", "nowhere/grid.csv"], "no folder nowhere"),
        (["--questions", "missing.txt"], "Cannot read missing.txt"),
        (["--questions", "a.md", "--output", "a.md"], "would replace"),
        (["--open", "unknown"], "no grid 'unknown'"),
    ],
)
def test_a_fault_is_one_line_before_any_work(quoth, arguments, message):
    code, out, err = quoth(*arguments)
    assert (code, out, err.count("\n")) == (2, "", 1) and message in err


def test_a_run_survives_an_interrupt_and_a_kill(start, leases, tmp_path):
    def stored():
        with suppress(sqlite3.Error), closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as opened:
            return opened.execute("SELECT COUNT(*) FROM quoth_grid_cells").fetchone()[0]
        return 0

    database, questions = tmp_path / "home" / "grids.sqlite", [f"What does clause {n} say of rent?" for n in range(25)]
    command = [sys.executable, "-m", "quoth.cli", "grid", "--corpus", leases, "--home", database.parent, "--json"]
    for how, code in ((signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)):
        before = stored()
        with subprocess.Popen([*command, *questions], stderr=subprocess.PIPE, text=True) as process:
            while stored() == before and process.poll() is None:
                time.sleep(0.01)
            process.send_signal(how)
            assert "Traceback" not in process.stderr.read()
        assert process.returncode == code
    done = stored()
    record = json.loads(subprocess.run([*command, *questions], capture_output=True, check=True).stdout)
    assert 0 < record["asked"] == 75 - done < 74
