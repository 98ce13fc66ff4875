"""CSV and TSV, with any of the usual separators."""

import csv
import re
from collections.abc import Iterator
from itertools import accumulate

import clevercsv

from quoth.documents.cutting.sentences import visible
from quoth.documents.structure.blocks import Block, Draft, check_count
from quoth.documents.structure.grid import find_tables

_SEPARATORS = "\t;|,"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)  # Excel's hint on the first line
_SAMPLE_LINES = 200
_SAMPLE_CHARACTERS = 3_000  # of a line
_CELL_TEXT = re.compile(f'[^{_SEPARATORS}"\\n]+')


def read_delimited(text: str) -> Draft:
    """Each row with its header, at its lines in the file."""
    check_count(text.count("\n") // 2)
    lines = text.split("\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    if declared := _DECLARED.fullmatch(lines[0]):
        lines[0] = ""
    separator = declared[1] if declared else _separator(lines[:_SAMPLE_LINES])
    records = list(_records(lines, separator))
    check_count(sum(1 for _, _, cells in records if any(cells)) - 1)  # the header is no passage
    rows = [
        Block(
            "row",
            starts[first],
            text[starts[first] : starts[last] - 1],
            cells=[cell and visible(cell) for cell in cells],
        )
        for first, last, cells in records
    ]
    return Draft(text, find_tables(rows))


def _separator(lines: list[str]) -> str:
    """The likeliest separator. CleverCSV sees only the cells' shapes: its patterns can take minutes on long text."""
    sample = "\n".join(line[:_SAMPLE_CHARACTERS] for line in lines)[: 10 * _SAMPLE_CHARACTERS]
    shapes = _CELL_TEXT.sub(
        lambda text: "1" if text[0].strip(" .-").isdecimal() else "a" if text[0].strip() else "", sample
    )
    dialect = clevercsv.Detector().detect(shapes, delimiters=list(_SEPARATORS)) if shapes.strip() else None
    return (dialect and dialect.delimiter) or ","


def _records(lines: list[str], separator: str) -> Iterator[tuple[int, int, list[str]]]:
    """The lines that each record spans, and its cells. A stray quote mark costs no more than its own line."""
    first = 0
    while first < len(lines):
        base = first
        rest = (lines[number] + "\n" for number in range(base, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield first, base + reader.line_num, cells
                first = base + reader.line_num
        except csv.Error:
            yield first, first + 1, _lenient(lines[first], separator)
            first += 1


def _lenient(line: str, separator: str) -> list[str]:
    if line.count('"') % 2 or len(line) > csv.field_size_limit():
        return line.split(separator)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
