"""What a question is about, before any averaging or comparing: a row, several added up, or one over another."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from quoth.tables.matching import Match, Matcher, Sides, is_one_thing, worth
from quoth.tables.operands import Formula, LackingError, added, cells_in, combine, figure, size, value_in
from quoth.tables.periods import Period
from quoth.tables.request import Request

_LESS = re.compile(r"\b(?:excluding|without|minus)\b", re.IGNORECASE)
_OVER = re.compile(r"\b(?:as an?|over|out of|to|by|against|than|versus|vs)\b|[/:]", re.IGNORECASE)
_AMONG = re.compile(rf"{_OVER.pattern}|\b(?:of|in|for|from|is|are|was|were|that|and|among|does|did)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Measure:
    """Something that has a value in each period."""

    name: str  # empty if it is only rows
    matches: Sequence[Match]
    at: Callable[[Period | None], Formula]
    is_percent: bool = False


class Measurer:
    """Builds the measures of one question from one table."""

    def __init__(self, request: Request, matcher: Matcher) -> None:
        self._request, self._matcher, self._table = request, matcher, matcher.table
        self._cues, self._named = request.cues.keys(), matcher.periods(request.phrase.periods)

    def asked(self) -> Measure:
        """The measure that the whole question names."""
        items = self._matcher.items(self._request.phrase)
        is_percent = all(match.series.is_percent for match in items)
        if "ratio" in self._cues or ("share" in self._cues and not (is_percent and self._is_all_one(items))):
            return self._quotient(items)
        if "remainder" in self._cues and (sides := self._matcher.sides(_LESS)):
            whole, part = self.sum_of(sides[0]), self.sum_of(sides[2])
            return Measure(
                "the remainder", [*sides[0], *sides[2]], lambda when: combine("{} - {}", whole.at(when), part.at(when))
            )
        return self.sum_of(items)

    def sum_of(self, matches: Sequence[Match]) -> Measure:
        """These series added up."""

        def at(period: Period | None) -> Formula:
            return added([self._figure(match, period) for match in matches])

        return Measure("", matches, at, all(match.series.is_percent for match in matches))

    def _figure(self, match: Match, period: Period | None) -> Formula:
        value = self.value(match, period)
        if len(value.cells) > 1 and not match.series.adds_up:
            raise LackingError(f"it has {len(value.cells)} figures where one is needed")
        return value

    def value(self, match: Match, period: Period | None) -> Formula:
        """One item's figures for a period, added up."""
        if not self._table.is_records or match.series.is_total:
            return value_in(self._table, match.series, period)
        cells = [cell for series in self._matcher.entries(match) for cell in cells_in(self._table, series, period)]
        if not cells or (len(cells) > 1 and self._table.is_partial):
            raise LackingError("it is too long to add up" if cells else f"it has no figure for {period}")
        # "n/a" is no figure and is left out; "about 12" or "#REF!" would make the sum wrong.
        return added(
            [figure(cell) for cell in cells if cell.amount or re.search(r"[\d#]", cell.text)] or [figure(cells[0])]
        )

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
        if dated := self._at_two_times(sides, items):
            quotient = combine(template, *(self.sum_of(matches).at(period) for matches, period in dated))
            return Measure("the ratio", [*dated[0][0], *dated[1][0]], lambda _: quotient)
        if sides and ("ratio" in self._cues or not is_one_thing(sides, items)):
            matches, left, right = [*sides[0], *sides[2]], self.sum_of(sides[0]).at, self.sum_of(sides[2]).at
            in_order = "ratio" in self._cues or bool(_OVER.fullmatch(sides[1]))
        elif "ratio" in self._cues:
            raise LackingError("it has only one side of the ratio")
        else:
            matches, left, right, in_order = list(items), self.sum_of(items).at, self._whole(items[-1]), True

        def at(period: Period | None) -> Formula:
            pair = [left(period), right(period)]
            return combine(template, *(pair if in_order else sorted(pair, key=lambda side: abs(size(side)))))

        return Measure("the ratio" if "ratio" in self._cues else "the share", matches, at, in_percent)

    def _at_two_times(self, sides: Sides | None, items: Sequence[Match]) -> list[tuple[Sequence[Match], Period]]:
        """The two sides, if each has its own period: "2025 sales as a percentage of 2024 sales"."""
        if len(self._named) != 2 or self._cues & {"change", "difference", "average"}:
            return []
        for left, _, right in self._request.phrase.splits(_OVER):
            if len(left.periods) == len(right.periods) == 1:
                return [(self._matcher.items(side), side.periods[0]) for side in (left, right)]
        return (
            [(items, period) for period in self._named] if "ratio" in self._cues and is_one_thing(sides, items) else []
        )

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
