"""Writing pages of fragments out as a document's text, and keeping where each word stood."""

import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from quoth.documents import limits
from quoth.documents.formats.pdf.furniture import without_contents, without_furniture
from quoth.documents.formats.pdf.layout import reading_order
from quoth.documents.formats.pdf.page import Box, Fragment, Word, text_of, words_of
from quoth.documents.formats.pdf.prose import Part, Typesetting
from quoth.documents.formats.pdf.tables import RowOfCells
from quoth.documents.passage import About
from quoth.documents.structure.blocks import Block
from quoth.documents.structure.extract import Extract
from quoth.documents.structure.grid import find_tables
from quoth.documents.structure.inline import Run, Style, locate

T = TypeVar("T")


class PageText(NamedTuple):
    number: int
    fragments: list[Fragment]
    label: str = ""
    comments: Sequence[tuple[str, str]] = ()
    recognised: bool = False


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


class PdfExtract(Extract):
    """An extract that takes whole pages."""

    def __init__(self) -> None:
        super().__init__()
        self.placed: list[Placed] = []
        self._page_of: dict[int, int] = {}  # by the id of a word that may be carried over to another page

    def add_pages(self, pages: list[PageText]) -> None:
        """The pages' content, then their running headers and footers once, and then their comments."""
        bodies = without_furniture([page.fragments for page in pages], [page.label for page in pages])
        lines = [reading_order(without_contents(body.fragments, len(pages))) for body in in_time(bodies)]
        typesetting = Typesetting(lines)
        parts = [typesetting.parts(page) for page in in_time(lines)]
        for (before, page), (after, following) in pairwise(zip(pages, parts, strict=True)):
            if following and after.number == before.number + 1:
                self._page_of |= dict.fromkeys(map(id, following[0].words), after.number)
                typesetting.carry_over(page, following)
        rows: list[Block] = []  # of the table being read, which may go on over the page
        for text, body, page in zip(pages, bodies, parts, strict=True):
            self._turn_to(text, body.label)
            for part in page:
                if rows and part is page[0] and part.rows and len(part.rows[0]) == len(rows[0].cells):
                    rows.append(self.row([]))
                else:
                    self.blocks += find_tables(rows, is_inferred=True)
                    rows = []
                rows += [self._add_row(row, typesetting) for row in part.rows]
                self._add_part(part)
            for author, comment in text.comments:
                self.add_comment(comment, author)
        self.blocks += find_tables(rows, is_inferred=True)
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

    def _add_row(self, row: RowOfCells, typesetting: Typesetting) -> Block:
        texts = [typesetting.vocabulary.joined("\n".join(each.text for each in cell)) for cell in row]
        bold = [all(each.bold for each in cell) for cell in row]
        block = self.row([[Run(text, Style(bold=strong))] for text, strong in zip(texts, bold, strict=True)])
        self._place(words_of(row), block)
        return block

    def _place(self, words: list[Word], block: Block) -> None:
        # A hyphen at a line's end may have been taken out.
        spans = locate((word.text.rstrip("-‐") or word.text for word in words), block.view)
        self.placed += [
            Placed(block.start + start, block.start + end, self._page_of.get(id(word), block.page or 1), word.box)
            for word, (start, end) in zip(words, spans, strict=True)
            if start < end
        ]
