"""What a query asks for: its kind, and the terms that an answer should have."""

import re
from dataclasses import dataclass
from typing import Literal

from quoth.search.ranking import Catalogued
from quoth.search.terms import content_terms, terms

Kind = Literal["fact", "explanation", "yes-no", "topic"]

_WH = r"\b(?:what|who|whom|whose|where|when|which|why|how)\b"
_QUANTITY = r"how (?:many|much|long|old|far|often|big|large|small|high|tall|deep|wide|fast|heavy|soon)\b"
_EXPLANATION = rf"\bwhy\b|\b(?!{_QUANTITY})how\b|^(?:explain|describe|list|compare|discuss)\b|\bdifferences?\b"
_YES_NO = r"(?:^|[,.!?] )(?:is|are|am|was|were|do|does|did|can|could|will|would|should|has|have|may|must)(?:n't)? "
_COMPARISON = r"\b(?:or|both|compared?|comparison|differ\w*|than|versus|vs|same|in common)\b"
_NEGATION = r"\b(?:not|no|never|neither|nor|without|cannot|least|except)\b|n't\b"
_NAME = r"(?<!\w)[A-ZÀ-Þ][\w'’-]*(?:\.(?=\w)[\w'’-]+)*(?: (?:(?:of|the|de|von|van|&) )*[A-ZÀ-Þ0-9][\w'’-]*)*"


@dataclass(frozen=True)
class Asked:
    """A query, analysed once."""

    query: str
    rarity: dict[str, float]  # of each content term

    @classmethod
    def of(cls, query: str, index: Catalogued) -> "Asked":
        """Weigh a query's terms by how rare they are in the corpus."""
        return cls(query, index.rarity(list(dict.fromkeys(content_terms(query.lower())))))

    @property
    def sentence(self) -> str:
        """With a capital and a question mark, as the reader saw questions in training."""
        return f"{self.query[:1].upper()}{self.query[1:].rstrip(' ?.!')}?"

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

    def missing(self, text: str) -> list[str]:
        """The query's terms that a text lacks."""
        present = set(terms(text))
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
