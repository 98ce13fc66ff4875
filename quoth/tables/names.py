"""Finding a column's values by their terms. Cutting a text into terms is slow, so its letters are looked at first."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import filterfalse

from quoth.index.terms import words
from quoth.tables.labels import terms_of

NAME_WORDS = 8  # a longer text describes a row and does not name it

_TERMS_KEPT = 32  # whose candidates are remembered
_YES, _NO = {"yes", "y", "true", "x", "✓", "✔", "☑"}, {"no", "n", "false", "", "☐", "✗"}
# What a value may spell otherwise: the end of a stem ("pony" is "poni", "dying" is "die"), and all after a dot.
_UNSURE_END = re.compile(r"(?:i?e|[ily]|\..*)$")
_DIGIT = re.compile("[0-9]")

Name = tuple[str, ...]  # the terms of a value


class Names:
    """The names of a column's different values. In a yes-or-no column, the header names those with a yes."""

    def __init__(self, values: Sequence[str], header: Name) -> None:
        self._name_of: Callable[[str], Name]
        self._candidates: Callable[[str], list[str]]  # the values that may have a term
        if all(text.lower() in _YES or text.lower() in _NO for text in values):
            self._name_of = lambda _: header
            self._candidates = lambda _: [text for text in values if text.lower() in _YES]
        else:
            short = [text for text in values if len(text.split(maxsplit=NAME_WORDS)) <= NAME_WORDS]
            self._name_of = cache(terms_of)
            self._candidates = lru_cache(_TERMS_KEPT)(partial(_with_letters, short, _letters(short)))

    def called(self, run: Name) -> list[str]:
        """The values that have just these terms, in this order."""
        texts: Iterable[str] = self._fewest(run)
        if not _DIGIT.search("".join(run)):  # "order" is in "Order 1", "Order 2" and so on, and is none of them
            texts = filterfalse(_DIGIT.search, texts)
        return [text for text in texts if self._name_of(text) == run]

    def having(self, run: Name) -> Iterator[str]:
        """The values that have all these terms."""
        wanted = set(run)
        return (text for text in self._fewest(run) if wanted.issubset(self._name_of(text)))

    def _fewest(self, run: Name) -> list[str]:
        return min(map(self._candidates, run), key=len)


def _with_letters(texts: Sequence[str], letters: Sequence[str], term: str) -> list[str]:
    [wanted] = _letters([_UNSURE_END.sub("", term)])
    return [text for text, own in zip(texts, letters, strict=False) if wanted in own]


def _letters(texts: Sequence[str]) -> list[str]:
    """Each text as its terms would spell it, all run together and not stemmed. One long pass is the quickest."""
    whole = unicodedata.normalize("NFKD", "\n".join(text.replace("\n", "") for text in texts))
    return whole.translate({ord(each): _spelled(each) for each in set(whole) - {"\n"}}).split("\n")


@lru_cache(maxsize=1 << 14)
def _spelled(character: str) -> str | None:
    """A sign such as "%" is a word, and "s" is "z" as in "organised"."""
    return "".join(words(character) or terms_of(character)).replace("z", "s") or None
