"""Whether a written sentence says only what its quotes say.

Numbers, names, signs and addresses are compared exactly. The checker decides the rest, or failing it the words.
"""

import re
from collections.abc import Sequence

from quoth.documents.sentences import split_sentences
from quoth.index.terms import content_terms, terms
from quoth.models.protocols import Checker
from quoth.writing.numbers import numbers_in
from quoth.writing.same_words import wording_fault

FOLLOWS = 'Based on the paragraph above can we conclude that "{}"?\nOPTIONS:\n- yes\n- no'
YES_OR_NO = "Question: {}\nOPTIONS:\n- yes\n- no"
LEAST_ODDS = 1.3  # that a sentence follows; above zero, since one that fails costs only some fluency
PLAINLY = 1.5  # the log-odds that a bare "Yes" or "No" needs
SPOKEN_OF = 0.75  # the share of the question's words that "No" needs, since the checker says it of omissions too

_SIGN = re.compile(r"""[^\w\s.,;:'’"“”()–—!?-]|(?<!\w)-(?=\d)|\b(?:hundred|thousand|[mb]illion)\b""")
_ADDRESS = re.compile(r"\w[.@/:][^\W\d]{2}")  # within a word


def fault_in(sentence: str, quotes: Sequence[str], question: str, checker: Checker | None) -> str | None:
    """What is wrong with a sentence, in words for the model; None if its quotes bear it out."""
    source = "\n".join(quotes)
    if strange := numbers_in(sentence) - numbers_in(source):
        return f"the quote does not have the number {min(strange)}"
    names, known = _names(sentence, question), set(terms(source))
    if name := next((name for name in names if not set(terms(name)) <= known), None):
        return f"the quote does not have the name {name}"
    addresses = [word.strip(".,;:!?()\"'") for word in sentence.split() if _ADDRESS.search(word)]
    for mark in (*_SIGN.findall(sentence), *addresses):
        if mark.lower() not in source.lower():
            return f'the quote does not have "{mark}"'
    lines = [line["plain"] for row in source.split("\n") for line in split_sentences(row)]
    if name := _given_anothers_number(sentence, names, lines):
        return f"the quote gives {name} another number"
    if checker is None:
        return wording_fault(sentence, lines, question)
    return None if checker.ask(source, FOLLOWS.format(sentence)) >= LEAST_ODDS else "the quote does not say that"


def bears_out(word: str, quotes: Sequence[str], question: str, checker: Checker | None) -> bool:
    """Whether the quotes plainly answer a yes-or-no question with this word."""
    if checker is None:
        return False
    source = "\n".join(quotes)
    odds = checker.ask(source, YES_OR_NO.format(question))
    if word.lower() == "yes":
        return odds >= PLAINLY
    asked = set(content_terms(question))
    return odds <= -PLAINLY and len(asked & set(terms(source))) >= SPOKEN_OF * len(asked)


def _names(sentence: str, question: str) -> list[str]:
    """Capitalised words. The first is one only if the question capitalises it too, and not for coming first."""
    first, *rest = re.findall(r"[^\W\d_][\w'’]*", sentence) or [""]
    candidates = [first, *rest] if first in re.findall(r"\w+", question)[1:] else rest
    return [word for word in candidates if not word.islower() and word.lower() != word and content_terms(word)]


def _given_anothers_number(sentence: str, names: Sequence[str], lines: Sequence[str]) -> str | None:
    """A name that the sentence gives a number, though the quotes have only other numbers beside it."""
    stated = numbers_in(sentence)
    for name in names if stated else ():
        beside = {number for line in lines if set(terms(name)) <= set(terms(line)) for number in numbers_in(line)}
        if beside and not beside & stated:
            return name
    return None
