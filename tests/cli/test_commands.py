"""`ask`, `search`, `diagram` and `doctor`, and the one line that bad input gets."""

import json
import os
import subprocess
import sys
import xml.etree.ElementTree as ET

import pytest

from quoth import Result
from quoth.cli.main import main

REFUND = "How long is the refund window?"


@pytest.fixture
def quoth(sample_graph, capsys):
    settings = sample_graph.deps.settings

    def run(command, *arguments):
        code = main([command, "--corpus", str(settings.corpus), "--home", str(settings.home), *map(str, arguments)])
        return code, *capsys.readouterr()

    return run


def test_an_answer_in_a_pipe_is_plain(quoth):
    code, out, _ = quoth("ask", REFUND)
    assert code == 0
    assert "[1] policies/refunds.md:5-6" in out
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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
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


def test_search_shows_as_many_as_were_asked_for(quoth):
    found = json.loads(quoth("search", "pair the mast with the hub", "--limit", 7, "--json")[1])
    assert (len(found), found[0]["source"]) == (7, "guides/installation.md")


def test_the_diagram_marks_the_path_of_a_turn(quoth):
    quoth("ask", "What is 2 + 2?", "--thread", "drawn")
    assert "plan ==> act" in quoth("diagram", "--thread", "drawn")[1]
    assert "[observe]" in quoth("diagram", "--format", "ascii")[1]
    assert len(ET.fromstring(quoth("diagram", "--format", "svg")[1]).findall(".//*[@data-node]")) == 8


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


@pytest.mark.parametrize(("command", "unwanted"), [("--help", "langgraph"), ("diagram", "onnxruntime")])
def test_a_command_imports_only_what_it_needs(command, unwanted):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "quoth.cli", command], capture_output=True, text=True
    )
    assert done.returncode == 0
    assert unwanted not in done.stderr
