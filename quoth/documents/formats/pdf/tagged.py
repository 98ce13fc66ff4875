"""Reading a page by its own tags. Programs that add tags afterwards guess, so the page must bear them out."""

from collections import defaultdict
from itertools import groupby, pairwise

from quoth.documents.formats.pdf.cells import in_place_of, table_of
from quoth.documents.formats.pdf.page import Fragment, Line, Place, lines_of

_LEAST_TAGGED = 0.8  # of a page's characters


def with_tagged_tables(fragments: list[Fragment]) -> list[Fragment]:
    """The fragments, with one in place of each table whose cells stand where its tags say."""
    tables: defaultdict[int, defaultdict[Place, list[Fragment]]] = defaultdict(lambda: defaultdict(list))
    for each in fragments:
        if each.tag and each.tag.place:
            tables[each.tag.table][each.tag.place].append(each)
    for number, cells in tables.items():
        if _is_grid(cells):
            own = [each for cell in cells.values() for each in cell]
            first_row = [cell[0].tag for place, cell in cells.items() if place.row == min(cells).row]
            table = table_of(cells, has_header=all(tag and tag.role == "TH" for tag in first_row))
            fragments = [each for each in fragments if not each.tag or each.tag.table != number]
            fragments.append(in_place_of(own, table))
    return fragments


def is_tagged(fragments: list[Fragment]) -> bool:
    """Whether tags give the order of nearly all the text. Those of a table that proved wrong are not trusted."""
    if any(each.tag and each.tag.place and not each.table for each in fragments):
        return False
    tagged = sum(len(each.text) for each in fragments if each.tag)
    return tagged > _LEAST_TAGGED * sum(len(each.text) for each in fragments)


def in_tagged_order(fragments: list[Fragment]) -> list[Line]:
    """The lines of the fragments that have a tag."""
    lines: list[Line] = []
    tagged = sorted((each for each in fragments if each.tag), key=lambda each: (each.tag, each.order))
    for _, members in groupby(tagged, lambda each: each.tag):
        for line in (line for column in _by_column(list(members)) for line in lines_of(column)):
            last = lines[-1][-1] if lines else None
            is_level = last and abs(line[0].baseline - last.baseline) < 0.5 * last.size and last.right <= line[0].left
            if last and is_level and not last.table and not line[0].table:
                lines[-1] += line
            else:
                lines.append(line)
    return lines


def _by_column(fragments: list[Fragment]) -> list[list[Fragment]]:
    """A paragraph may go on at the top of the next column."""
    columns = [fragments[:1]]
    for before, each in pairwise(fragments):
        if each.baseline < before.baseline - each.size and each.left > before.right:
            columns.append([])
        columns[-1].append(each)
    return columns


def _is_grid(cells: dict[Place, list[Fragment]]) -> bool:
    """Whether there are several rows and columns, and each column stands to the right of the one before."""
    columns: defaultdict[int, list[Fragment]] = defaultdict(list)
    for place, cell in cells.items():
        if place.columns == 1:
            columns[place.column] += cell
    ordered = [columns[at] for at in sorted(columns)]
    apart = all(
        max(each.right for each in left) <= min(each.left for each in right) + 1 for left, right in pairwise(ordered)
    )
    return apart and len(ordered) > 1 and len({place.row for place in cells}) > 1
