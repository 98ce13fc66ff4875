"""What a planner is shown and what it gives back. Everything stored is plain JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NotRequired, Protocol, TypedDict

from langchain_core.tools import BaseTool

from quoth.questions.conversation import Exchange
from quoth.records import Reason
from quoth.retrieval.evidence import Evidence
from quoth.settings import Options
from quoth.tools.step import Step


class Pick(TypedDict):
    """Sentences to quote. Both numbers are positions, from 0: in the evidence, and in its passage."""

    evidence: int
    sentences: list[int]
    cells: NotRequired[list[int]]  # of a row, those that the answer shows


class Decision(TypedDict):
    """One move. A planner only points; the `answer` node does the copying."""

    action: Literal["tool", "answer", "refuse"]
    by: Literal["built-in", "chat-model"]
    why: str  # one line for the trace
    tool: NotRequired[str]
    arguments: NotRequired[dict[str, Any]]
    picks: NotRequired[list[Pick]]
    neighbours: NotRequired[list[Evidence]]  # the rest of a table or list; picks count on into these
    results: NotRequired[list[int]]  # positions in the steps, of calculations to show
    computed: NotRequired[list[dict[str, Any]]]  # results worked out over whole tables
    notes: NotRequired[list[str]]  # lines of ours that follow the quotes
    figure: NotRequired[int | float | None]  # the one table cell that was asked for
    text: NotRequired[str]  # a chat model's own words, never allowed when retrieval is "prefix", and flagged
    confidence: NotRequired[float]  # on a refusal, that of the best answer turned down
    reason: NotRequired[Reason]
    message: NotRequired[str]  # on a refusal, what happened and what to try
    warnings: NotRequired[list[dict[str, str]]]
    calls: NotRequired[list[dict[str, Any]]]  # each chat-model call: what it saw and said
    signals: NotRequired[dict[str, float]]  # what the confidence was computed from


@dataclass(frozen=True)
class Situation:
    """All that a planner may look at."""

    question: str  # as typed
    queries: Sequence[str]  # one for each part of the question, with follow-ups resolved
    options: Options
    scope: Sequence[str] = ()  # the files that the question names
    conversation: Sequence[Exchange] = ()
    evidence: Sequence[Evidence] = ()
    steps: Sequence[Step] = ()
    tools: Mapping[str, BaseTool] = field(default_factory=dict)  # empty once the loop must stop


class Planner(Protocol):
    """The built-in planner and the chat planner both stand behind this."""

    def decide(self, situation: Situation) -> Decision:
        """Choose the next move."""
        ...

    def can_use(self, tool: BaseTool) -> bool:
        """Whether this planner could ever choose a tool that the user added."""
        ...
