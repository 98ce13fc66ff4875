"""One sheet of any kind of workbook, cited by its name and row."""

from dataclasses import dataclass, field

from quoth.documents.structure.extract import Extract
from quoth.documents.structure.inline import Text, linked
from quoth.documents.structure.merged_cells import Merge, fill_merged


@dataclass
class Sheet:
    """Rows and columns count from 0."""

    name: str
    rows: dict[int, list[Text]] = field(default_factory=dict)  # those that hold something, in order
    merges: list[Merge] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    comments: list[tuple[int, str | None, Text]] = field(default_factory=list)  # row, author and text
    links: dict[tuple[int, int], str] = field(default_factory=dict)  # addresses, by row and column

    def add_row(self, number: int, cells: list[Text]) -> None:
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            self.rows[number] = cells


def write_sheet(out: Extract, sheet: Sheet) -> None:
    """Add the rows and columns that are shown, and their comments."""
    for (number, column), address in sheet.links.items():
        if column < len(cells := sheet.rows.get(number, [])) and cells[column]:
            cells[column] = linked(cells[column], address)
    fill_merged(sheet.rows, sheet.merges)
    rows, last = [], -1
    for number, cells in sheet.rows.items():
        out.place = f"{sheet.name}, row {number + 1}"
        after_gap, last = number > last + 1, number
        if number in sheet.hidden_rows:
            out.leave_out("hidden rows", out.place)
            continue
        if sheet.hidden_columns:
            if any(cell for column, cell in enumerate(cells) if column in sheet.hidden_columns):
                out.leave_out("hidden columns", sheet.name)
            cells = [cell for column, cell in enumerate(cells) if column not in sheet.hidden_columns]
        rows += [out.row([]), out.row(cells)] if after_gap else [out.row(cells)]
    out.add_rows(rows)
    labels = {row.place: next(filter(None, row.cells), "") for row in rows}
    for number, author, text in sheet.comments:
        if number not in sheet.hidden_rows:
            out.place = f"{sheet.name}, row {number + 1}"
            out.add_comment(text, author, on=labels.get(out.place, ""))
