"""Charts that are drawn on the page. Their scales and legends must not join the text beside them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from quoth.documents.formats.pdf.page import Box, Fragment

_FEWEST_TICKS = 4
_TICK = re.compile(r"[$€£]?([-−]?\d[\d,]*(?:\.\d+)?) ?[%kKmM]?")
# How far a chart's labels reach past its scale, in the scale's font size:
_ABOVE, _BELOW, _LEFT = 3.5, 5.5, 3.0


def without_charts(fragments: list[Fragment], rules: list[Box]) -> tuple[list[Fragment], list[list[Fragment]]]:
    """What stands outside any chart, and the labels of each chart. Its upright scale says nothing, and is dropped."""
    charts = []
    for scale in _scales(fragments):
        if (right := _plot_edge(scale, rules)) is None:
            continue
        size, left = scale[0].size, min(each.left for each in scale)
        top, low = scale[0].baseline - _ABOVE * size, scale[-1].baseline + _BELOW * size
        inside = [
            each
            for each in fragments
            if not each.turn
            and left - _LEFT * size < each.left
            and each.right < right + 2 * size
            and top < each.baseline < low
            and (scale[0].baseline < each.baseline < scale[-1].baseline or len(each.words) < 3 or _is_short(each))
        ]
        taken = {each.order for each in inside}
        fragments = [each for each in fragments if each.order not in taken]
        charts.append([each for each in inside if each not in scale])
    return fragments, charts


def _is_short(fragment: Fragment) -> bool:
    return len(fragment.text) < 50 and not fragment.text.endswith(".")


def _scales(fragments: list[Fragment]) -> Iterator[list[Fragment]]:
    """Runs of figures, one under another at even distances, that fall by even steps."""
    columns: defaultdict[int, list[Fragment]] = defaultdict(list)
    for each in sorted(fragments, key=lambda each: each.baseline):
        if not each.turn and _TICK.fullmatch(each.text):
            edge = round(each.right)
            columns[next((near for near in (edge - 1, edge + 1) if near in columns), edge)].append(each)
    for column in columns.values():
        run = column[:1]
        for above, below in pairwise(column):
            if _value(below) >= _value(above):
                yield from [run] if len(run) >= _FEWEST_TICKS else []
                run = []
            elif len(run) > 1 and not _is_same_step(run[0], run[1], above, below):
                yield from [run] if len(run) >= _FEWEST_TICKS else []
                run = [above]
            run.append(below)
        yield from [run] if len(run) >= _FEWEST_TICKS else []


def _value(tick: Fragment) -> float:
    return float(_TICK.sub(r"\1", tick.text).replace(",", "").replace("−", "-"))


def _is_same_step(first: Fragment, second: Fragment, above: Fragment, below: Fragment) -> bool:
    fall, distance = _value(first) - _value(second), second.baseline - first.baseline
    same_fall = abs(_value(above) - _value(below) - fall) < 0.02 * fall
    return same_fall and abs(below.baseline - above.baseline - distance) < 0.1 * distance


def _plot_edge(scale: list[Fragment], rules: list[Box]) -> float | None:
    """Where the lines end that start at the scale's figures. A table's lines run between its figures instead."""
    size = scale[0].size
    ends = [
        right
        for left, top, right, low in rules
        if 0 < left - scale[-1].right < 2.5 * size
        and right - left > 5 * size
        and any(0.1 * size < tick.baseline - (top + low) / 2 < 0.6 * size for tick in scale)
    ]
    return max(ends, default=None)
