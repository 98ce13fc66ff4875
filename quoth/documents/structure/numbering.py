"""The numbers that a program puts before clauses and list items, and the markers that people type there."""

import re
from collections.abc import Sequence

from quoth.documents.structure.symbols import in_font
from quoth.number_words import in_words, ordinal_in_words

BULLET = re.compile(r"[ \t]*+((?:[-*+•◦▪‣●○■➢❖–\uf0b7]|\(?(\d{1,3})[.)]|\(?([a-z])\))[ \t]+)(?=\S)")
MORE_THAN = re.compile(r">=? ?[-−+$€£¥]?\.?\d(?!\d*+[.)] )")  # a ">" that may be no quote mark

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10}
_ROMAN |= {"ix": 9, "v": 5, "iv": 4, "i": 1}
_LARGEST_SPELLED = 3_999
_STATES = frozenset("☐□▢◻❏❐❑❒☑☒⊠✓✔✅✗✘✕✖❌")
_GOES_ON = re.compile(r"(?:\b(?:the|an?|of|to|in|on|at|by|for|with|from|is|are|was|were)|\d)$")


def numeral(number: int, kind: str) -> str:
    """The number written like `kind`, which is one of 1, 01, a, A, i, I, 1st, One and First."""
    if kind == "1st":
        return f"{number}{ordinal_in_words(number % 100)[-2:]}"
    if kind not in ("a", "A", "i", "I", "One", "First") or not 0 < number <= _LARGEST_SPELLED:
        return f"{number:02}" if kind == "01" else str(number)
    if kind in ("One", "First"):
        return (in_words(number) if kind == "One" else ordinal_in_words(number)).capitalize()
    if kind in "aA":
        return chr(ord(kind) + (number - 1) % 26) * ((number + 25) // 26)
    text = ""
    for letters, value in _ROMAN.items():
        times, number = divmod(number, value)
        text += letters * times
    return text.upper() if kind == "I" else text


def bullet_mark(bullet: str, font: str = "") -> str:
    """A bullet that says something of its item, as a tick box, a tick or a cross does. Any other is nothing."""
    drawn = in_font(bullet, font).strip().rstrip("\ufe0e\ufe0f")
    return drawn if drawn in _STATES else ""


def is_more_than_page_number(text: str) -> bool:
    """Whether a page's header or footer has words besides those of "Page 3 of 9"."""
    return bool(re.search(r"[^\W\d]", re.sub(r"(?i)\b(?:page|of)\b", "", text)))


def list_markers(lines: Sequence[str]) -> list[re.Match[str] | None]:
    """Each line's list marker, if any. An area code, or a number that a sentence wrapped before, is not one."""
    found = [BULLET.match(line) for line in lines]
    places = [_place(marker) for marker in found]
    counted = set(places)
    has_bullets = sum(marker is not None and place is None for marker, place in zip(found, places, strict=True)) > 1
    markers: list[re.Match[str] | None] = []
    for at, (marker, place) in enumerate(zip(found, places, strict=True)):
        above = lines[at - 1].rstrip()[-12:] if at else ""
        if marker is None:
            real = False
        elif place is None:  # a dash before a figure may be a minus sign, or part of a range
            real = has_bullets or not (lines[at][marker.end()].isdecimal() and _GOES_ON.search(above))
        else:
            in_sequence = place - 1 in counted or place + 1 in counted
            area_code = marker[1].rstrip()[-1] == ")" and lines[at][marker.end()].isdecimal()
            starts_afresh = not above or above[-1] in ".:;!?"
            real = in_sequence or (starts_afresh and not area_code and not 100 <= place < 1_000)
        markers.append(marker if real else None)
    return markers


def _place(marker: re.Match[str] | None) -> int | None:
    """Where a marker stands in its sequence. Letters count from far beyond the numbers."""
    if marker is None or not (marker[2] or marker[3]):
        return None
    return int(marker[2]) if marker[2] else 2_000 + ord(marker[3])
