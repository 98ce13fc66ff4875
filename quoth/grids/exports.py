"""A grid as a file: the choice of format, and CSV and Markdown."""

import csv
import io
import re
from collections.abc import Callable

from quoth.errors import InvalidInputError
from quoth.grids.records import STANDINGS, Cell, Grid
from quoth.grids.web_page import as_html
from quoth.markdown_text import markdown_line

FORMATS = ("csv", "xlsx", "md", "html")
# Excel would run these as a formula, drop their leading zeros or last digits, or take a range for a date.
_CHANGED_BY_EXCEL = r"(?s)\s*[=+\-@＝＋－＠].*|0\d+|\d{12,}|\d{1,2}[-/]\d{1,2}|\d+[eE]\d+"


def writer_for(suffix: str) -> Callable[[Grid], bytes]:
    """Raises `InvalidInputError` for a suffix that is none of the `FORMATS`."""
    match suffix.lower().removeprefix("."):
        case "csv":
            return as_csv
        case "md":
            return as_markdown
        case "html" | "htm":
            return as_html
        case "xlsx":
            from quoth.grids.workbook import as_workbook

            return as_workbook
    raise InvalidInputError("A grid is saved as .csv, .xlsx, .md or .html. End the file's name with one of those.")


def as_csv(grid: Grid) -> bytes:
    """The answers first, and then each question's standing, quote and place. Excel needs the byte-order mark."""
    backing = [f"{label} ({part})" for label in grid.labels for part in ("standing", "quote", "place")]
    lines = [["Document", *grid.labels, *backing]]
    for row in grid.rows:
        answers = [cell.text if cell else "" for cell in row.cells]
        lines.append([row.source, *answers, *(part for cell in row.cells for part in _backing(cell))])
    text = io.StringIO()
    csv.writer(text).writerows([*map(_kept_as_text, line)] for line in lines)
    return text.getvalue().encode("utf-8-sig", "replace")


def as_markdown(grid: Grid) -> bytes:
    """The table, and then each document's quotes."""
    table = [["Document", *map(markdown_line, grid.labels)], ["---"] * (len(grid.labels) + 1)]
    table += [[markdown_line(row.source), *map(_in_markdown, row.cells)] for row in grid.rows]
    blocks = ["# Grid", f"{grid.summary}.", "\n".join(f"| {' | '.join(line)} |" for line in table)]
    blocks += [f"Warning: {markdown_line(warning.message)}" for warning in grid.warnings]
    for row in grid.rows:
        quoted = [(each, cell) for each, cell in zip(grid.questions, row.cells, strict=True) if cell and cell.quote]
        if quoted:
            blocks.append(f"## {markdown_line(row.source)}")
        for question, cell in quoted:
            place = f" ({markdown_line(cell.places)})" if cell.places else ""
            blocks += [f"**{markdown_line(question)}**{place}", f"> {markdown_line(cell.quote)}"]
            blocks += map(markdown_line, cell.notes)
    return ("\n\n".join(blocks) + "\n").encode()


def _backing(cell: Cell | None) -> list[str]:
    return [STANDINGS[cell.standing], cell.quote, cell.places] if cell else [STANDINGS["failed"], "", ""]


def _kept_as_text(text: str) -> str:
    return f"'{text}" if re.fullmatch(_CHANGED_BY_EXCEL, text) else text


def _in_markdown(cell: Cell | None) -> str:
    if cell is None:
        return f"*{STANDINGS['failed']}*"
    text = f"*{markdown_line(cell.text)}*" if cell.standing in ("silent", "failed") else markdown_line(cell.text)
    return f"{text} *({cell.remark.lower()})*" if cell.remark else text
