"""A grid as an Excel workbook: a sheet of answers, and a sheet of the quotes behind them."""

import io
import math
from collections.abc import Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.comments import Comment
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter

from quoth.grids.records import STANDINGS, Cell, Grid
from quoth.storable import storable

SHADES = {"doubtful": "FDE68A", "wrong": "F8CBC4", "corrected": "D5EBDB", "confirmed": "D5EBDB"}
KEY = "Yellow answers are doubtful, so check their quotes. A person has marked those in green or red."
_QUOTE_COLUMNS = {"Document": 30, "Question": 34, "Answer": 34, "Standing": 16, "Quote": 80, "Place": 16, "Notes": 34}
_NARROWEST, _WIDEST = 16, 48  # characters
_LINE_HEIGHT, _MOST_LINES = 15, 12  # points, and lines


def as_workbook(grid: Grid) -> bytes:
    """Each answer also has its quote and place as a note."""
    book = Workbook()
    book.properties.creator = "quoth"
    _write_answers(book.active, grid)
    _write_quotes(book.create_sheet("Quotes"), grid)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _write_answers(sheet: Any, grid: Grid) -> None:
    sheet.title = "Answers"
    lines = [["Document", *grid.labels]]
    lines += [[row.source, *(cell.text if cell else STANDINGS["failed"] for cell in row.cells)] for row in grid.rows]
    widths = [min(max(_NARROWEST, *(len(text) + 3 for text in column)), _WIDEST) for column in zip(*lines, strict=True)]
    _write_table(sheet, lines, widths)
    sheet["A1"].comment = _note(KEY, *(warning.message for warning in grid.warnings))
    for column, (label, question) in enumerate(zip(grid.labels, grid.questions, strict=True), 2):
        if label != question:
            sheet.cell(1, column).comment = _note(question)
    for line, row in enumerate(grid.rows, 2):
        for column, cell in enumerate(row.cells, 2):
            _shade(sheet.cell(line, column), cell)
            if cell and (cell.quote or cell.mark or cell.notes):
                place = ", ".join(filter(None, [row.source, cell.places]))
                sheet.cell(line, column).comment = _note(STANDINGS[cell.standing], cell.quote, place, *cell.notes)


def _write_quotes(sheet: Any, grid: Grid) -> None:
    lines, cells = [[*_QUOTE_COLUMNS]], []
    for row in grid.rows:
        for question, cell in zip(grid.questions, row.cells, strict=True):
            if cell:
                backing = [STANDINGS[cell.standing], cell.quote, cell.places, " ".join(cell.notes)]
                lines.append([row.source, question, cell.text, *backing])
                cells.append(cell)
    _write_table(sheet, lines, [*_QUOTE_COLUMNS.values()])
    for line, cell in enumerate(cells, 2):
        _shade(sheet.cell(line, 3), cell)


def _write_table(sheet: Any, lines: Sequence[Sequence[str]], widths: Sequence[int]) -> None:
    wrapped = Alignment(wrap_text=True, vertical="top")
    for line, texts in enumerate(lines, 1):
        for column, text in enumerate(texts, 1):
            written = sheet.cell(line, column, _fit_for_xml(text) or None)
            # Or "=SUM(A1)" would be a formula, now or as soon as someone edits the cell.
            written.data_type, written.number_format, written.alignment = "s", "@", wrapped
        needed = max(
            math.ceil(1.1 * len(text) / width) + text.count("\n") for text, width in zip(texts, widths, strict=True)
        )
        sheet.row_dimensions[line].height = _LINE_HEIGHT * min(needed, _MOST_LINES) + 3
    for column, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
        sheet.cell(1, column).font = Font(bold=True, color="FFFFFF")
        sheet.cell(1, column).fill = PatternFill("solid", fgColor="3A3630")
    sheet.freeze_panes, sheet.auto_filter.ref, sheet.print_title_rows = "B2", sheet.dimensions, "1:1"
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr.fitToPage = True


def _shade(written: Any, cell: Cell | None) -> None:
    if cell is None or cell.standing in ("silent", "failed"):
        written.font = Font(italic=True, color="665F53")
    elif shade := SHADES.get(cell.standing):
        written.fill = PatternFill("solid", fgColor=shade)


def _note(*paragraphs: str) -> Comment:
    text = _fit_for_xml("\n".join(filter(None, paragraphs)))
    return Comment(text, "quoth", width=420, height=min(60 + 20 * len(text) // 55, 500))


def _fit_for_xml(text: str) -> str:
    return str(ILLEGAL_CHARACTERS_RE.sub(" ", storable(text))).replace("\ufffe", " ").replace("\uffff", " ")
