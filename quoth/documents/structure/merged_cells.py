"""Cells that span rows or columns, laid out so that each row and column keeps its label."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from quoth.documents import limits
from quoth.documents.structure.inline import Text, written

_HEADER_ROWS = 4
_NAME = re.compile(r"[^\W\d]|\A(?:19|20)\d\d\Z")


class SpanningCell(NamedTuple):
    text: Text
    columns: int = 1
    rows: int = 1


class Merge(NamedTuple):
    """The rows and columns that one cell covers, from 0."""

    rows: range
    columns: range


def laid_out(rows: Iterable[Sequence[SpanningCell]]) -> list[list[Text]]:
    """The grid for rows that list only the cells which start in them, as HTML's do."""
    grid: list[list[Text]] = []
    merges: list[Merge] = []
    taken: dict[int, int] = {}  # column -> the first row in which it is free again
    size = 0
    for number, cells in enumerate(rows):
        texts: list[Text] = []
        for cell in cells:
            while taken.get(len(texts), 0) > number:
                texts.append("")
            columns = range(len(texts), len(texts) + max(cell.columns, 1))
            if columns.start > limits.COLUMNS:
                raise limits.too_large(f"a table of more than {limits.COLUMNS:,} columns")
            if cell.rows > 1 or len(columns) > 1:
                merges.append(Merge(range(number, number + max(cell.rows, 1)), columns))
                taken.update(dict.fromkeys(columns, number + cell.rows))
            texts += [cell.text, *[""] * (len(columns) - 1)]
        size += len(texts)
        limits.check_cells(size)
        while texts and not texts[-1]:
            texts.pop()
        grid.append(texts)
    fill_merged(dict(enumerate(grid)), merges)
    return grid


def fill_merged(rows: dict[int, list[Text]], merges: Iterable[Merge]) -> None:
    """Copy each merged cell into the rows that it covers, and into its columns if each has a name of its own."""
    top = [(number, list(map(written, cells))) for number, cells in rows.items() if sum(map(bool, cells)) > 1][
        :_HEADER_ROWS
    ]
    named = {number: {at for at, text in enumerate(texts) if _NAME.search(text)} for number, texts in top}
    end, size = max(rows, default=0) + 1, 0
    for merge in merges:
        first, column = rows.get(merge.rows.start, []), merge.columns.start
        if column >= len(first) or not first[column]:
            continue
        columns = merge.columns[: limits.COLUMNS]
        is_title = len(first) == column + 1 and not any(first[:column])
        if is_title or column == 0 or not any(names.issuperset(columns) for names in named.values()):
            columns = columns[:1]
        covered = range(merge.rows.start, min(merge.rows.stop, end))
        size += len(covered) * columns.stop
        limits.check_cells(size)
        for cells in (rows[number] for number in covered if rows.get(number)):
            cells += [""] * (columns.stop - len(cells))
            cells[columns.start : columns.stop] = [first[column]] * len(columns)
