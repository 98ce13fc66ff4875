"""Places to cut that depend only on the text there, so that an edit moves no cut far from it."""

import re
import zlib
from collections.abc import Iterator

_ONE_IN = 24
_LINE = re.compile(r".*\n?")


def is_anchor(text: str, before: str) -> bool:
    """Whether to cut before a line, sentence or paragraph, given the one before it. True for about one in 24."""
    return text != before and zlib.crc32(text.encode(errors="replace")) % _ONE_IN == 0


def anchor_lines(text: str, start: int = 0) -> Iterator[int]:
    """The offsets of the lines after `start` that are anchors. An indented line belongs with the one above."""
    before = None
    for line in _LINE.finditer(text, start):
        if before is not None and line[0][:1].strip() and is_anchor(line[0], before):
            yield line.start()
        before = line[0]
