"""From a question and the cells that it names to one operation."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from quoth.tables.amounts import SCALES
from quoth.tables.labels import terms_of, weight
from quoth.tables.matching import Match, Matcher
from quoth.tables.measures import Measure, added, filled, measure_asked, parts_of, value
from quoth.tables.operations import Arithmetic, Count, Extreme, Formula, LackingError, LookUp, Operation, average, total
from quoth.tables.periods import Period
from quoth.tables.request import whole_number
from quoth.tables.running import value_of
from quoth.tables.table import Cell, Series

_VERSUS = re.compile(r"\b(?:and|than|versus|vs|compared|to|from|with|over|against)\b", re.IGNORECASE)


class Plan(NamedTuple):
    """An operation, and what it was made of."""

    name: str  # "average"
    operation: Operation
    matches: Sequence[Match]
    is_of_peers: bool = False  # no one row was asked for


def make_plan(matcher: Matcher) -> Plan | None:
    """The operation that is asked for, or None. Raises `LackingError` if the table has the item but not the figure."""
    items = matcher.items(matcher.request.phrase)
    return _TablePlanner(matcher, items).plan() if items else None


class _TablePlanner:
    def __init__(self, matcher: Matcher, items: Sequence[Match]) -> None:
        self._matcher, self._items, self._first = matcher, items, items[0].series
        self._request, self._says, self._cues = matcher.request, matcher.request.says, matcher.request.cues
        self._is_list, self._is_text, self._span = matcher.is_list, matcher.table.kind == "sentences", matcher.span
        self._periods: Sequence[Period | None] = matcher.span or [None]

    def plan(self) -> Plan | None:
        cues = self._cues.keys()
        if cues & {"highest", "lowest"} and (self._request.asks_when or not cues & {"difference", "ratio"}):
            return None if self._is_text else self._extreme()
        if self._request.bounds and not self._is_list:  # in a list they are filters
            return None if self._is_text else self._within_bounds()
        if cues & {"change", "difference"}:
            return self._difference() or self._change()
        if self._is_list and self._says(r"\b(?:each|per|by)\b") and self._matcher.peers(self._items[0])[1:]:
            raise LackingError("it gives one figure at a time: ask for each by name")
        measure = measure_asked(self._matcher, self._items)
        if "average" in cues:
            return self._sum_or_average("average", measure)
        if measure.name:  # of several periods the last is worked out
            return Plan(measure.name, measure.at(self._periods[-1]), measure.matches)
        return self._bill() or (self._sum_or_average("sum", measure) if self._adds() else None) or self._look_up()

    def _look_up(self) -> Plan | None:
        if self._is_text or (not self._is_list and self._says(r"^(?:who|when|where)\b|\b(?:the|what) da(?:te|y)s? ")):
            return None
        each = [filled(self._matcher, match.series, when) for match in self._items for when in self._periods]
        return Plan("look-up", LookUp([cell for cells in each for cell in cells]), self._items)

    def _each(self, measure: Measure) -> list[Formula]:
        """A measure in each period asked for; if none is, in each that the table has."""
        known = [] if self._is_list else measure.matches[0].series.periods
        inside = [own for own in known if len(self._span) == 1 and self._span[0].holds(own)]
        return list(map(measure.at, inside or self._span or known or self._periods))

    def _subtracted(self, new: Formula, old: Formula, is_percent: bool) -> Formula:
        """Percentages differ by points."""
        return Arithmetic("growth" if "relative" in self._cues and not is_percent else "difference", [new, old])

    def _difference(self) -> Plan | None:
        """Between two things. None if the question is about one thing at two times."""
        named, is_change = self._matcher.named, "change" in self._cues
        over_time = len(named) > 1 or (
            is_change and self._first.periods[1:] and not self._says(r"\bbetween\b|\bfrom\b")
        )
        if self._cues.keys() & {"share", "ratio"} or not (sides := self._matcher.sides(_VERSUS, not over_time)):
            return None
        matches, measures = sides[0] + sides[1], [added(self._matcher, side) for side in sides]
        if "average" in self._cues:
            pair = [average(self._each(each)) for each in measures]
        elif len(named) == 2 and all(len(side[0].phrase.periods) == 1 for side in sides):
            pair = [each.at(when) for each, when in zip(measures, named, strict=True)]
        else:
            pair = [] if over_time else [each.at(self._periods[0]) for each in measures]
        # "The difference between tea and coffee" is seldom a number, unless the question says what to compare.
        others = set(self._request.phrase.terms).difference(*(match.series.name.terms for match in matches))
        if not (pair and (named or self._says(r"\bhow m(?:uch|any)\b|\bin\b") or 1 in map(weight, others))):
            return None
        if "relative" not in self._cues and self._says(r"\b(?:much|many) (?:less|fewer|\w+er)\b"):
            pair.sort(key=value_of, reverse=True)
        new, old = pair[::-1] if is_change else pair
        return Plan("difference", self._subtracted(new, old, all(each.is_percent for each in measures)), matches)

    def _change(self) -> Plan | None:
        measure, named, years = (
            measure_asked(self._matcher, self._items),
            self._matcher.named,
            self._matcher.table.years,
        )
        known = measure.matches[0].series.periods
        if self._is_list and len(years) > 1 and not any(each.month for each in named):
            known = list(map(Period, sorted(years)))
        periods, is_mean = self._span, "average" in self._cues and not self._is_list
        if len(periods) < 2:  # one period is compared with the one before, and with none the last two are
            if len(known) < 2 or (self._items[1:] and not named and "change" not in self._cues):
                return None
            at = max((at for at, own in enumerate(known) if not periods or periods[0].holds(own)), default=0)
            if not at or (self._is_list and periods and periods[0].holds(known[at - 1])):
                raise LackingError(f"it has no figure for {periods[0]} and the period before")
            periods = known if is_mean and not periods else known[at - 1 : at + 1]
        steps = pairwise(periods) if is_mean else [(periods[0], periods[-1])]
        changes = [self._subtracted(measure.at(new), measure.at(old), measure.is_percent) for old, new in steps]
        return Plan(f"change from {periods[0]} to {periods[-1]}", average(changes), measure.matches)

    def _adds(self) -> bool:
        """Whether a sum is asked for. "Total" may only name a row, and "how many" adds up nothing but entries."""
        first, is_several = self._first, bool(self._span[1:] or self._items[1:])
        if "sum" in self._cues or first.is_counted:
            return True
        if not self._says(r"\btotal\b"):
            return self._is_list and not is_several and first.adds_up and self._says(r"\bhow m(?:uch|any)\b")
        is_ready = not (is_several or self._is_list) and (first.is_total or "total" in first.terms)
        return not (is_ready or self._says(r"\brespective"))

    def _sum_or_average(self, name: str, measure: Measure) -> Plan | None:
        """A sum or an average: of the things listed, of the periods, or of a whole column or row."""
        matcher, matches, when = self._matcher, measure.matches, self._periods[0]
        if (matches[1:] or self._is_list) and not measure.name:
            parts = [part for m in matches for period in self._periods for part in parts_of(matcher, m.series, period)]
        else:
            parts = self._each(measure)
        if self._first.is_counted and not measure.name:
            return Plan("count", total(parts), matches) if name == "sum" else None
        is_of_peers = len(parts) == 1 and not (measure.name or self._is_text or self._is_list)
        if is_of_peers and not (name == "sum" and (self._first.is_total or "total" in self._first.column.terms)):
            parts = [value(matcher, each, when) for each in matcher.peers(matches[0]) if matcher.cells(each, when)]
        if len(parts) < 2:
            return None
        years = sum(period.years for period in self._span)  # a column may hold several
        mean = Arithmetic("quotient", [total(parts), years if years > len(self._span) == len(parts) else len(parts)])
        return Plan(name, total(parts) if name == "sum" else mean, matches, is_of_peers)

    def _bill(self) -> Plan | None:
        """Quantities times prices: "how much do three coffees and a cake cost"."""
        if not self._says(r"\bhow much\b|\b(?:costs?|prices?|pay|weigh|weight)\b") or self._span[1:]:
            return None
        parts: list[Formula] = []
        for series in (match.series for match in self._items):
            before = next((one for one, term in pairwise(self._request.phrase.terms) if term in series.name.terms), "")
            count = whole_number(before) if before not in series.terms | self._matcher.table.terms else 0
            price, *others = parts_of(self._matcher, series, self._periods[0])
            if others or series.is_counted:
                return None
            self._matcher.used.update([before] if count else [])
            parts.append(Arithmetic("product", [count, price]) if count else price)
        is_bill = any(isinstance(part, Arithmetic) for part in parts)
        is_bill |= bool(parts[1:]) and self._says(r"\bhow much\b.*\b(?:costs?|pay|weigh)\b")
        return Plan("bill", total(parts), self._items) if is_bill else None

    def _rivals(self) -> tuple[list[Series], list[Cell]]:
        """What is compared: the things listed, one thing's periods, or else its peers. And their figures."""
        matcher, asks_when = self._matcher, self._request.asks_when
        rivals = [match.series for match in self._items]
        if not (rivals[1:] or (asks_when and self._first.periods[1:] and not self._is_list)):
            rivals = matcher.peers(self._items[0]) or rivals
        latest = self._first.periods[-1:] if rivals[1:] and not (self._span or asks_when or self._is_list) else []
        times = latest or self._periods
        cells = [cell for each in rivals for when in times for cell in matcher.cells(each, when) if cell.amount]
        # A percentage among amounts, or an amount among percentages, is a cell of another kind.
        percents = [cell for cell in cells if cell.amount and cell.amount.unit == "%"]
        others = [cell for cell in cells if cell.amount and cell.amount.unit != "%"]
        return rivals, max(others, percents, key=len)

    def _extreme(self) -> Plan | None:
        name, way = ("highest", 1) if "highest" in self._cues else ("lowest", -1)
        word, first, matcher = self._cues[name], self._first, self._matcher
        if not (re.search("st$|^m[ai]", word) or self._says(r"\b(?:which|who|when|what \w+) ")):
            return None  # "more" is an everyday word too
        rivals, cells = self._rivals()
        options: Sequence[Formula] = cells
        if "change" in self._cues:
            name, way = f"{name} change", -way if self._cues["change"].startswith(("de", "f", "dr")) else way
            times = self._span if self._span[1:] else first.periods
            steps = list(pairwise(times if self._request.asks_when else times[:: max(len(times) - 1, 1)]))
            ends = [(each, *step) for each in ([first] if self._request.asks_when else rivals) for step in steps]
            pairs = [(value(matcher, each, new), value(matcher, each, old)) for each, old, new in ends]
            options = [self._subtracted(new, old, first.is_percent) for new, old in pairs]
        elif self._is_list and rivals[1:] and (first.is_counted or "average" in self._cues or self._totals(word)):
            name += " count" if first.is_counted else " average" if "average" in self._cues else " sum"
            rivals = [each for each in rivals if each.is_counted or any(cell.amount for cell in each.cells)]
            options = [value(matcher, each, None) for each in rivals]
        elif first.is_counted or self._cues.keys() & {"average", "sum"}:
            return None
        else:
            way *= _sign(cells)
        return Plan(name, Extreme(options, way), self._items, not self._items[1:]) if options[1:] else None

    def _totals(self, word: str) -> bool:
        """Whether entries are added up before they are compared: "sold most", but not "placed the largest order"."""
        after = terms_of(self._request.question.lower().partition(word)[2])[:1]
        is_of_totals = self._says(r"\b(?:most|least|fewest|more|less|fewer|total)\b") or "sum" in self._cues
        if self._first.adds_up and not is_of_totals and self._first.column.terms.issuperset(after):
            self._matcher.guesses.append("totals were compared, not single entries")
            return True
        return self._first.adds_up and is_of_totals

    def _within_bounds(self) -> Plan | None:
        cells, bounds = self._rivals()[1], self._request.bounds
        if not (cells[1:] and self._says(r"\b(?:which|what|who|when|how many)\b")):
            return None
        # In a table of thousands, "$5 million" is 5,000. If nothing says what the table is in, it is as the limit is.
        limit, caption = bounds[0].limit, self._matcher.table.caption.text.lower()
        stated = (unit for word, unit in SCALES.items() if word in caption)
        unit = 1 if max(abs(value_of(cell)) for cell in cells) > limit.size / 10 else next(stated, limit.scale)
        unit = (unit if limit.scale > 1 else 1) * (_sign(cells) if limit.value > 0 else 1)
        passing = [cell for cell in cells if all(bound.admits(value_of(cell) * unit) for bound in bounds)]
        return Plan(f"count ({bounds[0].said[0]})", Count(passing), self._items, not self._items[1:])


def _sign(cells: Sequence[Cell]) -> int:
    """Accounts show costs in brackets, and the largest cost is then the lowest number."""
    return -1 if all(value_of(cell) <= 0 and ("(" in cell.text or not value_of(cell)) for cell in cells) else 1
