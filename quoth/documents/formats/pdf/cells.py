"""From cells whose places are known, by tags or by ruled lines, to the rows of a table."""

import re
from collections.abc import Mapping

from quoth.documents.formats.pdf.page import Fragment, Line, Place, Row, Table, lines_of
from quoth.documents.formats.pdf.rows import is_figure

_YEAR = re.compile(r"(?:19|20)\d\d")
_MOST_HEADER_ROWS = 4
_MOST_MERGED = 0.4  # of the cells


def table_of(cells: Mapping[Place, list[Fragment]], has_header: bool = False) -> Table:
    """A merged cell is given to each row and column that it covers, unless it is the title of a section."""
    tops, lefts = sorted({place.row for place in cells}), sorted({place.column for place in cells})
    starting: dict[int, list[Place]] = {top: [] for top in tops}
    for place in cells:
        starting[place.row].append(place)
    if _is_form(cells, lefts):
        widest = max(map(len, starting.values()))
        own = ([_read(cells[place]) for place in sorted(places)] for places in starting.values())
        return Table([Row(row + [[] for _ in range(widest - len(row))]) for row in own], "none")
    rows, reaching = list[Row](), list[Place]()
    for top in tops:
        reaching = [place for place in reaching if place.row + place.rows > top] + starting[top]
        first, *others = starting[top]
        covered = _columns_covered(first, lefts)
        if not others and covered > 1 and (covered == len(lefts) or first.column == lefts[0]):
            rows.append(Row([_read(cells[first]), *([] for _ in lefts[1:])], is_section=True))
        else:
            row = Row([_at(left, reaching, cells) for left in lefts])
            if rows and all(not old or old == new for old, new in zip(rows[-1].cells, row.cells, strict=True)):
                rows.pop()  # a line through some of its cells made two of one row
            rows.append(row)
    return Table(_header_joined(rows), "declared" if has_header else "possible")


def in_place_of(fragments: list[Fragment], table: Table) -> Fragment:
    """One fragment that stands for the table while the page is put in order."""
    first = min(fragments, key=lambda each: each.baseline)
    left, right = min(each.left for each in fragments), max(each.right for each in fragments)
    return first._replace(left=left, right=right, text="Table " * 10, words=(), bold=False, table=table)


def _columns_covered(place: Place, lefts: list[int]) -> int:
    return sum(place.column <= left < place.column + place.columns for left in lefts)


def _is_form(cells: Mapping[Place, list[Fragment]], lefts: list[int]) -> bool:
    """Whether each row is divided in its own way, so that there are no columns to speak of."""
    covered = [count for place in cells if (count := _columns_covered(place, lefts)) < len(lefts)]
    merged = sum(count > 1 for count in covered)
    asks = sum(cell[-1].text.endswith(":") for cell in cells.values())
    return merged > _MOST_MERGED * len(covered) or (merged > 1 and asks > _MOST_MERGED * len(cells))


def _at(column: int, places: list[Place], cells: Mapping[Place, list[Fragment]]) -> Line:
    covering = [place for place in places if place.column <= column < place.column + place.columns]
    return _read([each for place in covering for each in cells[place]])


def _read(fragments: list[Fragment]) -> Line:
    return [each for line in lines_of(fragments) for each in line]


def _header_joined(rows: list[Row]) -> list[Row]:
    """Put a heading that spans several columns before the name of each."""
    at = next((at for at, row in enumerate(rows) if not row.is_section), 0)
    for _ in range(_MOST_HEADER_ROWS):
        if len(rows) < at + 3 or not _is_group_header(rows[at], rows[at + 1]):
            break
        pairs = zip(rows[at].cells, rows[at + 1].cells, strict=True)
        rows[at : at + 2] = [Row([upper + [each for each in lower if each not in upper] for upper, lower in pairs])]
    return rows


def _is_group_header(upper: Row, lower: Row) -> bool:
    above, below = upper.cells, lower.cells
    is_divided = any(
        above[at] and above[at] == above[at - 1] and below[at] != below[at - 1] for at in range(1, len(above))
    )
    shares_corner = not above[0] or not below[0] or above[0] == below[0]
    all_bold = all(each.bold for cell in above + below for each in cell)
    is_data = any(
        is_figure(each.text) and not _YEAR.fullmatch(each.text) for cell in below if cell not in above for each in cell
    )
    return is_divided and (shares_corner or all_bold) and not lower.is_section and not is_data
