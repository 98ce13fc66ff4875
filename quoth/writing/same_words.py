"""Checking a written sentence where there is no judge: it may use little but its quotes' own words."""

import re
from collections.abc import Sequence

from quoth.index.terms import content_terms, terms
from quoth.writing.numbers import NUMBER_WORDS, numbers_in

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


def wording_fault(sentence: str, lines: Sequence[str], question: str) -> str | None:
    """How a sentence departs from the words of the quotes' sentences (`lines`); None if it does not."""
    source = " ".join(lines)
    known, asked = set(terms(source)), set(terms(question))
    free = set(terms(" ".join([_GLUE, *_NEGATIONS, *NUMBER_WORDS])))

    def claims(text: str) -> set[str]:
        return {term for term in content_terms(text) if not re.fullmatch(r"[\d.,]+", term)} - free

    strange = [word for word in _TELLING.findall(sentence) if word.lower() not in source.lower()]
    strange += [word for word in sentence.split() if claims(word) - known - asked]
    if strange:
        return f'the quote does not have the word "{strange[0]}"'
    claimed, numbers = claims(sentence), len(numbers_in(sentence))
    if 2 * (len(claimed & known) + numbers) <= len(claimed) + numbers:
        return "it says too little of what the quote says"
    closest = max(lines, key=lambda line: len(claimed & set(terms(line))), default="")
    return 'it adds or drops a "not"' if bool(_NEGATION.search(sentence)) != bool(_NEGATION.search(closest)) else None
