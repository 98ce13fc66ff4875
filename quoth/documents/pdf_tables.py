"""Tables in a PDF, known by lines whose words fall into the same columns."""

from itertools import pairwise

from quoth.documents.pdf_layout import Line, step_between, text_of

_OVERLAPPING = 0.8  # steps between lines, in font sizes
_WITHIN_CELL = 1.35
_WIDEST_ROW = 4.0

Span = tuple[float, float]


def table_at(lines: list[Line], start: int) -> tuple[list[list[str]], int]:
    """The rows of the table that starts at a line, if one does, and the line after it."""
    columns = [(each.left, each.right) for each in lines[start]]
    end = start + 1
    while len(columns) > 1 and end < len(lines):
        line, step = lines[end], step_between(lines[end - 1], lines[end])
        widened = _merged([*columns, *((each.left, each.right) for each in line)])
        if len(widened) < len(columns) or not 0 < step < _WIDEST_ROW or _stands_apart(lines, end, columns[0]):
            break
        columns, end = widened, end + 1
    rows = _rows(lines[start:end], columns) if end > start + 1 else []
    return (rows, end) if len(rows) > 1 else ([], start)


def _stands_apart(lines: list[Line], at: int, first_column: Span) -> bool:
    """A line of one fragment is a part of a cell only if it sits close to a row."""
    if len(lines[at]) > 1:
        return False
    for below in lines[at + 1 : at + 2]:  # cells centred in their row overlap each other's lines
        if 0 < step_between(lines[at], below) < (_WITHIN_CELL if len(below) > 1 else _OVERLAPPING):
            return False
    goes_on = lines[at][0].left > first_column[1] or lines[at][0].text[0].islower()
    return step_between(lines[at - 1], lines[at]) > (_WITHIN_CELL if goes_on else _OVERLAPPING)


def _rows(lines: list[Line], columns: list[Span]) -> list[list[str]]:
    """Lines joined into rows where cells wrap, however those are aligned."""
    steps = [step_between(*pair) for pair in pairwise(lines)]
    padded = sum(step > _WITHIN_CELL for step in steps) > len(steps) / 4  # rows stand wider apart than wrapped lines
    cells = [
        [text_of([each for each in line if left <= each.left <= right]) for left, right in columns] for line in lines
    ]
    rows = [cells[0]]
    for step, (above, line) in zip(steps, pairwise(cells), strict=True):
        clash = any(old[:1].isdigit() and new[:1].isdigit() for old, new in zip(rows[-1], line, strict=True))
        partial = not (all(above) and all(line)) or all(cell[:1].islower() for cell in line)
        wraps = step <= _WITHIN_CELL and not clash and (partial if padded else not line[0] or not any(line[1:]))
        if wraps or step < _OVERLAPPING:
            rows[-1] = [f"{old} {new}".strip() for old, new in zip(rows[-1], line, strict=True)]
        else:
            rows.append(line)
    return rows


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for left, right in sorted(spans):
        if merged and left <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(right, merged[-1][1])
        else:
            merged.append((left, right))
    return merged
