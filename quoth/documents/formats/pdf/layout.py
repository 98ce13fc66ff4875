"""From fragments to lines in reading order, a column at a time."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby, pairwise
from statistics import median

from quoth.documents.formats.pdf.fragments import RIGHT_TO_LEFT
from quoth.documents.formats.pdf.page import Fragment, Line, lines_of, step_between, text_of

_MARKER = re.compile(r"[-*•◦▪‣●○■–➢☐☒☑\ue000-\uf8ff]|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)]|\d{1,2}(?:\.\d{1,2})+\.?")
_COLUMN_CHARACTERS = 22  # lines of running text are longer than this, and most table cells are shorter
_MOST_GUTTERS = 6
_GAP = 2.2  # in font sizes, from one baseline to the next


def reading_order(fragments: list[Fragment]) -> list[Line]:
    """Lines, a column at a time. A list's marker is joined to its item."""
    by_turn = groupby(sorted(fragments, key=lambda each: each.turn), lambda each: each.turn)
    return [line for _, turned in by_turn for line in _columns(_markers_joined(list(turned)), _MOST_GUTTERS)]


def _markers_joined(fragments: list[Fragment]) -> list[Fragment]:
    joined: list[Fragment] = []
    for line in lines_of(fragments):
        for at, fragment in enumerate(line):
            marker = joined[-1] if at and len(joined[-1].words) == 1 and _MARKER.fullmatch(joined[-1].text) else None
            is_bullet = marker and len(marker.text) == 1 and marker.text not in "-–*"
            near = marker and (len(line) == 2 or fragment.left - marker.right < 2.5 * fragment.size)
            is_item = not fragment.text[0].isdigit() and (len(line) == 2 or len(fragment.text) > _COLUMN_CHARACTERS)
            if marker and near and (is_bullet or is_item):
                text, words = f"{marker.text} {fragment.text}", marker.words + fragment.words
                joined[-1] = fragment._replace(left=marker.left, text=text, words=words)
            else:
                joined.append(fragment)
    return joined


def _columns(fragments: list[Fragment], depth: int) -> list[Line]:
    """Split at the first gutter that parts running text. Lines that cross it, such as titles, part the page too."""
    lines = lines_of(fragments)
    edges = Counter(round(fragment.left) for fragment in fragments)
    for edge in sorted(edge for edge, count in edges.most_common(2 * _MOST_GUTTERS) if count > 1 and depth):
        # A quotation mark or a bullet may hang out into the gutter.
        hanging = (each.left for each in fragments if edge - 1.5 * each.size < each.left < edge < each.right)
        parts = _split(lines, min(hanging, default=edge) - 1)
        if len(parts) > 1:
            return [line for part in parts for line in _columns(part, depth - 1)]
    return lines


def _split(lines: list[Line], gutter: float) -> list[list[Fragment]]:
    """The columns on either side of a gutter, and what stands above, between and below them, in reading order."""
    parts: list[list[Fragment]] = [[]]
    for band, crossed in _bands(lines, gutter):
        left, right = _sides(band, gutter)
        if not crossed and _are_apart(left, right):
            backwards = 2 * sum(bool(RIGHT_TO_LEFT.search(each.text)) for each in left + right) > len(left + right)
            parts += [right, left, []] if backwards else [left, right, []]
        else:
            parts[-1] += left + right
    return [part for part in parts if part]


def _bands(lines: list[Line], gutter: float) -> Iterator[tuple[list[Line], bool]]:
    """Runs of lines, and whether they cross the gutter. A table or a form between two gaps is a band of its own."""
    for crossed, run in groupby(lines, lambda line: any(each.left < gutter < each.right - each.size for each in line)):
        blocks: list[list[Line]] = []
        for line in run:
            if not blocks or step_between(blocks[-1][-1], line) > _GAP:
                blocks.append([])
            blocks[-1].append(line)
        for is_grid, alike in groupby(blocks, lambda block: _is_grid(block, gutter)):
            yield from ((band, crossed) for band in (alike if is_grid else [[*chain.from_iterable(alike)]]))


def _sides(lines: list[Line], gutter: float) -> tuple[list[Fragment], list[Fragment]]:
    fragments = [*chain.from_iterable(lines)]
    return [each for each in fragments if each.left < gutter], [each for each in fragments if each.left >= gutter]


def _is_grid(lines: list[Line], gutter: float) -> bool:
    """Whether short pieces stand on both sides of the gutter, several to a line."""
    sides = _sides(lines, gutter)
    short = all(len(side) > 1 and median(len(each.text) for each in side) < _COLUMN_CHARACTERS for side in sides)
    return (short and sum(len(line) > 2 for line in lines) > 1) or all(_is_form(lines_of(side)) for side in sides)


def _are_apart(left: list[Fragment], right: list[Fragment]) -> bool:
    """Whether two sides are read one after the other, unlike the columns of a table."""
    if not left or not right:
        return False
    drawn = sorted([(each.order, side) for side, each_side in enumerate((left, right)) for each in each_side])
    # A table is drawn row by row, so it crosses the gutter again and again.
    in_turn = sum(one[1] != other[1] for one, other in pairwise(drawn)) <= 2
    sides = lines_of(left), lines_of(right)
    if min(map(len, sides)) < 2:  # one line is no column, but it may be a note in the margin
        lone, other = sorted(sides, key=len)
        return _flows_past(other, lone)
    if all(map(_is_form, sides)) and len(lines_of(left + right)) == max(map(len, sides)):
        return False  # two forms, row beside row, read well as one table
    if all(map(_is_form, sides)) or _flows_past(*sides) or _flows_past(*reversed(sides)):
        return True
    shortest = min(median(len(each.text) for each in side) for side in (left, right))
    all_long = sum(len(each.text) >= _COLUMN_CHARACTERS for each in left + right) >= 0.75 * len(left + right)
    if in_turn and shortest >= _COLUMN_CHARACTERS / 2:
        lines = lines_of(left + right)
        one_grid = len(sides[0]) == len(sides[1]) == len(lines) and all(map(_is_table, sides))
        return not (one_grid or _is_form(lines))
    return all_long and shortest >= _COLUMN_CHARACTERS and not _in_ruled_rows(left, right)


def _flows_past(lines: list[Line], others: list[Line]) -> bool:
    """Whether the lines are running text whose sentences take no notice of what stands beside them."""
    top, bottom = others[0][0].baseline, others[-1][0].baseline
    heights = {round(line[0].baseline / 3) for line in others}
    pairs = [pair for pair in pairwise(lines) if top - 3 <= pair[1][0].baseline <= bottom + 3]
    level = [pair for pair in pairs if round(pair[1][0].baseline / 3) in heights]
    # Beside a table's rows, a cell of its own would start afresh.
    if len(others) > 1 and len(level) < len(others) / 2:
        level = pairs if _is_table(others) else []
    runs_on = sum(_runs_on(*pair) for pair in level)
    return len(lines) > 2 and runs_on > 0.6 * len(level) and (len(others) == 1 or runs_on > 1)


def _runs_on(above: Line, line: Line) -> bool:
    first, second = above[-1], line[0]
    close = second.baseline - first.baseline < 1.6 * second.size and first.band == second.band
    full = len(first.text) >= _COLUMN_CHARACTERS and first.right - first.left > 0.75 * (second.right - second.left)
    return len(above) == len(line) == 1 and close and full and (second.text[0].islower() or first.text[-1] == ",")


def _is_table(lines: list[Line]) -> bool:
    return 2 * sum(len(line) > 1 for line in lines) > len(lines)


def _is_form(lines: list[Line]) -> bool:
    """Whether half the lines or more are one label, with a colon, and its value."""
    return 2 * sum(len(line) == 2 and text_of(line[:1]).endswith(":") for line in lines) >= max(len(lines), 1)


def _in_ruled_rows(left: list[Fragment], right: list[Fragment]) -> bool:
    return len({each.band for each in left} & {each.band for each in right} - {0}) > 2
