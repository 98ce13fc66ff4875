"""Headers that take several rows, as in a financial statement, and headers that come again further down."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest

Cells = Sequence[str]

MOST_ROWS = 6  # in one header

_YEAR = re.compile(r"(?<![\d.,$])(?:19|20)\d\d(?!\d|[.,]\d)")
_YEAR_ALONE = re.compile(r"(?:19|20)\d\d(?:\s*[-–/]\s*\d{2,4})?(?:\s*\(\w\))*\**")
_FIGURE = re.compile(r"[-+−–(\s]*(?:[A-Z]{0,3}[$€£¥₹])?[-(\s]*(?!0{3})\d[\d.,'\s]*(?:[%€)\s]|\(\w\)|[a-z]{1,3}\b)*")
_UNITS = re.compile(r"\(.*\)|.*\b(?:thousands|millions|billions|000s?)\b.*|[$€£]\s?[a-z]{0,2}", re.IGNORECASE)
_UNIT = re.compile(  # of one column, where `_UNITS` may speak for them all
    r"[(\[]?(?:in )?(?:[$€£¥₹%#]|USD|EUR|GBP|JPY|CHF|°[CF]?|[kcmµμn]?(?:m[²³23]?|g|[lL]|s|W|Wh|V|A|Pa|Hz|J|N)|[kKMGT]B"
    r"|h|hrs?|hours|mins?|minutes|days|years|lbs?|oz|ft|mi|mph"
    r"|ppm|rpm|psi|bar|kcal|mol|pcs|units|t|tonnes)(?:/\w{1,5})?[)\]]?"
)


def header_runs(rows: Sequence[Cells]) -> list[range]:
    """Which rows are headers. The first row always is; it takes rows of figures to show that another is."""
    first = next((at for at, row in enumerate(rows[1 : MOST_ROWS + 4], 1) if _has_figures(row)), 0)
    depth = 1
    for at in range(1, min(first, MOST_ROWS)):
        if _continues(rows[:at], rows[at]):
            depth = at + 1
        elif any(rows[at][1:]):
            break
    runs = [range(depth)]
    corners = {"", *(row[0] for row in rows[:depth] if row)}
    start = depth
    for at in range(depth, len(rows) if first else 0):
        row = rows[at]
        if any(row[1:]) and row[0] in corners and not _has_figures(row):
            continue
        if start > first and _starts_again(rows[start:at]) and (_has_figures(row) or not any(row[1:])):
            runs.append(range(start, at))
        start = at + 1
    return runs


def column_names(header: Sequence[Cells]) -> list[str]:
    """One name for each column. What is said of them all, such as "(in millions)", goes in the corner."""
    width = max(map(len, header))
    names: list[list[str]] = [[] for _ in range(width)]
    rows = [[*row, *[""] * (width - len(row))] for row in header]
    for at, (corner, *labels) in enumerate(rows):
        names[0].append(corner)
        distinct = set(labels) - {""}
        is_own = (len(labels) == 1 and corner) or (any(names[1:]) and all(map(_UNIT.fullmatch, distinct)))
        if len(distinct) == 1 and not is_own and not _is_first_line(labels, rows[at + 1 :]):
            names[0] += distinct
        elif distinct:
            spans = len(distinct) > 1 and (any(_varies(row[1:]) for row in rows[at + 1 :]) or not any(names[1:]))
            for name, label in zip(names[1:], _spread(labels) if spans else labels, strict=True):
                name.append(label)
    return [" ".join(dict.fromkeys(filter(None, parts))).rstrip(",") for parts in names]


def _has_figures(row: Cells) -> bool:
    return any(cell and _FIGURE.fullmatch(cell) and not _YEAR_ALONE.fullmatch(cell) for cell in row[1:])


def _varies(labels: Cells) -> bool:
    return len(set(labels) - {""}) > 1


def _continues(above: Sequence[Cells], row: Cells) -> bool:
    """Whether a row without figures names columns, and is not data with its figures missing."""
    if not any(row[1:]):
        return False
    names = list(zip_longest(*above, fillvalue=""))[1:]
    times = Counter(names)
    unfinished = any(cell and times[name] > 1 for name, cell in zip(names, row[1:], strict=False))
    unfinished |= all(row[1:]) and not all(map(any, names))
    years = [int(cell) for cell in row[1:] if cell.isdecimal()]
    adds_years = len(years) > 1 and all(abs(one - other) == 1 for one, other in pairwise(years))
    units = all(_UNIT.fullmatch(cell) for cell in row if cell)
    return not row[0] or units or unfinished or adds_years or bool(_UNITS.fullmatch(row[0]))


def _starts_again(rows: Sequence[Cells]) -> bool:
    dated = any(_YEAR.search(cell) for row in rows for cell in row)
    return len(rows) <= MOST_ROWS and dated and any(_varies(row[1:]) for row in rows)


def _is_first_line(labels: Cells, below: Sequence[Cells]) -> bool:
    """Whether a lone label over the last of many columns is that column's own, as "Percent" is over "change"."""
    return len(labels) > 2 and not any(labels[:-1]) and bool(below) and not _YEAR.search(labels[-1])


def _spread(labels: Cells) -> list[str]:
    """A merged cell is saved in one of its columns: the first, or the middle one. Give it to them all."""
    filled = [at for at, label in enumerate(labels) if label]
    span, rest = divmod(len(labels), len(filled))
    if not rest and all(at // span == number for number, at in enumerate(filled)):
        return [labels[filled[at // span]] for at in range(len(labels))]
    if labels[0]:
        return [labels[max(start for start in filled if start <= at)] for at in range(len(labels))]
    return [labels[min(filled, key=lambda middle: abs(middle - at))] for at in range(len(labels))]
