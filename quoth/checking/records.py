"""The record of a check, the same from Python, the command line, HTTP and MCP."""

from collections import Counter

from pydantic import BaseModel, Field, computed_field

from quoth.checking.marking import in_words
from quoth.records import Citation, Difference, Notice, Verdict

# How a verdict is shown to a person. The sign keeps it apart without colour.
SIGNS: dict[Verdict, str] = {"supported": "✓", "contradicted": "✗", "not_found": "?", "no_claim": "·"}
NAMES: dict[Verdict, str] = {
    "supported": "Supported",
    "contradicted": "Contradicted",
    "not_found": "Not found",
    "no_claim": "No claim",
}


class Claim(BaseModel):
    """One sentence, list item, row or heading of the text, and what the documents make of it."""

    text: str = Field(description="Exactly the characters of the checked text from `start` to `end`.")
    start: int
    end: int
    verdict: Verdict
    confidence: float = Field(1.0, ge=0, le=1, description="The chance that the verdict is right.")
    needs_human_review: bool = False
    citations: list[Citation] = Field(default_factory=list)
    nearest: list[Citation] = Field(default_factory=list)
    differences: list[Difference] = Field(default_factory=list)
    plain: str = Field("", description="The same without markup.")
    checked_as: str = Field("", description="With what its pronoun stands for, or after its list's lead-in.")
    limit: str = ""
    warnings: list[Notice] = Field(default_factory=list)
    turn: int | None = Field(None, description="Its turn in the check's thread, for replay.")

    @property
    def notes(self) -> list[str]:
        """What a person should know besides the verdict and the evidence."""
        reading = [] if self.checked_as in self.plain else [f"Read as: {self.checked_as}"]
        limit = [f"{self.limit}."] if self.limit else []
        return [*reading, *map(in_words, self.differences), *(each.message for each in self.warnings), *limit]

    @property
    def label(self) -> str:
        """The verdict for a person, with any doubt."""
        return NAMES[self.verdict] + (", but check it" if self.needs_human_review and self.citations else "")


class Check(BaseModel):
    """A text, and a verdict on each of its claims."""

    claims: list[Claim]
    text: str = Field("", description="What `start` and `end` count in.")
    name: str = Field("", description="The checked file's name, if it was a file.")
    warnings: list[Notice] = Field(default_factory=list)
    thread_id: str | None = None
    seconds: float = 0.0
    error: str | None = Field(None, description="Only for a batch line that could not be checked.")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def all_supported(self) -> bool:
        """Whether every claim is supported."""
        return not self.error and all(claim.verdict in ("supported", "no_claim") for claim in self.claims)

    @property
    def summary(self) -> str:
        """Such as "3 supported, 1 contradicted"."""
        counts = Counter(claim.verdict for claim in self.claims)
        del counts["no_claim"]
        parts = [f"{counts[verdict]} {name.lower()}" for verdict, name in NAMES.items() if counts[verdict]]
        return ", ".join(parts) or "No claims to check"

    def to_html(self) -> str:
        """A report that needs no other file."""
        from quoth.checking.report import as_html

        return as_html(self)
