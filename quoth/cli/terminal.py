"""All printing: coloured and wrapped by `rich` in a terminal, and plain in a pipe, where `rich` is not imported."""

import sys
from collections.abc import Iterable
from typing import Any, TextIO

from quoth.cli.progress import terminal_progress
from quoth.cli.text import safe, safe_json

StyledText = str | tuple[str, str]  # text, or text and its `rich` style. Text is never read as markup.

WIDEST = 100


def show(*pieces: StyledText, margin: str = "", wrap: bool = True, stream: TextIO | None = None) -> None:
    """Print the pieces, with `margin` before each line. Wrapped lines keep their indent; paths should not wrap."""
    stream = stream or sys.stdout
    parts = [(safe(piece), "") if isinstance(piece, str) else (safe(piece[0]), piece[1]) for piece in pieces]
    terminal_progress().clear()
    if stream.isatty():
        _show_rich(parts, margin, wrap, stream)
    else:
        lines = "".join(text for text, _ in parts).split("\n")
        print(*(margin + line if line else margin.rstrip() for line in lines), sep="\n", file=stream, flush=True)


def show_lines(lines: Iterable[str], *, wrap: bool = True) -> None:
    """Print lines with no style."""
    if every := list(lines):
        show("\n".join(every), wrap=wrap)


def show_json(value: Any) -> None:
    """Print one line of JSON. The value may hold pydantic models."""
    from pydantic_core import to_jsonable_python

    terminal_progress().clear()
    print(safe_json(to_jsonable_python(value)), flush=True)


def show_warnings(messages: Iterable[str]) -> None:
    """Warnings go to standard error."""
    for message in messages:
        show((f"warning: {message}", "yellow"), stream=sys.stderr)


def show_error(message: str) -> None:
    """An error is one line on standard error."""
    show((" ".join(message.splitlines()), "red"), wrap=False, stream=sys.stderr)


def _show_rich(parts: list[tuple[str, str]], margin: str, wrap: bool, stream: TextIO) -> None:
    from rich.console import Console
    from rich.text import Text

    console, shown = Console(file=stream), []
    for line in Text.assemble(*parts).split(allow_blank=True):
        spaces = len(line.plain) - len(line.plain.lstrip(" "))
        room = max(min(console.width, WIDEST) - len(margin) - spaces, 20)
        for row in line[spaces:].wrap(console, room) if wrap else [line[spaces:]]:
            shown.append(Text.assemble(margin, " " * spaces, row))
            shown[-1].rstrip()
    console.print(Text("\n").join(shown), soft_wrap=True)
