"""Showing records: coloured and wrapped in a terminal, plain in a pipe."""

import json
import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable
from typing import Any, TextIO

from quoth.records import Citation, Notice, Result

_STYLES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}
_CONTROLS = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069"
_ESCAPES = re.compile(rf"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[{_CONTROLS}]")
PREVIEW_CHARS = 240


def safe(text: str) -> str:
    """The text without escape codes, or anything else that a terminal would obey."""
    return _ESCAPES.sub("", text)


def paint(text: str, style: str, stream: TextIO | None = None) -> str:
    """Safe text, in colour if it is going to a terminal."""
    plain = not (stream or sys.stdout).isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return safe(text) if plain else f"\x1b[{_STYLES[style]}m{safe(text)}\x1b[0m"


def wrapped(text: str, indent: str = "") -> str:
    """Safe text, indented, and wrapped if it is going to a terminal."""
    lines = [indent + line for line in safe(text).split("\n")]
    if sys.stdout.isatty():
        width = min(shutil.get_terminal_size().columns, 100)
        lines = [textwrap.fill(line, width, subsequent_indent=indent, break_on_hyphens=False) for line in lines]
    return "\n".join(lines)


def preview(text: str) -> str:
    """The start of a text, on one line."""
    line = " ".join(text.split())
    return line if len(line) <= PREVIEW_CHARS else f"{line[:PREVIEW_CHARS].rstrip()}…"


def place(citation: Citation) -> str:
    """Where a citation stands, with its heading."""
    heading = citation.heading if citation.heading and citation.heading not in citation.place else ""
    return f"{paint(citation.place, 'cyan')}  {paint(heading, 'dim')}" if heading else paint(citation.place, "cyan")


def show_json(value: Any) -> None:
    """One line of JSON, flushed, with every control character escaped."""
    line = json.dumps(value, ensure_ascii=False)
    print(re.sub(rf"[{_CONTROLS}\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", line), flush=True)


def show_warnings(warnings: Iterable[Notice]) -> None:
    """Warnings go to standard error."""
    sys.stdout.flush()
    for warning in warnings:
        print(paint(f"warning: {warning.message}", "yellow", sys.stderr), file=sys.stderr)


def show_result(result: Result) -> None:
    """An answer with its sources, or a refusal with the nearest passages, and the path through the graph."""
    if result.status != "answered":
        print(paint(f"Refused ({result.reason}).", "yellow"))
    print(wrapped(result.answer), end="\n\n")
    for number, citation in enumerate(result.citations, 1):
        print(f"[{number}] {place(citation)}")
    if result.nearest:
        print("Nearest passages:")
    for citation in result.nearest:
        print(f"  {place(citation)}\n{wrapped(preview(citation.quote), '    ')}")
    facts = [" → ".join(event.node for event in result.trace)]
    if result.status == "answered":
        facts.append(f"confidence {result.confidence:.2f}" + (", worth checking" if result.needs_human_review else ""))
    if result.model_calls:
        facts.append(f"decided by the {result.decided_by} planner")
    print(paint(" · ".join([*facts, f"{result.seconds:.2f} s", f"thread {result.thread_id}"]), "dim"))
    show_warnings(warning for warning in result.warnings if warning.message not in result.answer)
