"""The sentences of a passage that bear most on a question."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from quoth.documents.passage import Passage, context_of
from quoth.documents.sentences import count_words
from quoth.models.protocols import Span
from quoth.retrieval.coverage import WeightedTerms

_POINTS_BACK = r"(?:It|Its|They|Their|He|His|She|Her|This|These|That|Those|Such)\b"


def best_sentences(passage: Passage, query_terms: WeightedTerms, span: Span | None, room: int) -> list[int]:
    """The sentence with the reader's answer or with most of the question, then the next best that fit `room` words."""
    plains = [sentence["plain"] for sentence in passage["sentences"]]
    # A term that the headings have is true of every sentence, so it says little about which one to quote.
    own = set(query_terms.missing(context_of(passage)))
    worth = [
        query_terms.coverage(plain) + 2 * query_terms.share(own.difference(query_terms.missing(plain)))
        for plain in plains
    ]
    chosen = _holding(span, plains) if span else {worth.index(max(worth))}
    first = min(chosen)
    if first and re.match(_POINTS_BACK, plains[first]):
        worth[first - 1] += 1
    room -= sum(count_words(plains[at]) for at in chosen)
    for at in sorted(range(len(plains)), key=lambda at: (-worth[at], at < first, abs(at - first))):
        if at not in chosen and count_words(plains[at]) <= room:
            chosen.add(at)
            room -= count_words(plains[at])
    return sorted(chosen)


def _holding(span: Span, plains: Sequence[str]) -> set[int]:
    ends = list(accumulate(len(plain) + 1 for plain in plains))
    first, last = (min(bisect_right(ends, at), len(plains) - 1) for at in (span.start, max(span.start, span.end - 1)))
    return set(range(first, last + 1))
