"""Marking the words that differ, in a claim and in its evidence, and saying how they differ."""

import re
from collections.abc import Iterable

from quoth.records import Difference


def marked(text: str, words: Iterable[str]) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it is one of these runs of words."""
    spellings = [r"\s+".join(map(re.escape, each.split())) for each in sorted(words, key=len, reverse=True) if each]
    pieces = re.split(rf"(?<!\w)({'|'.join(spellings)})(?!\w)", text) if spellings else [text]
    return [(piece, at % 2 == 1) for at, piece in enumerate(pieces) if piece]


def in_words(difference: Difference) -> str:
    """One line for a person."""
    if difference.found:
        return f"The text has “{difference.claimed}”, and the document has “{difference.found}”."
    return f"The {difference.kind} “{difference.claimed}” is not in the evidence."
