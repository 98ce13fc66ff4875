"""Dates in a text, however they are spelt, as ISO text: a year, a month or a day."""

import re
from datetime import date
from typing import NamedTuple

_NAMES = "January February March April May June July August September October November December"
MONTHS = _NAMES.split()

_MONTH = r"(?P<month>" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + r"|sept)\b\.?"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_SPELLINGS = [  # the most exact first
    re.compile(rf"(?<![^\W_]){spelling}(?![^\W_]|[.,]\d)", re.I)
    for spelling in (
        rf"{_YEAR}(?P<mark>[-/._]?)(?P<month>[01]\d)(?P=mark)(?P<day>[0-3]\d)",
        rf"{_DAY}(?: of |[-_ ]){_MONTH},?[-_ ]{_YEAR}",
        rf"{_MONTH}[-_ ]{_DAY},?[-_ ]{_YEAR}",
        rf"(?P<day>[0-3]?\d)[-/.](?P<month>[0-3]?\d)[-/.]{_YEAR}",
        rf"{_MONTH},?[-_ ]{_YEAR}",
        rf"{_YEAR}-(?P<month>[01]\d)",
        _YEAR,
    )
]


class DateMention(NamedTuple):
    """A date, and how it was written."""

    iso: str
    written: str


def dates_in(text: str) -> list[DateMention]:
    """In the order of the text. Of 03/04/2025, which reads both ways, only the year is taken."""
    found = []
    for spelling in _SPELLINGS:
        for match in spelling.finditer(text):
            if iso := _iso(match.groupdict()):
                found.append((match.start(), DateMention(iso, match[0])))
                text = f"{text[: match.start()]}{' ' * len(match[0])}{text[match.end() :]}"
    return [mention for _, mention in sorted(found)]


def spellings_of(iso: str) -> list[str]:
    """The usual ways to write a day."""
    day = date.fromisoformat(iso)
    ending = "th" if day.day in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    numbers, months = (f"{day.day}", f"{day.day}{ending}"), (MONTHS[day.month - 1], MONTHS[day.month - 1][:3])
    in_words = [
        form for n in numbers for month in months for form in (f"{n} {month} {day.year}", f"{month} {n}, {day.year}")
    ]
    return [iso, *in_words]


def _iso(parts: dict[str, str]) -> str | None:
    year, month, day = parts["year"], parts.get("month"), parts.get("day")
    if not month:
        return year
    number = int(month) if month.isdigit() else [name[:3] for name in MONTHS].index(month[:3].title()) + 1
    number_of_day = int(day or 1)
    if day and month.isdigit() and "mark" not in parts:
        if number != number_of_day and max(number, number_of_day) <= 12:
            return None
        number, number_of_day = sorted((number, number_of_day))
    try:
        return date(int(year), number, number_of_day).isoformat()[: 10 if day else 7]
    except ValueError:
        return None
