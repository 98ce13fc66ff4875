"""How much of a passage to quote: a sentence for a fact, the paragraph or the list for an explanation."""

import re
from bisect import bisect_right
from itertools import accumulate

from quoth.documents.passage import Passage, context_of
from quoth.documents.sentences import count_words
from quoth.index.protocol import SearchIndex
from quoth.models.protocols import Span
from quoth.questions.wording import Asked
from quoth.selecting.finding import Quote

FEWEST_WORDS = 10  # a shorter quote seldom makes sense by itself
FACT_WORDS = 48
SHORT_LIST_WORDS = 80
WHOLE_LIST_WORDS = 150
FOUND_MARGIN = 6.0

_LEANS_BACK = r"(?:It|Its|They|Their|He|His|She|Her|This|These|That|Those|Such)\b"


def excerpt(passage: Passage, asked: Asked, span: Span | None, room: int) -> Quote:
    """The sentence with the reader's answer, then those with most of the query, as far as `room` words allow."""
    plains = [sentence["plain"] for sentence in passage["sentences"]]
    lengths = [count_words(plain) for plain in plains]
    # A term that the headings have is true of every sentence, so it says little about which one to quote.
    own = asked.missing(context_of(passage))
    coverage = [asked.coverage(plain) + 2 * asked.share([*set(own) - set(asked.missing(plain))]) for plain in plains]
    best_first = sorted(range(len(plains)), key=lambda at: -coverage[at])
    chosen = _holding(span, plains) if span else {best_first[0]}
    first = min(chosen)
    # Part of a list reads as if it were the whole, so a list is cut only if it is long.
    longest_whole = SHORT_LIST_WORDS if _points_at_fact(asked, span) else WHOLE_LIST_WORDS
    if room and passage["kind"] in ("list", "code") and sum(lengths) <= longest_whole:
        return Quote.whole(passage)
    if _points_at_fact(asked, span):
        room = min(room, FACT_WORDS)
    if room and first and re.match(_LEANS_BACK, plains[first]):
        best_first.insert(0, first - 1)
    # Of sentences that have none of the query, the one after the answer is likeliest to go on with it.
    rest = sorted((at for at in best_first if not coverage[at]), key=lambda at: (at < first, abs(at - first)))
    wanted = [at for at in best_first if coverage[at] or at == best_first[0]]
    for at in [*wanted, *rest]:
        used = sum(lengths[position] for position in chosen)
        limit = room if at in wanted or not _points_at_fact(asked, span) else 0
        if room and (used < FEWEST_WORDS or used + lengths[at] <= limit):
            chosen.add(at)
    return Quote(passage, sorted(chosen))


def introduced_by(quote: Quote, index: SearchIndex) -> list[Quote]:
    """The list, table or code that follows, when a quote ends on the colon that introduces it."""
    passage = quote.passage
    last = len(passage["sentences"]) - 1
    if passage.get("tool") or last not in quote.sentences or not passage["sentences"][last]["plain"].endswith(":"):
        return []
    following, room = [], WHOLE_LIST_WORDS
    for part in index.block(passage["source"], passage["block"] + 1):
        sizes = accumulate(count_words(sentence["plain"]) for sentence in part["sentences"])
        fitting = [size for size in sizes if size <= room]
        if not fitting or part["heading"] != passage["heading"]:
            break
        following.append(Quote(part, range(len(fitting))))
        room -= fitting[-1]
    return following


def _points_at_fact(asked: Asked, span: Span | None) -> bool:
    """Whether the question is one of fact and the reader found that fact."""
    return asked.kind == "fact" and span is not None and span.margin > FOUND_MARGIN


def _holding(span: Span, plains: list[str]) -> set[int]:
    ends = list(accumulate(len(plain) + 1 for plain in plains))
    first, last = (min(bisect_right(ends, at), len(plains) - 1) for at in (span.start, max(span.start, span.end - 1)))
    return set(range(first, last + 1))
