"""Answering one query with quotes: the best passage, and the one it needs or its close rivals."""

from collections.abc import Sequence

from quoth.documents.passage import Passage, context_of, passage_key, searchable_text
from quoth.judging.candidates import Candidate, candidates, read
from quoth.judging.links import Link, links
from quoth.judging.signals import confidence_from, signals_of
from quoth.models.protocols import Reader
from quoth.planners.contract import Situation
from quoth.planners.tool_skills import brought_by
from quoth.questions.wording import Asked
from quoth.retrieval.ranking import Searcher
from quoth.selecting.excerpts import excerpt, introduced_by
from quoth.selecting.finding import Call, Finding, Quote

NEEDED_LINK = 0.05  # low, since a needless quote costs less than a missing one
RIVAL_WITHIN = 2.0  # a passage this close to the best is quoted too, rather than guessed between

# Room for quotes, in words.
ROOM = {"fact": 85, "explanation": 90, "yes-no": 60, "topic": 80}
NO_READER_ROOM = 110
LINKED_ROOM = 50
SECOND_ROOM = 35


def from_passages(query: str, situation: Situation, searcher: Searcher, reader: Reader | None) -> Finding | Call | None:
    """None if there is no evidence, and a `Call` if the best passage leads to one that is not in it yet."""
    asked = Asked.of(query, searcher.index)
    ranked = candidates(asked, situation.evidence, searcher, reader)
    if not ranked:
        return None
    best, *others = ranked
    held = {passage_key(item["passage"]): item["passage"] for item in situation.evidence}
    needed = [] if situation.scope else _needed_links(best, asked, [*held.values()], searcher)
    if call := _next_search([link for link in needed if passage_key(link.passage) not in held], situation):
        return call
    linked = [link.passage for link in needed if passage_key(link.passage) in held]

    relevance, span = best.relevance, best.span
    if linked:
        quotes = [excerpt(best.passage, asked, best.span, LINKED_ROOM)]
        for passage, room in zip(linked, (LINKED_ROOM, SECOND_ROOM), strict=False):
            quotes.append(excerpt(passage, asked, read(passage, asked, reader), room))
        # Neither passage answers alone, so the encoders judge the two quotes together.
        both = " ".join(f"{context_of(quote.passage)}: {quote.plain}" for quote in quotes[:2])
        relevance = max(relevance, *searcher.reranker.score(query, [both]))
        span = reader.read(asked.as_sentence(both), [both])[0] if reader else None
    else:
        quotes = _with_rivals(best, others, asked, situation.options.length, searcher)
    if situation.options.length == "full":
        quotes = [Quote.whole(quote.passage) for quote in quotes]

    signals = signals_of(asked, best.passage, quotes[0].plain, relevance, span, bool(linked), situation.conversation)
    sources = " and ".join(dict.fromkeys(quote.passage["source"] for quote in quotes))
    return Finding(f"the best match is in {sources}", confidence_from(signals), quotes, signals=signals)


def _with_rivals(
    best: Candidate, others: Sequence[Candidate], asked: Asked, length: str, searcher: Searcher
) -> list[Quote]:
    room = 0 if length == "brief" else ROOM[asked.kind] if best.span else NO_READER_ROOM
    quote = excerpt(best.passage, asked, best.span, room)
    rivals = [other for other in others if room and _rivals(other, best, asked)]
    return [
        quote,
        *introduced_by(quote, searcher.index),
        *(excerpt(rival.passage, asked, rival.span, SECOND_ROOM) for rival in rivals),
    ]


def _rivals(other: Candidate, best: Candidate, asked: Asked) -> bool:
    """Whether a passage does nearly as well as the best, and is not simply about something else."""
    coverage, best_coverage = (asked.coverage(searchable_text(each.passage)) for each in (other, best))
    behind = min(best.merit - other.merit, best.relevance - other.relevance + 1)
    return behind < RIVAL_WITHIN and coverage > best_coverage - 0.35


def _needed_links(best: Candidate, asked: Asked, held: Sequence[Passage], searcher: Searcher) -> list[Link]:
    """The strongest link if it is needed, and the next if it is not far behind."""
    found = [] if best.passage.get("tool") else links(best.passage, best.pointed_at, asked, held, searcher.index)
    return [link for link in found[:2] if link.strength >= max(NEEDED_LINK, 0.3 * found[0].strength)]


def _next_search(unseen: Sequence[Link], situation: Situation) -> Call | None:
    for link in unseen:
        source = link.passage["source"]
        call = Call(f"the best passage leads to {source}", "search_documents", {"query": link.query, "source": source})
        if call.tool in situation.tools and brought_by(call, situation) is None:
            return call
    return None
