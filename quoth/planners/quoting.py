"""Answering one query from the evidence: which passages, and how sure."""

from collections.abc import Sequence
from typing import NamedTuple

from quoth.documents.passage import Passage, context_of, passage_key, plain_text, searchable_text
from quoth.models.protocols import Reader, Span
from quoth.planners.asked import Asked
from quoth.planners.confidence import chance, signals_of
from quoth.planners.contract import Situation
from quoth.planners.errands import brought_by
from quoth.planners.excerpting import excerpt, introduced_by
from quoth.planners.finding import Call, Finding, Quote
from quoth.planners.linking import Link, links
from quoth.search.ranking import Searcher

MOST_READ = 3
READ_WITHIN = 4.0  # of the best relevance; the reader is the slowest part, and seldom overturns a wider gap
READER_WEIGHT = {"fact": 0.3, "explanation": 0.1, "yes-no": 0.0, "topic": 0.0}
CERTAIN_MARGIN = 12.0
RIVAL_WITHIN = 2.0  # a passage this close to the best is quoted too, rather than guessed between
NEEDED_LINK = 0.3
ROOM = {"fact": 60, "explanation": 80, "yes-no": 60, "topic": 70}  # words
SECOND_ROOM = 35
LINKED_ROOM = 50
NO_READER_ROOM = 110


class Candidate(NamedTuple):
    """A passage, with what the two encoders make of it."""

    passage: Passage
    relevance: float
    span: Span | None
    merit: float


def from_passages(query: str, situation: Situation, searcher: Searcher, reader: Reader | None) -> Finding | Call | None:
    """Quote the best passage, with the one it needs or its close rivals."""
    asked = Asked.of(query, searcher.index)
    candidates = _candidates(asked, situation, searcher, reader)
    if not candidates:
        return None
    best, *others = candidates
    held = [item["passage"] for item in situation.evidence]
    linked = [] if situation.scope else _needed(links(best.passage, asked, held, searcher.index))
    if call := _next_search(linked, situation):
        return call
    linked = [link for link in linked if passage_key(link.passage) in map(passage_key, held)]

    room = {"brief": 0, "full": 10_000}.get(situation.options.length, ROOM[asked.kind] if reader else NO_READER_ROOM)
    quotes = [Quote.whole(best.passage) if room > 1000 else excerpt(best.passage, asked, best.span, room)]
    quotes += introduced_by(quotes[0], searcher.index)
    relevance, span = best.relevance, best.span
    if linked:
        quotes, relevance, span = _with_links(best, linked, asked, searcher, reader)
    elif room:
        rivals = [other for other in others if other.merit > best.merit - RIVAL_WITHIN][:2]
        quotes += [excerpt(rival.passage, asked, rival.span, SECOND_ROOM) for rival in rivals]

    read = " ".join(searchable_text(passage) for passage in [best.passage, *(link.passage for link in linked[:1])])
    signals = signals_of(asked, read, _text(quotes[:1]), relevance, span, linked[0].strength if linked else 0.0)
    signals["named_file"] = float(bool(situation.scope))
    sources = " and ".join(dict.fromkeys(quote.passage["source"] for quote in quotes))
    return Finding(f"the best match is in {sources}", chance(signals), quotes, signals=signals)


def _candidates(asked: Asked, situation: Situation, searcher: Searcher, reader: Reader | None) -> list[Candidate]:
    """The passages found for this query, best first. They are read one by one, until the reader is certain."""
    scored = [(item["scores"][asked.query], item["passage"]) for item in situation.evidence if asked.query in item["scores"]]
    from_tools = [item["passage"] for item in situation.evidence if item["passage"].get("tool")]
    unscored = from_tools if scored else [item["passage"] for item in situation.evidence]
    scored += zip(searcher.score(asked.query, unscored), unscored, strict=True)
    scored.sort(key=lambda pair: -pair[0])
    candidates: list[Candidate] = []
    for relevance, passage in scored[:MOST_READ]:
        if relevance < scored[0][0] - READ_WITHIN:
            break
        span = reader.read(asked.sentence, [plain_text(passage)])[0] if reader else None
        merit = relevance + READER_WEIGHT[asked.kind] * (span.margin if span else 0.0)
        candidates.append(Candidate(passage, relevance, span, merit))
        if asked.kind == "fact" and span and span.margin >= CERTAIN_MARGIN and relevance > scored[min(1, len(scored) - 1)][0] + 1:
            break
    return sorted(candidates, key=lambda candidate: -candidate.merit)


def _needed(found: Sequence[Link]) -> list[Link]:
    """The strongest link if it is needed, and the next if it is nearly as strong."""
    return [link for link in found[:2] if link.strength >= max(NEEDED_LINK, 0.5 * found[0].strength)]


def _next_search(linked: Sequence[Link], situation: Situation) -> Call | None:
    held = {passage_key(item["passage"]) for item in situation.evidence}
    for link in linked:
        arguments = {"query": link.query, "source": link.passage["source"]}
        call = Call(f"the best passage leads to {link.passage['source']}", "search_documents", arguments)
        if passage_key(link.passage) not in held and call.tool in situation.tools and brought_by(call, situation) is None:
            return call
    return None


def _with_links(
    best: Candidate, linked: Sequence[Link], asked: Asked, searcher: Searcher, reader: Reader | None
) -> tuple[list[Quote], float, Span | None]:
    """Quotes from both ends of the link, and what the encoders make of them together."""
    quotes = [excerpt(best.passage, asked, best.span, LINKED_ROOM)]
    for link, room in zip(linked, (LINKED_ROOM, SECOND_ROOM), strict=False):
        span = reader.read(asked.sentence, [plain_text(link.passage)])[0] if reader else None
        quotes.append(excerpt(link.passage, asked, span, room))
    together = " ".join(f"{context_of(quote.passage)}: {_text([quote])}" for quote in quotes[:2])
    relevance = max(best.relevance, searcher.reranker.score(asked.query, [together])[0])
    return quotes, relevance, reader.read(asked.sentence, [together])[0] if reader else None


def _text(quotes: Sequence[Quote]) -> str:
    return " ".join(quote.passage["sentences"][at]["plain"] for quote in quotes for at in quote.sentences)
