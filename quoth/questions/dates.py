"""Dates in a text, however they are spelt, as ISO text: a year, a month or a day."""

import re
from datetime import date
from typing import NamedTuple

from quoth.months import ANY_MONTH, MONTHS, month_number

_MONTH = rf"(?P<month>{ANY_MONTH})\b\.?"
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


_WITHOUT_YEAR = [
    re.compile(rf"(?<![^\W_]){spelling}(?![^\W_])", re.I)
    for spelling in (rf"{_DAY}(?: of | ){_MONTH}", rf"{_MONTH} (?:the )?{_DAY}", _MONTH)
]


class PartialDate(NamedTuple):
    """A date of which any part may be unsaid, and is then empty: "8 September" has no year."""

    year: str = ""
    month: str = ""
    day: str = ""

    def fits(self, iso: str) -> bool:
        """Whether a date has every part that this one has."""
        parts = [*iso.split("-"), "", ""]
        return all(own in ("", part) for own, part in zip(self, parts, strict=False))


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


def without_date(text: str) -> tuple[str, PartialDate | None]:
    """The text without its first date, which may lack a year, and that date."""
    if found := dates_in(text):
        return text.replace(found[0].written, " ", 1), PartialDate(*found[0].iso.split("-"))
    for spelling in _WITHOUT_YEAR:
        if (match := spelling.search(text)) and match[0] != "may":
            day = match.groupdict().get("day")
            partial = PartialDate("", f"{month_number(match['month']):02}", day.zfill(2) if day else "")
            return f"{text[: match.start()]} {text[match.end() :]}", partial
    return text, None


def dates_with_places(text: str) -> list[tuple[int, int, list[PartialDate]]]:
    """Where each date with a month starts and ends, and the ways to read it: 03/04/2025 has two."""
    found = []
    for spelling in [*_SPELLINGS[:-1], *_WITHOUT_YEAR]:
        for match in spelling.finditer(text):
            parts, end = match.groupdict(), match.start() + len(match[0].rstrip("."))
            year, month, day = parts.get("year", ""), parts["month"], parts.get("day", "").zfill(2)
            if month.isdigit():
                orders = [(month, day), *([] if "mark" in parts or day == "00" else [(day, month)])]
                numbers = [(int(one), other) for one, other in orders if 1 <= int(one) <= 12]
            else:  # "May" that opens a sentence is a verb, and "Jan" by itself a person
                is_alone = match[0].rstrip(".") == month
                is_word = is_alone and (month not in MONTHS or (month == "May" and not text[: match.start()].strip()))
                numbers = [] if is_word or month.islower() else [(month_number(month), day)]
            if numbers:
                readings = [PartialDate(year, f"{one:02}", other.zfill(2).replace("00", "")) for one, other in numbers]
                found.append((match.start(), end, readings))
                text = f"{text[: match.start()]}{' ' * (end - match.start())}{text[end:]}"
    return sorted(found)


def days_ahead(text: str, written_on: str) -> list[str]:
    """The days and months in a text that were not past when it was written. One with no year is the next such."""
    found = []
    text, partial = without_date(text)
    while partial:
        iso = "-".join(filter(None, partial))
        if not partial.year and written_on:
            this_year, next_year = (f"{int(written_on[:4]) + more}-{iso}" for more in (0, 1))
            iso = this_year if this_year >= written_on[: len(this_year)] else next_year
        if partial.month and (partial.year or written_on) and iso >= written_on[: len(iso)]:
            found.append(iso)
        text, partial = without_date(text)
    return found


def in_words(iso: str) -> str:
    """A day, month or year as a person writes it: "8 September 2025"."""
    year, month, day = PartialDate(*iso.split("-"))
    return " ".join(filter(None, [day.lstrip("0"), month and MONTHS[int(month) - 1], year]))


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
    number = int(month) if month.isdigit() else month_number(month)
    number_of_day = int(day or 1)
    if day and month.isdigit() and "mark" not in parts:
        if number != number_of_day and max(number, number_of_day) <= 12:
            return None
        number, number_of_day = sorted((number, number_of_day))
    try:
        return date(int(year), number, number_of_day).isoformat()[: 10 if day else 7]
    except ValueError:
        return None
