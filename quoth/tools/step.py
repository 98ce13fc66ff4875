"""The receipt of one tool call."""

from typing import Any, Literal, NotRequired, TypedDict

from quoth.retrieval.evidence import Evidence


class Step(TypedDict):
    """What was called and what came back. An error is a result too."""

    tool: str
    arguments: dict[str, Any]
    output: str  # what a planner is told; on an error, what was wrong and what is valid
    failed: bool
    by: NotRequired[Literal["built-in", "chat-model"]]  # who asked for the call
    planned: NotRequired[dict[str, Any]]  # the planner's `tool` and `arguments`, if a person edited them
    value: NotRequired[int | float]  # the calculator's
    found: NotRequired[list[Evidence]]  # until `observe` moves it into the evidence
    evidence: NotRequired[list[int]]  # then, where it stands there
