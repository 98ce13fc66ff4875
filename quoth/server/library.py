"""Searching and reading the corpus, for HTTP and MCP alike. It reads the index, so no name leads to another file."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from pydantic import BaseModel, Field

from quoth.documents.citing import cite_whole
from quoth.documents.passage import Passage
from quoth.errors import NotFoundError
from quoth.records import Citation, Notice
from quoth.retrieval.evidence import best_score
from quoth.retrieval.ranking import Searcher
from quoth.tracing.redact import storable

PART_CHARS = 12_000  # about 3,000 tokens, for an assistant that reads


class Hit(Citation):
    """A passage that a search found."""

    score: float = Field(description="The reranker's logit. Above 0 is relevant.")


class Hits(BaseModel):
    """The best passages, best first, however poor."""

    passages: list[Hit]
    warnings: list[Notice]


class Part(BaseModel):
    """A page of a PDF, or a stretch of any other document, as text."""

    source: str
    text: str
    part: int = Field(description="Which part this is, from 1.")
    parts: int
    first_line: int | None = Field(description="The line that `text` starts on, if the format has lines.")
    page: int | None
    highlight: list[int] | None = Field(
        None,
        min_length=2,
        max_length=2,
        description="Where the quote starts and ends in `text`, in code points; null if it is not there.",
    )


class Library:
    """Each call first brings the index up to date, as a question does."""

    def __init__(self, searcher: Searcher) -> None:
        self._index = searcher.index
        self._reranker = searcher.reranker

    def sources(self) -> list[str]:
        """The documents' names."""
        self._index.refresh()
        return self._index.sources()

    def search(self, query: str, limit: int) -> Hits:
        """The passages that best match a query."""
        warnings = self._index.refresh().warnings()
        found = Searcher(self._index, self._reranker, limit).search(storable(query), at_least=limit)
        hits = [Hit(**dict(cite_whole(item["passage"])), score=best_score(item)) for item in found]
        return Hits(passages=hits, warnings=[Notice(**warning) for warning in warnings])

    def read(self, source: str, part: int = 1) -> Part:
        """One part of a document, by its number."""
        document = self._open(source)
        if not 1 <= part <= len(document.cuts):
            raise NotFoundError(f"{source!r} has no part {part}. Give a part from 1 to {len(document.cuts)}.")
        return document.part(part)

    def locate(self, citation: Citation) -> Part:
        """The part that holds a citation's quote; if the document no longer has it, the part where it stood."""
        document = self._open(citation.source)
        start = _offset_of(citation, document)
        if start is None:
            return document.part_at(min(document.passages, key=lambda p: _distance(citation, p, p["line"]))["offset"])
        part = document.part_at(start)
        start -= document.cuts[part.part - 1].offset
        return part.model_copy(update={"highlight": [start, min(start + len(citation.quote), len(part.text))]})

    def _open(self, source: str) -> "_Document":
        self._index.refresh()
        passages = self._index.passages(source)
        if not passages:
            raise NotFoundError(f"{source!r} has no text to show. Choose another document.")
        return _Document(source, self._index.text(source), passages)


class _Cut(NamedTuple):
    offset: int
    page: int | None


class _Document:
    """A text, cut only between passages, so that no quote is split."""

    def __init__(self, source: str, text: str, passages: Sequence[Passage]) -> None:
        self.source, self.text, self.passages = source, text, passages
        self.cuts = [_Cut(0, passages[0]["page"])]
        for before, passage in pairwise(passages):
            full = passage["offset"] + len(passage["text"]) - self.cuts[-1].offset > PART_CHARS
            end = before["offset"] + len(before["text"])
            if (full or passage["page"] != self.cuts[-1].page) and self.cuts[-1].offset < end <= passage["offset"]:
                # Straight after the earlier passage's line, so that a heading stays with what follows it.
                self.cuts.append(_Cut(text.find("\n", end, passage["offset"]) + 1 or end, passage["page"]))

    def part(self, number: int) -> Part:
        start, page = self.cuts[number - 1]
        end = self.cuts[number].offset if number < len(self.cuts) else len(self.text)
        line = self.text.count("\n", 0, start) + 1 if self.passages[0]["line"] else None
        text = self.text[start:end]
        return Part(source=self.source, text=text, part=number, parts=len(self.cuts), first_line=line, page=page)

    def part_at(self, offset: int) -> Part:
        return self.part(bisect_right(self.cuts, offset, key=lambda cut: cut.offset))


def _offset_of(citation: Citation, document: _Document) -> int | None:
    """Of all the places that have the quote, the one nearest to where the citation says it is."""
    if not citation.quote:
        return None
    places = (
        (_distance(citation, passage, line), offset)
        for passage in document.passages
        for offset, line in _occurrences(citation.quote, passage)
    )
    if not (best := min(places, default=None)):
        return None
    start = document.text.rfind(citation.quote, 0, best[1] + len(citation.quote))
    return start if start >= 0 else None


def _occurrences(quote: str, passage: Passage) -> Iterator[tuple[int, int | None]]:
    """Each as an offset that the quote starts at or last starts before, and its line."""
    text, at = passage["text"], -1
    while (at := text.find(quote, at + 1)) >= 0:
        yield passage["offset"] + at, passage["line"] and passage["line"] + text.count("\n", 0, at)
    if (header := passage.get("header")) and quote == header["text"].strip():
        yield passage["offset"] - 1, header["line"]


def _distance(citation: Citation, passage: Passage, line: int | None) -> tuple[int, int, bool]:
    lines = abs(citation.lines[0] - line) if citation.lines and line else 0
    pages = abs(citation.page - passage["page"]) if citation.page and passage["page"] else 0
    return lines, pages, citation.heading != passage["heading"]
