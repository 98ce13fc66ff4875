"""Finding the tables in a grid of cells, where nothing marks which row is a header."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from statistics import median

from quoth.documents import limits
from quoth.documents.cutting.sentences import BREAK, HIDDEN, hidden
from quoth.documents.structure.blocks import Block, table
from quoth.documents.structure.labels import is_column_name, is_labelled
from quoth.months import ANY_MONTH

_MOST_TITLE_ROWS = 20
_SAMPLE_ROWS = 200
_FIGURE = re.compile(r"[-+−(]?[$€£¥]?\s?\d[\d.,'\s/:-]*[%€)]?")
_EMPTY_CELLS = re.compile(r"(?<=\|)(?: {1,2}\|)++")
_LONGEST_NAME = 70
_VARYING = re.compile(rf"\d[\d.,]*+|\b(?:{ANY_MONTH})[a-z]*+\.?|\b[A-F]\b[-+]?")
_YEAR = re.compile(r"(?:19|20)\d\d")


def find_tables(rows: list[Block], *, has_header: bool = False, is_inferred: bool = False) -> list[Block]:
    """Rows with their headers. What stands above a header is prose, and empty rows are dropped.

    A table that `is_inferred` from a page's layout may be the rest of one, so its first row is more often data.
    """
    if any(len(row.cells) > limits.COLUMNS for row in rows):
        raise limits.too_large(f"a table of more than {limits.COLUMNS:,} columns")
    blocks: list[Block] = []
    if has_header:
        return table([row for row in rows if any(row.cells)])
    for run in _runs(rows):
        first = _first_full_row(run)
        blocks += map(_as_prose, run[:first])
        body = run[first:]
        if is_labelled(body):
            blocks += labelled(body)
        elif _is_header(body) and not (is_inferred and _header_is_in_doubt(body)):
            repeats_dropped = [row for row in body[1:] if row.cells != body[0].cells]
            blocks += table([body[0], *repeats_dropped])
        else:
            blocks += [replace(row, group=body[0].start) for row in body]
    return blocks


def without_header(rows: list[Block]) -> list[Block]:
    """The rows of a form, as they are seen. Labels are paired with values only where the rows show which is which."""
    return labelled(rows) if is_labelled(rows) else [replace(row, group=rows[0].start) for row in rows]


def labelled(rows: list[Block]) -> list[Block]:
    """The rows as one table of labels and values."""
    return [replace(row, group=rows[0].start, labelled=True) for row in rows]


def _filled(row: Block) -> list[int]:
    return [column for column, cell in enumerate(row.cells) if cell]


def _figures(row: Block) -> set[int]:
    return {column for column, cell in enumerate(row.cells) if cell and _FIGURE.fullmatch(cell)}


def _runs(rows: list[Block]) -> Iterator[list[Block]]:
    """Empty rows part two tables only when a new header follows them."""
    run: list[Block] = []
    for index, row in enumerate(rows):
        if not any(row.cells):
            continue
        after_gap = len(run) > 1 and not any(rows[index - 1].cells)
        if after_gap and _starts_table(rows[index : index + 4], run):
            yield run
            run = []
        run.append(row)
    if run:
        yield run


def _starts_table(rows: list[Block], before: list[Block]) -> bool:
    """Words where the table before had figures, or in other columns, and figures again under them."""
    wide = [row for row in rows if len(_filled(row)) > 1]
    if len(wide) < 2 or not _figures(before[-1]) or sum(len(_filled(row)) > 1 for row in before[-3:]) < 2:
        return False
    header, first = wide[:2]
    named = all(len(cell) > 3 or cell.isalpha() for cell in (header.cells[column] for column in _filled(header)))
    if not named or re.search(r"\d", "".join(header.cells)):
        return False
    labels = {row.cells[column] for row in before[-_SAMPLE_ROWS:] for column in _filled(row)}
    labels.add("")
    return any(column < len(header.cells) and header.cells[column] not in labels for column in _figures(first))


def _first_full_row(rows: list[Block]) -> int:
    """The first row about as wide as the table. Those above it are titles."""
    sample = [_filled(row) for row in rows[:_SAMPLE_ROWS]]
    widths = Counter(len(columns) for columns in sample if len(columns) > 1)
    if not widths:
        return 0
    usual = max(widths, key=lambda width: (widths[width], width))
    for index, columns in enumerate(sample[:_MOST_TITLE_ROWS]):
        below = sample[index + 1] if index + 1 < len(sample) else columns
        lacks_only_corner = below[1:] == columns and (len(columns) > 1 or index == 0)
        if lacks_only_corner or len(columns) >= usual or len(columns) > max(2, usual * 0.6):
            return index
    return 0


def _is_header(rows: list[Block]) -> bool:
    """A first row is data if it has figures just where the next has, unless it is set in bold."""
    if len(rows) < 2:
        return False
    first, second = rows[:2]
    if _has_captions_under(rows) or not _names_the_columns(rows):
        return False
    if len(first.bold_cells) > max(1, len(second.bold_cells)) and len(first.bold_cells) == len(_filled(first)):
        return True
    figures = _figures(first)
    if not figures or figures != _figures(second) or not first.cells[0]:
        return True
    values = [first.cells[column] for column in sorted(figures)]
    years_below = all(_YEAR.fullmatch(second.cells[column]) for column in figures)
    periods = all(map(_YEAR.search, values)) and not any(_YEAR.search(second.cells[column]) for column in figures)
    counting = len(values) > 2 and values == [str(number) for number in range(1, len(values) + 1)]
    return (periods and not years_below) or counting


def _header_is_in_doubt(rows: list[Block]) -> bool:
    """A first row must show that it is a header: by its type, its words, or the figures or longer text under it."""
    if _starts_with_data(rows) or any(cell.endswith(":") for cell in rows[0].cells[:1]):
        return True
    first, below = rows[0], [row for row in rows[1:_SAMPLE_ROWS] if row.cells != rows[0].cells]
    if len(first.bold_cells) == len(_filled(first)) > min((len(row.bold_cells) for row in below), default=0):
        return False
    columns = {at: [row.cells[at] for row in below if at < len(row.cells) and row.cells[at]] for at in _filled(first)}
    if any(first.cells[at] in values for at, values in columns.items()):
        return True
    numbered = [
        at for at, values in columns.items() if 2 * sum(bool(re.search(r"\d", each)) for each in values) > len(values)
    ]
    over_figures = any(not re.search(r"\d", first.cells[at]) or _YEAR.search(first.cells[at]) for at in numbered)
    named = any(is_column_name(first.cells[at]) for at in columns)
    terse = [
        at for at, values in columns.items() if len(values) > 1 and 2 * len(first.cells[at]) < median(map(len, values))
    ]
    over_longer = len(columns) > 2 and bool(terse) and all(cell.count(" ") < 4 for cell in first.cells)
    return not (over_figures or named or over_longer or not first.cells[0])


def _starts_with_data(rows: list[Block]) -> bool:
    """Whether the first row has a long cell, or one built like another below it, as "Week 6" is like "Week 7"."""
    first = rows[0].cells
    below = [row.cells for row in rows[1:_SAMPLE_ROWS]]
    for column, cell in enumerate(first):
        if re.search(r"\d", cell) and not _YEAR.fullmatch(cell) and not (cell.isdecimal() and column):
            shapes = [_shape(cells[column]) for cells in below if column < len(cells) and cells[column]]
            if 2 * shapes.count(_shape(cell)) >= max(len(shapes), 1):
                return True
    return any(len(cell) > _LONGEST_NAME for cell in first) and len(rows[0].bold_cells) < len(_filled(rows[0]))


def _shape(cell: str) -> str:
    return _VARYING.sub("#", cell)[:8]


def _has_captions_under(rows: list[Block]) -> bool:
    """As on a form, where "(Name)" stands under what was filled in. Units have figures under them."""
    captions = all(cell.startswith("(") and cell.endswith(")") for cell in rows[1].cells if cell)
    return captions and _filled(rows[0]) == _filled(rows[1]) and not any(map(_figures, rows[2:3]))


def _names_the_columns(rows: list[Block]) -> bool:
    """A form's title block has words in few of the columns that the rows under it fill."""
    sample = [_filled(row) for row in rows[1:_SAMPLE_ROWS]]
    times = Counter(column for columns in sample for column in columns)
    used = sorted(column for column in times if times[column] > len(sample) / 3)[1:]
    named = set(_filled(rows[0])) | (set() if _figures(rows[1]) else set(sample[0]))
    return 2 * len(named.intersection(used)) >= len(used) - 1


def _as_prose(row: Block) -> Block:
    """A title row, without the separators and quote marks around its words."""
    words = row.view.strip(f'",;|\t {BREAK}')
    view = _EMPTY_CELLS.sub(hidden, words).replace('"', HIDDEN)
    return replace(row, kind="prose", start=row.start + row.view.find(words), view=view, cells=[])
