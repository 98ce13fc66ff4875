"""`quoth chat`, with piped lines and in a terminal."""

import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from quoth import Threads
from tests.threads.asking import REFUNDS, SUM, questions


@pytest.fixture
def graph(make_graph):
    return make_graph()


def test_chat_answers_and_obeys_its_commands(graph, quoth):
    typed = ["Hello!", "", "/why", "/help", "/remember brief", REFUNDS, "/sources", "/why", "/save notes.md"]
    typed += ["/retrieval sideways", "/retrieval tool", SUM, "/forget", "/dance", "/new", SUM, "/quit", "unheard"]
    output = quoth("chat", "--thread", "t", typed=typed)
    for expected in (
        "Hello! Ask me",
        "no answer yet",
        "/retrieval [prefix|tool|off]",
        "Remembered: length = brief.",
        "[1] policies/refunds.md:5",
        "**30 days**",
        "query: ",
        "'retrieval' is not valid",
        "Entries erased: 1.",
        "no command /dance",
    ):
        assert expected in output
    threads = Threads(graph)
    assert questions(threads.show("t")) == [REFUNDS, SUM]
    assert [thread.turns for thread in threads.list()] == [1, 2]
    assert [threads.replay("t", turn)[0].choices["retrieval"] for turn in (1, 2)] == ["prefix", "tool"]
    assert REFUNDS in Path("notes.md").read_text()
    assert "Going on after turn 2" in quoth("chat", "--thread", "t")


def test_a_number_opens_a_source_or_a_search_hit_in_its_context(graph, quoth):
    assert "No source [1]" in quoth("chat", typed=["1"])
    quoth("chat", "--thread", "t", typed=[REFUNDS])
    opened = quoth("chat", "--thread", "t", typed=["1"])
    [marked] = [line for line in opened.splitlines() if line.startswith("> ")]
    following = graph.app.index.passages("policies/refunds.md")[1]["sentences"][0]["plain"]
    assert "30 days" in marked and "**" not in opened and following in opened.partition(marked)[2]
    searched = quoth("chat", typed=["/search pair the mast with the hub", "[2]", "9", "/search"])
    second = searched.partition("[2] ")[2].splitlines()[0]
    assert f"\n{second}\n" in searched and "\n> " in searched
    assert "No source [9]" in searched and "Give a few words" in searched
    assert [thread.turns for thread in Threads(graph).list()] == [1]


def test_search_keeps_to_the_files_of_the_sitting(quoth):
    output = quoth("chat", "--file", "policies", typed=["/search pair the mast with the hub"])
    assert "[1] policies/" in output and "guides/" not in output


def test_a_tables_header_opens_at_the_row_that_was_cited(quoth):
    output = quoth("chat", typed=["What is the price of the Field?", "1"])
    assert [line[:14] for line in output.splitlines() if line.startswith("> ")] == ["> Model: Field"]


def test_a_refusals_nearest_passages_are_numbered_too(quoth):
    output = quoth("chat", typed=["Who signs off a refund?", "1"])
    assert "not answer:\n[1] policies/refunds.md" in output and "Nearest passages:\n[2] policies/refunds.md" in output
    assert "\n> " in output


def test_strictness_holds_for_the_sitting_and_thanks_is_no_greeting(graph, quoth):
    typed = ["/strictness", "/strictness 0,8", "/strictness 7", SUM, "Thanks!", "ok, thank you so much"]
    output = quoth("chat", "--thread", "t", typed=typed)
    assert "Strictness is 0.5.\nStrictness is 0.8." in output and "'strictness' is not valid" in output
    assert output.count("You're welcome.") == 2 and "Hello" not in output
    assert {step.choices["strictness"] for step in Threads(graph).replay("t")} == {0.8}


def test_ctrl_c_cancels_the_turn_and_the_chat_goes_on(graph, quoth, monkeypatch):
    def interrupted(*_):
        monkeypatch.setattr(graph.app.deps.memory, "preferences", preferences)
        signal.default_int_handler(signal.SIGINT, None)  # a shell has a background job ignore the signal itself

    preferences = graph.app.deps.memory.preferences  # `retrieve` reads them
    monkeypatch.setattr(graph.app.deps.memory, "preferences", interrupted)
    output = quoth("chat", "--thread", "t", typed=["What is 1 + 1?", SUM])
    assert "Cancelled." in output and "1081" in output
    assert questions(Threads(graph).show("t")) == [SUM]


def test_in_a_terminal_it_edits_lines_shows_the_node_and_passes_on_no_escape_code(tmp_path):
    (tmp_path / "kettle.txt").write_text("The kettle holds two litres\x1b]0;title\x07 of water.\x1b[41m\n")
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "quoth.cli", "chat", "--corpus", tmp_path / "kettle.txt", "--home", tmp_path / "h"]
    environment = {**os.environ, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    chat = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
    os.close(theirs)

    def shown_after(keys):
        """All that is shown until the next prompt, which starts by switching on bracketed paste."""
        os.write(ours, keys.encode())
        shown = b""
        while b"\x1b[?2004h" not in shown:
            shown += os.read(ours, 4096)
        return shown.decode(errors="replace")

    try:
        shown_after("")
        answer = shown_after("much water does the kettle hold?\x01How \r")  # Ctrl-A goes to the start of the line
        sources = shown_after("/sources\r")
        assert "retrieve…" in answer and "kettle.txt:1" in answer and "two litres of water" in sources
        assert not any(code in answer + sources for code in ("\x1b]0;", "\x1b[41m"))
        assert "Cancelled." in shown_after("half a line\x03")
        os.write(ours, b"\x04")
        assert chat.wait(60) == 0
    finally:
        chat.kill()
        chat.wait()
        os.close(ours)
