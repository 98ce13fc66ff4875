"""Formatting inside a line, written out so that plain text still says what the page says."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from quoth.documents.structure.symbols import in_font

Position = Literal["", "super", "sub"]

TICKED, UNTICKED = "☒", "☐"
UNREAD = re.compile(r"\[unread ([a-z ]{1,30})\]")

_SCRIPTS = {
    "super": ("^", str.maketrans("0123456789+-−–=(),", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾,")),
    "sub": ("_", str.maketrans("0123456789+-−–=(),", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎,")),
}
_HAS_SMALL_FORM = re.compile(r"[-0-9+−–=(), ]+")
_CLEAR_ON_THE_LINE = re.compile(
    r"st|nd|rd|th|ème|er|\[[^\[\]]*+\](?:\[[^\[\]]*+\])*+|[*∗†‡§¶®™©°ºª′″'’.…⁰¹²³⁴-⁹]+", re.IGNORECASE
)
_SLACK = 40  # characters that may stand between one piece of a text and the next


class Style(NamedTuple):
    """How text is set, as far as that bears on what it says."""

    bold: bool = False
    italic: bool = False
    code: bool = False
    position: Position = ""
    struck: bool = False
    hidden: bool = False
    font: str = ""
    equation: bool = False
    link: str = ""  # the address that it leads to


class Run(NamedTuple):
    """Text in one style."""

    text: str
    style: Style = Style()


Text = str | list[Run]


def unread(what: str) -> str:
    """The mark that stands in place of something that cannot be read, such as "symbol"."""
    return f"[unread {what}]"


def tick_box(ticked: bool) -> str:
    return TICKED if ticked else UNTICKED


def script(text: str, position: Position) -> str:
    """Raised or lowered text that cannot be taken for part of the number before it: 10⁵, CO₂, x^n, V_(max)."""
    core = text.strip()
    if not position or not core:
        return text
    sign, small_forms = _SCRIPTS[position]
    if _HAS_SMALL_FORM.fullmatch(core):
        written = core.translate(small_forms)
    elif position == "super" and _CLEAR_ON_THE_LINE.fullmatch(core):
        written = core
    else:
        written = sign + (core if len(core) == 1 else f"({core})")
    return text.replace(core, written, 1)


def shown(text: Text) -> list[Run]:
    """The runs that a person reads, with symbols, superscripts and subscripts written out."""
    if isinstance(text, str):
        return [Run(text)]
    kept = (run for run in text if run.text and not (run.style.struck or run.style.hidden))
    runs: list[Run] = []
    for position, group in groupby(kept, lambda run: run.style.position):
        spelled = [Run(in_font(run.text, run.style.font), run.style) for run in group]
        if position:
            spelled = [Run(script("".join(run.text for run in spelled), position), spelled[0].style)]
        for run in spelled:
            # 2 beside the fraction 1/2 is not 21/2.
            beside_equation = runs and (run.style.equation or runs[-1].style.equation)
            if beside_equation and runs[-1].text[-1].isdecimal() and run.text[0].isdecimal():
                runs.append(Run(" "))
            runs.append(run)
    return runs


def written(text: Text) -> str:
    """What the runs say, as one string."""
    return text if isinstance(text, str) else "".join(run.text for run in shown(text))


def linked(text: Text, address: str) -> list[Run]:
    """The text as a link."""
    runs = [Run(text)] if isinstance(text, str) else text
    return [Run(run.text, run.style._replace(link=address)) for run in runs]


def locate(pieces: Iterable[str], text: str) -> Iterator[tuple[int, int]]:
    """Where each piece stands in a text that was joined from them. One that was dropped gets an empty span."""
    at = 0
    for piece in pieces:
        found = text.find(piece, at, at + len(piece) + _SLACK)
        start, at = (at, at) if found < 0 else (found, found + len(piece))
        yield start, at
