"""What a planner is shown and what it gives back. Everything stored is plain JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NotRequired, Protocol, TypedDict, TypeVar

from langchain_core.tools import BaseTool

from quoth.judging.confidence import Grounds, confidence, confidence_terms
from quoth.questions.conversation import Exchange
from quoth.questions.query import Query
from quoth.records import Reason, Verdict
from quoth.retrieval.evidence import Evidence
from quoth.retrieval.links import Link
from quoth.retrieval.timeline import Mention
from quoth.selecting.finding import Finding
from quoth.settings import Options
from quoth.tools.step import Step


class Pick(TypedDict):
    """Sentences to quote. Both numbers are positions, from 0: in the evidence, and in its passage."""

    evidence: int
    sentences: list[int]
    cells: NotRequired[list[int]]  # of a row, those that the answer shows
    label: NotRequired[str]  # shown before the quote


class _Move(TypedDict):
    by: Literal["built-in", "chat-model"]
    why: str  # one line for the trace
    warnings: NotRequired[list[dict[str, str]]]
    calls: NotRequired[list[dict[str, Any]]]  # each chat-model call: what it saw and said
    confidence: NotRequired[float]  # of the answer, or of the best one turned down
    weights: NotRequired[str]  # the kind of answer, which chooses the weights of its signals
    signals: NotRequired[dict[str, float]]
    terms: NotRequired[dict[str, float]]  # what each signal adds to the log-odds of the confidence
    verdict: NotRequired[Verdict]  # on a claim
    differences: NotRequired[list[dict[str, str]]]  # its details that the evidence does not bear out


class ToolCall(_Move):
    """Run a tool, and decide again."""

    action: Literal["tool"]
    tool: str
    arguments: dict[str, Any]


class Answer(_Move):
    """What to show. A planner only points; the `answer` node does the copying."""

    action: Literal["answer"]
    picks: NotRequired[list[Pick]]
    neighbours: NotRequired[list[Evidence]]  # passages that no search brought; picks count on into these
    results: NotRequired[list[int]]  # positions in the steps, of calculations to show
    computed: NotRequired[list[dict[str, Any]]]  # results worked out over whole tables
    notes: NotRequired[list[str]]  # lines of ours that follow the quotes
    figure: NotRequired[int | float | None]  # the one table cell that was asked for
    short: NotRequired[str]  # the few words that answer; they are shown only if they stand in a quote
    text: NotRequired[str]  # a chat model's own words, never allowed when retrieval is "prefix", and flagged


class Refusal(_Move):
    """Why there is no answer."""

    action: Literal["refuse"]
    reason: Reason
    message: NotRequired[str]  # what happened and what to try
    guess: NotRequired[int]  # the position in the evidence of a passage that came close


Decision = ToolCall | Answer | Refusal
Outcome = TypeVar("Outcome", Answer, Refusal)


def explained(outcome: Outcome, grounds: Grounds) -> Outcome:
    """The outcome with its confidence, and all that this was worked out from."""
    outcome["confidence"] = confidence(grounds)
    outcome["weights"] = grounds.kind
    outcome["signals"] = {name: round(value, 3) for name, value in grounds.signals.items()}
    outcome["terms"] = {name: round(value, 3) for name, value in confidence_terms(grounds).items()}
    return outcome


@dataclass(frozen=True)
class Leads:
    """What searching turned up for one query, besides the evidence."""

    finding: Finding | None = None  # of a look-up, such as a table's cell or an outline
    links: Sequence[Link] = ()  # passages that the best one leads to
    timeline: Sequence[Mention] = ()  # what dated documents say of its subject, the newest first
    to_check: Sequence[Finding] = ()  # for a claim, its evidence in each document that it is held against

    def as_json(self) -> dict[str, Any]:
        """For the state."""
        lists = {
            "links": [each._asdict() for each in self.links],
            "timeline": [each._asdict() for each in self.timeline],
            "to_check": [each.as_json() for each in self.to_check],
        }
        return {"finding": self.finding and self.finding.as_json(), **lists}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Leads":
        """The reverse of `as_json`."""
        finding = stored["finding"] and Finding.from_json(stored["finding"])
        timeline = [Mention(**each) for each in stored.get("timeline", [])]
        to_check = [Finding.from_json(each) for each in stored.get("to_check", [])]
        return cls(finding, [Link(**link) for link in stored["links"]], timeline, to_check)


@dataclass(frozen=True)
class Situation:
    """All that a planner may look at."""

    question: str  # as typed
    queries: Sequence[Query]  # one for each part of the question, with follow-ups resolved
    options: Options
    conversation: Sequence[Exchange] = ()
    evidence: Sequence[Evidence] = ()
    steps: Sequence[Step] = ()
    tools: Mapping[str, BaseTool] = field(default_factory=dict)  # empty once the loop must stop
    leads: Mapping[str, Leads] = field(default_factory=dict)  # by a query's text


class Planner(Protocol):
    """The built-in planner and the chat planner both stand behind this."""

    def decide(self, situation: Situation) -> Decision:
        """Choose the next move."""
        ...

    def can_use(self, tool: BaseTool) -> bool:
        """Whether this planner could ever choose a tool that the user added."""
        ...
