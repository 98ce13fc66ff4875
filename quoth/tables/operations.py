"""The arithmetic: for each operation, which cells it takes and what expression it makes of them."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from quoth.tables.labels import weight
from quoth.tables.matching import Match, Matcher, is_one_thing
from quoth.tables.measures import Measure, Measurer
from quoth.tables.operands import (
    Formula,
    LackingError,
    Working,
    added,
    averaged,
    cells_in,
    change_between,
    combine,
    figure,
    or_any,
    size,
    value_in,
)
from quoth.tables.periods import Period
from quoth.tables.request import COUNT, COUNT_WORDS, LAST_YEARS, Request

_VERSUS = re.compile(r"\b(?:and|than|versus|vs|compared|to|from|with|over|against|exceeds?)\b", re.IGNORECASE)
_QUANTITY = r"\b(?:how (?:much|many)|prices?|costs?|amount|number|percent\w*|difference in)\b"


class Calculation:
    """Works out one question from one table."""

    def __init__(self, request: Request, matcher: Matcher) -> None:
        self._request, self._matcher, self._table = request, matcher, matcher.table
        self._cues, self._measurer = request.cues.keys(), Measurer(request, matcher)
        self._named, self._span = matcher.periods(request.phrase.periods), matcher.periods(request.phrase.span)
        last = LAST_YEARS.search(request.question)
        if last and not self._span:
            self._span = [Period(year) for year in sorted(self._table.years)[-max(1, _count(last[1])) :]]

    def work(self) -> Working | None:
        """None if the question calls for no arithmetic on this table."""
        if self._cues & {"change", "difference"}:
            return self._difference() or (self._change() if self._is_over_time() else None)
        measure = self._measurer.asked()
        if "average" in self._cues:
            return self._gathered("the average", measure, averaged)
        if measure.name:
            # Of several periods the last is worked out; the rows that are quoted hold the others.
            return _working(measure.name, measure.matches, measure.at(self._span[-1] if self._span else None))
        if "sum" in self._cues or self._request.says(r"\btotal\b|\bhow (?:much|many)\b"):
            return self._priced(measure) or self._gathered("the sum", measure, added)
        return None

    def _difference(self) -> Working | None:
        """Between two things. None if the question is about one thing at two times."""
        sides = self._matcher.sides(_VERSUS)
        if not sides or self._cues & {"share", "ratio"}:
            return None
        left, word, right = sides
        if not (self._named or self._request.says(_QUANTITY) or self._names_a_quantity([*left, *right])):
            return None  # "the difference between tea and coffee" is seldom a number
        one = self._matcher.ranked(self._request.phrase)[:1]
        own = [self._matcher.periods(side[0].phrase.periods) for side in (left, right)]
        apart = all(len(periods) == 1 for periods in own)
        over_time = len(self._named) > 1 or ("change" in self._cues and len(one[0].series.periods) > 1)
        if over_time and (is_one_thing(sides, one) or not (apart or "average" in self._cues)):
            return None
        if "average" in self._cues:
            first, second = (averaged(self._each(self._measurer.sum_of(side))) for side in (left, right))
        else:
            when = [periods[0] for periods in own] if apart else [next(iter(self._named), None)] * 2
            first, second = self._measurer.sum_of(left).at(when[0]), self._measurer.sum_of(right).at(when[1])
        is_backwards = "change" in self._cues and word.lower() in ("to", "and")  # from the first to the second
        is_percent = all(match.series.is_percent for match in (*left, *right))
        if "relative" not in self._cues and self._request.says(r"\b(?:much|many) (?:less|fewer|\w+er)\b"):
            is_backwards = size(first) < size(second)
        formula = self._subtracted(*((second, first) if is_backwards else (first, second)), is_percent)
        return _working("the difference", [*left, *right], formula)

    def _is_over_time(self) -> bool:
        """A difference that names two things and no time is not a change."""
        items = self._matcher.items(self._request.phrase)
        return "change" in self._cues or bool(self._named) or len(items) == 1

    def _names_a_quantity(self, matches: Sequence[Match]) -> bool:
        rows = frozenset().union(*(match.series.row_terms for match in matches))
        says_more = any(weight(term) == 1 for term in set(self._request.phrase.terms) - rows)
        return not self._table.is_prose and (says_more or self._request.file_named)

    def _change(self) -> Working | None:
        measure = self._measurer.asked()
        known = measure.matches[0].series.periods
        if self._table.is_records and self._table.groups:
            known = [Period(year) for year in sorted(self._table.years)]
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
        """Percentages differ by points."""
        return change_between(old, new, relative="relative" in self._cues and not is_percent)

    def _each(self, measure: Measure) -> list[Formula]:
        """A measure in each period asked for; if none is, in each that the table has."""
        known = measure.matches[0].series.periods
        if len(self._span) == 1:
            return [measure.at(period) for period in [own for own in known if self._span[0].holds(own)] or self._span]
        return [measure.at(period) for period in or_any(self._span or known)]

    def _gathered(self, name: str, measure: Measure, gather: Callable[[list[Formula]], Formula]) -> Working | None:
        """A sum or an average: of the things listed, of the periods, or of a whole column or row."""
        matches, is_sum = measure.matches, gather is added
        if is_sum and "sum" not in self._cues and not self._asks_for_total(matches):
            return None
        whole_column = False
        if measure.name:
            parts = self._each(measure)
        elif self._table.is_records:
            values = [self._measurer.value(match, period) for match in matches for period in or_any(self._span)]
            parts, whole_column = [figure(cell) for value in values for cell in value.cells], True
        elif len(matches) > 1:
            parts = [self._measurer.value(match, period) for match in matches for period in or_any(self._span)]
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
        """The word "total" may only name a row, and "how many" adds up nothing but entries in a list."""
        if self._request.says(r"\brespective"):
            return False
        if not self._request.says(r"\btotal\b"):
            several = self._table.is_records and bool(self._table.groups or self._span)
            return several and len(matches) == 1 and matches[0].series.adds_up
        return len(self._span) > 1 or len(matches) > 1 or "total" not in matches[0].series.terms

    def _priced(self, measure: Measure) -> Working | None:
        """A bill, such as the cost of three coffees and a cake."""
        if not self._request.says(r"\b(?:costs?|prices?|pay|spend|weigh|weight)\b") or len(self._span) > 1:
            return None
        if len({match.series.column for match in measure.matches}) > 1 and not self._table.is_prose:
            return None
        parts, counts = [], []
        for match in measure.matches:
            numbers = re.findall(rf"(?<![\w.,$€£-]){COUNT} (?=[^\W\d])", match.phrase.text, re.IGNORECASE)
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
    return int(word) if word.isdecimal() else COUNT_WORDS.index(word.lower()) + 1
