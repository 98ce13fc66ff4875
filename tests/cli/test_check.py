"""`quoth check`."""

import io
import json
from contextlib import nullcontext
from pathlib import Path

import pytest

from quoth.cli.main import main
from tests.server.documents import pdf_of

TRUE, FALSE = "Refunds are possible for thirty days after delivery.", "Refunds are possible for 60 days after delivery."


@pytest.fixture
def quoth(sample_graph, capsys, monkeypatch):
    monkeypatch.setattr("quoth.cli.session.open_graph", lambda *_, **__: nullcontext(sample_graph))

    def run(*arguments, stdin=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin.encode()))))
        return main(["check", *map(str, arguments)]), *capsys.readouterr()

    return run


def test_the_exit_code_gates_a_pipeline(quoth):
    assert quoth("-", stdin=f"# Refunds\n\n{TRUE}")[0] == 0
    code, out, _ = quoth("-", stdin=f"{TRUE} \x1b[2J{FALSE}")
    assert code == 1
    assert "The text has “60 days”, and the document has “30 days”.\n" in out
    assert "policies/refunds.md:5-6" in out and "1 supported, 1 contradicted" in out and "\x1b" not in out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_json_and_the_report_are_the_same_however_the_file_was_saved(quoth, tmp_path, encoding):
    (tmp_path / "draft.txt").write_bytes(f"Dear Renée,\r\n\r\n{FALSE}\r\n".encode(encoding))
    record = json.loads(quoth(tmp_path / "draft.txt", "--json", "--output", tmp_path / "report.html")[1])
    assert [(each["text"], each["start"], each["verdict"]) for each in record["claims"]] == [
        ("Dear Renée,", 0, "no_claim"),
        (FALSE, 13, "contradicted"),
    ]
    assert "<mark>60 days</mark>" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_batch_goes_on_after_a_bad_line(quoth):
    lines = [{"text": TRUE}, {"question": TRUE}, {"text": TRUE, "options": {"files": ["reference/repairs.csv"]}}]
    code, out, _ = quoth("--batch", "-", stdin="".join(json.dumps(line) + "\n" for line in lines))
    records = [json.loads(line) for line in out.splitlines()]
    assert (code, [each["all_supported"] for each in records]) == (0, [True, False, False])
    assert 'Write each line as {"text": "..."}' in records[1]["error"]
    assert records[2]["claims"][0]["verdict"] == "not_found"


@pytest.mark.parametrize(
    ("name", "content", "more", "cause"),
    [
        ("gone.md", None, [], "No such file"),
        ("empty.md", b"", [], "has no words"),
        ("long.txt", b"Word. " * 100_000, [], "too long"),
        ("long.pdf", lambda: pdf_of(*["A page."] * 101), [], "100 pages"),
        ("old.doc", b"x", [], "Save it as DOCX"),
        ("broken.pdf", b"%PDF-1.7 nothing", [], "damaged"),
        ("draft.html", b"<p>A claim.</p>", ["--output", "draft.html"], "would replace"),
        ("draft.md", b"A claim.", ["--output", "report.pdf"], "A report is HTML"),
        ("draft.md", b"A claim.", ["--file", "nowhere"], "No indexed file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_exits_2_with_one_line(quoth, name, content, more, cause):
    if content is not None:
        Path(name).write_bytes(content() if callable(content) else content)
    code, out, err = quoth(name, *more)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err
