"""A thread as JSON or Markdown."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from quoth.citations import GUESS_NOTE, reference, references
from quoth.errors import QuothError
from quoth.markdown_text import markdown_line, markdown_text
from quoth.records import Citation, Result
from quoth.storage.transcripts import Thread, Turn
from quoth.threads.replay import ReplayStep

_FORMAT = 1


def as_json(thread: Thread, steps: Sequence[ReplayStep]) -> str:
    """The transcript, and every step of its replay."""
    whole = {"format": _FORMAT, **thread.model_dump(mode="json"), "steps": [s.model_dump(mode="json") for s in steps]}
    return json.dumps(whole, indent=2) + "\n"


def as_markdown(thread: Thread) -> str:
    """The questions, answers and quotes, for a person to read."""
    blocks = [f"# Thread {markdown_line(thread.thread_id)}"]
    for turn in thread.transcript:
        blocks += _turn(turn)
    return "\n\n".join(blocks) + "\n"


def write_private(path: Path, text: str) -> None:
    """Write a new file that only its user can read. One that exists is left alone."""
    try:
        with open(path.expanduser(), "x", encoding="utf-8", opener=lambda name, how: os.open(name, how, 0o600)) as file:
            file.write(text)
    except OSError as error:
        raise QuothError(f"Cannot write {path} ({error.strerror}). Choose another file.") from None


def _turn(turn: Turn) -> list[str]:
    result = turn.result
    return [
        f"## {turn.turn}. {markdown_line(turn.question)}",
        *([f"*{markdown_line(result.limit)}*"] if result.limit else []),
        markdown_text(result.answer).replace("\n", "  \n"),
        *_sources(result),
        *(_quoted(f"{GUESS_NOTE}:" if citation.guess else "Nearest:", citation) for citation in result.nearest),
        *(f"Warning: {markdown_line(warning.message)}" for warning in result.warnings),
        f"*{turn.finished_at:%Y-%m-%d %H:%M} UTC, {_outcome(result)}*",
    ]


def _sources(result: Result) -> list[str]:
    """A quoted answer has its quotes in it already."""
    if result.style == "written":
        return [_quoted(f"[{number}]", citation) for number, citation in enumerate(result.citations, 1)]
    return [markdown_line(entry.label) for entry in references(result) if entry.number]


def _outcome(result: Result) -> str:
    if result.status != "answered":
        return f"refused ({result.reason})" if result.reason else "damaged"
    return f"answered, confidence {result.confidence:.2f}" + (", worth checking" if result.needs_human_review else "")


def _quoted(marker: str, citation: Citation) -> str:
    quote = "\n".join(f"> {line}" for line in markdown_text(citation.quote).split("\n"))
    return f"{marker} {markdown_line(reference(citation).label)}\n\n{quote}"
