"""Years, quarters, months and days, however they are spelled, so that "FY19" finds "June 30, 2019"."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from quoth.months import ANY_MONTH, SHORT_MONTHS, month_number
from quoth.tables.labels import Label, label

_ORDINALS = ("fir", "sec", "thi", "fou")

_MONTH = rf"(?P<month>{ANY_MONTH.lower()})(?![a-z])\.?"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d|[.,]\d{1,3}\b|\s?%)"
_ANY_YEAR = r"(?P<year>(?:19|20)?\d\d)(?!\d|[.,]\d)"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?(?!\d)"
_NTH = r"(?:first|second|third|fourth|1st|2nd|3rd|4th)"
_FISCAL = r"(?:(?:fiscal|financial)(?: year)? |fy ?)"
# The longer forms come first, and take their text away from the shorter.
_FORMS = [
    re.compile(rf"(?<![^\W_])(?<![$€£#])(?<!\d[.,](?=\d{{1,3}}\b))(?a:{form})", re.IGNORECASE)
    for form in (
        r"(?P<year>(?:19|20)\d\d)[-/.](?P<month>[01]?\d)[-/.](?P<day>[0-3]?\d)(?:[T ]\d\d:[\d:.]{2,12}Z?)?(?!\d)",
        rf"(?P<first>[0-3]?\d)(?P<mark>[-/.])(?P<second>[0-3]?\d)(?P=mark){_ANY_YEAR}(?: \d\d?:[\d:]{{2,5}})?",
        rf"{_DAY}-{_MONTH}-{_ANY_YEAR}",
        rf"{_DAY}\.?(?: of)? ?{_MONTH}(?:,? ?{_YEAR})?",
        rf"{_MONTH}(?:-| ?'){_ANY_YEAR}",
        rf"{_MONTH},? ?(?:of )?{_YEAR}",
        rf"{_MONTH} ?{_DAY}(?:,? ?{_YEAR})?",
        rf"{_YEAR}[- ]?q(?P<quarter>[1-4])\b",
        rf"q(?P<quarter>[1-4])(?:[-,' /]{{0,3}}(?:of |in )?{_FISCAL}?{_ANY_YEAR})?",
        rf"(?P<quarter>[1-4])q ?{_ANY_YEAR}",
        rf"(?P<quarter>{_NTH})(?=(?:,| and| to| the| {_NTH}){{1,8}} quarter)",  # "the first and second quarters"
        rf"(?P<quarter>{_NTH})[- ](?:fiscal )?quarters?(?:,? (?:of |in )?{_FISCAL}?{_YEAR})?",
        r"(?P<year>(?:19|20)\d\d)-(?P<month>0\d|1[0-2])(?!\d)",
        rf"(?P<month>0?[1-9]|1[0-2])/{_YEAR}",
        rf"{_FISCAL}?(?:19|20)\d\d[-–/](?P<year>\d\d)(?!\d)",  # 2018/19 is named for the year it ends in
        rf"(?:{_FISCAL}|(?-i:F))'?{_ANY_YEAR}",
        _YEAR,
        rf"(?!(?-i:may|mar|dec)\b)(?!^may \w){_MONTH}",
    )
]
RANGE = re.compile(r"\s*(?:-|–|to|through|until|till)\s*(?:fiscal |year )*", re.IGNORECASE)
_COULD_BE_DATED = re.compile(rf"(?:19|20)\d\d|\d[-/.]\d+[-/.]\d|\b[fq]|\dq|{'|'.join(SHORT_MONTHS)}", re.IGNORECASE)
_NUMERIC_DATE = re.compile(r"\b([0-3]?\d)([-/.])([0-3]?\d)\2(?:19|20)?\d\d\b")
_COULD_BE_NUMERIC = re.compile(r"[-/.](?<!\d{3}.)\d\d?[-/.]\d\d")  # far quicker to look for
_TIME_OF_DAY = re.compile(
    r"[ T](?:(?<=\d\d )|(?<=\d\d, )|(?<=\d{4}-\d\d-\d\dT))\d\d?:\d\d(?::\d\d(?:\.\d{3}|\.\d{6,9})?)?"
    r"(?: ?[AaPp][Mm]|Z| UTC| ?[-+](?:0\d|1[0-4]):?\d\d)?$",
    re.ASCII,
)
_LONGEST_TEXT = 2_000  # characters that are searched for periods


class Period(NamedTuple):
    """A stretch of time. What is not said is 0."""

    year: int = 0
    quarter: int = 0
    month: int = 0
    day: int = 0
    years: int = 1  # how many it covers, from `year` on: a column may be headed "2026-2028"

    @property
    def start(self) -> tuple[int, int, int]:
        """Its first day."""
        return self.year, self.month or max(3 * self.quarter - 2, 1), self.day or 1

    @property
    def end(self) -> tuple[int, int, int]:
        """Its last day."""
        return self.year + self.years - 1, self.month or 3 * self.quarter or 12, self.day or 31

    @property
    def fiscal_year(self) -> int:
        """The year that ends on this day. One of 53 weeks ends in early January."""
        return self.year - (self.month == 1 and 0 < self.day <= 7)

    def holds(self, other: "Period") -> bool:
        """Whether `other` is this period or lies within it."""
        quarter = other.quarter or (other.month + 2) // 3
        pairs = ((self.year, other.year), (self.quarter, quarter), (self.month, other.month), (self.day, other.day))
        return self.years == other.years and all(mine in (0, theirs) for mine, theirs in pairs)

    def __str__(self) -> str:
        month = SHORT_MONTHS[self.month - 1] if self.month else ""
        return " ".join(str(part) for part in (self.day, month, self.quarter and f"Q{self.quarter}", self.year) if part)


class Mention(NamedTuple):
    """A period, and where a text names it."""

    period: Period
    start: int
    end: int


def mentions(text: str, day_first: bool | None = None) -> list[Mention]:
    """The periods in a text, in order. In "March and April 2024", March is of 2024 too."""
    found: list[Mention] = []
    text = text[:_LONGEST_TEXT]
    for form in _FORMS if _COULD_BE_DATED.search(text) else ():
        matches = [(_period(match.groupdict(), day_first), match) for match in form.finditer(text)]
        found += (new := [Mention(period, *match.span()) for period, match in matches if period])
        if (text := without(text, new)).isspace():
            break
    found.sort(key=lambda mention: mention.start)
    for at in reversed(range(len(found) - 1)):
        if not found[at].period.year:
            found[at] = found[at]._replace(period=found[at].period._replace(year=found[at + 1].period.year))
    return found


def without(text: str, found: Iterable[Mention], filler: str = " ") -> str:
    """The text with these periods blanked out, and everything else where it was."""
    for _, start, end in found:
        text = text[:start] + filler * (end - start) + text[end:]
    return text


def split_period(text: str, day_first: bool | None = None) -> tuple[Label, Period | None]:
    """A label's words and its period. "2019 over 2018" has no one period, so its years stay words."""
    found = mentions(text, day_first)
    period = _one_period(text, found)
    return label(without(text, found).strip() if period else text), period


def period_in(text: str, day_first: bool | None = None) -> Period | None:
    """The period that `split_period` gives, without the work on the words."""
    return _one_period(text, mentions(text, day_first))


def without_time(text: str) -> str:
    """A date without the time of day after it, which changes no period. A long log has many times and few days."""
    return _TIME_OF_DAY.sub("", text) if ":" in text else text


def joined(first: Period | None, second: Period | None) -> Period | None:
    """The first period, with what it lacks taken from the second: "Q1" under "2024"."""
    if not (first and second):
        return first or second
    if not first.year:
        return first._replace(year=second.year)
    return second._replace(year=first.year) if first == Period(first.year) and not second.year else first


def is_day_first(texts: Iterable[str]) -> bool | None:
    """Whether a column writes the day before the month, if any of its dates shows it."""
    for text in filter(_COULD_BE_NUMERIC.search, texts):
        if (date := _NUMERIC_DATE.search(text)) and max(int(date[1]), int(date[3])) > 12:
            return int(date[1]) > 12
    return None


def reads_as_two_dates(text: str) -> bool:
    """Whether a date could have its month first. One with dots never has."""
    return bool((date := _NUMERIC_DATE.search(text)) and date[2] != "." and int(date[1]) != int(date[3]))


def _one_period(text: str, found: Sequence[Mention]) -> Period | None:
    periods = [mention.period for mention in found]
    if len(found) == 2 and RANGE.fullmatch(text[found[0].end : found[1].start]):
        first, last = periods
        if periods == [Period(first.year), Period(last.year)] and first.year < last.year:
            periods = [Period(first.year, years=last.year - first.year + 1)]
    if not periods or len({period.year for period in periods} - {0}) > 1:
        return None
    return max(periods, key=lambda each: (bool(each.year), bool(each.day), bool(each.month + each.quarter)))


def _period(parts: dict[str, str | None], day_first: bool | None) -> Period | None:
    year, quarter, month, day = (parts.get(name) or "0" for name in ("year", "quarter", "month", "day"))
    if (first := parts.get("first")) and (second := parts.get("second")):
        if max(int(first), int(second)) > 12:
            day_first = int(first) > 12
        day, month = (second, first) if day_first is False else (first, second)
    period = Period(
        year=int(year) + (0 if len(year) != 2 else 2000 if int(year) < 70 else 1900),
        quarter=int(quarter[0]) if quarter[0].isdecimal() else _ORDINALS.index(quarter[:3].lower()) + 1,
        month=int(month) if month.isdecimal() else month_number(month),
        day=int(day),
    )
    return period if period.month <= 12 and period.day <= 31 and period != Period() else None
