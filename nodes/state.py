"""The graph's state. Every value is plain JSON, so a checkpoint can be read with no code of ours."""

from typing import Any, Literal, NotRequired

# On Python 3.11 pydantic cannot describe the standard one, and LangGraph's tools need the input's schema.
from typing_extensions import TypedDict

from quoth.planners.contract import Decision
from quoth.questions.conversation import Exchange
from quoth.records import Reason
from quoth.retrieval.evidence import Evidence
from quoth.tools.step import Step


class Input(TypedDict):
    """What a caller gives."""

    question: str
    options: NotRequired[dict[str, Any]]


class Output(TypedDict, total=False):
    """What a caller gets: `Result`, as a dict."""

    status: Literal["answered", "refused"] | None  # None while the turn runs
    reason: Reason | None
    style: Literal["quoted", "written"]
    answer: str
    citations: list[dict[str, Any]]
    computed: list[dict[str, Any]]
    nearest: list[dict[str, Any]]
    warnings: list[dict[str, str]]
    confidence: float
    needs_human_review: bool
    decided_by: Literal["built-in", "chat-model"] | None
    model_calls: int
    seconds: float
    thread_id: str | None
    turn: int
    trace: list[dict[str, Any]]


class State(Output, total=False):
    """The record being built, and the two memories."""

    # The input, cleared when the turn ends.
    question: str
    options: dict[str, Any]

    # Kept for the thread.
    owner: str
    conversation: list[Exchange]  # the latest turns only; the transcript is in storage

    # The scratchpad, cleared by `retrieve`.
    choices: dict[str, Any]  # the turn's `Options`: settings, then preferences, then `options`
    queries: list[str]  # what is searched for, one for each part of the question
    parsed: list[dict[str, Any]]  # each part as a `Query`
    scope: list[str]
    evidence: list[Evidence]
    steps: list[Step]
    decision: Decision | None
    stopped: Reason | None  # why the tools were withdrawn
    message: str  # for a refusal: what happened and what to try


Update = State
