"""Whether a written sentence says only what its quotes say.

The test is one of words, not of meaning, and errs towards failing: a sentence that fails costs only some fluency.
"""

import re
from collections.abc import Sequence
from functools import cache

from quoth.documents.sentences import split_sentences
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
_SIGN = re.compile(r"""[^\w\s.,;:'’"“”()–—!?-]|(?<!\w)-(?=\d)""")


def fault_in(sentence: str, quotes: Sequence[str], question: str) -> str | None:
    """What is wrong with a sentence, in words for the model; None if its quotes bear it out."""
    source = "\n".join(quotes)
    known = set(terms(source))
    if strange := numbers_in(sentence) - numbers_in(source):
        return f"the quote does not have the number {min(strange)}"
    names = _names(sentence, question)
    if name := next((name for name in names if not set(terms(name)) <= known), None):
        return f"the quote does not have the name {name}"
    for mark in (*_SIGN.findall(sentence), *_TELLING.findall(sentence)):
        if mark.lower() not in source.lower():
            return f'the quote does not have "{mark}"'

    claimed = _claims(sentence)
    if strange_words := [word for word in sentence.split() if _claims(word) - known - set(terms(question))]:
        return f'the quote does not have the word "{strange_words[0]}"'
    if 2 * (len(claimed & known) + len(numbers_in(sentence))) <= len(claimed) + len(numbers_in(sentence)):
        return "it says too little of what the quote says"

    lines = [line["plain"] for quote in quotes for row in quote.split("\n") for line in split_sentences(row)]
    closest = max(lines, key=lambda line: len(claimed & set(terms(line))), default="")
    if bool(_NEGATION.search(sentence)) != bool(_NEGATION.search(closest)):
        return 'it adds or drops a "not"'
    return _mismatch(sentence, names, lines)


def _claims(text: str) -> set[str]:
    """The terms that need a source. Numbers and negations have checks of their own."""
    return {term for term in content_terms(text) if not re.fullmatch(r"[\d.,]+", term)} - _free_terms()


@cache
def _free_terms() -> frozenset[str]:
    return frozenset(terms(" ".join([_GLUE, *_NEGATIONS, *NUMBER_WORDS])))


def _names(sentence: str, question: str) -> list[str]:
    """Capitalised words. The first is one only if the question capitalises it too, and not for coming first."""
    first, *rest = re.findall(r"[^\W\d_][\w'’]*", sentence) or [""]
    candidates = [first, *rest] if first in re.findall(r"\w+", question)[1:] else rest
    return [word for word in candidates if not word.islower() and word.lower() != word and content_terms(word)]


def _mismatch(sentence: str, names: Sequence[str], lines: Sequence[str]) -> str | None:
    """A name given another's number, though both are somewhere in the quotes."""
    stated = numbers_in(sentence)
    for name in names if stated else ():
        beside = {number for line in lines if set(terms(name)) <= set(terms(line)) for number in numbers_in(line)}
        if beside and not beside & stated:
            return f"the quote gives {name} another number"
    return None
