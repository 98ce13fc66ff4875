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


def last_topics(conversation: Sequence[Exchange]) -> list[Earlier]:
    """The latest turn that was about something and, if that was refused, the last one that was answered.

    A sum, a "thank you" and a blocked message are about nothing.
    """
    topics: list[Earlier] = []
    for exchange in reversed(conversation):
        query = Query.from_json(exchange.get("parsed", {"question": exchange["query"]}))
        about_something = exchange["sources"] or query.named or len(content_terms(query.text)) > 1
        if not about_something or query.goes_on or query.wants == "calculation" or as_expression(query.question):
            continue
        if exchange["status"] == "answered":
            return [*topics, Earlier(query, exchange["answer"] if exchange["sources"] else "")]
        topics = topics or [Earlier(query, refused=True)]
    return topics
