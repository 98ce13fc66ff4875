"""What a question is about, before any averaging or comparing: a row, several added up, or one over another."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from quoth.tables.labels import terms_of
from quoth.tables.matching import Match, Matcher
from quoth.tables.operations import Arithmetic, Count, Formula, LackingError, average, total
from quoth.tables.periods import Period
from quoth.tables.running import value_of
from quoth.tables.table import Cell, Series

_LESS = re.compile(r"\b(?:excluding|without|minus)\b", re.IGNORECASE)
_OVER = re.compile(r"\b(?:as an?|over|out of|to|by|against|versus|vs)\b|[/:]", re.IGNORECASE)
_AMONG = re.compile(rf"{_OVER.pattern}|\b(?:of|in|for|from|is|are|was|were|that|and|among|does|did)\b", re.IGNORECASE)


class Measure(NamedTuple):
    """Something that has a value in each period."""

    matches: Sequence[Match]
    at: Callable[[Period | None], Formula]
    is_percent: bool = False
    name: str = ""  # empty if it is only rows


def filled(matcher: Matcher, series: Series, period: Period | None) -> list[Cell]:
    """A series' cells in a period, of which there must be some."""
    if not (cells := [cell for cell in matcher.cells(series, period) if cell.text]):
        raise LackingError(f"it has no figure for {period or 'that'}")
    return cells


def parts_of(matcher: Matcher, series: Series, period: Period | None) -> list[Formula]:
    """The figures that make up a series' value. Entries and months add up; of years or balances, the last counts."""
    if series.is_counted:
        return [Count(matcher.cells(series, period))]
    cells = filled(matcher, series, period)
    last = max(cells, key=lambda cell: (cell.period or Period()).end) if not matcher.is_list else None
    if last and not (period and last.period and not last.period.day):
        return [last]
    # "n/a" is no figure and is left out; "about 12" or "#REF!" would make the result wrong, and stops it.
    return [cell for cell in cells if cell.amount or re.search(r"[\d#]", cell.text)] or [cells[0]]


def value(matcher: Matcher, series: Series, period: Period | None) -> Formula:
    """A series' one figure for a period."""
    parts = parts_of(matcher, series, period)
    if "average" in matcher.request.cues and matcher.is_list:
        return average(parts)
    if parts[1:] and not series.adds_up:
        raise LackingError(f"it has {len(parts)} figures where one is needed")
    return total(parts)


def added(matcher: Matcher, matches: Sequence[Match]) -> Measure:
    """Some series added up."""
    is_percent = all(match.series.is_percent for match in matches)
    return Measure(matches, lambda when: total([value(matcher, match.series, when) for match in matches]), is_percent)


def measure_asked(matcher: Matcher, items: Sequence[Match]) -> Measure:
    """The measure that the whole question names."""
    plain, cues = added(matcher, items), matcher.request.cues
    if "ratio" in cues or ("share" in cues and not plain.is_percent):
        return _quotient(matcher, plain)
    if "remainder" in cues and not matcher.is_list and (sides := matcher.sides(_LESS, surely_two=True)):
        matcher.used.update(terms_of(cues["remainder"]))
        pair = [added(matcher, side).at for side in sides]
        return Measure(
            sides[0] + sides[1], lambda when: Arithmetic("difference", [at(when) for at in pair]), name="rest"
        )
    return plain


def _quotient(matcher: Matcher, plain: Measure) -> Measure:
    """One thing over another, or over itself at another time. If only a part is named, the whole is its total."""
    request, part = matcher.request, plain.matches[-1]
    is_ratio, in_percent = "ratio" in request.cues, request.says(r"%|\bper ?cent")
    sides = matcher.sides(_AMONG, surely_two=is_ratio and len(matcher.named) != 2)
    own: Sequence[Period | None] = [None, None]
    if len(matcher.named) == 2 and not request.cues.keys() & {"change", "difference", "average"}:
        if cuts := [cut for cut in request.phrase.splits(_OVER) if all(side.periods for side in cut)]:
            sides = matcher.items(cuts[0][0]), matcher.items(cuts[0][1])
        own = matcher.named if cuts or (is_ratio and not sides) else own
    if sides or own[0]:
        left, right = (added(matcher, side) for side in sides or [plain.matches] * 2)
    elif not is_ratio and (whole := matcher.whole(part)) not in ([], [part.series]):
        left, right = plain, added(matcher, [Match(each, part.phrase) for each in whole])
    else:
        raise LackingError("it has nothing to divide by")
    # "What share of sales is bread" names the whole first, and "bread as a share of sales" the part.
    in_order = is_ratio or own[0] or not sides or request.says(r"\bas an?\b|\bover\b|/")

    def at(period: Period | None) -> Formula:
        pair = [left.at(own[0] or period), right.at(own[1] or period)]
        pair = pair if in_order else sorted(pair, key=lambda side: abs(value_of(side)))
        return Arithmetic("percentage" if in_percent else "quotient", pair)

    return Measure(
        sides[0] + sides[1] if sides else plain.matches, at, in_percent, "percentage" if in_percent else "ratio"
    )
