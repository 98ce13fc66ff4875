"""What a thread remembers of its earlier turns."""

from collections.abc import Sequence
from typing import Any, Literal, NotRequired, TypedDict

from quoth.index.terms import content_terms
from quoth.questions.arithmetic import as_expression
from quoth.questions.follow_ups import Earlier
from quoth.questions.query import Query


class Bookmark(TypedDict):
    """Where an answer's first passage and what follows it were left, for "tell me more"."""

    source: str
    position: int  # of the last passage quoted
    sentence: int  # the last one quoted in it
    confidence: float


class Exchange(TypedDict):
    """One finished turn, as the conversation keeps it."""

    question: str
    query: str  # what was searched for
    answer: str
    status: Literal["answered", "refused"]
    sources: list[str]
    value: int | float | None  # the last computed value or the one quoted figure, for "multiply that by 3"
    quoted_tool: NotRequired[bool]  # the answer holds a tool's text
    parsed: NotRequired[dict[str, Any]]  # the `Query` of its last part
    bookmark: NotRequired[Bookmark]


def last_topic(conversation: Sequence[Exchange]) -> Earlier | None:
    """The latest turn that was about something: not a sum, a "thank you" or a blocked message."""
    for exchange in reversed(conversation):
        query = Query.from_json(exchange.get("parsed", {"question": exchange["query"]}))
        about_something = exchange["sources"] or len(content_terms(query.text)) > 1
        if about_something and not (query.goes_on or query.wants == "calculation" or as_expression(query.question)):
            return Earlier(query, exchange["answer"] if exchange["sources"] else "")
    return None
