"""OpenDocument text, spreadsheets and presentations."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from quoth.documents import limits
from quoth.documents.formats.markup import attribute, child, count, descendants, name_of, parse_xml
from quoth.documents.formats.office.archive import open_archive
from quoth.documents.formats.office.open_styles import OpenStyles
from quoth.documents.formats.office.open_text import FURNITURE, OpenText, rows_of
from quoth.documents.formats.office.slide_layout import FIGURE, Shape, add_in_order
from quoth.documents.formats.office.worksheet import Sheet, write_sheet
from quoth.documents.formats.scans import Recogniser
from quoth.documents.formats.sizes import check_markup
from quoth.documents.structure.blocks import Draft, check_count
from quoth.documents.structure.inline import Style, Text, linked, unread, written
from quoth.documents.structure.links import field_address
from quoth.documents.structure.merged_cells import Merge
from quoth.documents.structure.numbering import is_more_than_page_number

_MOST_REPEATS = 2_000_000
_LENGTH = re.compile(r"(-?\d*\.?\d+)(cm|mm|in|pt)")
_MILLIMETRES = {"cm": 10, "mm": 1, "in": 25.4, "pt": 25.4 / 72}


def read_open_document(data: bytes, recogniser: Recogniser | None) -> Draft:
    """Read like the Word, Excel or PowerPoint file of the same content."""
    archive = open_archive(data)
    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise limits.Unreadable("It has a password. Save a copy without it.")
    content = parse_xml(archive.read("content.xml"))
    shared = parse_xml(archive.read("styles.xml") if "styles.xml" in archive.NameToInfo else b"<none/>")
    reader = OpenText(archive, content, OpenStyles(content, shared))
    body = child(content, "body")[0]
    check_markup([body])
    if name_of(body) == "spreadsheet":
        _read_sheets(reader, body)
    elif name_of(body) == "text":
        _read_text(reader, body, shared)
    else:
        _read_slides(reader, body)
    reader.pictures.write(reader.out, recogniser)
    return reader.out.draft()


def _read_text(reader: OpenText, body: Any, shared: Any) -> None:
    reader.read(body)
    reader.out.close_sections()
    reader.out.place = "Footnotes"
    for mark, note in list(reader.notes):
        reader.out.add("prose", reader.text(note), number=mark)
    for kind in ("header", "footer"):
        reader.out.place = f"Page {kind}"
        for text in dict.fromkeys(written(reader.text(each)) for each in descendants(shared, kind)):
            if is_more_than_page_number(text):
                reader.out.add("prose", text)


def _read_slides(reader: OpenText, body: Any) -> None:
    out = reader.out
    for number, slide in enumerate(body.iterchildren("{*}page"), 1):
        if number > limits.PAGES:
            raise limits.too_large(f"more than {limits.PAGES:,} slides")
        style = attribute(slide, "style-name")
        if reader.styles.setting("drawing-page", style, "drawing-page-properties", "visibility") == "hidden":
            out.leave_out("hidden slides", str(number))
            continue
        out.place = f"Slide {number}"
        out.close_sections()
        for title in (shape for shape in slide if attribute(shape, "class") == "title"):
            out.add("heading", reader.text(title), level=1)
        add_in_order(out, list(_placed(slide)), reader.add)
        out.place = f"Slide {number}, notes"
        for frame in descendants(child(slide, "notes"), "frame"):
            if attribute(frame, "class") == "notes":
                out.add("prose", reader.text(frame))


def _placed(shapes: Iterable[Any]) -> Iterator[Shape]:
    """A slide's shapes other than its title, with those of each group."""
    for shape in shapes:
        if name_of(shape) in ("g", "a") and attribute(shape, "display") != "none":
            yield from _placed(shape)
        elif name_of(shape) != "notes" and attribute(shape, "class") not in ("title", *FURNITURE):
            lines = ("".join(paragraph.itertext()).strip() for paragraph in descendants(shape, "p"))
            text = "\n".join(filter(None, lines)) or (FIGURE if child(shape, "object") is not None else "")
            left, top, width, height = (_millimetres(attribute(shape, name)) for name in ("x", "y", "width", "height"))
            yield Shape(left, top, width, height, "" if name_of(shape) == "annotation" else text, shape)


def _millimetres(length: str | None) -> float:
    found = _LENGTH.fullmatch((length or "")[:40])
    return float(found[1]) * _MILLIMETRES[found[2]] if found else 0


def _read_sheets(reader: OpenText, body: Any) -> None:
    for table in body.iterchildren("{*}table"):
        sheet = Sheet(attribute(table, "name") or "Sheet")
        if reader.styles.setting("table", attribute(table, "style-name"), "table-properties", "display") == "false":
            reader.out.leave_out("hidden sheets", sheet.name)
            continue
        column_styles: list[str | None] = []
        for column in descendants(table, "table-column"):
            first = len(column_styles)
            times = min(_repeats(column, "columns"), limits.COLUMNS + 1 - first)
            column_styles += [attribute(column, "default-cell-style-name")] * times
            sheet.hidden_columns.update(range(first, first + times) if _is_hidden(column) else ())
        number = size = 0
        for row in rows_of(table):
            cells, times = _cells(reader, sheet, row, number, column_styles), _repeats(row, "rows")
            size += len(cells) * times
            limits.check_cells(size)
            for at in range(number, number + times) if cells else ():
                sheet.add_row(at, list(cells))
                sheet.hidden_rows.update([at] if _is_hidden(row) else ())
                check_count(len(sheet.rows))
            number += times
        write_sheet(reader.out, sheet)
        reader.out.place = sheet.name
        for shape in descendants(table, "custom-shape", "text-box"):
            reader.out.add("prose", reader.text(shape))


def _cells(reader: OpenText, sheet: Sheet, row: Any, number: int, column_styles: list[str | None]) -> list[Text]:
    """A row's cells up to the last that holds something. Each is saved with the text that it shows."""
    cells: list[Text] = []
    column = 0
    for cell in row:
        times = _repeats(cell, "columns")
        style = attribute(cell, "style-name") or (column_styles[column] if column < len(column_styles) else None)
        text: Text = reader.text(cell.findall("{*}p"), reader.styles.applied("table-cell", style, Style()))
        if not len(cell):
            values = (attribute(cell, name) for name in ("value", "date-value", "string-value"))
            text = next(
                filter(None, values),
                unread("formula") if attribute(cell, "formula") and not attribute(cell, "value-type") else "",
            )
        if text and (address := field_address((attribute(cell, "formula") or "").removeprefix("of:"))):
            text = linked(text, address)
        if text and name_of(cell) == "table-cell":
            if column + times > limits.COLUMNS + 1:
                raise limits.too_large(f"a table of more than {limits.COLUMNS:,} columns")
            cells += [""] * (column - len(cells)) + [text] * times
            rows, columns = (
                count(attribute(cell, f"number-{each}-spanned"), 1, _MOST_REPEATS) for each in ("rows", "columns")
            )
            if rows * columns > 1:
                sheet.merges.append(Merge(range(number, number + rows), range(column, column + columns)))
        if (note := child(cell, "annotation")) is not None and column not in sheet.hidden_columns:
            sheet.comments.append((number, note.findtext("{*}creator"), reader.text(note)))
        column += times
    return cells


def _repeats(element: Any, what: str) -> int:
    return count(attribute(element, f"number-{what}-repeated"), 1, _MOST_REPEATS)


def _is_hidden(element: Any) -> bool:
    return attribute(element, "visibility") in ("collapse", "filter")
