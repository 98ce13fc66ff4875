"""What the judge is trained on: a question, and passages that do and do not answer it."""

from typing import NotRequired, TypedDict


class Pair(TypedDict):
    """One passage, as the judge reads it, and what it should say."""

    source: str
    context: str
    sentences: list[str]
    answers: bool
    marks: list[bool | None]  # for each sentence, whether it answers; None where that is arguable or unknown
    relevance: float | None  # None if retrieval missed it
    short: NotRequired[tuple[int, str] | None]  # a sentence and the few words of it that answer; None if no few do


class Group(TypedDict):
    """A question and its pairs, those that retrieval ranked highest first."""

    folder: str
    question: str
    pairs: list[Pair]
