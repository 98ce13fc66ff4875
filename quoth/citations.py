"""How citations are named for a person: the same in the terminal, on the page and in an export."""

import re

from pydantic import BaseModel, Field

from quoth.records import Citation, Result

PROBABLE_NOTE = "This may be it. Check the source before you rely on it."
GUESS_NOTE = "Best guess, which may not answer"

_MARKERS = {"quoted": re.compile(r" \[(\d{1,4})\]$", re.MULTILINE), "written": re.compile(r" ?\[(\d{1,4})\]")}
_MARKUP = re.compile(r"[\\*_`]|\[(?=\[)")


class Reference(BaseModel):
    """One entry in the list of sources under a reply."""

    number: int | None = Field(description="Its marker in the answer; null for a refusal's nearest passage.")
    place: str = Field(description="Such as `path:12-13`, `path, page 4` or `path, Sheet1, row 9`.")
    heading: str = Field(description="The section, unless `place` names it already.")
    citation: Citation

    @property
    def label(self) -> str:
        """The marker, the place and the heading on one line."""
        marker = f"[{self.number}] " if self.number else ""
        return f"{marker}{self.place} ({self.heading})" if self.heading else f"{marker}{self.place}"


def reference(citation: Citation, number: int | None = None) -> Reference:
    """Name one citation."""
    heading = citation.heading if citation.heading and citation.heading not in citation.place else ""
    return Reference(number=number, place=citation.place, heading=heading, citation=citation)


def references(result: Result) -> list[Reference]:
    """An answer's sources, or a refusal's nearest passages. A row and its table's header count as one."""
    pieces = answer_pieces(result)
    cited = [
        reference(citation, number)
        for number, citation in enumerate(result.citations, 1)
        if number in pieces or not _is_header(result, number)
    ]
    return cited + [reference(citation) for citation in result.nearest]


def answer_pieces(result: Result) -> list[str | int]:
    """The answer's text, cut at its markers, which are given as numbers. A document's own "[2]" stays text."""
    quotes = [_bare(citation.quote) for citation in result.citations]
    pieces: list[str | int] = []
    at = 0
    for marker in _MARKERS[result.style].finditer(result.answer):
        with_its_word = result.answer[result.answer.rfind(" ", 0, marker.start()) + 1 : marker.end()]
        ending = _bare(with_its_word.rpartition("\n")[2])
        if 1 <= int(marker[1]) <= len(quotes) and not any(ending in quote for quote in quotes):
            pieces += [result.answer[at : marker.start()], int(marker[1])]
            at = marker.end()
    return [piece for piece in [*pieces, result.answer[at:]] if piece]


def with_references(result: Result) -> str:
    """The answer and its sources as plain text, to paste elsewhere."""
    doubts = [warning.message for warning in result.warnings if warning.code == "sources_disagree"]
    if result.status == "answered" and result.needs_human_review and not doubts:
        doubts = [PROBABLE_NOTE]
    labels = "\n".join(entry.label for entry in references(result) if entry.number)
    return "\n".join([*doubts, *filter(None, [result.limit and f"{result.limit}."]), result.answer, "", labels]).strip()


def _is_header(result: Result, number: int) -> bool:
    """Whether a citation with no marker is the next row's table header. An older record does not say, so it is."""
    citation, following = result.citations[number - 1], result.citations[number : number + 1]
    has_row = bool(following) and following[0].source == citation.source
    older = citation.unique is None and result.style == "quoted"
    return has_row and (citation.header or older)


def _bare(text: str) -> str:
    return " ".join(_MARKUP.sub("", text).split())
