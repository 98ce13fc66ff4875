"""Writing pages of fragments out as a document's text, and keeping where each word stood."""

import re
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar

from quoth.documents import limits
from quoth.documents.formats.pdf.arranging import arrange
from quoth.documents.formats.pdf.doubt import is_in_doubt
from quoth.documents.formats.pdf.furniture import without_contents, without_furniture
from quoth.documents.formats.pdf.page import Box, Fragment, Line, Table, Word, lines_of, text_of, words_of
from quoth.documents.formats.pdf.prose import Part, Typesetting
from quoth.documents.formats.pdf.rejoining import rejoin
from quoth.documents.formats.pdf.tables import section_titles
from quoth.documents.passage import About
from quoth.documents.structure.blocks import Block, LinkedWords
from quoth.documents.structure.extract import Extract
from quoth.documents.structure.grid import find_tables, without_header
from quoth.documents.structure.inline import Run, Style, locate

T = TypeVar("T")

_LEADER = re.compile(r"(?<=[^. ]) ?\.{4,}+$")  # dots that lead the eye to the next cell


class PageText(NamedTuple):
    number: int
    fragments: list[Fragment]
    label: str = ""
    comments: Sequence[tuple[str, str]] = ()
    recognised: bool = False
    rules: Sequence[Box] = ()


class Placed(NamedTuple):
    """A word's span in the document's text, and its place on a page."""

    start: int
    end: int
    page: int
    box: Box


def in_time(pages: Iterable[T]) -> Iterator[T]:
    """The pages, unless working through them takes longer than a PDF may."""
    deadline = time.monotonic() + limits.PDF_SECONDS
    for page in pages:
        yield page
        if time.monotonic() > deadline:
            raise limits.too_slow(limits.PDF_SECONDS)


class _OpenTable(NamedTuple):
    """The table being read, which may go on over the page."""

    rows: list[Block]
    first: Table | None = None  # what there was of it on its first page

    def goes_on_in(self, table: Table) -> bool:
        if not self.first or "none" in (table.header, self.first.header):
            return False
        return len(table.rows[0].cells) == len(self.first.rows[0].cells)

    def blocks(self) -> list[Block]:
        header = self.first.header if self.first else "none"
        if header == "none":
            return without_header([row for row in self.rows if any(row.cells)])
        return find_tables(self.rows, is_inferred=header == "possible")


def _chart(labels: list[Fragment]) -> Part:
    lines = lines_of(labels)
    return Part("prose", "\n".join(map(text_of, lines)), lines, words_of(lines), is_aside=True)


class PdfExtract(Extract):
    """An extract that takes whole pages."""

    def __init__(self) -> None:
        super().__init__()
        self.placed: list[Placed] = []
        self._page_of: dict[int, int] = {}  # by the id of a word that may be carried over to another page

    def add_pages(self, pages: list[PageText]) -> None:
        """The pages' content, then their running headers and footers once, and then their comments."""
        bodies = without_furniture([page.fragments for page in pages], [page.label for page in pages])
        arranged = [
            arrange(without_contents(body.fragments, len(pages)), list(page.rules))
            for page, body in in_time(zip(pages, bodies, strict=True))
        ]
        typesetting = Typesetting([page.lines for page in arranged])
        parts = [[*typesetting.parts(page.lines), *map(_chart, page.charts)] for page in in_time(arranged)]
        by_number = {page.number: its for page, its in zip(pages, parts, strict=True)}
        for number, words in rejoin(by_number, typesetting.vocabulary):
            self._page_of |= dict.fromkeys(map(id, words), number)
        table = _OpenTable([])
        for text, body, page in zip(pages, bodies, parts, strict=True):
            self._turn_to(text, body.label)
            if is_in_doubt(page):
                self.about["order_in_doubt"] = True
            for part in page:
                if part.table and part is page[0] and table.goes_on_in(part.table):
                    table.rows.append(self.row([]))
                else:
                    self.blocks += table.blocks()
                    table = _OpenTable([], part.table)
                if part.table:
                    table.rows.extend(self._add_rows(part.table, typesetting))
                self._add_part(part)
            for author, comment in text.comments:
                self.add_comment(comment, author)
        self.blocks += table.blocks()
        self.close_sections()
        for text, body in zip(pages, bodies, strict=True):
            self._turn_to(text, body.label)
            for line in body.running:
                self._add_part(Part("prose", text_of(line), words=words_of([line])))
        self._page_of.clear()
        self.write_comments()

    def _turn_to(self, page: PageText, label: str) -> None:
        self.page, self.about = page.number, About()
        if label and label != str(page.number):
            self.about["page_label"] = " ".join(label.split())[:20]
        if page.recognised:
            self.about["ocr"] = True

    def _add_part(self, part: Part) -> None:
        if block := self.add(part.kind, part.text, part.level):
            self._place(part.words, block)
            if part.is_aside:
                self.leave_out("the scales and lines of charts", f"page {self.page}")
                block.about = {**block.about, "order_in_doubt": True}

    def _add_rows(self, table: Table, typesetting: Typesetting) -> list[Block]:
        blocks = [self._add_row(row.cells, typesetting) for row in table.rows]
        for block, title in zip(blocks, section_titles(table.rows), strict=True):
            block.section = "" if title is None else blocks[title].cells[0]
        return blocks

    def _add_row(self, row: list[Line], typesetting: Typesetting) -> Block:
        texts = [typesetting.vocabulary.joined("\n".join(_LEADER.sub("", each.text) for each in cell)) for cell in row]
        bold = [all(each.bold for each in cell) for cell in row]
        block = self.row([[Run(text, Style(bold=strong))] for text, strong in zip(texts, bold, strict=True)])
        self._place(words_of(row), block)
        return block

    def _add_links(self, words: list[Word], block: Block) -> None:
        searched = 0
        for address, linked in groupby(words, lambda word: word.link):
            pattern = r".{0,2}".join(re.escape(word.text.strip("-.,;:()")) for word in linked) if address else ""
            if found := pattern and re.compile(pattern).search(block.view, searched):
                self.links.append(LinkedWords(block.start + found.start(), found[0], address))
                searched = found.end()

    def _place(self, words: list[Word], block: Block) -> None:
        self._add_links(words, block)
        # A hyphen at a line's end may have been taken out.
        spans = locate((word.text.rstrip("-‐") or word.text for word in words), block.view)
        self.placed += [
            Placed(block.start + start, block.start + end, self._page_of.get(id(word), block.page or 1), word.box)
            for word, (start, end) in zip(words, spans, strict=True)
            if start < end
        ]
