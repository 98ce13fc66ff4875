"""Source code and logs, by lines."""

from itertools import pairwise

from quoth.documents.cutting.anchors import anchor_lines
from quoth.documents.structure.blocks import Block, Draft

SHORT_CODE_CHARACTERS = 4_000


def read_code(text: str) -> Draft:
    """Source code or a log. A long one is cut at anchors, so that a new line changes only the passages near it."""
    if len(text) <= SHORT_CODE_CHARACTERS:
        return Draft(text, [Block("code", 0, text)])
    return Draft(text, code_blocks(text, 0))


def code_blocks(text: str, start: int) -> list[Block]:
    """The text from `start` on, in stretches from one anchor to the next."""
    cuts = pairwise([start, *anchor_lines(text, start), len(text)])
    return [Block("code", first, text[first:end]) for first, end in cuts]
