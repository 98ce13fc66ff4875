"""The graph's state. Every value but `messages` is plain JSON, so a checkpoint can be read with no code of ours."""

from typing import Annotated, Any, Literal

from langchain_core.messages import AnyMessage
from pydantic.json_schema import SkipJsonSchema

# On Python 3.11 pydantic cannot describe the standard one, and LangGraph's tools need the input's schema.
from typing_extensions import TypedDict

from quoth.nodes.message_window import latest_messages
from quoth.planners.contract import Decision
from quoth.questions.conversation import Exchange
from quoth.records import Reason, Verdict
from quoth.retrieval.evidence import Evidence
from quoth.tools.step import Step

# None keeps LangGraph from starting it as [], so a thread that never used messages has no such key.
Messages = Annotated[list[AnyMessage] | SkipJsonSchema[None], latest_messages]


class Input(TypedDict, total=False):
    """What a caller gives: a question, or messages."""

    question: str
    messages: Messages
    options: dict[str, Any]
    conversation: SkipJsonSchema[list[Any]]  # not the caller's: it is made from the earlier messages
    as_claim: SkipJsonSchema[dict[str, Any] | None]  # nor this: `check` gives it, to have `question` checked


class Output(TypedDict, total=False):
    """What a caller gets: `Result`, as a dict."""

    status: Literal["answered", "refused"] | None  # None while the turn runs
    reason: Reason | None
    style: Literal["quoted", "written"]
    answer: str
    short: str | None
    citations: list[dict[str, Any]]
    computed: list[dict[str, Any]]
    nearest: list[dict[str, Any]]
    verdict: Verdict | None
    differences: list[dict[str, str]]
    only_in: list[str]
    limit: str
    warnings: list[dict[str, str]]
    confidence: float
    needs_human_review: bool
    decided_by: Literal["built-in", "chat-model"] | None
    model_calls: int
    seconds: float
    thread_id: str | None
    turn: int
    trace: list[dict[str, Any]]
    messages: Messages  # only in a thread that was given some


class State(Output, total=False):
    """The record being built, and the two memories."""

    # The input, cleared when the turn ends.
    question: str
    options: dict[str, Any]
    as_claim: dict[str, Any] | None  # if the question is a claim: its `topic`, what stands `before` it, and `not_in`

    # Kept for the thread.
    owner: str
    conversation: list[Exchange]  # the latest turns only; the transcript is in storage

    # The scratchpad, cleared by `retrieve`.
    choices: dict[str, Any]  # the turn's `Options`: settings, then preferences, then `options`
    queries: list[str]  # what is searched for, one for each part of the question
    parsed: list[dict[str, Any]]  # each part as a `Query`
    scope: list[str]  # the files that the whole turn keeps to
    elsewhere: list[Evidence]  # the best passage outside them, which only a refusal shows
    unread: list[str]  # the files that could not be read in full
    evidence: list[Evidence]
    leads: dict[str, dict[str, Any]]  # for each query, what a look-up found and where its best passage leads
    steps: list[Step]
    decision: Decision | None
    stopped: Reason | None  # why the tools were withdrawn
    message: str  # for a refusal: what happened and what to try


Update = State
