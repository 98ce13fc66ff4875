"""The words of a header or a question, as terms that can be compared, and how much each one says."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from quoth.index.stopwords import ENGLISH
from quoth.index.terms import terms, words

_LONGEST_LABEL = 1_000  # characters
_KEPT = {"other", "before", "after", "not", "within"}  # stop words that tell one row from another
_DROPPED = {"ended", "fiscal", "fy", "respectively", "respective", "s"}
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?i)%|\bper ?cent(?:age)?s?\b", " percent "),
        (r"[$€£¥]", " amount "),
        (r"(?<=\b[A-Z])&(?=[A-Z]\b)|(?<=\b[A-Z]{2})&(?=[A-Z]\b)", ""),  # R&D
        (r"(?i)\bnon[-‐ ]", "non"),
        (r"(?<=[a-z]{3})is(?=ation|ed\b|ing\b)", "iz"),
        (r"zzes\b", "z"),
        (r"[-‐–/_]", " "),
    )
]


def _stems(text: str) -> frozenset[str]:
    return frozenset(terms(text))


# Words that come and go as one and the same figure is described.
_LIGHT = _stems("""
    total net amount value number figure balance level company group firm business year period date quarter month
    annual end thousand million billion dollar usd m term per table row column item shown listed given provided
    stated reported recorded recognized represented presented incurred made earned generated came come get got go
    went tell show give find know need want like look us overall respect regard related relating attributable
    based according using used due across over under among out up around approximately roughly exactly altogether
    calculate compute work accounted constitute constitution make comprise take compared versus vs last past latest
    absolute nominal actual component category type kind corresponding particular specific data information
    spend spent score mark still place log took put list entry record file every different distinct unique ones far
    currently now worth
""")
_ALIKE = [
    _stems(group)
    for group in (
        "revenue sales turnover sold sell",
        "cost price expense expenditure spend spent fee charge pay paid expensive cheap cheaper cheapest owe",
        "profit income earnings earn",
        "debt liabilities borrowings",
        "employee staff headcount people person worker",
        "maximum max limit quota",
        "minimum min",
        "start beginning opening",
        "end closing",
        "number count quantity qty units stock",
        "amount value",
        "percent proportion",
        "weight weigh heavy heavier heaviest lighter lightest",
        "age old older oldest younger youngest",
        "salary pay paid wage earn",
        "average avg mean",
    )
]


@dataclass(frozen=True)
class Label:
    """What a row, a section or a column is called."""

    sequence: tuple[str, ...] = ()
    terms: frozenset[str] = frozenset()
    needed: frozenset[str] = frozenset()  # all but those in brackets, which people leave out
    pairs: frozenset[tuple[str, str]] = frozenset()  # neighbouring terms
    text: str = field(default="", compare=False)

    def __bool__(self) -> bool:
        return bool(self.terms)


@lru_cache(maxsize=1 << 14)
def label(text: str) -> Label:
    """A header's text as a label."""
    text = text[:_LONGEST_LABEL]
    sequence = terms_of(text)
    outside = terms_of(re.sub(r"\([^()]*\)", " ", text)) if "(" in text else sequence
    pairs = frozenset([*pairwise(sequence), *pairwise(outside)])
    return Label(sequence, frozenset(sequence), frozenset(outside or sequence), pairs, " ".join(text.split()))


def terms_of(text: str) -> tuple[str, ...]:
    """The terms that say something, in order. A stop word in capitals is a name: "Class A", "IT"."""
    if text.isdecimal() and text.isascii():
        return (text,)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    shouted = text.isupper() and len(text) > 3
    kept: list[str] = []
    for at, chunk in enumerate(text.split()):
        is_article = not at and chunk == "A" and text != "A"
        kept += _chunk_terms(chunk, chunk.isupper() and not shouted and not is_article)
    return tuple(kept)


@lru_cache(maxsize=1 << 14)
def _chunk_terms(chunk: str, is_name: bool) -> tuple[str, ...]:
    return tuple(
        term
        for word, term in zip(words(chunk), terms(chunk), strict=True)
        if word not in _DROPPED and (word not in ENGLISH or word in _KEPT or (is_name and word != "i"))
    )


def weight(term: str) -> float:
    """How much a term says about which figure is meant."""
    return 0.3 if term in _LIGHT else 1.0


def weigh(some: Iterable[str]) -> float:
    """The weight of several terms."""
    return sum(map(weight, some))


@lru_cache(maxsize=4096)
def alike(term: str) -> frozenset[str]:
    """The terms that may stand for this one."""
    return frozenset().union(*(group for group in _ALIKE if term in group))
