"""The arithmetic: for each operation, which cells it takes and what expression it makes of them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from quoth.planners.figures.matching import Match, Matcher, worth
from quoth.planners.figures.operands import (
    Formula,
    LackingError,
    Working,
    added,
    averaged,
    cells_in,
    combine,
    figure,
    size,
    value_in,
)
from quoth.planners.figures.periods import Period
from quoth.planners.figures.request import Request

_VERSUS = re.compile(r"\b(?:and|than|versus|vs|compared|to|from|with|over|against|exceeds?)\b", re.IGNORECASE)
_LESS = re.compile(r"\b(?:excluding|without|minus)\b", re.IGNORECASE)
_OVER = re.compile(r"\b(?:as an?|over|out of|to|by|against|than|versus|vs)\b|[/:]", re.IGNORECASE)
_AMONG = re.compile(rf"{_OVER.pattern}|\b(?:of|in|for|from|is|are|was|were|that|and|among|does|did)\b", re.IGNORECASE)
_COUNT_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNT = rf"(\d{{1,3}}|{'|'.join(_COUNT_WORDS)})"


@dataclass(frozen=True)
class Measure:
    """Something that has a value in each period: a row, several rows added up, or one row over another."""

    name: str
    matches: Sequence[Match]
    at: Callable[[Period | None], Formula]
    is_percent: bool = False


class Calculation:
    """Works out one question from one table."""

    def __init__(self, request: Request, matcher: Matcher) -> None:
        self._request, self._matcher, self._table = request, matcher, matcher.table
        self._cues = request.cues.keys()
        self._named, self._span = matcher.periods(request.phrase.periods), matcher.periods(request.phrase.span)

    def work(self) -> Working | None:
        """None if the question calls for no arithmetic on this table."""
        if self._cues & {"change", "difference"}:
            return self._difference() or self._change()
        measure = self._measure()
        if "average" in self._cues:
            return self._gathered("the average", measure, averaged)
        if measure.name:
            periods = self._span or [None]
            if len(periods) > 1 and self._request.says(r"\brespective"):
                return None
            return _working(measure.name, measure.matches, self._of_all(measure, periods))
        if "sum" in self._cues or self._request.says(r"\btotal\b|\bhow (?:much|many)\b"):
            return self._priced(measure) or self._gathered("the sum", measure, added)
        return None

    def _measure(self) -> Measure:
        """What the question is about, before any averaging or comparing."""
        items = self._matcher.items(self._request.phrase)
        is_percent = all(match.series.is_percent for match in items)
        if "ratio" in self._cues or ("share" in self._cues and not (is_percent and self._is_all_one(items))):
            return self._quotient(items)
        if "remainder" in self._cues and (sides := self._matcher.sides(_LESS)):
            whole, part = self._sum(sides[0]), self._sum(sides[2])
            return Measure(
                "the remainder", [*sides[0], *sides[2]], lambda when: combine("{} - {}", whole.at(when), part.at(when))
            )
        return self._sum(items)

    def _sum(self, matches: Sequence[Match]) -> Measure:
        def at(period: Period | None) -> Formula:
            return added([self._value(match, period) for match in matches])

        return Measure("", matches, at, all(match.series.is_percent for match in matches))

    def _value(self, match: Match, period: Period | None) -> Formula:
        """In a list of entries, "North" stands for every row that says North."""
        if not self._table.is_records or match.series.is_total:
            return value_in(self._table, match.series, period)
        peers = [series for series in self._matcher.peers(match) if series.column == match.series.column]
        cells = [cell for series in peers or [match.series] for cell in cells_in(self._table, series, period)]
        if not cells or (len(cells) > 1 and self._table.is_partial):
            raise LackingError("it is too long to add up" if cells else f"it has no figure for {period}")
        return added([figure(cell) for cell in cells if cell.amount] or [figure(cells[0])])

    def _is_all_one(self, items: Sequence[Match]) -> bool:
        """Whether a percentage that the table gives is the one asked for, and not one side of it."""
        sides = self._matcher.sides(_OVER)
        both = [*sides[0], *sides[2]] if sides else []
        return all(match.series.is_percent for match in both) or worth(both) < worth(items) + 0.5

    def _quotient(self, items: Sequence[Match]) -> Measure:
        """One thing over another. If only a part is named, the whole is its total."""
        in_percent = self._request.says(r"%|\bper ?cent")
        template = "{} / {} * 100" if in_percent else "{} / {}"
        sides = self._matcher.sides(_AMONG)
        if "ratio" in self._cues and len(self._named) == 2 and self._is_one_thing(sides, items):
            first, second = (self._sum(items).at(period) for period in self._named)
            return Measure("the ratio", items, lambda _: combine(template, first, second))
        if sides and ("ratio" in self._cues or not self._is_one_thing(sides, items)):
            matches, left, right = [*sides[0], *sides[2]], self._sum(sides[0]).at, self._sum(sides[2]).at
            in_order = "ratio" in self._cues or bool(_OVER.fullmatch(sides[1]))
        elif "ratio" in self._cues:
            raise LackingError("it has only one side of the ratio")
        else:
            matches, left, right, in_order = list(items), self._sum(items).at, self._whole(items[-1]), True

        def at(period: Period | None) -> Formula:
            pair = [left(period), right(period)]
            return combine(template, *(pair if in_order else sorted(pair, key=lambda side: abs(size(side)))))

        return Measure("the ratio" if "ratio" in self._cues else "the share", matches, at, in_percent)

    def _whole(self, part: Match) -> Callable[[Period | None], Formula]:
        series, table = part.series, self._table
        if total := self._matcher.total_of(series):
            return lambda period: value_in(table, total, period)
        column = [each for each in table.series if (each.column, each.section) == (series.column, series.section)]
        if len(column) < 2 or table.is_prose or table.is_partial or series.is_total:
            raise LackingError("it has no total to take a share of")
        # With no row for the total, the whole is the column added up.
        return lambda period: added(
            [value_in(table, each, period) for each in column if each.is_numeric and cells_in(table, each, period)]
            or [value_in(table, series, period)]
        )

    def _is_one_thing(self, sides: tuple[list[Match], str, list[Match]] | None, items: Sequence[Match]) -> bool:
        return not sides or worth([*sides[0], *sides[2]]) <= worth(items)

    def _difference(self) -> Working | None:
        """Between two things. None if the question is about one thing at two times."""
        sides = self._matcher.sides(_VERSUS)
        if not sides or self._cues & {"share", "ratio"}:
            return None
        left, word, right = sides
        one = self._matcher.ranked(self._request.phrase)[:1]
        own = [self._matcher.periods(side[0].phrase.periods) for side in (left, right)]
        apart = all(len(periods) == 1 for periods in own)
        over_time = len(self._named) > 1 or ("change" in self._cues and len(one[0].series.periods) > 1)
        if over_time and (self._is_one_thing(sides, one) or not (apart or "average" in self._cues)):
            return None
        if "average" in self._cues:
            first, second = (averaged(self._each(self._sum(side))) for side in (left, right))
        else:
            when = [periods[0] for periods in own] if apart else [next(iter(self._named), None)] * 2
            first, second = self._sum(left).at(when[0]), self._sum(right).at(when[1])
        is_backwards = "change" in self._cues and word.lower() in ("to", "and")  # from the first to the second
        is_percent = all(match.series.is_percent for match in (*left, *right))
        if "relative" not in self._cues and self._request.says(r"\b(?:much|many) (?:less|fewer|\w+er)\b"):
            is_backwards = size(first) < size(second)
        formula = self._subtracted(*((second, first) if is_backwards else (first, second)), is_percent)
        return _working("the difference", [*left, *right], formula)

    def _change(self) -> Working | None:
        measure = self._measure()
        known = measure.matches[0].series.periods
        periods = sorted(self._span if "average" in self._cues else self._named, key=lambda period: period.order)
        if len(periods) < 2:
            inside = [at for at, own in enumerate(known) if not periods or periods[0].holds(own)]
            if periods and not inside and len(known) > 1:
                raise LackingError(f"it has no figure for {periods[0]}")
            if not inside or len(known) < 2:
                return None
            if not inside[-1]:
                raise LackingError(f"it has no figure from before {known[0]}")
            periods = known if "average" in self._cues and not periods else known[inside[-1] - 1 : inside[-1] + 1]
        steps = list(pairwise(periods)) if "average" in self._cues else [(periods[0], periods[-1])]
        changes = [self._subtracted(measure.at(new), measure.at(old), measure.is_percent) for old, new in steps]
        return _working(f"the change from {periods[0]} to {periods[-1]}", measure.matches, averaged(changes))

    def _subtracted(self, new: Formula, old: Formula, is_percent: bool) -> Formula:
        """Percentages differ by points. A swing from a loss to a gain is measured against the size of the loss."""
        if "relative" not in self._cues or is_percent:
            return combine("{} - {}", new, old)
        if not size(old):
            raise LackingError("a change from zero has no percentage")
        return combine(
            "({} - {}) / abs({}) * 100" if size(old) < 0 <= size(new) else "({} - {}) / {} * 100", new, old, old
        )

    def _of_all(self, measure: Measure, periods: Sequence[Period | None]) -> Formula:
        return measure.at(periods[0] if "ratio" in self._cues and len(measure.matches) == 1 else periods[-1])

    def _each(self, measure: Measure) -> list[Formula]:
        """A measure in each period asked for; if none is, in each that the table has."""
        known = measure.matches[0].series.periods
        if last := re.search(rf"\b{_COUNT}[- ]years?\b", self._request.question, re.IGNORECASE):
            known = known[-_count(last[1]) :]
        if len(self._span) == 1:
            return [measure.at(period) for period in [own for own in known if self._span[0].holds(own)] or self._span]
        return [measure.at(period) for period in self._span or known or [None]]

    def _gathered(self, name: str, measure: Measure, gather: Callable[[list[Formula]], Formula]) -> Working | None:
        """A sum or an average: of the things listed, of the periods, or of a whole column or row."""
        matches, is_sum = measure.matches, gather is added
        if is_sum and "sum" not in self._cues and not self._asks_for_total(matches):
            return None
        whole_column = False
        if measure.name:
            parts = self._each(measure)
        elif self._table.is_records:
            values = [self._value(match, period) for match in matches for period in self._span or [None]]
            parts, whole_column = [figure(cell) for value in values for cell in value.cells], True
        elif len(matches) > 1:
            parts = [self._value(match, period) for match in matches for period in self._span or [None]]
        else:
            parts = self._each(measure)
        is_the_total = is_sum and (matches[0].series.is_total or "total" in matches[0].series.column.terms)
        if len(parts) == 1 and not measure.name and not is_the_total and not self._table.is_prose:
            peers, period = self._matcher.peers(matches[0]), next(iter(self._span), None)
            parts = [value_in(self._table, each, period) for each in peers if cells_in(self._table, each, period)]
            whole_column = True
        if len(parts) < 2:
            return None
        years = sum(period.years for period in self._span)
        by_the_year = not is_sum and years > len(self._span) == len(parts)
        working = _working(name, matches, combine(f"{{}} / {years}", added(parts)) if by_the_year else gather(parts))
        working.whole_column = whole_column
        return working

    def _asks_for_total(self, matches: Sequence[Match]) -> bool:
        """ "Total assets in 2024" names a row and "total sales in 2023 and 2024" adds; "how many" adds only entries."""
        if self._request.says(r"\brespective"):
            return False
        if not self._request.says(r"\btotal\b"):
            return self._table.is_records and bool(self._table.groups or self._span) and len(matches) == 1
        return len(self._span) > 1 or len(matches) > 1 or "total" not in matches[0].series.terms

    def _priced(self, measure: Measure) -> Working | None:
        """A bill: "How much do 3 lattes and a muffin cost?" """
        if not self._request.says(r"\b(?:costs?|prices?|pay|spend|weigh|weight)\b") or len(self._span) > 1:
            return None
        parts, counts = [], []
        for match in measure.matches:
            numbers = re.findall(rf"(?<![\w.,$€£-]){_COUNT} (?=[^\W\d])", match.phrase.text, re.IGNORECASE)
            spare = [number for number in numbers if number.lower() not in match.series.terms]
            price = value_in(self._table, match.series, next(iter(self._span), None))
            counts += spare[:1]
            parts.append(Formula(f"{_count(spare[0])} * {price.template}", price.cells) if spare else price)
        if not counts and not (len(parts) > 1 and self._request.says(r"\bhow much\b|\btotal\b")):
            return None
        bill = Formula(" + ".join(part.template for part in parts), sum((part.cells for part in parts), ()))
        working = _working("the bill", measure.matches, bill)
        working.used = frozenset(count.lower() for count in counts)
        return working


def _working(why: str, matches: Sequence[Match], formula: Formula) -> Working:
    return Working(why, matches, formula.cells, formula)


def _count(word: str) -> int:
    return int(word) if word.isdecimal() else _COUNT_WORDS.index(word.lower()) + 1
