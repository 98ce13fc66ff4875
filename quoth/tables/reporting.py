"""From the cells of a result to what the reader sees: quotes that show those cells, and a note on what was counted."""

from collections.abc import Sequence
from itertools import compress

from quoth.documents.passage import Passage
from quoth.index.protocol import SearchIndex
from quoth.questions.query import Query
from quoth.selecting.finding import Quote
from quoth.tables.labels import alike, label, weight
from quoth.tables.match_entries import EntryMatcher
from quoth.tables.matching import Matcher
from quoth.tables.names import NAME_WORDS
from quoth.tables.operations import Extreme, LookUp
from quoth.tables.planning import Plan
from quoth.tables.running import MOST_OPERANDS, Outcome
from quoth.tables.table import Cell, Row

_LONG_ROW = 40  # words


def quotes_for(plan: Plan, outcome: Outcome, matcher: Matcher, index: SearchIndex) -> list[Quote]:
    """A quote for each row or, of many that were calculated with, for the first and the last."""
    # A count of none still cites its table.
    cells = outcome.cells or plan.matches[0].series.cells[:1] or matcher.table.columns[0].cells[:1]
    if _is_long(cells):
        cells = cells[:MOST_OPERANDS] if isinstance(plan.operation, LookUp) else [cells[0], cells[-1]]
    naming = {each.at for each in matcher.table.columns if each.holds != "figures"}
    naming = set(matcher.shown()) if isinstance(matcher, EntryMatcher) else naming
    shown = {Row(cell.row.source, position): set[int | None]() for cell in cells for position in cell.row.above}
    for cell in cells:
        shown.setdefault(cell.row, set(naming)).add(cell.column)
    return [
        Quote(passage, [row.sentence], sorted(at for at in shown[row] if at is not None and _is_filled(passage, at)))
        for row in sorted(shown)
        for passage in index.stretch(row.source, row.position, row.position)
        if row.sentence < len(passage["sentences"])
    ]


def description(plan: Plan, matcher: Matcher) -> str:
    """What a result is: "sum of Amount"."""
    series, of = plan.matches[0].series, "" if plan.name.endswith("est") else "of "
    return f"{plan.name} {of}{series.column.text}" if matcher.is_list and not series.is_counted else plan.name


def note(plan: Plan, outcome: Outcome, quotes: Sequence[Quote], matcher: Matcher) -> str:
    """How many rows counted and why, which file won, and what was assumed."""
    table, parts = matcher.table, []
    if isinstance(plan.operation, Extreme) and table.kind == "files":
        parts.append(", ".join(dict.fromkeys(f"{each.passage['title']} ({each.passage['source']})" for each in quotes)))
    is_cut = _is_long(outcome.cells)
    if isinstance(matcher, EntryMatcher) and (is_cut or plan.name not in ("look-up", "bill")):
        rows, column = matcher.rows, matcher.columns[0]
        rows = list(compress(rows, column.amounts.pick(rows))) if column.holds == "figures" else rows
        where = f" ({'; '.join(each.text for each in matcher.filters)})" if matcher.filters else ""
        place = f", {table.place}" if table.place else ""
        parts.append(f"{len(rows):,} of {len(table.entries):,} {table.kind} counted{where}{place}")
        parts += [f"{len(matcher.rows) - len(rows):,} more had no figure"] if len(rows) < len(matcher.rows) else []
        parts += [f"{len(quotes)} quoted"] if is_cut else [] if outcome.cells else ["The first row is quoted"]
    parts += [guess[0].upper() + guess[1:] for guess in dict.fromkeys(matcher.guesses)]
    return "".join(f"{part}. " for part in parts).strip()


def cells_asked(query: Query, row: Passage) -> Sequence[int]:
    """The cells of a long row that an answer should show; none, which stands for all, if that is not plain."""
    cells, names = row.get("cells", []), row["header"]["cells"] if "header" in row else []
    if sum(len(text.split()) for text in (*cells, *names)) <= _LONG_ROW:
        return ()
    said = {like for term in label(query.text).terms if weight(term) == 1 for like in alike(term) | {term}}
    holding = {at for at, text in enumerate(cells) if label(text).terms & said}
    headed = {at for at, name in enumerate(names) if label(name).terms & said and _is_filled(row, at)}
    short = {at for at, text in enumerate(cells) if 0 < len(text.split()) <= NAME_WORDS}
    if headed - holding:
        return sorted({0} | headed | (holding & short))
    return sorted(holding | short) if holding - short else ()


def _is_long(cells: Sequence[Cell]) -> bool:
    return len({cell.row for cell in cells[:1_000]}) > MOST_OPERANDS


def _is_filled(row: Passage, at: int) -> bool:
    return any(row.get("cells", [])[at : at + 1])
