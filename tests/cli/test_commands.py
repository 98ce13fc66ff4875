"""`ask`, `search`, `diagram` and `doctor`, and the one line that bad input gets."""

import json
import os
import socket
import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest
from PIL import Image

from quoth import Result
from quoth.cli.main import main

REFUND = "How long is the refund window?"


@pytest.fixture
def quoth(sample_graph, capsys):
    settings = sample_graph.app.settings

    def run(command, *arguments):
        corpus = [] if "--corpus" in arguments else ["--corpus", str(settings.corpus)]
        code = main([command, *corpus, "--home", str(settings.home), *map(str, arguments)])
        return code, *capsys.readouterr()

    return run


def test_an_answer_in_a_pipe_is_plain(quoth):
    code, out, _ = quoth("ask", REFUND)
    assert code == 0
    assert "[1] policies/refunds.md:5" in out
    assert "retrieve → plan → answer" in out
    assert "\x1b" not in out


def test_a_refusal_exits_1_and_shows_the_nearest_passages(quoth):
    code, out, _ = quoth("ask", "Which bank handles the refunds?")
    assert code == 1
    assert "Nearest passages:\n  policies/refunds.md" in out


def test_json_is_the_record_that_python_gives(quoth, sample_graph):
    printed = json.loads(quoth("ask", REFUND, "--json")[1])
    invoked = sample_graph.invoke({"question": REFUND}, {"configurable": {"thread_id": "same-record"}})
    assert printed.keys() == invoked.keys() == Result.model_fields.keys()
    assert printed["citations"] == invoked["citations"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_batch_goes_on_past_a_bad_line(quoth, tmp_path, encoding):
    lines = [
        '{"question": "7 × 8", "thread_id": "T"}',
        "oops",
        '{"question": ""}',
        "",
        '{"question": "double that", "thread_id": "T"}',
    ]
    (tmp_path / "batch").write_bytes("\r\n".join(lines).encode(encoding))
    code, out, _ = quoth("ask", "--batch", tmp_path / "batch")
    records = [json.loads(line) for line in out.splitlines()]
    assert (code, [record["status"] for record in records]) == (0, ["answered", "error", "refused", "answered"])
    assert records[1]["answer"].startswith("Line 2: ")
    assert records[3]["computed"][0]["value"] == 112


def test_a_batch_in_a_pipe_answers_each_line_before_the_next_and_survives_junk(sample_graph):
    settings = sample_graph.app.settings
    command = [sys.executable, "-X", "importtime", "-m", "quoth.cli", "ask", "--batch", "-"]
    command += ["--corpus", settings.corpus, "--home", settings.home]
    lines = [b'{"question": "7 * 8"}', bytes(range(8)) * 9, b"x" * 9_000_000, '{"question": "2 × 3"}'.encode("cp1252")]
    with (
        Path("imports").open("w") as imports,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=imports) as batch,
    ):
        answers = []
        for line in lines:
            batch.stdin.write(line + b"\n")
            batch.stdin.flush()
            answers.append(json.loads(batch.stdout.readline())["answer"])
    assert batch.returncode == 0
    for answer, said in zip(answers, ["= 56", "Line 2: It is not text", "Line 3: It is over", "= 6"], strict=True):
        assert said in answer
    assert "rich.console" not in Path("imports").read_text()


def test_corpus_may_be_repeated_and_file_narrows_it(quoth, tmp_path):
    for folder, text in {"north": "The north gate opens at seven.", "south": "The south gate opens at nine."}.items():
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "gate.md").write_text(text)
    (tmp_path / "private.md").write_text("The west gate opens at five.")
    both = ["--corpus", tmp_path / "north", "--corpus", tmp_path / "south"]
    assert json.loads(quoth("index", *both, "--json")[1])["added"] == ["north/gate.md", "south/gate.md"]
    assert "[1] south/gate.md:1" in quoth("ask", "When does the south gate open?", *both)[1]
    for folder in ("north", "south"):
        record = json.loads(quoth("ask", "When does the gate open?", *both, "--file", folder, "--json")[1])
        assert {cited["source"] for cited in record["citations"] + record["nearest"]} == {f"{folder}/gate.md"}


def test_search_shows_as_many_as_were_asked_for(quoth):
    found = json.loads(quoth("search", "pair the mast with the hub", "--limit", 7, "--json")[1])
    assert (len(found), found[0]["source"]) == (7, "guides/installation.md")


def test_search_keeps_to_the_chosen_files(quoth):
    found = json.loads(quoth("search", "pair the mast with the hub", "--set", "files=policies", "--json")[1])
    assert {hit["source"].partition("/")[0] for hit in found} == {"policies"}
    code, _, error = quoth("search", "mast", "--set", "files=polices")
    assert code == 2 and "No indexed file or folder is called 'polices'" in error


def test_the_diagram_marks_the_path_of_a_turn(quoth):
    quoth("ask", "What is 2 + 2?", "--thread", "drawn")
    assert "plan ==> act" in quoth("diagram", "--thread", "drawn")[1]
    assert "[observe]" in quoth("diagram", "--format", "ascii")[1]
    assert len(ET.fromstring(quoth("diagram", "--format", "svg")[1]).findall(".//*[@data-node]")) == 8


def test_the_diagram_as_a_picture(capsysbinary):
    assert main(["diagram", "--format", "png"]) == main(["diagram", "--output", "graph.png"]) == 0
    assert Image.open("graph.png").format == "PNG"
    assert capsysbinary.readouterr().out == Path("graph.png").read_bytes() + b"Wrote graph.png.\n"


def test_doctor_prints_no_password(quoth, postgres_url):
    with socket.socket() as reserved:  # ours, and nothing listens on it
        reserved.bind(("127.0.0.1", 0))
        at = f"ann:hunter2@127.0.0.1:{reserved.getsockname()[1]}"
        down = ["--set", f"chroma_url=http://{at}", "--ollama-url", f"http://{at}", "--model", "any"]
        code, out, err = quoth(
            "doctor", *down, "--set", f"postgres_url=postgresql://{at}/db", "--set", "store_timeout=0.3"
        )
        out += quoth("doctor", "--openai-url", f"http://{at}/v1", "--model", "any")[1]
    assert code == 2 and out.count("FAIL") == 4
    _, sound, _ = quoth(
        "doctor", "--set", f"postgres_url={postgres_url}{'&' if '?' in postgres_url else '?'}password=hunter2"
    )
    assert "ok   threads   in PostgreSQL at" in sound and "hunter2" not in out + err + sound


def test_doctor_accepts_pgbouncer_in_either_mode(quoth, pgbouncer):
    for mode in ("transaction", "session"):
        assert quoth("doctor", "--set", f"postgres_url={pgbouncer.url(mode)}")[0] == 0


def test_doctor_loads_no_model(quoth, monkeypatch):
    monkeypatch.setattr("quoth.models.cache.load_network", lambda *_: pytest.fail("It loaded a model."))
    assert quoth("doctor")[0] == 0


def test_doctor_requires_every_model_but_the_judge_and_the_checker(quoth, tmp_path):
    code, out, _ = quoth("doctor", "--set", f"models_dir={tmp_path}", "--set", f"cache_dir={tmp_path / 'cache'}")
    *required, judge, checker = [line for line in out.splitlines() if " encoder " in line]
    assert code == 2 and all(line.startswith("FAIL") for line in required)
    assert judge.startswith("ok") and "lighter signals" in judge and not (tmp_path / "cache").exists()
    assert checker.startswith("ok") and "words alone" in checker


@pytest.mark.parametrize("error", [KeyError("password=hunter2\nsecond line"), BaseException("a panic in Rust")])
def test_an_unexpected_error_is_one_line_and_exit_2(quoth, monkeypatch, error):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr("quoth.cli.session.open_graph", fail)
    code, out, err = quoth("ask", REFUND)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert err.startswith(f"quoth: Unexpected error: {type(error).__name__}") and "hunter2" not in err
    assert "in fail" in quoth("ask", REFUND, "--traceback")[2]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_one_line_and_exit_2():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [sys.executable, "-m", "quoth.cli", "threads", "list"], stdout=full, stderr=subprocess.PIPE
        )
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)


def test_doctor_passes_a_sound_set_up_and_fails_an_empty_corpus(quoth, tmp_path):
    assert quoth("doctor")[0] == 0
    code, out, _ = quoth("doctor", "--corpus", tmp_path)
    assert code == 2
    assert "FAIL corpus" in out


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--corpus", "{tmp}/nowhere"], "does not exist"),
        (["--corpus", "{tmp}/empty"], "no text to answer from"),
        (["--home", "{tmp}/file/home"], "home"),
        (["--set", "strictnes=1"], "Did you mean 'strictness'?"),
        (["--strictness", "3"], "less than or equal to 1"),
    ],
)
def test_a_fault_of_set_up_is_one_line_and_exit_2(quoth, tmp_path, arguments, said):
    (tmp_path / "empty").mkdir()
    (tmp_path / "file").touch()
    code, out, err = quoth("ask", REFUND, *(argument.format(tmp=tmp_path) for argument in arguments))
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert said in err


def test_a_model_that_cannot_be_downloaded_is_one_line_and_exit_2(sample_corpus, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub"), "QUOTH_CACHE_DIR": str(tmp_path / "built")}
    command = [sys.executable, "-m", "quoth.cli", "ask", REFUND, "--corpus", sample_corpus, "--home", tmp_path / "home"]
    done = subprocess.run(command, env=os.environ | offline, capture_output=True, text=True)
    assert done.returncode == 2
    assert "Traceback" not in done.stderr
    assert "QUOTH_MODELS_DIR" in done.stderr.splitlines()[-1]


def test_one_question_on_an_indexed_folder_does_not_import_chroma(quoth, sample_graph):
    assert quoth("index")[0] == 0
    places = ["--corpus", sample_graph.app.settings.corpus, "--home", sample_graph.app.settings.home]
    command = [sys.executable, "-X", "importtime", "-m", "quoth.cli", "ask", *places, REFUND]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "policies/refunds.md:5" in done.stdout
    assert " langgraph\n" in done.stderr and " chromadb\n" not in done.stderr


@pytest.mark.parametrize(
    ("command", "unwanted"), [("--help", "pydantic"), ("--help", "rich"), ("diagram", "onnxruntime")]
)
def test_a_command_imports_only_what_it_needs(command, unwanted):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "quoth.cli", command], capture_output=True, text=True
    )
    assert done.returncode == 0
    assert f" {unwanted}\n" not in done.stderr
