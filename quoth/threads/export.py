"""A thread as JSON or Markdown."""

import json
import re
from collections.abc import Sequence

from quoth.records import Citation
from quoth.storage.transcripts import Thread, Turn
from quoth.threads.replay import ReplayStep

_FORMAT = 1
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_MARKUP = re.compile(r"[\\`*_<&|~#$]|(?<=\])[(:]|^[ ]*(?:[-+=>]|\d+[.)](?= ))", re.MULTILINE)


def as_json(thread: Thread, steps: Sequence[ReplayStep]) -> str:
    """The transcript, and every step of its replay."""
    whole = {"format": _FORMAT, **thread.model_dump(mode="json"), "steps": [s.model_dump(mode="json") for s in steps]}
    return json.dumps(whole, indent=2) + "\n"


def as_markdown(thread: Thread) -> str:
    """The questions, answers and quotes, for a person to read."""
    blocks = [f"# Thread {_line(thread.thread_id)}"]
    for turn in thread.transcript:
        blocks += _turn(turn)
    return "\n\n".join(blocks) + "\n"


def _turn(turn: Turn) -> list[str]:
    result = turn.result
    outcome = f"refused ({result.reason})" if result.reason else f"answered, confidence {result.confidence:.2f}"
    return [
        f"## {turn.turn}. {_line(turn.question)}",
        _text(result.answer),
        *(_quoted(f"[{number}]", citation) for number, citation in enumerate(result.citations, 1)),
        *(_quoted("Nearest:", citation) for citation in result.nearest),
        *(f"Warning: {_line(warning.message)}" for warning in result.warnings),
        f"*{turn.finished_at:%Y-%m-%d %H:%M} UTC, {outcome}*",
    ]


def _quoted(label: str, citation: Citation) -> str:
    return f"{label} {_line(citation.place)}\n\n" + "\n".join(f"> {line}" for line in _text(citation.quote).split("\n"))


def _line(text: str) -> str:
    return _text(" ".join(text.split()))


def _text(text: str) -> str:
    """Escaped, so that a link, image or tag in a question or a document shows as the characters it is."""
    unindented = "\n".join(line.strip() for line in _CONTROL.sub("", text).split("\n"))
    return _MARKUP.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", unindented)
