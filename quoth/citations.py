"""How citations are named for a person: the same in the terminal, on the page and in an export."""

from pydantic import BaseModel, Field

from quoth.records import Citation, Result

PROBABLE_NOTE = "This may be it. Check the source before you rely on it."
GUESS_NOTE = "Best guess, which may not answer"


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
    cited = [
        reference(citation, number)
        for number, citation in enumerate(result.citations, 1)
        if not _is_header(result, number)
    ]
    return cited + [reference(citation) for citation in result.nearest]


def with_references(result: Result) -> str:
    """The answer and its sources as plain text, to paste elsewhere."""
    doubts = [warning.message for warning in result.warnings if warning.code == "sources_disagree"]
    if result.status == "answered" and result.needs_human_review and not doubts:
        doubts = [PROBABLE_NOTE]
    labels = "\n".join(entry.label for entry in references(result) if entry.number)
    return "\n".join([*doubts, *filter(None, [result.limit and f"{result.limit}."]), result.answer, "", labels]).strip()


def _is_header(result: Result, number: int) -> bool:
    """Whether a citation is only the next row's table header. In an older record, that is one with no marker."""
    citation, following = result.citations[number - 1], result.citations[number : number + 1]
    has_row = bool(following) and following[0].source == citation.source
    older = citation.unique is None and result.style == "quoted"
    return has_row and (citation.header or older) and f"[{number}]" not in result.answer
