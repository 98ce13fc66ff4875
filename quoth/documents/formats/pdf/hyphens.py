"""Joining wrapped lines, and the words that were hyphenated across them."""

import re

from quoth.documents.cutting.sentences import visible

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"(?<![^\W\d_])([^\W\d_]++)[-\xad‐]\n([^\W\d_]+)")
_AFTER_DASH = re.compile(r"(?<=\S-)\n|(?<=\w[–—])\n|(?<=\d/)\n(?=\d)")
_BROKEN_ADDRESS = re.compile(r"(://|\w@|://\S{1,200}[/_=&])\n(?=[a-z\d]\S*[./_]\w)")
_KEEPS_HYPHEN = frozenset({"self", "well", "non", "half", "cross", "third", "long", "short", "full", "high", "low"})


class Vocabulary:
    """A document's own words, which tell a hyphen that belongs to a word from one that only breaks it."""

    def __init__(self, text: str) -> None:
        self._words = set(_WORD.findall(_BROKEN_WORD.sub(" ", text).lower()))

    def joined(self, wrapped: str) -> str:
        """The lines as one."""
        text = _BROKEN_WORD.sub(self._rejoined, _BROKEN_ADDRESS.sub(r"\1", wrapped))
        return visible(_AFTER_DASH.sub("", text)).replace(" \N{FRACTION SLASH}", "\N{FRACTION SLASH}")

    def _rejoined(self, broken: re.Match[str]) -> str:
        head, tail = broken[1].lower(), broken[2].lower()
        both_words = min(len(head), len(tail)) > 3 and {head, tail} <= self._words
        compound = f"{head}-{tail}" in self._words or head in _KEEPS_HYPHEN or both_words
        new_capital = broken[2][0].isupper() and not broken[1].isupper()
        keep = new_capital or (compound and head + tail not in self._words and tail not in ("er", "est", "ly"))
        return f"{broken[1]}-{broken[2]}" if keep else broken[1] + broken[2]
