"""What a query asks for: its kind, and the terms that an answer should have."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from quoth.index.protocol import SearchIndex
from quoth.index.terms import content_terms, terms

Kind = Literal["fact", "explanation", "yes-no", "topic"]

_WH = r"\b(?:what|who|whom|whose|where|when|which|why|how)\b"
_QUANTITY = r"how (?:many|much|long|old|far|often|big|large|small|high|tall|deep|wide|fast|heavy|soon)\b"
_EXPLANATION = rf"\bwhy\b|\b(?!{_QUANTITY})how\b|^(?:explain|describe|list|compare|discuss)\b|\bdifferences?\b"
_YES_NO = r"(?:^|[,.!?] )(?:is|are|am|was|were|do|does|did|can|could|will|would|should|has|have|may|must)(?:n't)? "
_COMPARISON = r"\b(?:or|both|compared?|comparison|differ\w*|than|versus|vs|same|in common)\b"
_NESTED = r"\w (?:that|which|who|whose|where|whom)\b(?!\W*$)|\w's \w|\bof the \w+ (?:of|in)\b|\bthe \w+ of [A-Z]"
_NEGATION = r"\b(?:not|no|never|neither|nor|without|cannot|least|except)\b|n't\b"
_NAME = r"(?<!\w)[A-ZÀ-Þ][\w'’-]*(?:\.(?=\w)[\w'’-]+)*(?: (?:(?:of|the|de|von|van|&) )*[A-ZÀ-Þ0-9][\w'’-]*)*"


@dataclass(frozen=True)
class Asked:
    """A query, analysed once."""

    query: str
    rarity: dict[str, float]  # of each content term

    @classmethod
    def of(cls, query: str, index: SearchIndex) -> "Asked":
        """Weigh a query's terms by how rare they are in the corpus."""
        return cls(query, index.rarity(list(dict.fromkeys(content_terms(query.lower())))))

    @property
    def kind(self) -> Kind:
        """The reader only knows facts, so the kind decides how far it is believed and how much is quoted."""
        text = self.query.lower()
        yes_no, wh = re.search(_YES_NO, text), re.search(_WH, text)
        if yes_no and not (wh and wh.start() < yes_no.start()):
            return "yes-no"
        if re.search(_EXPLANATION, text):
            return "explanation"
        return "fact" if wh else "topic"

    @property
    def compares(self) -> bool:
        """Whether it may set two things side by side."""
        return bool(re.search(_COMPARISON, self.query, re.I))

    @property
    def nested(self) -> bool:
        """Whether it describes one thing by way of another, as "the town where the founder was born" does."""
        return bool(re.search(_NESTED, self.query))

    def without_topic(self) -> "Asked":
        """A follow-up's own words, without the topic that was put in front of it."""
        own = self.query.partition(": ")[2] or self.query
        return Asked(own, {term: self.rarity[term] for term in content_terms(own.lower()) if term in self.rarity})

    def as_sentence(self, about: str) -> str:
        """The query as the reader saw questions in training: with a question mark, and names spelt as in `about`."""
        spelt = {word.lower(): word for word in sorted(re.findall(r"\w+", about))}  # lower case sorts last, and wins
        text = re.sub(
            r"\w+", lambda word: spelt.get(word[0], word[0]) if content_terms(word[0]) else word[0], self.query
        )
        return f"{text[:1].upper()}{text[1:].rstrip(' ?.!')}?"

    def missing(self, text: str) -> list[str]:
        """The query's terms that a text lacks."""
        present = _terms_in(text)
        return [term for term in self.rarity if term not in present]

    def coverage(self, text: str) -> float:
        """The share of the query that a text has, with rare terms counting for more."""
        return 1 - self.share(self.missing(text))

    def share(self, some: list[str]) -> float:
        """How much of the query these terms are."""
        return sum(self.rarity[term] for term in some) / (sum(self.rarity.values()) or 1)

    def words_for(self, some: list[str]) -> str:
        """The words, as typed, that gave these terms."""
        return " ".join(word.strip("?.,!;:") for word in self.query.split() if set(content_terms(word)) & set(some))


@lru_cache(maxsize=256)
def _terms_in(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def is_negated(text: str) -> bool:
    """Whether a text denies or excepts something."""
    return bool(re.search(_NEGATION, text, re.I))


def names_in(text: str) -> list[str]:
    """Runs of capitalised words, each once, without a stop word that merely opens the sentence."""
    names = []
    for run in re.findall(_NAME, text):
        words = re.sub(r"['’]s$", "", run).split()
        while words and not content_terms(words[0]):
            del words[0]
        names += [" ".join(words)] if words else []
    return list(dict.fromkeys(names))
