"""The bodies that only HTTP has. The rest are the records that Python gives too."""

from typing import Annotated, Any

from fastapi import Query
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from quoth.checking.records import Check, Claim
from quoth.citations import Reference
from quoth.errors import QuothError
from quoth.records import Citation
from quoth.settings import Options
from quoth.storage.grids import CellMark
from quoth.storage.ids import LONGEST_ID, checked_id
from quoth.storage.marks import Mark
from quoth.storage.transcripts import ThreadSummary, Turn


def _valid_id(value: str) -> str:
    try:
        return checked_id(value, "id")
    except QuothError as error:
        raise ValueError(str(error)) from None


ThreadId = Annotated[str, Field(min_length=1, max_length=LONGEST_ID), AfterValidator(_valid_id)]
Limit = Annotated[int, Query(ge=1, le=10_000)]


class Ask(BaseModel):
    """One question. An empty or overlong one, or a bad option, gives a refusal with the reason `invalid_input`."""

    model_config = ConfigDict(extra="forbid")

    question: str = Field(examples=["How long is the refund window?"])
    thread_id: ThreadId | None = Field(None, description="The thread to go on with or start; a new one if left out.")
    options: dict[str, Any] | None = Field(
        None, description=f"Choices for this turn: {', '.join(Options.model_fields)}.", examples=[{"length": "brief"}]
    )
    stream: bool = Field(False, description="Send a `node` event as each node ends, then `result` or `error`.")


class CheckText(BaseModel):
    """A text to check."""

    model_config = ConfigDict(extra="forbid")

    text: str = Field(description="Plain text or Markdown.", examples=["Refunds are possible for 60 days."])
    options: dict[str, Any] | None = Field(None, description="`files` limits the documents.", examples=[{}])
    stream: bool = Field(False, description="Send a `claim` event for each sentence, then `result` or `error`.")
    report: bool = Field(False, description="Add the report, as HTML.")


class CheckReply(Check):
    """A check, with its report if that was asked for."""

    report: str | None = None


class CheckedClaim(BaseModel):
    """One claim of a stream, and how far the check has come."""

    claim: Claim
    done: int
    total: int


class FileText(BaseModel):
    """What a file says, as Markdown."""

    text: str


class Column(BaseModel):
    """A question with a heading."""

    model_config = ConfigDict(extra="forbid")

    label: str = Field(description="The heading.")
    question: str


class AskGrid(BaseModel):
    """The questions to ask of every document."""

    model_config = ConfigDict(extra="forbid")

    questions: list[str | Column] = Field(examples=[["Refunds: How long is the refund window?"]])
    options: dict[str, Any] | None = Field(
        None, description="As for a question. `files` limits the rows.", examples=[{}]
    )
    stream: bool = Field(
        False, description="Send `grid`, a `cell` event for each that is asked, then `result` or `error`."
    )
    fresh: bool = Field(False, description="Ask every cell again.")
    traces: bool = Field(True, description="Whether each cell has its trace.")

    def columns(self) -> list[str | tuple[str, str]]:
        """Each as it was typed, or as a label and a question."""
        return [each if isinstance(each, str) else (each.label, each.question) for each in self.questions]


class MarkCell(BaseModel):
    """Which cell, and what to say of it."""

    model_config = ConfigDict(extra="forbid")

    source: str
    question: str
    mark: CellMark | None = Field(description="Null takes the mark away.")


class CitedQuote(Citation):
    """A citation from a record."""

    headers: list[str] = Field(
        [], description="The quotes of that record's table headers. A row that is now under none of them has changed."
    )


class Fork(BaseModel):
    """Where to copy a thread up to, and what to call the copy."""

    model_config = ConfigDict(extra="forbid")

    turn: int | None = Field(None, ge=1, description="The last turn to keep; by default all are kept.")
    new_id: ThreadId | None = None


class ShownTurn(Turn):
    """A finished turn, with what the page shows beside its record."""

    references: list[Reference]
    pieces: list[str | int] = Field(description="The answer's text, with the number of each marker in its place.")
    text: str = Field(description="The answer and its sources, to paste elsewhere.")
    mark: Mark | None


class ShownThread(ThreadSummary):
    """A thread with its whole transcript."""

    transcript: list[ShownTurn]
    running: bool = Field(description="Whether a turn is under way. An unfinished one that is not was interrupted.")


class Corpus(BaseModel):
    """What this server answers from, and for whom."""

    name: str
    owner: str
    documents: int = Field(description="How many there are.")
    sources: list[str] = Field(description="The first of their names, in order.")
    question_chars: int = Field(description="The most characters that a question may have.")
