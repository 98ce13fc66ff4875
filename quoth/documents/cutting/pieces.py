"""How long a passage is, and what stays together, decided for every format."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise, zip_longest
from typing import Literal

from quoth.documents.cutting.anchors import is_anchor
from quoth.documents.cutting.sentences import (
    BREAK,
    HIDDEN,
    bounded,
    count_words,
    shortened,
    split_sentences,
)
from quoth.documents.passage import Sentence
from quoth.documents.structure.blocks import Block

MOST_WORDS = 200  # a longer paragraph or list is split evenly
FEWEST_WORDS = 30  # shorter neighbours are merged
ROW_WORDS = 400  # a longer row is read as prose
CODE_WORDS = 120
CODE_LINES = 8  # in one quotable piece of code
LEAD_CHARACTERS = 300
HEADING_CHARACTERS = 200  # a longer heading is also read as prose
WIDEST_GAP = 1_000  # characters of markup between two paragraphs that are still merged
MANY = 300  # more sentences, items or paragraphs in a row are cut at anchors first

_CODE_PIECE = re.compile(rf"^(?:[^\S\n]*+\S.*+\n?){{1,{CODE_LINES}}}", re.MULTILINE)
_LABEL = re.compile(r"[^\W\d][^:]{0,99}:(?= )")  # such as a speaker's name, which holds for all of a long paragraph


@dataclass(slots=True)
class Piece:
    """A passage in the making. Its sentences still count from the start of the document."""

    kind: Literal["prose", "list", "row", "code"]
    origin: Block
    number: int
    sentences: list[Sentence]
    lead: str = ""


def pieces_of(blocks: list[Block]) -> list[Piece]:
    """The blocks of one section, cut and joined into pieces of a passage's length."""
    pieces: list[Piece] = []
    many = pairwise(blocks if len(blocks) > MANY else [])
    anchored = {block.start for above, block in many if block.kind == "prose" and is_anchor(block.view, above.view)}
    leads: dict[int, str] = {}  # a list keeps its lead when code or a page break interrupts it
    for (number, kind, _), members in groupby(blocks, lambda block: (_number(block), block.kind, block.page)):
        group = list(members)
        before = pieces[-1] if pieces else None
        introduced = before and (before.kind == "prose" or (before.kind == "list" and kind != "list"))
        last_said = before.sentences[-1]["plain"] if before and introduced else ""
        lead = leads.setdefault(number, shortened(last_said, LEAD_CHARACTERS))
        if kind == "row":
            pieces += [piece for row in group for piece in _row(row, number, lead)]
        elif kind == "code":
            units = [[sentence] for block in group for sentence in _code_sentences(block)]
            pieces += [Piece("code", group[0], number, part, lead) for part in _evenly(units, CODE_WORDS)]
        elif kind == "list":
            _add_list(pieces, group, number, lead)
        else:
            for block in group:
                _add_paragraph(pieces, block, number, may_join=block.start not in anchored)
    return pieces


def _number(block: Block) -> int:
    return block.start if block.group is None else block.group


def _words(sentences: list[Sentence]) -> int:
    return sum(count_words(sentence["plain"]) for sentence in sentences)


def _evenly(units: list[list[Sentence]], most: int) -> list[list[Sentence]]:
    """Runs of whole units, about equally long and at most `most` words unless one unit is longer."""
    many = range(1, len(units) if len(units) > MANY else 0)
    anchors = [at for at in many if is_anchor(units[at][0]["plain"], units[at - 1][0]["plain"])]
    return [part for start, end in pairwise([0, *anchors, len(units)]) for part in _even_parts(units[start:end], most)]


def _even_parts(units: list[list[Sentence]], most: int) -> list[list[Sentence]]:
    sizes = [_words(unit) for unit in units]
    total = sum(sizes)
    share = total / max(1, math.ceil(total / most))
    parts: list[list[Sentence]] = []
    filled = 0
    for unit, size in zip(units, sizes, strict=True):
        full = filled + size > most or (filled + size / 2 > share and filled + total > most)
        if not parts or full or unit[0]["start"] - parts[-1][-1]["end"] > WIDEST_GAP:
            parts.append([])
            filled = 0
        parts[-1] += unit
        filled += size
        total -= size
    return parts


def _paragraph_parts(block: Block) -> list[list[Sentence]]:
    return _evenly(
        [[sentence] for sentence in split_sentences(block.view, block.start, block.marker_length)], MOST_WORDS
    )


def _prose_before(pieces: list[Piece], block: Block) -> Piece | None:
    """The last piece, if it is prose that `block` could join."""
    if not pieces or pieces[-1].kind != "prose":
        return None
    last = pieces[-1]
    near = block.start - last.sentences[-1]["end"] <= WIDEST_GAP
    same_place = (last.origin.page, last.origin.place, last.origin.about) == (block.page, block.place, block.about)
    return last if near and same_place and last.origin.kind != "row" else None


def _add_paragraph(pieces: list[Piece], block: Block, number: int, may_join: bool) -> None:
    parts = _paragraph_parts(block)
    before = _prose_before(pieces, block)
    if before and may_join and len(parts) == 1:
        held = _words(before.sentences)
        if held < FEWEST_WORDS and held + _words(parts[0]) <= MOST_WORDS:
            before.sentences += parts[0]
            return
    label = _LABEL.match(parts[0][0]["plain"]) if parts[1:] and BREAK not in block.view.rstrip(BREAK) else None
    lead = label[0] if label else ""
    pieces += [Piece("prose", block, number, part, lead if at else "") for at, part in enumerate(parts)]


def _add_list(pieces: list[Piece], items: list[Block], number: int, lead: str) -> None:
    """A list takes in the paragraph before it if all fits, or else the sentence that announces it."""
    units = [part for item in items for part in _paragraph_parts(item)]
    if not units:
        return
    intro: list[Sentence] = []
    if before := _prose_before(pieces, items[0]):
        held = _words(before.sentences)
        if held + sum(map(_words, units)) <= MOST_WORDS or held < FEWEST_WORDS:
            intro = pieces.pop().sentences
        elif before.sentences[-1]["plain"].endswith((":", "：")):
            intro = [before.sentences.pop()]
            if not before.sentences:
                pieces.pop()
        units[0] = intro + units[0]
    for index, part in enumerate(_evenly(units, MOST_WORDS)):
        pieces.append(Piece("list", items[0], number, part, "" if intro and index == 0 else lead))


def _row(row: Block, number: int, lead: str) -> list[Piece]:
    names = row.header.cells if row.header else []
    pairs = zip_longest(names, row.cells, fillvalue="")
    if row.labelled:
        filled = [cell for cell in row.cells if cell]
        pairs = zip_longest(filled[::2], filled[1::2]) if len(filled) % 2 == 0 else pairs
    plain = "; ".join(f"{name.rstrip(':')}: {cell}" if name else cell for name, cell in pairs if cell)
    if not plain:
        return []
    if count_words(plain) > ROW_WORDS:
        label = shortened(plain.partition("; ")[0], HEADING_CHARACTERS)
        return [Piece("prose", row, number, part, label) for part in _paragraph_parts(row)]
    return [Piece("row", row, number, [{"start": row.start, "end": row.start + len(row.view), "plain": plain}], lead)]


def _code_sentences(block: Block) -> Iterator[Sentence]:
    """A few lines at a time, and never across an empty line."""
    for match in _CODE_PIECE.finditer(block.view):
        for first, last in bounded(block.view, *match.span()):
            piece = block.view[first:last].rstrip()
            if plain := piece.replace(HIDDEN, "").strip("\n").rstrip():
                yield {"start": block.start + first, "end": block.start + first + len(piece), "plain": plain}
