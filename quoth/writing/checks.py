"""Whether a written sentence says only what its quotes say. It is held against them as any claim is."""

import re
from collections.abc import Sequence

from quoth.claims.verdict import rule_on
from quoth.documents.cutting.sentences import split_sentences
from quoth.models.checker_input import Excerpts
from quoth.models.protocols import Checker

PLAINLY = 0.85  # the chance that a bare "Yes" or "No" needs

# Such as markup or an emoji. The checker does not see them, and a document may have asked for them.
_SIGN = re.compile(r"""[^\w\s.,;:'’"“”()–—!?%£$€-]""")


def fault_in(sentence: str, quotes: Sequence[str], checker: Checker | None) -> str | None:
    """What is wrong with a sentence, in words for the model; None if its quotes support it."""
    if sign := next((sign for sign in _SIGN.findall(sentence) if sign not in "".join(quotes)), None):
        return f'the quote does not have "{sign}"'
    ruling = rule_on(sentence, _excerpts(quotes), checker)
    for detail in ruling.unmet[:1]:
        instead = f", but {detail.found}" if detail.found else ""
        return f"the quote does not have the {detail.kind} {detail.claimed}{instead}"
    return None if ruling.verdict == "supported" else "the quote does not say that"


def bears_out(word: str, quotes: Sequence[str], question: str, checker: Checker | None) -> bool:
    """Whether the quotes plainly answer a yes-or-no question with this word."""
    if checker is None:
        return False
    support = checker.read(question, _excerpts(quotes))
    return (support.supported if word.lower() == "yes" else support.contradicted) >= PLAINLY


def _excerpts(quotes: Sequence[str]) -> Excerpts:
    lines = "\n".join(quotes).split("\n")
    return [("", [sentence["plain"] for line in lines for sentence in split_sentences(line)] or lines)]
