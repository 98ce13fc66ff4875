"""How much of a question a text has, going by words alone."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from quoth.documents.passage import Passage, context_of
from quoth.index.protocol import Library
from quoth.index.terms import content_terms, terms

_IDENTIFIER = r"[a-z][.-]?\d|\w_\w|^(?!(?:1[5-9]|20)\d\d$)\d{4,}(?<!00)$"  # a long number, unless a year or round


@dataclass(frozen=True)
class WeightedTerms:
    """A question's terms, each weighed by how rare it is in the corpus."""

    rarity: dict[str, float]

    @classmethod
    def of(cls, question: str, library: Library) -> "WeightedTerms":
        """Stop words are left out."""
        return cls(library.rarity(list(dict.fromkeys(content_terms(question.lower())))))

    def missing(self, text: str) -> list[str]:
        """The terms that a text lacks."""
        present = _terms_in(text)
        return [term for term in self.rarity if term not in present]

    def coverage(self, text: str) -> float:
        """The share of the question that a text has, from 0 to 1."""
        return 1 - self.share(self.missing(text))

    def by_sentence(self, passage: Passage) -> list[float]:
        """How much of the question each sentence has, from 0 to 1."""
        # A term that the headings have is true of every sentence, so it says little about which one to quote.
        own = set(self.missing(context_of(passage)))
        plains = (sentence["plain"] for sentence in passage["sentences"])
        return [(self.coverage(plain) + 2 * self.share(own.difference(self.missing(plain)))) / 3 for plain in plains]

    def lacks_identifier(self, text: str) -> bool:
        """Whether a text lacks a code that the question has, such as E31 or max_size. The encoders hardly notice."""
        return any(re.search(_IDENTIFIER, term) for term in self.missing(text))

    def share(self, some: Iterable[str]) -> float:
        """How much of the question these terms are."""
        return sum(self.rarity[term] for term in some) / (sum(self.rarity.values()) or 1)


def max_idf(library: Library) -> float:
    """The rarity of a term that no passage has, which grows with the corpus."""
    return library.rarity([""])[""]


@lru_cache(maxsize=256)
def _terms_in(text: str) -> frozenset[str]:
    return frozenset(terms(text))
