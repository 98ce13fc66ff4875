"""Tables whose cells are drawn with level and upright lines."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from quoth.documents.formats.pdf.cells import in_place_of, table_of
from quoth.documents.formats.pdf.page import Box, Fragment, Place, lines_of
from quoth.documents.formats.pdf.rows import is_figure

_SLACK = 3.0  # points; lines that come this near each other meet
_MOST_SIDE_BY_SIDE = 0.2  # of the lines in its cells; with more, the lines frame a page and not a table


class _Wall(NamedTuple):
    """A level or upright line: where it stands across its direction, and where it starts and ends."""

    at: float
    start: float
    end: float


class _Grid(NamedTuple):
    """Lines that meet. Each list has the outer edges too, drawn or not."""

    xs: list[float]
    ys: list[float]
    uprights: list[list[_Wall]]  # for each of `xs`
    levels: list[list[_Wall]]  # for each of `ys`


def with_ruled_tables(fragments: list[Fragment], rules: list[Box]) -> list[Fragment]:
    """The fragments, with one in place of each ruled table."""
    for grid in _grids(rules):
        own = [each for each in fragments if _is_inside(each, grid)]
        cells = _cells(own, grid)
        if _is_table(cells):
            taken = {each.order for each in own}
            fragments = [each for each in fragments if each.order not in taken]
            fragments.append(in_place_of(own, table_of(_records_parted(cells))))
    return fragments


def _grids(rules: list[Box]) -> Iterator[_Grid]:
    """The smallest first, since a table may stand within a frame."""
    levels = _joined(
        [_Wall((top + low) / 2, left, right) for left, top, right, low in rules if right - left > low - top]
    )
    uprights = _joined(
        [_Wall((left + right) / 2, top, low) for left, top, right, low in rules if right - left < low - top]
    )
    heights = [each.at for each in levels]
    groups: list[tuple[set[_Wall], set[_Wall]]] = []
    for upright in uprights:
        near = levels[bisect_left(heights, upright.start - _SLACK) : bisect_right(heights, upright.end + _SLACK)]
        if met := {each for each in near if each.start - _SLACK <= upright.at <= each.end + _SLACK}:
            touching = [group for group in groups if group[0] & met]
            groups = [group for group in groups if not group[0] & met]
            groups.append(
                (met.union(*(each[0] for each in touching)), {upright}.union(*(each[1] for each in touching)))
            )
    for across, down in sorted(groups, key=lambda group: len(group[0])):
        xs, ys = _edges(down, across), _edges(across, down)
        if len(xs) > 2 and len(ys) > 2:
            yield _Grid(xs, ys, _by_edge(down, xs), _by_edge(across, ys))


def _joined(walls: list[_Wall]) -> list[_Wall]:
    """Pieces of one line, and the two strokes of a double line, as one."""
    snapped, at = [], -100.0
    for wall in sorted(walls):
        at = at if wall.at - at < _SLACK else wall.at
        snapped.append(wall._replace(at=at))
    joined: list[_Wall] = []
    for wall in sorted(snapped):
        if joined and joined[-1].at == wall.at and wall.start <= joined[-1].end + _SLACK:
            joined[-1] = joined[-1]._replace(end=max(wall.end, joined[-1].end))
        else:
            joined.append(wall)
    return joined


def _edges(walls: set[_Wall], crossing: set[_Wall]) -> list[float]:
    edges = sorted({wall.at for wall in walls})
    first, last = min(wall.start for wall in crossing), max(wall.end for wall in crossing)
    before = [first] if first < edges[0] - 2 * _SLACK else []
    after = [last] if last > edges[-1] + 2 * _SLACK else []
    return before + edges + after


def _by_edge(walls: set[_Wall], edges: list[float]) -> list[list[_Wall]]:
    return [[wall for wall in walls if wall.at == edge] for edge in edges]


def _middle(fragment: Fragment) -> tuple[float, float]:
    return (fragment.left + fragment.right) / 2, fragment.baseline - 0.3 * fragment.size


def _is_inside(fragment: Fragment, grid: _Grid) -> bool:
    x, y = _middle(fragment)
    return not fragment.turn and grid.xs[0] < x < grid.xs[-1] and grid.ys[0] < y < grid.ys[-1]


def _between(at: float, along: float, edges: list[float], walls: list[list[_Wall]]) -> tuple[int, int]:
    """The first of the rows or columns between the nearest walls on either side of a point, and how many they are."""
    after = bisect_left(edges, at)

    def nearest(indexes: range, outer: int) -> int:
        return next((each for each in indexes if any(wall.start <= along <= wall.end for wall in walls[each])), outer)

    first, last = nearest(range(after - 1, 0, -1), 0), nearest(range(after, len(edges)), len(edges) - 1)
    return first, last - first


def _cells(fragments: list[Fragment], grid: _Grid) -> dict[Place, list[Fragment]]:
    cells: defaultdict[Place, list[Fragment]] = defaultdict(list)
    for line in lines_of(fragments):
        for (column, columns), group in groupby(line, lambda each: _between(*_middle(each), grid.xs, grid.uprights)):
            members = list(group)
            for each in members:
                x, y = _middle(each)
                if len(members) > 1:  # the lines between these columns are drawn only in other rows
                    column, columns = bisect_left(grid.xs, x) - 1, 1
                row, rows = _between(y, x, grid.ys, grid.levels)
                cells[Place(row, column, rows, columns)].append(each)
    return _titles_freed(cells, grid)


def _titles_freed(cells: dict[Place, list[Fragment]], grid: _Grid) -> dict[Place, list[Fragment]]:
    """A title across the table has its row to itself, even where no line parts it from a cell below."""
    titles = {place.row for place in cells if place.columns == len(grid.xs) - 1}
    freed: defaultdict[Place, list[Fragment]] = defaultdict(list)
    for place, cell in cells.items():
        while place.row in titles and place.rows > 1 and place.columns < len(grid.xs) - 1:
            place = place._replace(row=place.row + 1, rows=place.rows - 1)
        freed[place] += cell
    return freed


def _is_table(cells: dict[Place, list[Fragment]]) -> bool:
    lines = [line for cell in cells.values() for line in lines_of(cell)]
    side_by_side = sum(len(line) > 1 and min(len(each.text) for each in line[:2]) > 1 for line in lines)
    per_row = [len(list(row)) for _, row in groupby(sorted(cells), lambda place: place.row)]
    is_nested = any(each.table for line in lines for each in line)
    return sum(count > 1 for count in per_row) > 1 and side_by_side <= _MOST_SIDE_BY_SIDE * len(lines) and not is_nested


def _records_parted(cells: dict[Place, list[Fragment]]) -> dict[Place, list[Fragment]]:
    """Part a ruled row that holds several records, as the body of an invoice does."""
    bands = [[*places] for _, places in groupby(sorted(cells), lambda place: place.row)]
    starts = {band[0].row: _record_starts([cells[place] for place in band], len(bands)) for band in bands}
    most = max(1, *map(len, starts.values()))  # each ruled row gets room for this many
    parted: defaultdict[Place, list[Fragment]] = defaultdict(list)
    for place, cell in cells.items():
        tops = starts[place.row]
        is_centred = len(cell) == 1 and all(abs(cell[0].baseline - top) > _SLACK for top in tops)
        for each in cell:
            if len(tops) > 1 and place.rows == 1 and not is_centred:
                record = max(bisect_right(tops, each.baseline + 0.5 * each.size) - 1, 0)
                parted[place._replace(row=place.row * most + record)].append(each)
            else:
                parted[place._replace(row=place.row * most, rows=place.rows * most)].append(each)
    return parted


def _record_starts(band: list[list[Fragment]], bands: int) -> list[float]:
    """The heights at which columns of nothing but figures have theirs, or else at which the cells start afresh."""
    stacks = [sorted({each.baseline for each in cell}) for cell in band if all(is_figure(each.text) for each in cell)]
    stacks = [stack for stack in stacks if len(stack) > 1]
    has_one_body = bands <= 3  # with a header and a total
    if len(band) < 2:
        return []
    if len(stacks) < (1 if has_one_body else 2):
        return _level_starts(band) if has_one_body else []
    tallest = max(stacks, key=len)
    return tallest[:1] + [below for above, below in pairwise(tallest) if below - above > _SLACK]


def _level_starts(band: list[list[Fragment]]) -> list[float]:
    """The lines on which most cells start with a capital or a figure, unless each cell was drawn in one go."""
    drawn = sorted((each.order, at) for at, cell in enumerate(band) for each in cell)
    if len([*groupby(at for _, at in drawn)]) == len(band) or all(each.bold for cell in band for each in cell):
        return []
    lines = lines_of([each for cell in band for each in cell if not each.text[0].islower()])
    return [line[0].baseline for line in lines if line[0] in band[0] and len(line) > max(2, len(band) / 2)]
