"""A document in parts of a size to send."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from pydantic import BaseModel, Field

from quoth.documents.passage import Passage
from quoth.errors import NotFoundError

PART_CHARS = 12_000  # about 3,000 tokens, for an assistant that reads


class DocumentPart(BaseModel):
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


class _PartStart(NamedTuple):
    offset: int
    page: int | None


class PartedDocument:
    """A text, cut only between passages."""

    def __init__(self, source: str, text: str, passages: Sequence[Passage]) -> None:
        self.source, self.text, self.passages = source, text, passages
        self._has_lines = not passages or bool(passages[0]["line"])
        self._starts = [_PartStart(0, passages[0]["page"] if passages else None)]
        for before, passage in pairwise(passages):
            last, end = self._starts[-1], before["offset"] + len(before["text"])
            full = passage["offset"] + len(passage["text"]) - last.offset > PART_CHARS
            if (full or passage["page"] != last.page) and last.offset < end <= passage["offset"]:
                # Straight after the earlier passage's line, so that a heading stays with what follows it.
                self._starts.append(_PartStart(text.find("\n", end, passage["offset"]) + 1 or end, passage["page"]))

    def span(self, number: int) -> tuple[int, int]:
        """Where a part starts and ends in the whole text."""
        parts = len(self._starts)
        if not 1 <= number <= parts:
            raise NotFoundError(f"{self.source!r} has no part {number}. Give a part from 1 to {parts}.")
        return self._starts[number - 1].offset, self._starts[number].offset if number < parts else len(self.text)

    def part(self, number: int, quote: tuple[int, int] | None = None) -> DocumentPart:
        """One part, with as much of the quote as falls in it. `quote` counts from the start of the document."""
        start, end = self.span(number)
        inside = quote and quote[0] < end and start < quote[1]
        return DocumentPart(
            source=self.source,
            text=self.text[start:end],
            part=number,
            parts=len(self._starts),
            first_line=self.text.count("\n", 0, start) + 1 if self._has_lines else None,
            page=self._starts[number - 1].page,
            highlight=[max(quote[0], start) - start, min(quote[1], end) - start] if quote and inside else None,
        )

    def number_at(self, offset: int) -> int:
        """The part that holds an offset."""
        return bisect_right(self._starts, offset, key=lambda cut: cut.offset)

    def number_of_page(self, page: int) -> int:
        """The first part of a page, or of the nearest page that has text."""
        return 1 + min(range(len(self._starts)), key=lambda at: abs((self._starts[at].page or 1) - page))
