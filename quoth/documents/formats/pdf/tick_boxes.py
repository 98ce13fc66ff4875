"""Tick boxes that are drawn as shapes, and not typed or kept as a form's fields."""

from quoth.documents.formats.pdf.page import Box, Word
from quoth.documents.structure.inline import TICKED, UNTICKED, tick_box

_TICKS = frozenset("xX✓✔✕✖✗✘×●•■")
_FARTHEST_LABEL = 2.5  # in the box's own widths
_FEWEST_UNLABELLED = 3  # in one column, as in a table of choices


def with_tick_boxes(words: list[Word], outlines: list[Box], marks: list[Box]) -> list[Word]:
    """The words, with each box as a character before its label. `marks` are the small shapes that may tick one."""
    words = list(words)
    for box in dict.fromkeys(outlines):
        left, top, right, low = box
        level = [word for word in words if not word.turn and top < word.baseline - 0.3 * word.size < low]
        inside = [word for word in level if word.left < right - 1 and left + 1 < word.right]
        beside = [word for word in level if word not in inside]
        if not beside or any(word.text not in _TICKS for word in inside):
            continue
        label = min(beside, key=lambda word: min(abs(word.left - right), abs(left - word.right)))
        is_near = max(label.left - right, left - label.right) < _FARTHEST_LABEL * (right - left)
        in_column = sum(abs(other[0] - left) < 1 for other in outlines) >= _FEWEST_UNLABELLED
        in_scale = 0.55 * label.size < right - left < 2.2 * label.size  # an icon may be of any size
        if label.text not in (TICKED, UNTICKED) and in_scale and (is_near or in_column):
            ticked = bool(inside) or any(_is_within(mark, box) for mark in marks)
            words = [word for word in words if word not in inside]
            drawn = label._replace(text=tick_box(ticked), left=left, right=right, box=box, joined=False)
            words.insert(words.index(label) if label.left > left else words.index(label) + 1, drawn)
    return words


def _is_within(mark: Box, box: Box) -> bool:
    return box[0] < (mark[0] + mark[2]) / 2 < box[2] and box[1] < (mark[1] + mark[3]) / 2 < box[3]
