"""`quoth threads` and `quoth memory`."""

import json
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest

from quoth.cli.threads import parse_age
from quoth.errors import QuothError
from tests.threads.asking import REFUNDS, SUM, ask, on


@pytest.fixture
def graph(make_graph):
    return make_graph()


def test_a_threads_life_on_the_command_line(graph, quoth):
    assert "No threads yet" in quoth("threads", "list")
    ask(graph, f"{REFUNDS} \x1b[2J")
    graph.invoke({"question": SUM}, on("t"), interrupt_before=["act"])
    shown = [quoth("threads", "list"), quoth("threads", "show", "t"), quoth("threads", "replay", "t"), quoth("memory")]
    assert "(unfinished)" in shown[0] and "quoth threads resume t" in shown[1]
    assert "policies/refunds.md:5-6" in shown[1] and "policies/refunds.md:5-6" in shown[2]
    assert not any("\x1b" in text for text in shown)

    assert "1081" in quoth("threads", "resume", "t")
    assert "call: calculator" in quoth("threads", "replay", "t", "--turn", "2")
    assert "0 of 2 changed" in quoth("threads", "replay", "t", "--rerun")
    fork = quoth("threads", "fork", "t", "--turn", "1").strip()
    assert json.loads(quoth("threads", "show", fork, "--json"))["turns"] == 1
    assert json.loads(quoth("threads", "export", "t"))["turns"] == 2
    quoth("threads", "export", "t", "--output", "t.md")
    assert Path("t.md").read_text().startswith("# Thread t") and Path("t.md").stat().st_mode & 0o077 == 0
    assert "Choose another file" in quoth("threads", "export", "t", "--output", "t.md", code=2)

    assert "no thread 't'" in quoth("threads", "delete", "t", "--owner", "ann", code=2)
    quoth("threads", "delete", "t")
    assert len(json.loads(quoth("threads", "list", "--json"))) == 2
    assert "No thread is that old" in quoth("threads", "prune", "--older-than", "30d")
    assert quoth("threads", "prune", "--older-than", "0s").count("Deleted") == 2


def test_marks_become_cases_and_a_saved_report_is_private(graph, quoth):
    assert "No marks yet" in quoth("threads", "marks")
    ask(graph, REFUNDS)
    assert "Marked turn 1 right" in quoth("threads", "mark", "t", "right")
    assert json.loads(quoth("threads", "marks"))["id"]
    quoth("threads", "marks", "--output", "cases.jsonl")
    quoth("eval", "cases.jsonl", "--min-pass", "1", "--save", "run.json", "--html", "run.html")
    assert [Path(name).stat().st_mode & 0o077 for name in ("cases.jsonl", "run.json", "run.html")] == [0, 0, 0]
    assert REFUNDS in quoth("threads", "list", "--search", "refund")
    assert "No thread has" in quoth("threads", "list", "--search", "ferry")


def test_memory_is_shown_and_erased(graph, quoth):
    ask(graph, SUM)
    quoth("memory", "remember", "length", "brief")
    assert "length = brief" in quoth("memory") and SUM in quoth("memory", "show")
    assert "Cannot forget 'it'" in quoth("memory", "forget", "it", code=2)
    assert "erased: 2" in quoth("memory", "forget", "all")
    assert json.loads(quoth("memory", "--json")) == {"preferences": [], "episodes": []}


def test_listing_threads_imports_no_graph_index_or_model_code(graph):
    ask(graph, SUM)
    script = (
        "import sys; from quoth.cli.main import main; main(sys.argv[1:]);"
        "print({'langgraph', 'langchain_core', 'chromadb', 'opentelemetry', 'numpy', 'onnxruntime'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, "threads", "list", "--home", graph.app.settings.home]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert SUM in output and output.endswith("set()\n")


@pytest.mark.parametrize(("text", "hours"), [("30d", 720), (" 2 Weeks", 336), ("90min", 1.5), ("1.5", 36), ("12h", 12)])
def test_ages(text, hours):
    assert parse_age(text) == timedelta(hours=hours)


@pytest.mark.parametrize("text", ["6m", "6 months", "-1d", "", "d", "9" * 30])
def test_an_unclear_age_is_refused(text):
    with pytest.raises(QuothError, match="Write it like"):
        parse_age(text)
