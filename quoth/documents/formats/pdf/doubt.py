"""Noticing that a page may have been put in the wrong order, so that answers from it can say so."""

import re
from itertools import pairwise

from quoth.documents.formats.pdf.page import Fragment, lines_of
from quoth.documents.formats.pdf.prose import FINISHED, Part

_FAR_APART = 4  # in the order of drawing
_FEWEST_SIGNS = 3
_RUNNING_WORDS = re.compile(r"(?:[^\W\d_]+,? ){6}")  # and not code, which also starts with a small letter


def is_in_doubt(parts: list[Part]) -> bool:
    """Whether there are several signs that text was joined which does not belong together, or parted which does."""
    body = [part for part in parts if not part.is_aside]
    return sum(map(_splices, body)) + _loose_ends(body) + _zigzags(body) // 2 >= _FEWEST_SIGNS


def _splices(part: Part) -> int:
    """How often neighbours in a paragraph or a cell were drawn far apart, or over each other.

    The order of drawing is a second witness: nearly every program draws a paragraph in one go.
    """
    runs = [[each for line in part.lines for each in line]]
    if part.table:
        runs = [cell for row in part.table.rows for cell in row.cells if not part.table.is_drawn]
    pairs = [(one, other) for run in runs for one, other in pairwise(run) if min(len(one.text), len(other.text)) > 3]
    return sum(_are_strangers(*pair) or _collide(*pair) for pair in pairs)


def _are_strangers(one: Fragment, other: Fragment) -> bool:
    is_next_column = other.baseline < one.baseline - one.size
    is_typed_in = bool(one.order % 1 or other.order % 1)
    is_declared = one.tag is not None and one.tag == other.tag
    return abs(other.order - one.order) > _FAR_APART and not (is_next_column or is_typed_in or is_declared)


def _collide(one: Fragment, other: Fragment) -> bool:
    overlap = min(one.right, other.right) - max(one.left, other.left)
    return len(lines_of([one, other])) == 1 and overlap > 2 * one.size and one.text != other.text


def _zigzags(parts: list[Part]) -> int:
    """How often the reading jumps sideways on its way down, as it does through columns that were not told apart."""
    blocks = [[each for line in part.lines for each in line] for part in parts if part.lines]
    spans = [(min(each.left for each in block), max(each.right for each in block)) for block in blocks]
    jumps = 0
    for (upper, lower), (one, other) in zip(pairwise(blocks), pairwise(spans), strict=True):
        is_beside = max(one[0], other[0]) - min(one[1], other[1]) > 2 * lower[0].size
        is_next = 0 <= lower[0].baseline - upper[-1].baseline < 3 * lower[0].size
        if is_beside and is_next and not lower[0].tag:
            jumps += 1
    return jumps


def _loose_ends(parts: list[Part]) -> int:
    """How many paragraphs start in the middle of a sentence, though the one before them had ended its own."""
    return sum(
        part.kind == "prose"
        and part.text[:1].islower()
        and bool(_RUNNING_WORDS.match(part.text))
        and bool(FINISHED.search(part.text))
        and (before.kind == "heading" or before.text.endswith("."))
        for before, part in pairwise(parts)
    )
