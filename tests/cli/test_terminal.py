"""What a terminal and a pipe are shown: results, wrapped text and progress."""

import io
import re
import sys
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth import Result, Threads
from quoth.cli import progress
from quoth.cli.render import show_result
from quoth.cli.steps import replay_lines
from quoth.cli.terminal import show, show_lines
from quoth.cli.text import shortened
from tests.threads.asking import REFUNDS, ask

CITED = {"source": "notes.md", "quote": "**Ten** [days](http://example.invalid)", "lines": [3, 3]}


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def shown(monkeypatch):
    """Calls a function with a terminal 60 columns wide, and gives what it printed."""

    def shown(function, *arguments, stream=Terminal):
        with monkeypatch.context() as patch:
            for name, value in {"TERM": "xterm", "COLUMNS": "60"}.items():
                patch.setenv(name, value)
            for name in ("stdout", "stderr"):
                patch.setattr(sys, name, screen := sys.stdout if name == "stderr" else stream())
            function(*arguments)
        return screen.getvalue()

    monkeypatch.delenv("NO_COLOR", raising=False)
    return shown


def test_a_probable_answer_is_worded_and_styled_apart_from_a_sure_one(shown):
    sure = Result(status="answered", answer="Ten days [1]", citations=[CITED], needs_human_review=False)
    probable = sure.model_copy(update={"needs_human_review": True})
    assert shown(show_result, sure).startswith("Ten days [1]")
    assert re.match(r"\x1b\[1;33mThis may be it.*\n\x1b\[3mTen days", shown(show_result, probable))
    assert shown(show_result, probable, stream=io.StringIO).startswith("This may be it.")


def test_a_disagreement_stands_before_the_answer_and_other_warnings_after(capsys):
    warnings = [{"code": "sources_disagree", "message": "They differ."}, {"code": "language", "message": "Odd."}]
    show_result(Result(status="answered", answer="Ten days", warnings=warnings, needs_human_review=False))
    out, err = capsys.readouterr()
    assert re.match(r"Sources disagree\W+They differ.\nTen days", out) and err == "warning: Odd.\n"


def test_a_nearest_passage_shows_its_preview(capsys):
    show_result(Result(status="refused", answer="No.", nearest=[{**CITED, "preview": "Ten days"}]))
    assert "notes.md:3\n    Ten days\n" in capsys.readouterr().out


def test_a_guess_comes_first_and_is_not_shortened(capsys):
    guess = {**CITED, "preview": f"{'Ten days. ' * 60}The end.", "guess": True}
    show_result(Result(status="refused", answer="No.", nearest=[guess, {**CITED, "preview": "Other"}]))
    assert re.search(r"(?s)Best guess.*The end\..*Nearest passages:.*Other", capsys.readouterr().out)


def test_a_documents_text_is_never_markup_or_an_escape_code(shown):
    text = "[bold]a[/bold] [/x] :smile: [link=x]12 True"
    assert shown(show, f"{text}\x1b[2J\u202e") == f"{text}\n"
    assert "[/x]" in shown(lambda: (bars := progress.TerminalProgress(), bars.status("[/x]"), bars.clear()))


def test_why_wraps_between_words_and_keeps_its_indent(shown, make_graph):
    ask(graph := make_graph(), REFUNDS)
    lines = [*replay_lines(Threads(graph).replay("t"))]
    rows = shown(show_lines, lines).splitlines()
    assert max(map(len, rows)) <= 60 < max(map(len, lines))
    assert " ".join(rows).split() == " ".join(lines).split()
    assert all(row.startswith("  ") for row in rows[1:])


@given(st.lists(st.text("abc", min_size=1, max_size=9)), st.integers(20, 60))
def test_shortening_cuts_no_word(words, width):
    short = shortened(" ".join(words), width)
    kept = short.removesuffix("…").split()
    assert len(short) <= width and kept == words[: len(kept)]


@pytest.mark.parametrize("stream", [Terminal, io.StringIO])
def test_a_download_shows_its_bytes_and_the_time_left(shown, monkeypatch, stream):
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=iter([0, 20, 21, 40, 50]).__next__))

    def download():
        report = progress.TerminalProgress()
        for megabytes in (0, 100, 110, 800, 1000):
            report("Downloading a-publisher/a-model-with-a-long-name (1000 MB)", megabytes * 1_000_000, 1_000_000_000)

    output = shown(download, stream=stream)
    assert "100 of 1,000 MB, 3 min left" in output and "800 of 1,000 MB, 10 s left" in output
    assert ("110 of" in output) == ("\x1b[?25h" in output) == (stream is Terminal)  # a bar gives the cursor back


def test_an_answer_shows_its_limit(capsys):
    show_result(Result(status="answered", answer="Ten days.", limit="Only in [b]lease.md"))
    assert "Only in [b]lease.md.\n" in capsys.readouterr().out
