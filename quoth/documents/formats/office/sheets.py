"""Excel workbooks."""

import posixpath
import re
import warnings
import zipfile
from contextlib import closing
from typing import Any

from lxml import etree
from openpyxl import load_workbook
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import coordinate_to_tuple, range_boundaries
from openpyxl.utils.datetime import from_excel
from openpyxl.utils.escape import unescape

from quoth.documents import limits
from quoth.documents.formats.markup import attribute, child, count, descendants, name_of, parse_xml
from quoth.documents.formats.office.archive import usual_package
from quoth.documents.formats.office.built_in_formats import FIRST_OWN_FORMAT, built_in_format
from quoth.documents.formats.office.cell_text import cell_text, is_date_format
from quoth.documents.formats.office.drawings import Drawings
from quoth.documents.formats.office.worksheet import Sheet, write_sheet
from quoth.documents.structure.blocks import Draft, check_count
from quoth.documents.structure.extract import Extract
from quoth.documents.structure.inline import Position, Run, Style, Text, unread
from quoth.documents.structure.links import field_address
from quoth.documents.structure.merged_cells import Merge

_LAST_DAY = 2_900_000  # near the year 9999
_TRUE = ("1", "true")
_POSITIONS: dict[str | None, Position] = {"superscript": "super", "subscript": "sub"}
_ROW = re.compile(rb"<(?:\w++:)?row\b")
_VALUE = re.compile(rb"</(?:\w++:)?(?:v|is)>")
_MOST_COLUMNS, _MOST_ROWS = 16_384, 1_048_576  # Excel's own limits


def read_sheets(data: bytes) -> Draft:
    """The shown cells of each shown sheet, with formulas by their saved results, then text boxes and comments."""
    package, out = usual_package(data), Extract()
    archive = zipfile.ZipFile(package)
    [book_path] = _linked(archive, "", "officeDocument")
    workbook = parse_xml(archive.read(book_path))
    _check_rows(archive, book_path, workbook)
    # A program that cannot calculate saves a zero for each formula, and asks Excel to work them all out.
    settings = child(workbook, "calcPr")
    zeros_are_placeholders = settings is not None and settings.get("fullCalcOnLoad") in _TRUE
    people = (parse_xml(archive.read(path)) for path in _linked(archive, book_path, "person"))
    names = {person.get("id"): person.get("displayName") for part in people for person in part}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions that it would not save
        with closing(load_workbook(package, read_only=True, data_only=True, keep_links=False, rich_text=True)) as book:
            for source in book.worksheets:
                if source.sheet_state != "visible":
                    out.leave_out("hidden sheets", source.title)
                    continue
                sheet, path = Sheet(source.title), source._worksheet_path
                _read_cells(sheet, source, _read_layout(sheet, archive, path, zeros_are_placeholders))
                _read_comments(sheet, archive, path, names)
                write_sheet(out, sheet)
                out.place = sheet.name
                for drawing in _linked(archive, path, "drawing"):
                    for body in descendants(parse_xml(archive.read(drawing)), "txBody"):
                        Drawings(out).add_text(body)
    return out.draft()


def _check_rows(archive: zipfile.ZipFile, book_path: str, workbook: Any) -> None:
    """Count the rows that hold something on the shown sheets, which takes far less time than opening the workbook."""
    targets, rows = _targets(archive, book_path, "worksheet"), 0
    shown = (sheet for sheet in descendants(workbook, "sheet") if sheet.get("state", "visible") == "visible")
    for path in {_beside(book_path, targets.get(attribute(sheet, "id"), "")) for sheet in shown}:
        if path in archive.NameToInfo:
            rows += sum(1 for row in _ROW.split(archive.read(path))[1:] if _VALUE.search(row))
            check_count(rows)


def _read_layout(
    sheet: Sheet, archive: zipfile.ZipFile, path: str, zeros_are_placeholders: bool
) -> set[tuple[int, int]]:
    """Fill in what openpyxl's streaming mode does not tell, and return the formulas with no saved result."""
    uncalculated, row_number = set(), 0
    tags = ("{*}row", "{*}col", "{*}mergeCell", "{*}hyperlink")
    addresses = _targets(archive, path, "hyperlink")
    for _, element in etree.iterparse(archive.open(path), tag=tags, resolve_entities=False):
        is_hidden = element.get("hidden") in _TRUE
        if name_of(element) == "mergeCell":
            left, top, right, bottom = range_boundaries(element.get("ref"))
            sheet.merges.append(Merge(range(top - 1, bottom), range(left - 1, right)))
        elif name_of(element) == "hyperlink":
            left, top, _, _ = range_boundaries(element.get("ref"))
            if left and top and (address := addresses.get(attribute(element, "id"))):
                anchor = element.get("location")
                sheet.links[top - 1, left - 1] = f"{address}#{anchor}" if anchor else address
        elif name_of(element) == "col":
            first, last = (count(element.get(end), 0, _MOST_COLUMNS) for end in ("min", "max"))
            sheet.hidden_columns.update(range(first - 1, min(last, limits.COLUMNS + 1)) if is_hidden else ())
        else:
            row_number = int(element.get("r", row_number + 1))
            if row_number > _MOST_ROWS:
                raise limits.too_large(f"more than {_MOST_ROWS:,} rows on one sheet")
            sheet.hidden_rows.update([row_number - 1] if is_hidden else ())
            for formula in descendants(element, "f"):
                cell = formula.getparent()
                name, result = cell.get("r"), cell.findtext("{*}v")
                row, column = coordinate_to_tuple(name) if name else (row_number, element.index(cell) + 1)
                if (not result and cell.get("t") != "str") or (result == "0" and zeros_are_placeholders):
                    uncalculated.add((row, column))
                if address := field_address(formula.text or ""):
                    sheet.links[row - 1, column - 1] = address
        element.clear()
    return uncalculated


def _read_cells(sheet: Sheet, source: Any, uncalculated: set[tuple[int, int]]) -> None:
    source.reset_dimensions()  # the declared size is often wrong
    styles: dict[int, tuple[str, bool, Style]] = {}
    seen = 0
    for number, row in enumerate(source.iter_rows(), 1):
        seen += len(row) + 1
        limits.check_cells(seen)
        cells: list[Text] = [""] * len(row)
        for column, cell in enumerate(row):
            if uncalculated and (number, column + 1) in uncalculated:
                cells[column] = unread("formula")
            elif cell.value is not None:
                if cell._style_id not in styles:
                    code = _number_format(cell)
                    styles[cell._style_id] = code, is_date_format(code), _style(cell.font, cell.font.name)
                value, (code, is_date, style) = cell.value, styles[cell._style_id]
                if is_date and cell.data_type == "n" and 0 <= value < _LAST_DAY:  # a format that openpyxl does not know
                    value = from_excel(value, source.parent.epoch, timedelta=code.startswith("[h]"))
                cells[column] = _cell(value, code, style)
        sheet.add_row(number - 1, cells)


def _number_format(cell: Any) -> str:
    """openpyxl's own table of the built-in formats has gaps and slips."""
    number = cell.style_array.numFmtId
    return built_in_format(number) if number < FIRST_OWN_FORMAT else str(cell.number_format)


def _cell(value: Any, number_format: str, style: Style) -> Text:
    if isinstance(value, CellRichText):
        return [
            Run(unescape(str(part)), style if isinstance(part, str) else _style(part.font, part.font.rFont))
            for part in value
        ]
    text = cell_text(unescape(value) if isinstance(value, str) else value, number_format)
    return [Run(text, style)] if text else ""


def _style(font: Any, name: str | None) -> Style:
    position = _POSITIONS.get(font.vertAlign, "")
    return Style(bold=bool(font.b), struck=bool(font.strike), position=position, font=name or "")


def _read_comments(sheet: Sheet, archive: zipfile.ZipFile, path: str, names: dict[str, str]) -> None:
    """Threaded comments are also saved as old-style notes, under a long notice."""
    found: list[tuple[str, str | None, str]] = []
    for part in (parse_xml(archive.read(each)) for each in _linked(archive, path, "threadedComment")):
        comments = descendants(part, "threadedComment")
        found += [(each.get("ref"), names.get(each.get("personId")), each.findtext("{*}text", "")) for each in comments]
    threaded = {cell for cell, _, _ in found}
    for part in (parse_xml(archive.read(each)) for each in _linked(archive, path, "comments")):
        authors = {str(index): author.text for index, author in enumerate(descendants(part, "author"))}
        for each in (each for each in descendants(part, "comment") if each.get("ref") not in threaded):
            author, text = authors.get(each.get("authorId")), "".join(run.text or "" for run in descendants(each, "t"))
            found.append((each.get("ref"), author, text.removeprefix(f"{author}:")))
    for cell, author, text in found:
        row, column = coordinate_to_tuple(cell.partition(":")[0])
        if column - 1 not in sheet.hidden_columns:
            sheet.comments.append((row - 1, author, text))


def _targets(archive: zipfile.ZipFile, path: str, kind: str) -> dict[str | None, str]:
    """Where the links of a kind lead from the part at `path`, by their ids."""
    folder, name = posixpath.split(path)
    links_path = posixpath.join(folder, "_rels", name + ".rels")
    links = parse_xml(archive.read(links_path)) if links_path in archive.NameToInfo else ()
    return {link.get("Id"): link.get("Target") for link in links if link.get("Type", "").endswith("/" + kind)}


def _linked(archive: zipfile.ZipFile, path: str, kind: str) -> list[str]:
    """The parts of a kind that the part at `path` links to."""
    paths = (_beside(path, target) for target in _targets(archive, path, kind).values())
    return [each for each in dict.fromkeys(paths) if each in archive.NameToInfo]


def _beside(path: str, target: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), target)).lstrip("/")
