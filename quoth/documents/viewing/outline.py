"""A document's blocks as a page can show them: headings, lists, tables and emphasis, with offsets into its text."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, NotRequired, TypedDict

from quoth.documents.cutting.sentences import BREAK, HIDDEN
from quoth.documents.read import read_draft
from quoth.documents.structure.blocks import ENTRY_LEVEL, Block, Draft, Kind

_SHOWN = re.compile(f"[^{HIDDEN}]+")
_EMPHASIS_MARK = re.compile(
    r"\]\([^()]*+\)|\\.|(\*\*|__|</?(?:b|strong)(?:\s[^<>]*+)?>)|([*_]|</?(?:i|em)(?:\s[^<>]*+)?>)"
    r"|(`++|</?code(?:\s[^<>]*+)?>)|<[^<>]*+>"
)


class OutlineRun(TypedDict):
    """Text to show for the document's `start:end`, and just as long. Markup lies between runs."""

    start: int
    end: int
    text: str
    style: str  # any of "b", "i" and "c", for bold, italic and code


class OutlineBlock(TypedDict):
    kind: Kind
    start: int
    end: int
    level: int  # of a heading, from 1; of a list item, its depth from 0
    group: int | None  # the same for the items of one list, or the rows of one table
    marker: str  # a list item's number, where that is not in its runs
    numbered: bool  # the runs begin with the item's number, so it needs no bullet
    place: str | None
    page: int | None
    runs: list[OutlineRun]
    cells: NotRequired[list[str]]
    header: NotRequired[bool]


class Outline(NamedTuple):
    text: str  # `Document.text`, less any recognised text at its end
    blocks: list[OutlineBlock]


@lru_cache(maxsize=2)
def outline(data: bytes, source: str) -> Outline:
    """The blocks of a file, in order. Raises `Unreadable`."""
    draft = read_draft(data, source)
    headers = {block.header.start: block.header for block in draft.blocks if block.header}
    blocks = sorted([*headers.values(), *draft.blocks], key=lambda block: block.start)
    shown = (block for block in blocks if block.view.replace(HIDDEN, "").strip() and block.level < ENTRY_LEVEL)
    return Outline(draft.text, [_block(draft, block, headers.get(block.start) is block) for block in shown])


def _block(draft: Draft, block: Block, is_header: bool) -> OutlineBlock:
    shown: OutlineBlock = {
        "kind": block.kind,
        "start": block.start,
        "end": block.start + len(block.view),
        "level": block.level,
        "group": block.group,
        "marker": block.hidden_marker,
        "numbered": block.marker_length > 0,
        "place": block.place,
        "page": block.page,
        "runs": [
            {
                "start": block.start + start,
                "end": block.start + end,
                "text": block.view[start:end].replace("\n", "\n" if block.kind == "code" else " ").replace(BREAK, "\n"),
                "style": style,
            }
            for start, end, style in (_extracted_runs(block) if block.emphasis else _marked_runs(block, draft.text))
            if start < end
        ],
    }
    if block.kind == "row":
        shown["cells"], shown["header"] = block.cells, is_header
    return shown


def _extracted_runs(block: Block) -> Iterator[tuple[int, int, str]]:
    at = 0
    for span in block.emphasis:
        yield at, span.start, ""
        yield span
        at = span.end
    yield at, len(block.view), ""


def _marked_runs(block: Block, text: str) -> Iterator[tuple[int, int, str]]:
    """Each mark of emphasis in the hidden markup switches its style on or off."""
    styles: set[str] = set()
    at = 0
    for run in _SHOWN.finditer(block.view):
        markup = text[block.start + at : block.start + run.start()]
        if at == 0 or block.view[at - 1] in ("\n", BREAK) or block.view[max(0, at - 40) : at].isspace():
            markup = markup.rpartition("* ")[2]  # a list's "* " is not emphasis
        for mark in _EMPHASIS_MARK.finditer(markup):
            if mark.lastindex:
                styles ^= {"bic"[mark.lastindex - 1]}
        yield run.start(), run.end(), "".join(style for style in "bic" if style in styles)
        at = run.end()
