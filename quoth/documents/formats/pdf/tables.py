"""Tables in a PDF, known by lines whose words fall into the same columns."""

import re
from itertools import pairwise

from quoth.documents.formats.pdf.page import Line, step_between

# Steps between lines, in font sizes:
_OVERLAPPING = 0.8
_WITHIN_CELL = 1.35
_UNDER_ROW = 1.7
_WIDEST_ROW = 4.0

_FIGURE = re.compile(r"[-–—]$|[-–−($€£]{0,2}\d")

Extent = tuple[float, float]
RowOfCells = list[Line]  # for each cell, its fragments


def table_at(lines: list[Line], start: int) -> tuple[list[RowOfCells], int]:
    """The rows of the table that starts at a line, if one does, and the line after it."""
    columns = _spans(lines[start])
    end = start + 1
    while len(columns) > 1 and end < len(lines):
        if not 0 < step_between(lines[end - 1], lines[end]) < _WIDEST_ROW:
            break
        widened = _merged(columns + _spans(lines[end]))
        if len(widened) >= len(columns) and not _stands_apart(lines, end, columns[0]):
            columns = widened
        elif not _is_note_under_row(lines, end, columns):
            break
        end += 1
    rows = _rows(lines[start:end], _refined(columns, lines[start:end])) if end > start + 1 else []
    return (rows, end) if len(rows) > 1 else ([], start)


def _stands_apart(lines: list[Line], at: int, first_column: Extent) -> bool:
    """A line of one fragment is a part of a cell only if it sits close to a row."""
    if len(lines[at]) > 1:
        return False
    for below in lines[at + 1 : at + 2]:  # cells centred in their row overlap each other's lines
        if 0 < step_between(lines[at], below) < (_WITHIN_CELL if len(below) > 1 else _OVERLAPPING):
            return False
    [fragment] = lines[at]
    step = step_between(lines[at - 1], lines[at])
    if _is_boxed_with(lines, at) and step < _UNDER_ROW:
        return False
    goes_on = fragment.left > first_column[1] or fragment.text[0].islower()
    return step > (_WITHIN_CELL if goes_on else _OVERLAPPING)


def _is_boxed_with(lines: list[Line], at: int) -> bool:
    """Whether the line lies under the same ruled line as the one above, with the next row ruled off soon after."""
    band = lines[at][0].band
    ruled_off = any(line[0].band > band and len(line) > 1 for line in lines[at + 1 : at + 12])
    return band > 0 and band == lines[at - 1][-1].band and ruled_off


def _is_note_under_row(lines: list[Line], at: int, columns: list[Extent]) -> bool:
    """An indented line between two rows, which may run under several columns."""
    if len(lines[at]) > 1 or at + 1 == len(lines) or lines[at][0].left <= columns[0][1] or len(columns) < 3:
        return False
    goes_on = len(lines[at + 1]) == len(columns) == len(_merged(columns + _spans(lines[at + 1])))
    return goes_on and step_between(lines[at - 1], lines[at]) < _UNDER_ROW


def _refined(columns: list[Extent], lines: list[Line]) -> list[Extent]:
    """Part a column again where only a heading that spans it, or one long cell, ran several together."""
    refined = []
    for left, right in columns:
        inside = [[span for span in _spans(line) if left <= span[0] <= right] for line in lines]
        several = [spans for spans in inside if len(spans) > 1]
        parts = _merged([span for spans in several for span in spans])
        refined += parts if len(several) >= max(2, sum(map(bool, inside)) / 2) else [(left, right)]
    return refined


def _rows(lines: list[Line], columns: list[Extent]) -> list[RowOfCells]:
    """Lines joined into rows where cells wrap, however those are aligned."""
    steps = [step_between(*pair) for pair in pairwise(lines)]
    padded = sum(step > _WITHIN_CELL for step in steps) > len(steps) / 4  # rows stand wider apart than wrapped lines
    bands = [min(each.band for each in line) for line in lines]
    cells = [_cells(line, columns) for line in lines]
    # Where each row is ruled off, few lines between the same two rules fill the first column with a new value.
    has_wraps = any(cell[0].text[0].islower() and " " in cell[0].text for row in cells for cell in row if cell)
    ruled = len(set(bands)) > max(2, 0 if has_wraps else sum(_starts_row(row) for row in cells) / 2)
    rows = [cells[0]]
    for at, (step, (above, line)) in enumerate(zip(steps, pairwise(cells), strict=True), 1):
        texts = [cell[0].text for cell in line if cell]
        both = [(old[-1].text, new[0].text) for old, new in zip(rows[-1], line, strict=True) if old and new]
        clash = any(_FIGURE.match(old) and _FIGURE.match(new) and " " not in old + new for old, new in both)
        if step < _OVERLAPPING:
            wraps = not clash
        elif (
            clash
            or (len(rows) == 1 and _is_under_header(rows[0], line))
            or (ruled and bands[at] != bands[at - 1])
            or (_is_new_pair(line) and not (ruled and has_wraps))
        ):
            wraps = False
        elif ruled and bands[at]:
            wraps = has_wraps or not (_starts_row(line) and _starts_row(above) and len(texts) > 2)
        elif padded:
            partial = not (all(above) and all(line)) or all(text[0].islower() for text in texts)
            wraps = (step <= _WITHIN_CELL and partial) or (len(texts) == 1 and not line[0] and step < _UNDER_ROW)
        else:
            continued = len(texts) == 1 or (not line[0] and (at == 1 or any(text[0].islower() for text in texts)))
            in_header = at == 1 and 2 * sum(not text[0].isupper() for text in texts) > len(texts) and len(lines) > 3
            in_header = (
                in_header and not any(map(_FIGURE.match, texts)) and any(_FIGURE.match(each.text) for each in lines[2])
            )
            wraps = step <= _WITHIN_CELL and (continued or in_header)
        if wraps:
            rows[-1] = [old + new for old, new in zip(rows[-1], line, strict=True)]
        else:
            rows.append([new or _spanning(old, lines[at]) for old, new in zip(rows[-1], line, strict=True)])
    return rows


def _spanning(cell: Line, line: Line) -> Line:
    """A cell of the row above, if it belongs to this line too: it stands halfway, or is not ruled off as others are."""
    if not cell:
        return []
    halfway = len(cell) == 1 and step_between(cell, line) < _OVERLAPPING
    unruled = 0 < cell[0].band < line[0].band and cell[-1].floor == line[0].floor > 0
    return cell if halfway or unruled else []


def _is_under_header(header: RowOfCells, line: RowOfCells) -> bool:
    """Whether a line of several cells is set lighter than the first row, or has the table's first figures."""
    above, below = ([each for cell in row for each in cell] for row in (header, line))
    lighter = all(each.bold for each in above) and not any(each.bold for each in below)
    first_figures = any(_FIGURE.match(each.text) for each in below) and not any(
        _FIGURE.match(each.text) for each in above
    )
    return len(below) > 1 and (lighter or (first_figures and len(below) > 2))


def _is_new_pair(row: RowOfCells) -> bool:
    """Whether the line begins with a label, in bold or with a colon, that a value follows."""
    label, value, *_ = [*(cell[0] for cell in row if cell), None]
    return bool(label and value and label.text[0].isupper() and (label.bold > value.bold or label.text.endswith(":")))


def _starts_row(row: RowOfCells) -> bool:
    return all(row) and not any(cell[0].text[0].islower() for cell in row)


def _cells(line: Line, columns: list[Extent]) -> RowOfCells:
    row: RowOfCells = [[] for _ in columns]
    for each in line:
        overlaps = [min(right, each.right) - max(left, each.left) for left, right in columns]
        first = next((at for at, overlap in enumerate(overlaps) if overlap > each.size), None)
        row[overlaps.index(max(overlaps)) if first is None else first].append(each)
    return row


def _spans(line: Line) -> list[Extent]:
    return [(each.left, each.right) for each in line]


def _merged(spans: list[Extent]) -> list[Extent]:
    merged: list[Extent] = []
    for left, right in sorted(spans):
        if merged and left <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(right, merged[-1][1])
        else:
            merged.append((left, right))
    return merged
