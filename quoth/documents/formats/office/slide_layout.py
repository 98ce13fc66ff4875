"""The order in which the shapes of a slide are read, so that text in columns stays under its own heading."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple

from quoth.documents.structure.extract import Extract

FIGURE = "\n"  # stands as the text of a chart or a diagram, which belongs in a column but never heads one

_MOST_SHAPES = 200  # more are a drawing, and are read from the top
_OVERLAP = 0.15  # of a shape's width or height, that may lie over its neighbour
_HEADING_WORDS = 8


class Shape(NamedTuple):
    """Something on a slide, in any one unit of length."""

    left: float
    top: float
    width: float
    height: float
    text: str  # a line for each paragraph; empty for a picture or a mere decoration
    source: Any


class _Column(NamedTuple):
    shapes: list[Shape]


def add_in_order(out: Extract, shapes: Sequence[Shape], add: Callable[[Any], None]) -> None:
    """Call `add` with each shape's source. A column is a section of its own, named by its heading if it has one."""
    shapes = sorted(shapes, key=lambda shape: (shape.top, shape.left))
    texts = [shape for shape in shapes if shape.text]
    for part in _arranged(texts) if len(texts) <= _MOST_SHAPES else texts:
        if isinstance(part, Shape):
            add(part.source)
            continue
        out.mark_entry(_heading(part.shapes), 0)
        for shape in part.shapes:
            add(shape.source)
        out.mark_entry("", 0)
    for shape in shapes:
        if not shape.text:
            add(shape.source)


def _arranged(shapes: list[Shape]) -> Iterator[Shape | _Column]:
    for bands in _stretches(_bands(shapes)):
        columns = _columns([shape for band in bands for shape in band])
        if len(columns) == 1:
            yield from sorted(columns[0], key=lambda shape: (shape.top, shape.left))
        elif len(bands) == 1 and len(bands[0]) == len(columns) and "\n" not in columns[0][0].text:
            yield from (column[0] for column in columns)  # such as a label and its value
        elif len(bands) == 1 or _reads_downwards(bands, columns):
            for cards in _rows_of_cards(bands):
                yield from (each for column in _columns(cards) for each in _as_column(column))
        else:
            yield from (shape for band in bands for column in _columns(band) for shape in column)


def _as_column(shapes: list[Shape]) -> Iterator[Shape | _Column]:
    """A column may hold columns of its own."""
    parts = list(_arranged(shapes))
    loose = [part for part in parts if isinstance(part, Shape)]
    yield from [_Column(loose)] if len(loose) == len(parts) else parts


def _parted(shapes: list[Shape], span: Callable[[Shape], tuple[float, float]]) -> list[list[Shape]]:
    """The shapes in groups, with a gap between each two along one axis. `span` gives a shape's start and size."""
    groups: list[list[Shape]] = []
    reach = 0.0
    for shape in sorted(shapes, key=lambda shape: span(shape)[0] + _OVERLAP * span(shape)[1]):
        start, size = span(shape)
        end = start + (1 - _OVERLAP) * size
        if not groups or start + _OVERLAP * size > reach:
            groups.append([])
            reach = end
        groups[-1].append(shape)
        reach = max(reach, end)
    return groups


def _bands(shapes: list[Shape]) -> list[list[Shape]]:
    return _parted(shapes, lambda shape: (shape.top, shape.height))


def _columns(shapes: list[Shape]) -> list[list[Shape]]:
    return _parted(shapes, lambda shape: (shape.left, shape.width))


def _stretches(bands: list[list[Shape]]) -> list[list[list[Shape]]]:
    """Runs of bands that keep to the same columns. A line across the slide, above or below them, stands alone."""
    stretches: list[list[list[Shape]]] = []
    for band in bands:
        above = [shape for each in stretches[-1] for shape in each] if stretches else []
        lines_up = len(_columns(band)) > 1 or any(_lines_up(band[0], shape) for shape in above)
        if lines_up and 1 < len(_columns(above)) <= len(_columns(above + band)):
            stretches[-1].append(band)
        else:
            stretches.append([band])
    return stretches


def _lines_up(one: Shape, other: Shape) -> bool:
    return abs(one.left - other.left) + abs(one.width - other.width) <= _OVERLAP * other.width


def _reads_downwards(bands: list[list[Shape]], columns: list[list[Shape]]) -> bool:
    """Unlike things belong together: a heading and the text under it, or a label and the value beside it.

    Where all are alike, the nearer neighbours do.
    """
    beside = [pair for band in bands for pair in pairwise(sorted(band, key=lambda shape: shape.left))]
    under = [pair for column in columns for pair in pairwise(sorted(column, key=lambda shape: shape.top))]
    if not under:
        return False
    across, down = (fmean(_differences(*pair) for pair in pairs) for pairs in (beside, under))
    if abs(down - across) > 0.5:
        return down > across
    gap_across = fmean(right.left - left.left - left.width for left, right in beside)
    return fmean(lower.top - upper.top - upper.height for upper, lower in under) < gap_across


def _differences(one: Shape, other: Shape) -> int:
    """In how many ways two shapes are clearly unlike."""
    sizes = [(one.width, other.width, 1.25), (one.height, other.height, 1.25), (len(one.text), len(other.text), 2)]
    unlike = [pair for *pair, ratio in sizes if max(pair) > ratio * min(pair)]
    marks = [
        mark for mark in (r"\d", r"[.!?]$") if bool(re.search(mark, one.text)) != bool(re.search(mark, other.text))
    ]
    return len(unlike) + len(marks)


def _rows_of_cards(bands: list[list[Shape]]) -> list[list[Shape]]:
    """The shapes, parted wherever the pattern of headings and their text begins again."""
    firsts = [min(band, key=lambda shape: shape.left) for band in bands]

    def is_like(at: int, other: int) -> bool:
        return _differences(firsts[at], firsts[other]) < _differences(firsts[at], firsts[1 - other])

    rows: list[list[Shape]] = [[]]
    for at, band in enumerate(bands):
        if 1 < at < len(bands) - 1 and is_like(at, 0) and is_like(at + 1, 1):
            rows.append([])
        rows[-1] += band
    return rows


def _heading(column: list[Shape]) -> str:
    """A short first line in a shape of its own, that is no sentence."""
    text = column[0].text
    is_heading = len(column) > 1 and "\n" not in text and len(text.split()) <= _HEADING_WORDS
    return text if is_heading and not text.endswith((".", ",", ";")) else ""
