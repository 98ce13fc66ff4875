"""Joining the lines of a table that has no ruled cells into rows, wherever its cells wrap."""

import re
from itertools import accumulate, pairwise

from quoth.documents.formats.pdf.page import Line, Row, step_between

# Steps between lines, in font sizes:
OVERLAPPING = 0.8
WITHIN_CELL = 1.35
UNDER_ROW = 1.7

_STARTS_AS_FIGURE = re.compile(r"[-–—]$|[-–−($€£]{0,2}\d")
_FIGURE = re.compile(r"[-–—]|[-–−+(<>$€£¥ ]{0,4}\.?\d[-–\d.,:/%$€£ ]*+(?<![-–,/])\)?[*†€%]*")
_FEWEST_RECORDS = 3

Extent = tuple[float, float]
Cells = list[Line]  # for each column, its fragments


def is_figure(text: str) -> bool:
    """Whether the text is a whole number, amount or range, with no words."""
    return bool(_FIGURE.fullmatch(text))


def rows_of(lines: list[Line], columns: list[Extent]) -> list[Row]:
    """The rows that the lines make in these columns."""
    cells = [_cells(line, columns) for line in lines]
    if _has_two_line_records(cells):
        return [Row(first + second) for first, second in zip(cells[::2], cells[1::2], strict=True)]
    wrapping = _Wrapping(lines, cells, columns)
    rows, titles = [cells[0]], set()
    for at, line in enumerate(cells[1:], 1):
        if wrapping.continues(at, rows):
            rows[-1] = [old + new for old, new in zip(rows[-1], line, strict=True)]
        else:
            if wrapping.is_title(at):
                titles.add(len(rows))
            rows.append([new or _spanning(old, lines[at]) for old, new in zip(rows[-1], line, strict=True)])
    return [Row(row, at in titles and _is_only_first(row)) for at, row in enumerate(rows)]


class _Wrapping:
    """What a table's lines show of where its rows begin."""

    def __init__(self, lines: list[Line], cells: list[Cells], columns: list[Extent]) -> None:
        self._lines, self._cells, self._first_column = lines, cells, columns[0]
        self._steps = [0.0, *(step_between(*pair) for pair in pairwise(lines))]
        # Rows may stand wider apart than wrapped lines.
        self._is_padded = sum(step > WITHIN_CELL for step in self._steps) > (len(lines) - 1) / 4
        self._bands = [min(each.band for each in line) for line in lines]
        self._has_wraps = any(_goes_on(cell) and " " in cell[0].text for row in cells for cell in row)
        # Where each row is ruled off, few lines between the same two rules fill the first column with a new value.
        fewest_bands = 0 if self._has_wraps else sum(map(_starts_row, cells)) / 2
        self._is_ruled = len(set(self._bands)) > max(2, fewest_bands)
        self._drawn_together = _drawn_together(lines)
        self._is_drawn_by_cell = any(self._drawn_together)
        self._hangs_from_above = False  # a first cell was found to start a line above the rest of its row

    def continues(self, at: int, rows: list[Cells]) -> bool:
        """Whether a line belongs to the last of the rows so far."""
        step, above, line, row = self._steps[at], self._cells[at - 1], self._cells[at], rows[-1]
        if any(
            old and new and is_figure(old[-1].text) and is_figure(new[0].text)
            for old, new in zip(row, line, strict=True)
        ):
            return False
        if step < OVERLAPPING:
            return True
        if self._is_ruled and self._bands[at] != self._bands[at - 1]:
            return False
        if _is_only_first(row) and line[0]:
            return self._wraps_down(at - 1)
        if (len(rows) == 1 and _is_under_header(row, line)) or (_is_new_pair(line) and not self._is_boxed(at)):
            return False
        if self._drawn_together[at] and step <= UNDER_ROW and not (_starts_row(above) and _starts_row(line)):
            return True
        if _is_only_first(line) and self._starts_row_alone(at, rows):
            return False
        return self._looks_wrapped(at)

    def is_title(self, at: int) -> bool:
        """Whether a line in the first column alone stands after a gap, at the head of rows that have none."""
        steps = self._steps[at : at + 3]
        is_over_rows = len(steps) == 3 and steps[0] > UNDER_ROW and max(steps[1:]) <= WITHIN_CELL
        return is_over_rows and _is_only_first(self._cells[at]) and all(map(_starts_row, self._cells[at + 1 : at + 3]))

    def _is_boxed(self, at: int) -> bool:
        return self._is_ruled and self._has_wraps and self._bands[at] > 0

    def _looks_wrapped(self, at: int) -> bool:
        step, above, line = self._steps[at], self._cells[at - 1], self._cells[at]
        texts = [cell[0].text for cell in line if cell]
        if self._is_ruled and self._bands[at]:
            return self._has_wraps or not (_starts_row(line) and _starts_row(above) and len(texts) > 2)
        if self._is_padded:
            partial = not (all(above) and all(line)) or all(text[0].islower() for text in texts)
            return (step <= WITHIN_CELL and partial) or (len(texts) == 1 and not line[0] and step < UNDER_ROW)
        continued = len(texts) == 1 or (not line[0] and (at == 1 or any(map(_goes_on, line))))
        return step <= WITHIN_CELL and (continued or (at == 1 and self._is_rest_of_header(texts)))

    def _is_rest_of_header(self, texts: list[str]) -> bool:
        mostly_small = 2 * sum(not text[0].isupper() for text in texts) > len(texts)
        over_figures = len(self._lines) > 3 and _has_figure(self._lines[2])
        return mostly_small and over_figures and not _has_figure(self._lines[1])

    def _starts_row_alone(self, at: int, rows: list[Cells]) -> bool:
        """Whether a line in the first column alone is a section's title, or the top of the next row's first cell."""
        cell, above = self._cells[at][0], rows[-1][0]
        if at + 1 == len(self._lines) or _goes_on(cell):
            return False
        if not above or above[-1].bold != cell[0].bold or cell[0].left < above[0].left - 0.5 * cell[0].size:
            return True
        nearer_below = self._steps[at] > self._steps[at + 1] + 0.1
        is_sure = self._is_drawn_by_cell or self._hangs_from_above or nearer_below or len(rows) == 1
        return is_sure or _goes_on(self._cells[at + 1][0]) or cell[-1].right > self._first_column[1] + 1

    def _wraps_down(self, at: int) -> bool:
        """Whether a line in the first column alone goes on in the line below it."""
        upper, lower = self._cells[at][0][-1], self._cells[at + 1][0][0]
        next_word = (lower.right - lower.left) * (len(lower.text.split()[0]) + 1) / len(lower.text)
        is_full = self._first_column[1] - next_word < upper.right <= self._first_column[1] + 1
        alike = upper.bold == lower.bold and abs(upper.left - lower.left) < 0.3 * upper.size
        goes_on = lower.text[0].islower() or (alike and is_full and not upper.text.endswith(":"))
        goes_on = goes_on and not self.is_title(at)
        self._hangs_from_above |= goes_on
        return goes_on and self._steps[at + 1] <= WITHIN_CELL


def _drawn_together(lines: list[Line]) -> list[bool]:
    """For each line, whether some of it or of what follows was drawn before the lines above were complete.

    Most programs draw a table a cell at a time, so that shows a row that goes on. It shows nothing if it holds
    throughout, as in a table that is drawn a column at a time.
    """
    latest = accumulate((max(each.order for each in line) for line in lines), max)
    earliest = [*accumulate((min(each.order for each in line) for line in reversed(lines)), min)][::-1]
    together = [below < above for above, below in zip(latest, earliest[1:], strict=False)]
    return [False] * len(lines) if sum(together) > 0.85 * len(together) else [False, *together]


def _has_two_line_records(cells: list[Cells]) -> bool:
    """Whether a header of two lines stands over lines that take turns at holding two kinds of thing."""
    shapes = [tuple(_shape(cell) for cell in line) for line in cells]
    if len(shapes) % 2 or len(shapes) < 2 + 2 * _FEWEST_RECORDS or "figure" in shapes[0] + shapes[1]:
        return False
    first, second = shapes[2:4]
    take_turns = first != second and set(shapes[2::2]) == {first} and set(shapes[3::2]) == {second}
    are_named = all(map(_is_named, shapes[:2], (first, second)))
    return take_turns and are_named and min(sum(map(bool, first)), sum(map(bool, second))) > 1


def _shape(cell: Line) -> str:
    if not cell:
        return ""
    return "figure" if _STARTS_AS_FIGURE.match(cell[0].text) else "words"


def _is_named(header: tuple[str, ...], record: tuple[str, ...]) -> bool:
    return all(name for name, value in zip(header, record, strict=True) if value)


def _spanning(cell: Line, line: Line) -> Line:
    """A cell of the row above, if it belongs to this line too: it stands halfway, or is not ruled off as others are."""
    if not cell:
        return []
    halfway = len(cell) == 1 and step_between(cell, line) < OVERLAPPING
    unruled = 0 < cell[0].band < line[0].band and cell[-1].floor == line[0].floor > 0
    return cell if halfway or unruled else []


def _has_figure(fragments: Line) -> bool:
    return any(_STARTS_AS_FIGURE.match(each.text) for each in fragments)


def _is_under_header(header: Cells, line: Cells) -> bool:
    """Whether a line of several cells is set lighter than the first row, or has the table's first figures."""
    above, below = ([each for cell in row for each in cell] for row in (header, line))
    lighter = all(each.bold for each in above) and not any(each.bold for each in below)
    first_figures = _has_figure(below) and not _has_figure(above)
    return len(below) > 1 and (lighter or (first_figures and len(below) > 2))


def _is_new_pair(row: Cells) -> bool:
    """Whether the line begins with a label, in bold or with a colon, that a value follows."""
    label, value, *_ = [*(cell[0] for cell in row if cell), None]
    return bool(
        label and value and label.text[0].isupper() and ((label.bold and not value.bold) or label.text.endswith(":"))
    )


def _is_only_first(row: Cells) -> bool:
    return not any(row[1:])


def _goes_on(cell: Line) -> bool:
    return bool(cell) and cell[0].text[0].islower()


def _starts_row(row: Cells) -> bool:
    return all(row) and not any(map(_goes_on, row))


def _cells(line: Line, columns: list[Extent]) -> Cells:
    row: Cells = [[] for _ in columns]
    for each in line:
        overlaps = [min(right, each.right) - max(left, each.left) for left, right in columns]
        first = next((at for at, overlap in enumerate(overlaps) if overlap > each.size), None)
        row[overlaps.index(max(overlaps)) if first is None else first].append(each)
    return row
