"""Answers that are cells: the one asked for, the largest or smallest of several, or those past a limit."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from quoth.tables.amounts import SCALES, read_amount
from quoth.tables.cells import Cell, Table
from quoth.tables.labels import terms_of
from quoth.tables.matching import Match, Matcher
from quoth.tables.operands import (
    Formula,
    LackingError,
    Working,
    cells_in,
    change_between,
    or_any,
    size,
    value_in,
)
from quoth.tables.request import Request

MOST_ROWS = 8  # in a look-up; more is a list to read, and no answer
RIVALS_SHOWN = 4  # with more rows than this, a comparison quotes only the winner

_ASKS_WHICH = r"\b(?:which|who|when|how many|what (?!is|are|was|were)|(?!best)\w+est\b|most expensive)"
_FALLS = ("dec", "fall", "fell", "drop")


def look_up(request: Request, matcher: Matcher) -> Working | None:
    """The cells that the question names. If it asks for a change or an average, their labels must say so."""
    table, matches = matcher.table, matcher.items(matcher.question)
    if not matches or (request.asks_when and not table.periods):
        return None
    cues = [cue[0] for name, cue in request.cues.items() if name not in ("sum", "share")]
    if not set(terms_of(" ".join(cues))) <= matches[0].series.terms | table.caption.terms:
        return None
    cells = []
    for match in matches:
        if not match.series.is_numeric and match.row_named < 1 and not request.phrase.periods:
            return None  # a table of words is prose in rows, unless the question names one row in full
        for period in or_any(matcher.periods(matcher.question.span)):
            if not (found := [cell for series in matcher.entries(match) for cell in cells_in(table, series, period)]):
                raise LackingError(f"it has no figure for {period}")
            cells += found
    return Working("the cell", matches, cells) if len({cell.row for cell in cells}) <= MOST_ROWS else None


def read_header(request: Request, matcher: Matcher) -> Working | None:
    """Which years a table covers, or in what units: its header says, and comes with any row."""
    table = matcher.table
    about_years = request.asks_when and bool(table.periods)
    about_units = request.says(r"\b(?:units?|currency|scale)\b") and bool(table.caption.terms & {*SCALES, "amount"})
    if table.is_prose or request.cues or not (request.says(r"\btable\b") and (about_years or about_units)):
        return None
    first = matcher.ranked(request.phrase)[0]
    cells = first.series.cells if about_years else first.series.cells[:1]
    used = frozenset(terms_of("units currency scale information data cover"))
    return Working("the header", [first], cells[:MOST_ROWS], whole_column=True, used=used)


def compare(request: Request, matcher: Matcher) -> Working | None:
    """The largest or the smallest, or all that pass a limit: among periods, rows or columns."""
    table = matcher.table
    if not request.says(_ASKS_WHICH):
        return None  # "more" and "best" are everyday words too
    matches, cells, whole_column = _rivals(request, matcher)
    if len(cells) < 2 or table.is_partial:
        return None
    # Costs are often shown as negatives, and the largest cost is then the lowest number.
    sign = -1 if all(_value(cell) <= 0 for cell in cells) else 1
    if bound := request.cues.get("bound"):
        limit = _limit(bound["limit"], table, cells)
        if limit is None:
            return None
        way, or_equal = 1 if bound["more"] else -1, bound[0].lower().startswith("at ")
        gaps = {cell: way * (_value(cell) * (sign if limit > 0 else 1) - limit) for cell in cells}
        passing = [cell for cell, gap in gaps.items() if gap > 0 or (or_equal and not gap)]
        shown = passing or cells  # when none passes, the figures show that
        if len({cell.row for cell in shown}) > MOST_ROWS:
            return None
        return Working(f"the cells {bound[0]}", matches, shown, whole_column=whole_column)

    most = "most" in request.cues
    cells.sort(key=lambda cell: sign * _value(cell), reverse=most)
    why = f"the {'largest' if most else 'smallest'} of {len(cells)} cells"
    # "Which region sold most?" of a list of orders would need the orders added up by region.
    doubt = 3.0 if table.is_records and whole_column and table.groups & set(request.phrase.terms) else 0.0
    if len({cell.row for cell in cells}) > RIVALS_SHOWN:
        tied = [cell for cell in cells if _value(cell) == _value(cells[0])]
        return Working(why, matches, tied[:MOST_ROWS], doubt=doubt, whole_column=whole_column)
    formula = Formula(f"{'max' if most == (sign > 0) else 'min'}({', '.join(['{}'] * len(cells))})", tuple(cells))
    return Working(why, matches, cells, formula, doubt, whole_column)


def compare_changes(request: Request, matcher: Matcher) -> Working | None:
    """The row that rose or fell most between two periods or, of one row, the period in which it did."""
    table, match = matcher.table, matcher.ranked(request.phrase)[0]
    periods = matcher.periods(request.phrase.span) or match.series.periods
    if len(periods) < 2 or table.is_partial or table.groups or "bound" in request.cues:
        return None
    if request.asks_when:
        steps = [(match.series, old, new) for old, new in pairwise(periods)]
    else:
        first = periods[0] if request.phrase.periods else periods[-2]
        steps = [(series, first, periods[-1]) for series in matcher.peers(match) if len(series.periods) > 1]
    relative, word = "relative" in request.cues, request.cues["change"][0].lower()

    def movement(old: Formula, new: Formula) -> Decimal:
        change = (size(new) - size(old)) / (abs(size(old)) if relative else 1)
        return abs(change) if word.startswith(("chang", "mov")) else -change if word.startswith(_FALLS) else change

    pairs = [(value_in(table, series, old), value_in(table, series, new)) for series, old, new in steps]
    pairs = [(old, new) for old, new in pairs if size(old) or not relative]
    if len(pairs) < 2:
        return None
    old, new = (max if "most" in request.cues else min)(pairs, key=lambda pair: movement(*pair))
    formula = change_between(old, new, relative)
    return Working(f"the {word} that stands out of {len(pairs)}", [match], formula.cells, formula, 0.5, True)


def _rivals(request: Request, matcher: Matcher) -> tuple[Sequence[Match], list[Cell], bool]:
    """The cells to be compared, and whether they are a whole column's or row's."""
    table, matches = matcher.table, matcher.items(request.phrase)
    periods = matcher.periods(request.phrase.span)
    series = [match.series for match in matches]
    over_time = request.asks_when and (len(series[0].periods) > 1 and not table.is_records)
    if whole_column := len(matches) == 1 and not over_time:
        series = matcher.peers(matches[0]) or series
    if len(series) > 1 and not periods and not table.is_records and not request.asks_when:
        periods = series[0].periods[-1:]
    cells = [cell for each in series for period in or_any(periods) for cell in cells_in(table, each, period)]
    if periods and not cells:
        raise LackingError(f"it has no figure for {periods[0]}")
    return matches, [cell for cell in cells if cell.amount], whole_column


def _limit(text: str, table: Table, cells: Sequence[Cell]) -> Decimal | None:
    """A limit in the table's own units: "$5 million" is 5,000 in a table of thousands."""
    amount = read_amount(text.rstrip(".,"))
    if amount is None:
        return None
    if amount.scale == 1 or any(cell.amount and cell.amount.scale > 1 for cell in cells):
        return amount.value * amount.scale
    scale = next((scale for word, scale in SCALES.items() if word in table.caption.terms), None)
    return amount.value * amount.scale / (scale or (1 if max(map(_value, cells)) > amount.scale else amount.scale))


def _value(cell: Cell) -> Decimal:
    return cell.amount.value * cell.amount.scale if cell.amount else Decimal(0)
