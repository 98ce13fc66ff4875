"""Blocks to passages that know their place: their lines, their headings and their table's header."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest

from quoth.documents.cutting.pieces import HEADING_CHARACTERS, pieces_of
from quoth.documents.cutting.sentences import (
    HIDDEN,
    hide_terminal_codes,
    shortened,
    visible,
)
from quoth.documents.passage import Header, Passage
from quoth.documents.structure.blocks import Block, Draft, check_count
from quoth.documents.structure.inline import UNREAD
from quoth.documents.structure.links import links_of_sentence

_UNREAD = re.compile(UNREAD.pattern + "|[\ue000-\uf8ff\ufffd]")


def cut(draft: Draft, source: str, title: str) -> list[Passage]:
    """The passages of a document, in order."""
    passages: list[Passage] = []
    lines = _LineCounter(draft)
    header_lines = _LineCounter(draft)
    links = sorted(draft.links)
    numbers: dict[int, int] = {}
    headers: dict[int, Header] = {}  # one for all the rows of a table, however wide it is
    for block in draft.blocks:
        block.view = hide_terminal_codes(block.view)
    for path, blocks in _sections(draft.blocks):
        for piece in pieces_of(blocks):
            is_marred = any(_UNREAD.search(sentence["plain"]) for sentence in piece.sentences)
            if is_marred:  # a mark that stands alone says nothing, and must never be the answer
                piece.sentences = [each for each in piece.sentences if re.search(r"\w", _UNREAD.sub("", each["plain"]))]
                if not piece.sentences:
                    continue
            start, end, origin = piece.sentences[0]["start"], piece.sentences[-1]["end"], piece.origin
            passage: Passage = {
                "source": source,
                "position": len(passages),
                "block": numbers.setdefault(piece.number, len(numbers)),
                "kind": piece.kind,
                "text": draft.text[start:end],
                "offset": start,
                "line": lines.at(start),
                "page": origin.page,
                "title": title,
                "heading": " > ".join(filter(None, [origin.place, *path, origin.section])) or None,
                "sentences": [
                    {"start": each["start"] - start, "end": each["end"] - start, "plain": each["plain"]}
                    for each in piece.sentences
                ],
            }
            passage.update(draft.about | origin.about)  # type: ignore[typeddict-item]
            if is_marred:
                passage["unread"] = True
            for sentence in passage["sentences"] if draft.places else ():
                sentence["place"] = draft.places.get(start + sentence["start"], origin.place or "")
            for sentence, in_document in zip(passage["sentences"], piece.sentences, strict=True) if links else ():
                if found := links_of_sentence(in_document, links):
                    sentence["links"] = found
            if piece.lead:
                passage["lead"] = piece.lead
            if piece.kind == "row":
                passage["cells"] = origin.cells
                if header := origin.header:
                    if header.start not in headers:
                        headers[header.start] = _header(header, origin, draft, header_lines)
                    passage["header"] = headers[header.start]
            passages.append(passage)
            check_count(len(passages))
    _mark_repeats([passage for passage in passages if passage["kind"] != "code"])
    return passages


def _header(block: Block, row: Block, draft: Draft, lines: "_LineCounter") -> Header:
    text = draft.text[block.start : block.start + len(block.view)]
    header: Header = {"text": text, "line": lines.at(block.start), "cells": block.cells}
    if block.place and block.place != row.place:
        header["place"] = block.place
    return header


def _mark_repeats(passages: list[Passage]) -> None:
    """Flag each sentence that stands twice. After an edit, only a quote that stood once can be looked for elsewhere."""
    quotes = [
        (each, passage["text"][each["start"] : each["end"]]) for passage in passages for each in passage["sentences"]
    ]
    times = Counter(text for _, text in quotes)
    for sentence, text in quotes:
        if times[text] > 1:
            sentence["repeated"] = True


class _LineCounter:
    """Line numbers for offsets that only go up, so that a file is counted through once."""

    def __init__(self, draft: Draft) -> None:
        self._draft, self._offset, self._line = draft, 0, 1

    def at(self, offset: int) -> int | None:
        self._line += self._draft.text.count("\n", self._offset, offset)
        self._offset = offset
        return self._line if self._draft.has_lines else None


def _sections(blocks: list[Block]) -> Iterator[tuple[list[str], list[Block]]]:
    """Runs of blocks under the same headings. A heading with nothing under it is prose, so that it is not lost."""
    blocks = [block for block in blocks if block.view.replace(HIDDEN, "").strip() or block.kind == "heading"]
    path: list[tuple[int, str]] = []
    run: list[Block] = []
    for block, following in zip_longest(blocks, blocks[1:]):
        if block.kind != "heading":
            run.append(block)
            continue
        if run:
            yield [name for _, name in path], run
        name = visible(block.view)
        path = [entry for entry in path if entry[0] < block.level] + (
            [(block.level, shortened(name, HEADING_CHARACTERS))] if name else []
        )
        empty = following is None or (following.kind == "heading" and following.level <= block.level)
        run = [block] if empty or len(name) > HEADING_CHARACTERS else []
    if run:
        yield [name for _, name in path], run
