"""From fragments to lines in reading order, a column at a time."""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby, pairwise
from statistics import median

from quoth.documents.formats.pdf.fragments import RIGHT_TO_LEFT
from quoth.documents.formats.pdf.page import Box, Fragment, Line, lines_of, step_between, text_of

_MARKER = re.compile(r"[-*o•◦▪‣●○■–➢☐☒☑\ue000-\uf8ff]|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)]|\d{1,2}(?:\.\d{1,2})+\.?")
_COLUMN_CHARACTERS = 22  # lines of running text are longer than this, and most table cells are shorter
_MOST_GUTTERS = 6
_MOST_PANELS = 4
_FEWEST_INDEPENDENT = 5  # lines
_WIDE_GUTTER = 15  # font sizes
_GAP_AT_RULE = 3.0  # font sizes; the rule under a table's header has less room
_RULE_REACH = 30  # points
_GAP = 2.2  # in font sizes, from one baseline to the next


def reading_order(fragments: list[Fragment], rules: list[Box]) -> list[Line]:
    """Lines, a column at a time."""
    by_turn = groupby(sorted(fragments, key=lambda each: each.turn), lambda each: each.turn)
    return [line for turn, turned in by_turn for line in _columns(list(turned), [] if turn else rules, _MOST_GUTTERS)]


def markers_joined(fragments: list[Fragment]) -> list[Fragment]:
    """The fragments, with each marker of a list joined to its item."""
    joined: list[Fragment] = []
    for line in lines_of(fragments):
        for at, fragment in enumerate(line):
            marker = joined[-1] if at and len(joined[-1].words) == 1 and _MARKER.fullmatch(joined[-1].text) else None
            is_bullet = marker and len(marker.text) == 1 and marker.text not in "-–*"
            near = marker and (len(line) == 2 or fragment.left - marker.right < 2.5 * fragment.size)
            is_item = not fragment.text[0].isdigit() and (len(line) == 2 or len(fragment.text) > _COLUMN_CHARACTERS)
            if marker and near and (is_bullet or is_item) and not _is_next_cell(marker, fragment):
                text, words = f"{marker.text} {fragment.text}", marker.words + fragment.words
                joined[-1] = fragment._replace(left=marker.left, text=text, words=words)
            else:
                joined.append(fragment)
    return joined


def _is_next_cell(one: Fragment, other: Fragment) -> bool:
    return bool(one.tag and other.tag and one.tag.place != other.tag.place)


def _columns(fragments: list[Fragment], rules: list[Box], depth: int) -> list[Line]:
    """Split at the gutter that parts the most text. Lines that cross it, such as titles, part the page too."""
    lines = lines_of(fragments)
    edges = Counter(round(fragment.left) for fragment in fragments)
    most, best = 0, []
    for edge in sorted(edge for edge, count in edges.most_common(3 * _MOST_GUTTERS) if count > 1 and depth):
        # A quotation mark, a bullet or an item's number may hang out into the gutter.
        hanging = (each.left for each in fragments if edge - 2.5 * each.size < each.left < edge < each.right)
        parted, parts = _split(lines, min(hanging, default=edge) - 1, rules)
        if parted > most:
            most, best = parted, parts
    return [line for part in best for line in _columns(part, rules, depth - 1)] if best else lines


def _split(lines: list[Line], gutter: float, rules: list[Box]) -> tuple[int, list[list[Fragment]]]:
    """How many lines a gutter parts; and the columns, with what stands above, between and below them, in order."""
    parted, parts = 0, [list[Fragment]()]
    for band, is_apart in _bands(lines, gutter, rules):
        left, right = _sides(band, gutter)
        if is_apart:
            backwards = 2 * sum(bool(RIGHT_TO_LEFT.search(each.text)) for each in left + right) > len(left + right)
            parts += [right, left, []] if backwards else [left, right, []]
            parted += len(band)
        else:
            parts[-1] += left + right
    return parted, [part for part in parts if part]


def _bands(lines: list[Line], gutter: float, rules: list[Box]) -> Iterator[tuple[list[Line], bool]]:
    """Runs of lines, and whether the gutter parts them. A table or a form between two gaps is a band of its own."""
    for crossed, run in groupby(lines, lambda line: any(each.left < gutter < each.right - each.size for each in line)):
        if crossed:
            yield list(run), False
            continue
        for panel in _between_rules(list(run), gutter, rules):
            if _are_independent(panel, gutter, rules):
                yield panel, True
                continue
            blocks: list[list[Line]] = []
            for line in panel:
                if not blocks or step_between(blocks[-1][-1], line) > _GAP:
                    blocks.append([])
                blocks[-1].append(line)
            for is_grid, alike in groupby(blocks, lambda block: _is_grid(block, gutter)):
                for band in alike if is_grid else [[*chain.from_iterable(alike)]]:
                    yield band, _are_apart(*_sides(band, gutter))


def _between_rules(lines: list[Line], gutter: float, rules: list[Box]) -> list[list[Line]]:
    """Part the lines where a rule runs across the gutter, as under a masthead. Many such rules are a table's."""
    heights = sorted(
        top for left, top, right, _ in rules if left < gutter - _RULE_REACH and gutter + _RULE_REACH < right
    )
    panels = [lines[:1]]
    for above, line in pairwise(lines):
        is_ruled_off = bisect_left(heights, above[0].baseline) < bisect_left(heights, line[0].baseline)
        if is_ruled_off and step_between(above, line) > _GAP_AT_RULE:
            panels.append([])
        panels[-1].append(line)
    return panels if len(panels) <= _MOST_PANELS else [lines]


def _are_independent(lines: list[Line], gutter: float, rules: list[Box]) -> bool:
    """Whether each side goes its own way, whatever it holds, as the two pages of a spread do."""
    left, right = _sides(lines, gutter)
    sides = lines_of(left), lines_of(right)
    if min(map(len, sides)) < _FEWEST_INDEPENDENT:
        return False
    top, low = max(side[0][0].baseline for side in sides), min(side[-1][0].baseline for side in sides)
    shared = [line for line in lines if top <= line[0].baseline <= low]
    alone = sum(line[-1].left < gutter for line in shared), sum(line[0].left >= gutter for line in shared)
    is_wide = gutter - max(each.right for each in left) > _WIDE_GUTTER * left[0].size
    out_of_step = min(alone) >= max(1 if is_wide else 2, 0.1 * len(shared)) and sum(alone) > 2
    walls = [x for x, start, _, end in rules if start < top and low < end]
    return _are_panels(left, right, gutter, walls) or (out_of_step and _are_drawn_in_turn(left, right))


def _are_panels(left: list[Fragment], right: list[Fragment], gutter: float, walls: list[float]) -> bool:
    """Whether a line runs down the gutter, between two panels that each hold little tables of their own."""
    edge = max(each.right for each in left)
    if not any(edge - 2 < x < gutter + 1 for x in walls):
        return False
    start = max((x for x in walls if x <= edge - 2), default=-math.inf)
    end = min((x for x in walls if x >= gutter + 1), default=math.inf)
    panels = [each for each in left if each.left > start], [each for each in right if each.left < end]
    return all(panel and _has_own_titles(lines_of(panel)) for panel in panels)


def _has_own_titles(lines: list[Line]) -> bool:
    """Whether rows of several cells stand among lines of one."""
    return 0.2 < sum(len(line) > 1 for line in lines) / len(lines) < 0.8


def _are_drawn_in_turn(left: list[Fragment], right: list[Fragment]) -> bool:
    """A table is drawn row by row, so it crosses the gutter again and again."""
    drawn = sorted([*((each.order, "left") for each in left), *((each.order, "right") for each in right)])
    return sum(one[1] != other[1] for one, other in pairwise(drawn)) <= max(2, len(drawn) / 20)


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
    if _are_drawn_in_turn(left, right) and shortest >= _COLUMN_CHARACTERS / 2:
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
