"""The record of one turn, the same from Python, the command line, HTTP and MCP."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

from quoth.errors import QuothError

Reason = Literal[
    "no_evidence",
    "not_answered",
    "blocked",
    "invalid_input",
    "budget",
    "repeated_call",
    "tool_failed",
    "timeout",
    "model_unavailable",
    "invalid_output",
]
Verdict = Literal["supported", "contradicted", "not_found", "no_claim"]
NodeName = Literal["retrieve", "refuse", "plan", "act", "observe", "answer"]


class Citation(BaseModel):
    """Text copied from a source, and where it stands."""

    kind: Literal["corpus", "tool"] = "corpus"
    source: str
    quote: str
    lines: tuple[int, int] | None = None
    page: int | None = None
    page_label: str | None = None  # the number printed on the page, where that differs
    heading: str | None = None
    header: bool = False  # a table's header, cited for the row that follows
    unique: bool | None = None  # whether the quote stood only once in its document; None if that is not known
    url: str | None = None
    preview: str | None = None  # of a nearest passage or a claim's evidence: how it reads, without markup
    guess: bool = False  # the first nearest passage, if it came close to being the answer; its preview is not cut

    @property
    def place(self) -> str:
        """Where a person would look: `path:12-13`, `path, page 4` or `path, Sheet1, row 9`."""
        if self.url:
            return self.url
        if self.lines:
            first, last = self.lines
            return f"{self.source}:{first}" if first == last else f"{self.source}:{first}-{last}"
        if self.page:
            return f"{self.source}, page {self.page}" + (f" (printed {self.page_label})" if self.page_label else "")
        return f"{self.source}, {self.heading}" if self.heading else self.source


class Computed(BaseModel):
    """One calculation and its value."""

    expression: str
    value: int | float


class Notice(BaseModel):
    """Something the reader should know about a turn. Programs match on `code`."""

    code: str
    message: str


class Difference(BaseModel):
    """Words of a claim that its evidence does not bear out."""

    kind: str  # "number", "date", "name", "quotation" or "address"
    claimed: str
    found: str = ""  # what the evidence has in their place, if anything


class TraceEvent(BaseModel):
    """What one node decided, in a line, and the facts that it went by."""

    node: NodeName
    seconds: float = 0.0
    decision: str = ""
    detail: dict[str, Any] = Field(default_factory=dict)


class Result(BaseModel):
    """An answer, a refusal or, for a batch line that could not be asked, an error."""

    model_config = ConfigDict(protected_namespaces=())

    status: Literal["answered", "refused", "error"]
    reason: Reason | None = None
    style: Literal["quoted", "written"] = "quoted"
    answer: str
    short: str | None = None  # the few words that answer, copied from a citation's quote
    citations: list[Citation] = Field(default_factory=list)
    computed: list[Computed] = Field(default_factory=list)
    nearest: list[Citation] = Field(default_factory=list)
    verdict: Verdict | None = None  # if the turn checked a claim
    differences: list[Difference] = Field(default_factory=list)
    only_in: list[str] = Field(default_factory=list)  # the files or folders that the turn kept to
    limit: str = ""  # the same for a person: "Only in lease.pdf, page 2"
    warnings: list[Notice] = Field(default_factory=list)
    confidence: float = Field(default=0.0, ge=0, le=1)
    needs_human_review: bool = True
    decided_by: Literal["built-in", "chat-model"] | None = None
    model_calls: int = 0
    seconds: float = 0.0
    thread_id: str | None = None
    turn: int = 0
    trace: list[TraceEvent] = Field(default_factory=list)

    @model_validator(mode="before")
    @classmethod
    def _is_finished(cls, output: Any) -> Any:
        if isinstance(output, dict) and output.get("__interrupt__"):
            raise QuothError(
                "A tool or node paused this turn with interrupt(), so it has no record yet. "
                "Ask in a thread with graph.invoke, and answer with graph.invoke(Command(resume=...), config)."
            )
        return output


def notice(code: str, message: str) -> dict[str, str]:
    """A `Notice` as plain JSON, the way the state holds it."""
    return {"code": code, "message": message}
