"""A part of a document as it looks: with its headings, lists and tables, or as a picture of its page."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel, Field

from quoth.documents.files.kinds import format_of
from quoth.documents.limits import Unreadable
from quoth.documents.read import load_bytes
from quoth.documents.viewing.outline import OutlineBlock, OutlineRun, outline
from quoth.documents.viewing.pdf_view import page_count, page_png, rectangles
from quoth.errors import NotFoundError, QuothError
from quoth.index.index import Index
from quoth.index.protocol import SearchIndex
from quoth.server.bodies import CitedQuote
from quoth.server.library import Library
from quoth.server.locating import Locator, has_left_its_section
from quoth.server.parts import DocumentPart, PartedDocument


class TextRun(BaseModel):
    """Text in one style."""

    start: int = Field(description="Where it stands in the part's `text`.")
    text: str
    style: str = Field(description="Any of b, i and c, for bold, italic and code.")


class ShownBlock(BaseModel):
    """A heading, a paragraph, one item of a list, one row of a table or a stretch of code."""

    kind: Literal["heading", "prose", "list", "row", "code"]
    start: int = Field(description="Where it stands in the part's `text`; below 0 for a header from an earlier part.")
    end: int
    level: int = 0
    group: int | None = Field(None, description="The same for the items of one list, or the rows of one table.")
    marker: str = Field("", description="A list item's number, where that is not in its runs.")
    numbered: bool = Field(False, description="Whether a list item's runs begin with its number.")
    place: str | None = None
    runs: list[TextRun] = []
    cells: list[str] = []
    header: bool = False
    row: int | None = Field(None, description="A row's number: in its sheet, its CSV file or else its table.")


class Box(BaseModel):
    """A line of a quote on a PDF's page, in fractions of the page from its top left."""

    page: int
    left: float
    top: float
    width: float
    height: float


class DocumentView(DocumentPart):
    """A part, and what is needed to show it. Without the file, as on a replica, there is only its text."""

    changed: bool = Field(False, description="Whether the document no longer has the quote.")
    columns_changed: bool = Field(False, description="Whether that is because its row is under another header.")
    quotable: bool = Field(True, description="Whether the document has any text that an answer could quote.")
    moved_to: str | None = Field(None, description="The quote's heading, if it now stands under another.")
    cited_at: int | None = Field(None, description="Where in `text` the quote starts, or roughly where it stood.")
    blocks: list[ShownBlock] | None = None
    pages: int | None = Field(None, description="How many pages `/source/page` can give.")
    boxes: list[Box] = Field(default_factory=list)


class Viewer:
    """Adds to the index's text what only the file can show, provided that the two still agree."""

    def __init__(self, index: SearchIndex) -> None:
        self._index, self._library = index, Library(index)

    def view(
        self, source: str, citation: CitedQuote | None = None, part: int | None = None, page: int | None = None
    ) -> DocumentView:
        """The part or the page that is asked for; or else the one that the citation points to, or the first."""
        document = self._library.open(source)
        place, quote, columns_changed = None, None, False
        if citation and document.passages:
            locator = Locator(document.text, document.passages)
            place, quote = locator.locate(citation)
            if quote and citation.headers and locator.header_over(place) not in (None, *citation.headers):
                quote, columns_changed = None, True  # the same cells now mean something else
        number = part or (document.number_of_page(page) if page else document.number_at(place.offset if place else 0))
        view, (start, end) = DocumentView(**dict(document.part(number, quote))), document.span(number)
        view.changed, view.columns_changed = bool(citation and not quote), columns_changed
        view.quotable = bool(document.passages)
        if citation and place:
            view.cited_at = place.offset - start if start <= place.offset < end else None
            if quote and citation.heading and has_left_its_section(citation, place):
                view.moved_to = place.heading or ""
        with suppress(OSError, Unreadable, NotFoundError):  # the text is still there to show
            self._add_looks(view, document, quote)
        return view

    def page_picture(self, source: str, page: int) -> bytes:
        """A page of an indexed PDF, as a PNG."""
        self._index.refresh()
        try:
            if not _is_pdf(source):
                raise NotFoundError(f"{source!r} is not a PDF, so it has no pictures of its pages. Read its text.")
            return page_png(self._bytes(source), page)
        except (OSError, Unreadable):
            raise QuothError(f"Page {page} of {source!r} cannot be drawn. Read its text.") from None

    def _add_looks(self, view: DocumentView, document: PartedDocument, quote: tuple[int, int] | None) -> None:
        data = self._bytes(document.source)
        if _is_pdf(document.source):
            view.pages = page_count(data)
            self._index.refresh()  # tells whether the file has just changed, for less than reading it again
            if quote and self._index.text(document.source) == document.text:
                view.boxes = [Box(**box) for box in rectangles(data, *quote)]
        elif (read := outline(data, document.source)).text == document.text:
            view.blocks = list(_blocks_of(view, read.blocks, *document.span(view.part)))

    def _bytes(self, source: str) -> bytes:
        path = self._index.path(source) if isinstance(self._index, Index) else None
        if path is None:
            raise NotFoundError(f"This server has only the text of {source!r}, and not its file. Read its text.")
        return load_bytes(path)


def _is_pdf(source: str) -> bool:
    return source.lower().endswith(".pdf")


def _blocks_of(view: DocumentView, blocks: Sequence[OutlineBlock], start: int, end: int) -> Iterator[ShownBlock]:
    """The blocks of one part, cut to it. A table that began in an earlier part brings its header along."""
    inside = [block["start"] < end and start < block["end"] for block in blocks]
    tables = {block["group"] for block, shown in zip(blocks, inside, strict=True) if shown and block["kind"] == "row"}
    rows: Counter[int | None] = Counter()
    for block, shown in zip(blocks, inside, strict=True):
        is_row = block["kind"] == "row"
        rows[block["group"]] += is_row
        if shown or (block.get("header") and block["group"] in tables and block["start"] < start):
            placed = {"start": block["start"] - start, "end": block["end"] - start}
            if is_row:
                rest = {"runs": [], "row": _own_number(view, block, start) or rows[block["group"]]}
            else:
                rest = {"runs": list(_runs_between(block["runs"], start, end))}
            yield ShownBlock.model_validate({**block, **placed, **rest})


def _own_number(view: DocumentView, row: OutlineBlock, start: int) -> int | None:
    """The number by which a citation names a row of a sheet or a CSV file."""
    if view.first_line and row["start"] >= start and format_of(view.source).name == "CSV":
        return view.first_line + view.text.count("\n", 0, row["start"] - start)
    number = (row["place"] or "").rpartition(", row ")[2]
    return int(number) if number.isdecimal() else None


def _runs_between(runs: Sequence[OutlineRun], start: int, end: int) -> Iterator[TextRun]:
    for run in runs:
        first = max(start, run["start"])
        if text := run["text"][first - run["start"] : max(end - run["start"], 0)]:
            yield TextRun(start=first - start, text=text, style=run["style"])
