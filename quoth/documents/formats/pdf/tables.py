"""Tables in a PDF, known by lines whose words fall into the same columns."""

from quoth.documents.formats.pdf.page import Line, Row, Table, size_of, step_between, text_of
from quoth.documents.formats.pdf.rows import OVERLAPPING, UNDER_ROW, WITHIN_CELL, Extent, is_figure, rows_of

# Steps between lines, in font sizes:
_WIDEST_ROW = 4.0
_BEFORE_SECTION = 2.4
_MOST_LONE_LINES = 3


def table_at(lines: list[Line], start: int) -> tuple[Table | None, int]:
    """The table that starts at a line, if one does, and the line after it."""
    if table := lines[start][0].table:
        return table, start + 1
    columns = _spans(lines[start])
    end = start + 1
    while len(columns) > 1 and end < len(lines) and not lines[end][0].table:
        if not 0 < step_between(lines[end - 1], lines[end]) < _WIDEST_ROW:
            break
        widened = _merged(columns + _spans(lines[end]))
        fits = len(widened) >= len(columns)
        if fits and (not _stands_apart(lines, end, columns[0]) or _is_drawn_within_row(lines, end)):
            columns = widened
        elif _leads_to_row(lines, end, columns):
            columns = widened if fits else columns
        elif not _is_note_under_row(lines, end, columns):
            break
        end += 1
    rows = rows_of(lines[start:end], _refined(columns, lines[start:end])) if end > start + 1 else []
    if len(rows) < 2 or sum(len(line) > 1 for line in lines[start:end]) < 2:
        return None, start
    return Table(rows, is_drawn=False), end


def section_titles(rows: list[Row]) -> list[int | None]:
    """For each row, the position of the row that is the title of its section, if it is in one."""
    titles: list[int | None] = []
    title = None
    for at, row in enumerate(rows):
        if row.is_section or (at + 1 < len(rows) and _is_set_off(row, rows[at + 1])):
            titles.append(None)
            title = at if any(not earlier.is_section for earlier in rows[:at][-3:]) else None
            continue
        if title is not None and at > title + 1 and _is_set_off(Row(row.cells[:1]), rows[title + 1]):
            title = None  # such as a total, which is set as the title was
        titles.append(title)
    return titles


def _is_set_off(row: Row, member: Row) -> bool:
    """Whether a row has only a first cell, or that and a note, which is bolder or less indented than another row's."""
    first, *others = row.cells
    notes = [cell for cell in others if cell]
    is_note = len(notes) == 1 and len(others) > 2 and not is_figure(notes[0][0].text) and not others[0]
    if not first or not member.cells[0] or (notes and not is_note):
        return False
    label = member.cells[0][0]
    is_outdented = first[0].left < label.left - 0.5 * label.size
    return (first[0].bold and not label.bold) or (is_outdented and not any(others))


def _is_drawn_within_row(lines: list[Line], at: int) -> bool:
    """Whether a lone line was drawn between two cells of the row above, as the rest of a wrapped cell is."""
    row = next((line for line in reversed(lines[max(at - 8, 0) : at]) if len(line) > 1), [])
    orders = [each.order for each in row]
    is_close = step_between(lines[at - 1], lines[at]) < UNDER_ROW
    return bool(row) and is_close and min(orders) < lines[at][0].order < max(orders) < min(orders) + 8 * len(row)


def _leads_to_row(lines: list[Line], at: int, columns: list[Extent]) -> bool:
    """Whether a lone line is a section's title or the top of a cell, with more of the same table under it."""
    first = lines[at][0]
    following = next(
        (each for each in range(at, min(at + _MOST_LONE_LINES + 1, len(lines))) if len(lines[each]) > 1), at
    )
    row, steps = lines[following], [step_between(lines[each - 1], lines[each]) for each in range(at, following + 1)]
    if following == at or len(columns) < 3 or first.left > columns[0][1] or text_of(lines[at]).endswith("."):
        return False
    fits = len(_merged(columns + _spans(row))) == len(columns) and 2 * len(row) > len(columns)
    is_new_header = all(each.bold for each in row)
    is_heading = first.size > 1.15 * size_of(row) or any(line[0].table for line in lines[at:following])
    return fits and not is_new_header and not is_heading and all(0 < step < _BEFORE_SECTION for step in steps)


def _stands_apart(lines: list[Line], at: int, first_column: Extent) -> bool:
    """A line of one fragment is a part of a cell only if it sits close to a row."""
    if len(lines[at]) > 1:
        return False
    for below in lines[at + 1 : at + 2]:  # cells centred in their row overlap each other's lines
        if 0 < step_between(lines[at], below) < (WITHIN_CELL if len(below) > 1 else OVERLAPPING):
            return False
    [fragment] = lines[at]
    step = step_between(lines[at - 1], lines[at])
    if _is_boxed_with(lines, at) and step < UNDER_ROW:
        return False
    goes_on = fragment.left > first_column[1] or fragment.text[0].islower()
    return step > (WITHIN_CELL if goes_on else OVERLAPPING)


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
    return goes_on and step_between(lines[at - 1], lines[at]) < UNDER_ROW


def _refined(columns: list[Extent], lines: list[Line]) -> list[Extent]:
    """Part a column again where only a heading that spans it, or one long cell, ran several together."""
    refined = []
    for left, right in columns:
        inside = [[span for span in _spans(line) if left <= span[0] <= right] for line in lines]
        several = [spans for spans in inside if len(spans) > 1]
        parts = _merged([span for spans in several for span in spans])
        refined += parts if len(several) >= max(2, sum(map(bool, inside)) / 2) else [(left, right)]
    return refined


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
