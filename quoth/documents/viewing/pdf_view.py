"""Showing a PDF: a page as a picture, and the rectangles that a quote covers on it."""

from bisect import bisect_left, bisect_right
from functools import lru_cache
from typing import TypedDict

from quoth.documents.formats.pdf.page import Box
from quoth.documents.formats.pdf.process import count_pages, pictures_of
from quoth.documents.formats.pdf.reader import placed_words

_PIXELS = 2_000_000

_placed_words = lru_cache(maxsize=2)(placed_words)


class Rectangle(TypedDict):
    """In fractions of the page, from its top left."""

    page: int
    left: float
    top: float
    width: float
    height: float


@lru_cache(maxsize=2)
def page_count(data: bytes) -> int:
    """How many pages a PDF has. Raises `Unreadable`."""
    return count_pages(data)


def page_png(data: bytes, page: int) -> bytes:
    """A page, from 1, in about two million pixels. Raises `NotFoundError` or `Unreadable`."""
    return pictures_of(data, [page], _PIXELS)[0]


def rectangles(data: bytes, start: int, end: int) -> list[Rectangle]:
    """One rectangle for each line of `Document.text[start:end]`; none for comments and recognised text."""
    words, sizes = _placed_words(data)
    first, last = (
        bisect_right(words, start, key=lambda word: word.end),
        bisect_left(words, end, key=lambda word: word.start),
    )
    lines: list[tuple[int, Box]] = []
    for word in words[first:last]:
        if lines and lines[-1][0] == word.page and (joined := _joined(lines[-1][1], word.box)):
            lines[-1] = word.page, joined
        else:
            lines.append((word.page, word.box))
    return [_rectangle(page, box, *sizes[page - 1]) for page, box in lines]


def _joined(line: Box, word: Box) -> Box | None:
    """The line with the word, if that stands next to it."""
    height = min(line[3] - line[1], word[3] - word[1])
    level = min(line[3], word[3]) - max(line[1], word[1]) > height / 2
    if not level or max(word[0] - line[2], line[0] - word[2]) > 2 * height:
        return None
    return min(line[0], word[0]), min(line[1], word[1]), max(line[2], word[2]), max(line[3], word[3])


def _rectangle(page: int, box: Box, width: float, height: float) -> Rectangle:
    left, top, right, low = (min(max(at / size, 0), 1) for at, size in zip(box, (width, height) * 2, strict=True))
    return Rectangle(
        page=page, left=round(left, 4), top=round(top, 4), width=round(right - left, 4), height=round(low - top, 4)
    )
