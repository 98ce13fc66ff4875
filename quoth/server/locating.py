"""Finding a citation's quote in a document that may have changed since. In doubt, it is not found."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from quoth.documents.passage import Passage
from quoth.records import Citation

_NUMBERED_PLACE = re.compile(r", row \d+|^Slide \d+")  # these change when a row or a slide is put in above
_LINE = re.compile(r"[^\n]+")
_WORD = re.compile(r"\w+")
_EDITED_SHARE = 0.6  # of a sentence's words that the quote has too, if it is an edit of the quote


class Place(NamedTuple):
    """An offset in a document's text, and what a citation would call it."""

    offset: int
    line: int | None
    page: int | None
    heading: str | None


class Locator:
    """Finds quotes in one document as it is now."""

    def __init__(self, text: str, passages: Sequence[Passage]) -> None:
        self._text, self._passages = text, passages
        self._passage_ends = [passage["offset"] + len(passage["text"]) for passage in passages]
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]

    def locate(self, citation: Citation) -> tuple[Place, tuple[int, int] | None]:
        """Where to open the document, and the quote's start and end; None for these if the quote was changed."""
        if found := self._find(citation):
            return found, (found.offset, found.offset + len(citation.quote))
        return self._cited_place(citation), None

    def header_over(self, place: Place) -> str | None:
        """The header of the table whose row stands at a place."""
        passage = self.passage_at(place.offset)
        is_row = "header" in passage and passage["offset"] <= place.offset
        return passage["header"]["text"].strip() if is_row else None

    def _find(self, citation: Citation) -> Place | None:
        """Where the quote stands now, or None if it was changed. A twin of it elsewhere is not the quote."""
        copies = sorted(map(self._place, self._copies(citation.quote)), key=lambda place: _distance(citation, place))
        if not copies:
            return None
        best, only = copies[0], len(copies) == 1
        if citation.unique and only:
            return best
        in_place = not any(_distance(citation, best)[1:3])
        if has_left_its_section(citation, best) and (citation.heading or citation.unique is not None):
            # An older record's headings may be those of an older reader.
            renamed = all(has_left_its_section(citation, self._place(p["offset"])) for p in self._passages)
            return best if citation.unique is None and only and in_place and renamed else None
        lost_a_twin = citation.unique is False and only
        if in_place and (citation.lines or not lost_a_twin):
            return best
        if lost_a_twin and not (in_place or citation.heading):
            return None
        return None if self._was_edited_in_place(citation) else best

    def _cited_place(self, citation: Citation) -> Place:
        """Where the citation points, whatever stands there now."""
        if not (citation.lines or citation.page or citation.heading):
            return self._place(max(self._text.find(citation.quote), 0))
        starts = (p["offset"] + sentence["start"] for p in self._passages for sentence in p["sentences"])
        return min(map(self._place, starts), key=lambda place: _distance(citation, place))

    def passage_at(self, offset: int) -> Passage:
        """A heading or a table's header counts as part of the passage after it."""
        return self._passages[min(bisect_right(self._passage_ends, offset), len(self._passages) - 1)]

    def _place(self, offset: int) -> Place:
        passage = self.passage_at(offset)
        line = bisect_right(self._line_starts, offset) if passage["line"] else None
        return Place(offset, line, passage["page"], passage["heading"])

    def _copies(self, quote: str) -> list[int]:
        """Where the quote stands as whole sentences or rows, so that "£50" is never found in "£500"."""
        spans = [self._stripped(start, end) for start, end in self._units()]
        ends = {end for _, end in spans}
        starts = sorted({start for start, _ in spans if start + len(quote) in ends})
        return [start for start in starts if quote and self._text.startswith(quote, start)]

    def _units(self) -> Iterator[tuple[int, int]]:
        """Each sentence, and each line between them, such as a heading with and without its markup."""
        sentences = [(p["offset"] + s["start"], p["offset"] + s["end"]) for p in self._passages for s in p["sentences"]]
        covered = 0
        for start, end in [*sentences, (len(self._text), len(self._text))]:
            for line in _LINE.finditer(self._text, covered, start):
                if word := _WORD.search(self._text, *line.span()):
                    yield word.start(), line.end()
                yield line.span()
            yield start, end
            covered = max(covered, end)

    def _stripped(self, start: int, end: int) -> tuple[int, int]:
        piece = self._text[start:end]
        return end - len(piece.lstrip()), start + len(piece.rstrip())

    def _was_edited_in_place(self, citation: Citation) -> bool:
        """Whether the cited place now holds a sentence that is much like the quote, but no part of it."""
        quoted = set(_WORD.findall(citation.quote))
        for passage in self._passages:
            if passage["kind"] == "row" and citation.unique is not False:
                continue  # rows are alike anyway
            for sentence in passage["sentences"]:
                if any(_distance(citation, self._place(passage["offset"] + sentence["start"]))[:3]):
                    continue
                text = passage["text"][sentence["start"] : sentence["end"]].strip()
                words = set(_WORD.findall(text))
                if text not in citation.quote and len(words & quoted) >= _EDITED_SHARE * len(words) > 0:
                    return True
        return False


def has_left_its_section(citation: Citation, place: Place) -> bool:
    """Whether the place is under other headings than the citation names."""
    return _NUMBERED_PLACE.sub("", citation.heading or "") != _NUMBERED_PLACE.sub("", place.heading or "")


def _distance(citation: Citation, place: Place) -> tuple[bool, int, int, bool]:
    lines = abs(citation.lines[0] - place.line) if citation.lines and place.line else 0
    pages = abs(citation.page - place.page) if citation.page and place.page else 0
    other_section = bool(citation.heading) and has_left_its_section(citation, place)
    return other_section, lines, pages, citation.heading != place.heading
