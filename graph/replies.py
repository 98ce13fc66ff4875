"""A turn's record as text: for an agent that called the tool, and for a person in a chat."""

from collections.abc import Iterable

from quoth.citations import GUESS_NOTE, PROBABLE_NOTE, references
from quoth.records import Result

RELATED = "Related, but not an answer"


def as_tool_text(result: Result) -> str:
    """The answer with its sources, or the reason for the refusal with the whole of each nearest passage."""
    refused = "" if result.status == "answered" else f"Refused ({result.reason}): "
    return refused + _text(result, (passage.quote for passage in result.nearest))


def as_chat_text(result: Result) -> str:
    """The answer with its sources, or the refusal with the start of each nearest passage."""
    return _text(result, (passage.preview or passage.quote for passage in result.nearest))


def _text(result: Result, nearest: Iterable[str]) -> str:
    sources = [entry.label for entry in references(result) if entry.number]
    blocks = [
        PROBABLE_NOTE if result.status == "answered" and result.needs_human_review else "",
        result.answer,
        "\n".join(sources),
        *(
            f"{GUESS_NOTE if passage.guess else RELATED} ({passage.place}): {' '.join(text.split())}"
            for passage, text in zip(result.nearest, nearest, strict=True)
        ),
        *(f"Warning: {warning.message}" for warning in result.warnings if warning.message not in result.answer),
    ]
    return "\n\n".join(filter(None, blocks))
