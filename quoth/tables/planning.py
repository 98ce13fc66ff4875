"""From a question and the cells that it names to one operation."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from quoth.tables.amounts import SCALES
from quoth.tables.labels import terms_of, weight
from quoth.tables.matching import Match, Matcher
from quoth.tables.operations import (
    Arithmetic,
    Count,
    Extreme,
    Formula,
    LackingError,
    LookUp,
    Operation,
    WithinBounds,
    average,
    total,
)
from quoth.tables.periods import Period
from quoth.tables.request import whole_number
from quoth.tables.running import value_of
from quoth.tables.table import Cell, Series

_VERSUS = re.compile(r"\b(?:and|than|versus|vs|compared|to|from|with|over|against)\b", re.IGNORECASE)
_LESS = re.compile(r"\b(?:excluding|without|minus)\b", re.IGNORECASE)
_OVER = re.compile(r"\b(?:as an?|over|out of|to|by|against|versus|vs)\b|[/:]", re.IGNORECASE)
_AMONG = re.compile(rf"{_OVER.pattern}|\b(?:of|in|for|from|is|are|was|were|that|and|among|does|did)\b", re.IGNORECASE)


class Plan(NamedTuple):
    """An operation, and what it was made of."""

    name: str  # "average"
    operation: Operation
    matches: Sequence[Match]
    is_of_peers: bool = False  # no one row was asked for


class _Measure(NamedTuple):
    """Something that has a value in each period: rows added up or, if it has a name, worked into a new figure."""

    name: str
    matches: Sequence[Match]
    at: Callable[[Period | None], Formula]
    is_percent: bool


class Planner:
    """Plans one question on one table. Raises `LackingError` if the table has the item but not the figure."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher, self._table, self._request = matcher, matcher.table, matcher.request
        self._cues, self._says, phrase = self._request.cues.keys(), self._request.says, self._request.phrase
        last_years = [Period(year) for year in sorted(self._table.years)[::-1][: self._request.last_years][::-1]]
        self._named, self._span = matcher.periods(phrase.periods), matcher.periods(phrase.span or last_years)
        self._items = matcher.items(phrase)

    def plan(self) -> Plan | None:
        """None if the question calls for nothing that this table can do."""
        if not self._items:
            return None
        if self._cues & {"highest", "lowest"} and (self._request.asks_when or not self._cues & {"difference", "ratio"}):
            return self._extreme()
        if self._request.bounds and not self._matcher.is_list:
            return self._within_bounds()
        if self._cues & {"change", "difference"}:
            return self._difference() or self._change()
        if self._matcher.is_list and self._says(r"\b(?:each|per|by)\b") and self._matcher.peers(self._items[0])[1:]:
            raise LackingError("it gives one figure at a time: ask for each by name")
        measure = self._measure()
        if "average" in self._cues:
            return self._gathered("average", measure, average)
        if measure.name:  # of several periods the last is worked out
            return Plan(measure.name, measure.at(self._span[-1] if self._span else None), measure.matches)
        return self._bill() or (self._gathered("sum", measure, total) if self._adds() else None) or self.look_up()

    def look_up(self) -> Plan | None:
        """The cells that the question names."""
        wants_words = not self._matcher.is_list and self._says(r"^(?:who|when|where)\b|\b(?:the|what) da(?:te|y)s? ")
        if not self._items or self._table.kind == "sentences" or wants_words:
            return None
        cells = [cell for match in self._items for when in self._periods() for cell in self._cells(match.series, when)]
        return Plan("look-up", LookUp(cells), self._items)

    def _periods(self) -> Sequence[Period | None]:
        return self._span or [None]

    def _cells(self, series: Series, period: Period | None) -> list[Cell]:
        if not (cells := [cell for cell in self._matcher.cells(series, period) if cell.text]):
            raise LackingError(f"it has no figure for {period or 'that'}")
        return cells

    def _parts(self, series: Series, period: Period | None) -> list[Formula]:
        """The figures that make up a series' value. Entries and months add up; of several balances, the last counts."""
        if series.is_counted:
            return [Count(self._matcher.cells(series, period))]
        cells = self._cells(series, period)
        if not self._matcher.is_list and any(
            not cell.period or not (period or cell.period.year == 0) or cell.period.day for cell in cells
        ):
            return [max(cells, key=lambda cell: cell.period.end if cell.period else (0, 0, 0))]
        # "n/a" is no figure and is left out; "about 12" or "#REF!" would make the result wrong, and stops it.
        return [cell for cell in cells if cell.amount or re.search(r"[\d#]", cell.text)] or [cells[0]]

    def _value(self, series: Series, period: Period | None) -> Formula:
        parts = self._parts(series, period)
        if "average" in self._cues and self._matcher.is_list:
            return average(parts)
        if parts[1:] and not series.adds_up:
            raise LackingError(f"it has {len(parts)} figures where one is needed")
        return total(parts)

    def _added(self, matches: Sequence[Match]) -> _Measure:
        is_percent = all(match.series.is_percent for match in matches)
        return _Measure("", matches, lambda when: total([self._value(m.series, when) for m in matches]), is_percent)

    def _measure(self) -> _Measure:
        """What the question is about, before any averaging or comparing."""
        plain = self._added(self._items)
        if "ratio" in self._cues or ("share" in self._cues and not plain.is_percent):
            return self._quotient(plain)
        if "remainder" in self._cues and not self._matcher.is_list and (sides := self._matcher.sides(_LESS, True)):
            whole, part = self._added(sides[0]).at, self._added(sides[2]).at
            return _Measure(
                "remainder", sides[0] + sides[2], lambda w: Arithmetic("difference", whole(w), part(w)), False
            )
        return plain

    def _quotient(self, plain: _Measure) -> _Measure:
        """One thing over another, or over itself at another time. If only a part is named, the whole is its total."""
        is_ratio, in_percent = "ratio" in self._cues, self._says(r"%|\bper ?cent")
        sides = self._matcher.sides(_AMONG, surely_two=is_ratio and len(self._named) != 2)
        matches, left = plain.matches, plain.at
        own: Sequence[Period | None] = [None, None]
        if len(self._named) == 2 and not self._cues & {"change", "difference", "average"}:
            if cuts := [cut for cut in self._request.phrase.splits(_OVER) if cut[0].periods and cut[2].periods]:
                sides = self._matcher.items(cuts[0][0]), "", self._matcher.items(cuts[0][2])
            own = self._named if cuts or (is_ratio and not sides) else own
        if sides:
            matches, left, right = sides[0] + sides[2], self._added(sides[0]).at, self._added(sides[2]).at
        elif own[0]:
            right = left
        elif not is_ratio and (whole := self._matcher.whole(matches[-1])) not in ([], [matches[-1].series]):
            right = self._added([Match(each, matches[-1].phrase, frozenset()) for each in whole]).at
        else:
            raise LackingError("it has nothing to divide by")
        # "What share of sales is bread" names the whole first, and "bread as a share of sales" the part.
        in_order = is_ratio or own[0] or not sides or self._says(r"\bas an?\b|\bover\b|/")

        def at(period: Period | None) -> Formula:
            pair = [left(own[0] or period), right(own[1] or period)]
            first, second = pair if in_order else sorted(pair, key=lambda side: abs(value_of(side)))
            return Arithmetic("percentage" if in_percent else "quotient", first, second)

        return _Measure("ratio" if is_ratio else "share", matches, at, in_percent)

    def _each(self, measure: _Measure) -> list[Formula]:
        """A measure in each period asked for; if none is, in each that the table has."""
        known = [] if self._matcher.is_list else measure.matches[0].series.periods
        inside = [own for own in known if len(self._span) == 1 and self._span[0].holds(own)]
        periods: Sequence[Period | None] = inside or self._span or known or [None]
        return [measure.at(period) for period in periods]

    def _subtracted(self, new: Formula, old: Formula, is_percent: bool) -> Formula:
        """Percentages differ by points."""
        return Arithmetic("growth" if "relative" in self._cues and not is_percent else "difference", new, old)

    def _difference(self) -> Plan | None:
        """Between two things. None if the question is about one thing at two times."""
        is_undated_change = "change" in self._cues and not self._says(r"\b(?:between|from)\b")
        over_time = len(self._named) > 1 or (is_undated_change and len(self._items[0].series.periods) > 1)
        if self._cues & {"share", "ratio"} or not (sides := self._matcher.sides(_VERSUS, surely_two=not over_time)):
            return None
        left, right = self._added(sides[0]), self._added(sides[2])
        own = [self._matcher.periods(side.matches[0].phrase.periods) for side in (left, right)]
        is_apart = all(len(periods) == 1 for periods in own)
        if "average" in self._cues:
            first, second = average(self._each(left)), average(self._each(right))
        elif over_time and not is_apart:
            return None
        else:
            when = [periods[0] for periods in own] if is_apart else [next(iter(self._named), None)] * 2
            first, second = left.at(when[0]), right.at(when[1])
        matches = sides[0] + sides[2]
        # "The difference between tea and coffee" is seldom a number, unless the question says what to compare.
        others = set(self._request.phrase.terms).difference(*(match.series.name.terms for match in matches))
        if not (self._named or self._says(r"\bhow (?:much|many)\b|\bin\b") or any(weight(t) == 1 for t in others)):
            return None
        is_backwards = "change" in self._cues  # from the first to the second
        if "relative" not in self._cues and self._says(r"\b(?:much|many) (?:less|fewer|\w+er)\b"):
            is_backwards = value_of(first) < value_of(second)
        new, old = (second, first) if is_backwards else (first, second)
        return Plan("difference", self._subtracted(new, old, left.is_percent and right.is_percent), matches)

    def _change(self) -> Plan | None:
        if "change" not in self._cues and not self._named and self._items[1:]:
            return None  # two things and no time
        measure = self._measure()
        known = measure.matches[0].series.periods
        if self._matcher.is_list and len(self._table.years) > 1 and not any(each.month for each in self._named):
            known = [Period(year) for year in sorted(self._table.years)]
        is_mean = "average" in self._cues and not self._matcher.is_list
        periods = self._span if is_mean else sorted(self._named, key=lambda period: period.end)
        if len(periods) < 2:  # one period is compared with the one before, and with none the last two are
            if len(known) < 2:
                return None
            at = max((at for at, own in enumerate(known) if not periods or periods[0].holds(own)), default=0)
            if not at or (periods and periods[0].holds(known[at - 1]) and self._matcher.is_list):
                raise LackingError(f"it has no figure for {periods[0]} and the period before")
            periods = known if is_mean and not periods else known[at - 1 : at + 1]
        steps = pairwise(periods) if is_mean else [(periods[0], periods[-1])]
        changes = [self._subtracted(measure.at(new), measure.at(old), measure.is_percent) for old, new in steps]
        return Plan(f"change from {periods[0]} to {periods[-1]}", average(changes), measure.matches)

    def _adds(self) -> bool:
        """Whether a sum is asked for. "Total" may only name a row, and "how many" adds up nothing but entries."""
        first = self._items[0].series
        if "sum" in self._cues or first.is_counted:
            return True
        if not self._says(r"\btotal\b"):
            return (
                self._matcher.is_list and not self._items[1:] and first.adds_up and self._says(r"\bhow m(?:uch|any)\b")
            )
        is_several = bool(self._span[1:] or self._items[1:] or self._matcher.is_list)
        return not self._says(r"\brespective") and (is_several or not (first.is_total or "total" in first.terms))

    def _gathered(self, name: str, measure: _Measure, gather: Callable[[Sequence[Formula]], Formula]) -> Plan | None:
        """A sum or an average: of the things listed, of the periods, or of a whole column or row."""
        matches, first = measure.matches, measure.matches[0].series
        if (matches[1:] or self._matcher.is_list) and not measure.name:
            parts = [part for each in matches for when in self._periods() for part in self._parts(each.series, when)]
        else:
            parts = self._each(measure)
        if first.is_counted and not measure.name:
            return Plan("count", total(parts), matches) if gather is total else None
        is_of_peers = len(parts) == 1 and not measure.name and self._table.kind == "rows" and not self._matcher.is_list
        if is_of_peers and not (gather is total and (first.is_total or "total" in first.column.terms)):
            when = self._periods()[0]
            parts = [
                self._value(each, when) for each in self._matcher.peers(matches[0]) if self._matcher.cells(each, when)
            ]
        if len(parts) < 2:
            return None
        years = sum(period.years for period in self._span)  # a column may hold several
        is_yearly = gather is average and years > len(self._span) == len(parts)
        return Plan(
            name, Arithmetic("quotient", total(parts), years) if is_yearly else gather(parts), matches, is_of_peers
        )

    def _bill(self) -> Plan | None:
        """Quantities times prices: "how much do three coffees and a cake cost"."""
        if not self._says(r"\bhow much\b|\b(?:costs?|prices?|pay|weigh|weight)\b") or self._span[1:]:
            return None
        parts: list[Formula] = []
        for match in self._items:
            series, said = match.series, pairwise(self._request.phrase.terms)
            before = next((before for before, term in said if term in series.name.terms), "")
            if count := whole_number(before) if before not in series.terms | self._table.terms else 0:
                self._matcher.doubts.used.add(before)
            prices = self._parts(series, self._periods()[0])
            if prices[1:] or series.is_counted:
                return None
            parts.append(Arithmetic("product", count, prices[0]) if count else prices[0])
        is_several = parts[1:] and self._says(r"\bhow much\b.*\b(?:costs?|pay|weigh)\b")
        return (
            Plan("bill", total(parts), self._items)
            if is_several or not all(isinstance(p, Cell) for p in parts)
            else None
        )

    def _rivals(self) -> tuple[list[Series], Sequence[Period | None]]:
        """What is compared, and when: the things listed, one thing's periods, or else its peers."""
        first = self._items[0].series
        is_over_time = self._request.asks_when and first.periods[1:] and not self._matcher.is_list
        if self._items[1:] or is_over_time:
            rivals = [match.series for match in self._items]
        else:
            rivals = self._matcher.peers(self._items[0]) or [first]
        is_latest = rivals[1:] and not (self._span or self._request.asks_when or self._matcher.is_list)
        return rivals, (first.periods[-1:] if is_latest else []) or self._periods()

    def _figures(self, rivals: Sequence[Series], periods: Sequence[Period | None]) -> list[Cell]:
        """Their cells, less blanks, words, and percentages among amounts or amounts among percentages."""
        cells = [cell for each in rivals for when in periods for cell in self._matcher.cells(each, when) if cell.amount]
        if not self._matcher.is_list:
            return cells
        percents = [cell for cell in cells if "%" in cell.text]
        return percents if 2 * len(percents) > len(cells) else [cell for cell in cells if "%" not in cell.text]

    def _extreme(self) -> Plan | None:
        name = "highest" if "highest" in self._cues else "lowest"
        word, first = self._request.cues[name], self._items[0].series
        is_superlative = word.endswith("st") or word.startswith(("max", "min"))
        if self._table.kind == "sentences" or not (is_superlative or self._says(r"\b(?:which|who|when|what \w+s?) ")):
            return None  # "more" is an everyday word too
        rivals, periods = self._rivals()
        way = 1 if name == "highest" else -1
        options: Sequence[Formula] = self._figures(rivals, periods)
        if "change" in self._cues:
            way *= -1 if self._request.cues["change"].startswith(("de", "fall", "fell", "drop")) else 1
            times = self._span if self._span[1:] else first.periods
            steps = list(pairwise(times)) if self._request.asks_when else [(times[0], times[-1])] if times[1:] else []
            rivals = [first] if self._request.asks_when else rivals
            pairs = [(self._value(each, new), self._value(each, old)) for each in rivals for old, new in steps]
            options = [self._subtracted(new, old, first.is_percent) for new, old in pairs]
            name += " change"
        elif (
            self._matcher.is_list and rivals[1:] and (first.is_counted or "average" in self._cues or self._totals(word))
        ):
            options = [self._value(each, None) for each in rivals if each.is_counted or self._figures([each], periods)]
            name += " count" if first.is_counted else " average" if "average" in self._cues else " sum"
        elif first.is_counted or self._cues & {"average", "sum"}:
            return None
        return Plan(name, Extreme(options, way), self._items, not self._items[1:]) if options[1:] else None

    def _totals(self, word: str) -> bool:
        """Whether entries are added up before they are compared: "sold most", but not "placed the largest order"."""
        after = terms_of(self._request.question.lower().partition(word)[2])[:1]
        if (
            word in ("most", "least", "fewest", "more", "less", "fewer")
            or self._says(r"\btotal\b")
            or "sum" in self._cues
        ):
            return self._items[0].series.adds_up
        is_of_entries = bool(after) and after[0] not in self._items[0].series.column.terms
        return self._items[0].series.adds_up and not is_of_entries

    def _within_bounds(self) -> Plan | None:
        cells = self._figures(*self._rivals())
        if not (cells[1:] and self._table.kind == "rows" and self._says(r"\b(?:which|what|who|when|how many)\b")):
            return None
        is_scaled = any(cell.amount and cell.amount.scale > 1 for cell in cells)
        units = (unit for word, unit in SCALES.items() if word in self._table.caption.text.lower())
        limit = self._request.bounds[0].limit
        unit = 1 if is_scaled else next(units, 1 if max(map(value_of, cells)) > limit.scale else limit.scale)
        operation = WithinBounds(cells, self._request.bounds, unit)
        return Plan(f"count {self._request.bounds[0].said[0]}", operation, self._items, not self._items[1:])
