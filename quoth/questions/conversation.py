"""What a thread remembers of its earlier turns."""

from typing import Literal, NotRequired, TypedDict


class Exchange(TypedDict):
    """One finished turn, as the conversation keeps it."""

    question: str
    query: str  # the question with what it leaned on filled in
    answer: str
    status: Literal["answered", "refused"]
    sources: list[str]
    value: int | float | None  # the last computed value or the one quoted figure, for "multiply that by 3"
    quoted_tool: NotRequired[bool]  # the answer holds a tool's text
