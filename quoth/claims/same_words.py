"""Checking a claim where there is no checker: it may use little but its evidence's own words."""

import re
from collections.abc import Sequence

from quoth.index.terms import content_terms, terms
from quoth.number_words import NUMBER_WORDS

# Words that join a sentence up and claim nothing by themselves.
_GLUE = """
    according addition additionally amount answer apply available become call carry come conduct consist contain
    currently describe document done equal explain find follow found get give given go handle happen however include
    instead involve know known last length list located long made make mean mention need note number occur offer out
    part per perform period place provide put quote reach receive refer request respectively result said say see show
    source specifically state take taken text therefore thus time took total up us use value way
"""
_NEGATIONS = ("not", "no", "never", "none", "nor", "neither", "cannot", "without", "nothing", "nobody")
_NEGATION = re.compile(rf"\b(?:{'|'.join(_NEGATIONS)})\b|n['’]t\b", re.I)
_TELLING = re.compile(r"\b(?:before|after|must|all|both|between)\b", re.I)  # stop words that change a claim


def overlap(claim: str, text: str) -> float:
    """The share of a claim's words that a text has. Numbers are left to `details`."""
    claimed = _claimed(claim)
    return len(claimed.intersection(terms(text))) / max(len(claimed), 1)


def departs_from(claim: str, sentences: Sequence[str], headings: str) -> bool:
    """Whether it has a word that the evidence lacks, or adds or drops a "not"."""
    source = " ".join([headings, *sentences])
    strange = [word for word in _TELLING.findall(claim) if word.lower() not in source.lower()]
    closest = max(sentences, key=lambda sentence: overlap(claim, sentence))
    is_turned = bool(_NEGATION.search(claim)) != bool(_NEGATION.search(closest))
    return is_turned or bool(strange) or overlap(claim, source) < 1


def _claimed(text: str) -> set[str]:
    free = terms(" ".join([_GLUE, *_NEGATIONS, *NUMBER_WORDS]))
    return {term for term in content_terms(text) if not re.fullmatch(r"[\d.,]+", term)}.difference(free)
