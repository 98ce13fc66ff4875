"""From a message's queries and the conversation to queries that stand alone, and the evidence for them."""

from collections.abc import Sequence
from dataclasses import replace

from quoth.documents.passage import searchable_text
from quoth.index.terms import content_terms
from quoth.questions.conversation import Exchange, last_topic
from quoth.questions.follow_ups import Earlier, has_pronoun, in_context, is_follow_up, with_other_subject
from quoth.questions.query import Query
from quoth.retrieval.corpus_words import in_corpus_words
from quoth.retrieval.coverage import WeightedTerms
from quoth.retrieval.editions import filter_by_edition
from quoth.retrieval.evidence import Evidence, merge, relevance
from quoth.retrieval.look_up import defines, occurrences
from quoth.retrieval.ranking import COMPARED, Searcher, fuse

STANDS_ALONE = 5.5  # a question that finds a passage this relevant needs no context
CONTEXT_BONUS = 1.0  # what any passage on the old topic gains when the topic is added to a query
LEAST_OWN_COVERAGE = 0.3
FEW_TERMS = 2  # with a pronoun and no more words than this, whatever matches by itself does so by chance


def gather(
    queries: Sequence[Query], conversation: Sequence[Exchange], searcher: Searcher, search: bool
) -> tuple[list[Query], list[Evidence]]:
    """Resolve each query and, if `search`, look for it."""
    resolved: list[Query] = []
    evidence: list[Evidence] = []
    earlier = last_topic(conversation)
    for query in queries:
        if earlier and query.goes_on:
            query = replace(query, topic=earlier.query.topic or earlier.query.question, files=earlier.query.files)
        if query.needs_search:
            query, found = _best_reading(query, earlier, searcher if search else None)
            evidence = merge(evidence, found)
            earlier = Earlier(query)
        resolved.append(query)
    return resolved, evidence


def find(query: Query, searcher: Searcher) -> list[Evidence]:
    """The best passages for one query, best first, and then those for each side of a comparison."""
    index = searcher.index
    candidates = searcher.candidates(query)
    if query.subject and query.wants != "overview" and (hits := occurrences(query.subject, index, query.files)):
        if query.wants == "look-up" and not query.topic:
            hits = [hit for hit in hits if defines(hit, query.subject)] or hits
            candidates = fuse(hits, [passage for passage in candidates if passage in hits])
        else:
            candidates = fuse(candidates, hits)
    found = searcher.rank(query, filter_by_edition(query, candidates[: 2 * COMPARED], index))
    for side in query.for_each_side():
        found = merge(found, find(side, searcher)[:2])
    return found


def _best_reading(typed: Query, earlier: Earlier | None, searcher: Searcher | None) -> tuple[Query, list[Evidence]]:
    """The query as typed or, if that is not all of it, in its context."""
    points_back = is_follow_up(typed.question)
    swapped = with_other_subject(typed, earlier) if earlier else None
    resolved = swapped or (in_context(typed, earlier) if earlier else None)
    if searcher is None:
        return resolved if resolved and points_back else typed, []
    little_else = len(content_terms(typed.question)) <= FEW_TERMS and has_pronoun(typed.question)
    if resolved and (swapped or (points_back and little_else)):
        return _searched(resolved, searcher)
    query, alone = _searched(typed, searcher)
    if resolved is None or not alone or (relevance(alone[0]) >= STANDS_ALONE and not points_back):
        return query, alone
    resolved, found = _searched(resolved, searcher)
    if not found:
        return query, alone
    gain = relevance(found[0]) - relevance(alone[0])
    # The old topic alone makes a passage score well, so it must have the new question's own words too.
    query_terms = WeightedTerms.of(query.question, searcher.index)
    own, before = (query_terms.coverage(searchable_text(items[0]["passage"])) for items in (found, alone))
    if points_back:
        fits = gain > -CONTEXT_BONUS and own >= before - LEAST_OWN_COVERAGE
    else:
        fits = gain > CONTEXT_BONUS and own >= max(before, LEAST_OWN_COVERAGE)
    return (resolved, found) if fits else (query, alone)


def _searched(query: Query, searcher: Searcher) -> tuple[Query, list[Evidence]]:
    query = in_corpus_words(query, searcher.index)
    return query, find(query, searcher) if query.needs_search else []
