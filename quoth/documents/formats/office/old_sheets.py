"""Excel 97-2003 workbooks (.xls)."""

import io
from itertools import pairwise
from typing import Any

import xlrd

from quoth.documents import limits
from quoth.documents.formats.office.built_in_formats import built_in_format
from quoth.documents.formats.office.cell_text import cell_text
from quoth.documents.formats.office.worksheet import Sheet, write_sheet
from quoth.documents.structure.blocks import Draft
from quoth.documents.structure.extract import Extract
from quoth.documents.structure.inline import Position, Run, Style, Text
from quoth.documents.structure.merged_cells import Merge

_POSITIONS: dict[int, Position] = {1: "super", 2: "sub"}


def read_old_sheets(data: bytes) -> Draft:
    """The shown cells of each shown sheet, then their comments."""
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, on_demand=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise limits.Unreadable("It has a password. Save a copy without it.") from None
        raise
    out = Extract()
    for source in book:
        if source.visibility:
            out.leave_out("hidden sheets", source.name)
        else:
            write_sheet(out, _sheet(book, source))
        book.unload_sheet(source.number)
    return out.draft()


def _sheet(book: Any, source: Any) -> Sheet:
    limits.check_cells(sum(map(source.row_len, range(source.nrows))))
    sheet = Sheet(
        source.name,
        merges=[Merge(range(top, bottom), range(left, right)) for top, bottom, left, right in source.merged_cells],
        hidden_rows={number for number, row in source.rowinfo_map.items() if row.hidden},
        hidden_columns={number for number, column in source.colinfo_map.items() if column.hidden},
        links={cell: link.url_or_path for cell, link in source.hyperlink_map.items() if link.type == "url"},
    )
    notes = (note for note in source.cell_note_map.values() if note.colx not in sheet.hidden_columns)
    sheet.comments = [(note.rowx, note.author.strip() or None, note.text) for note in notes]
    for number in range(source.nrows):
        changes = (source.rich_text_runlist_map.get((number, column), []) for column in range(source.row_len(number)))
        sheet.add_row(number, [_cell(book, *each) for each in zip(source.row(number), changes, strict=True)])
    return sheet


def _cell(book: Any, cell: Any, font_changes: list[tuple[int, int]]) -> Text:
    if cell.value == "":
        return ""
    look, value = book.xf_list[cell.xf_index], cell.value
    if font_changes:
        fonts = pairwise([(0, look.font_index), *font_changes, (len(value), 0)])
        return [Run(value[start:end], _style(book.font_list[font])) for (start, font), (end, _) in fonts]
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= value < 2_900_000:
        value = xlrd.xldate_as_datetime(value, book.datemode)
        value = value - xlrd.xldate_as_datetime(0, book.datemode) if cell.value < 60 else value  # a time or a duration
    elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
        value = bool(value)
    elif cell.ctype == xlrd.XL_CELL_ERROR:
        value = xlrd.error_text_from_code.get(value, "#N/A")
    text = cell_text(value, book.format_map[look.format_key].format_str or built_in_format(look.format_key))
    return [Run(text, _style(book.font_list[look.font_index]))] if text else ""


def _style(font: Any) -> Style:
    position = _POSITIONS.get(font.escapement, "")
    return Style(bold=font.weight > 500, struck=bool(font.struck_out), position=position, font=font.name)
