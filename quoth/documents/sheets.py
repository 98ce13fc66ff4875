"""Excel workbooks, by sheet and row."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from io import BytesIO
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from quoth.documents import limits
from quoth.documents.blocks import Draft
from quoth.documents.cell_text import cell_text
from quoth.documents.extract import Extract
from quoth.documents.office import check_archive

_MOST_CELLS = 10_000_000  # empty ones included
_UNCALCULATED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')
_MERGED = re.compile(rb'<mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')


def read_sheets(data: bytes) -> Draft:
    """Every sheet's cells as they are shown, with formulas by their saved results."""
    check_archive(data)
    out = Extract()
    with warnings.catch_warnings(), BytesIO(data) as file, zipfile.ZipFile(BytesIO(data)) as archive:
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions that it would not save
        with closing(load_workbook(file, read_only=True, data_only=True, keep_links=False)) as book:
            for sheet in book.worksheets:
                # openpyxl's streaming mode tells neither of merged cells nor of formulas without a result.
                _sheet(out, sheet, archive.read(sheet._worksheet_path))
    return out.draft()


def _sheet(out: Extract, sheet: Any, xml: bytes) -> None:
    if _UNCALCULATED.search(xml):
        out.notes.append(f"Sheet '{sheet.title}' has formulas with no saved result. Open it and save it again.")
    merges: dict[int, list[tuple[int, int]]] = {}
    for reference in _MERGED.findall(xml):
        column, top, _, bottom = range_boundaries(reference.decode())
        merges.setdefault(top, []).append((column - 1, bottom))
    spanning: dict[int, tuple[int, str]] = {}  # column -> the last row of a merged cell, and its text
    rows, last = [], 0
    for number, cells in _rows(sheet):
        spanning = {column: span for column, span in spanning.items() if span[0] >= number}
        for column, (_, text) in spanning.items():
            cells += [""] * (column + 1 - len(cells))
            cells[column] = text
        spanning |= {column: (end, cells[column]) for column, end in merges.get(number, []) if column < len(cells)}
        out.place = f"{sheet.title}, row {number}"
        if number > last + 1:
            rows.append(out.row([]))
        rows.append(out.row(cells))
        last = number
    out.add_rows(rows)


def _rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold something, by number."""
    sheet.reset_dimensions()  # the declared size is often wrong
    seen = 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        seen += len(row) + 1
        if seen > _MOST_CELLS:
            raise limits.too_large(f"more than {_MOST_CELLS:,} cells on one sheet")
        cells = ["" if cell.value is None else cell_text(cell.value, cell.number_format) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells
