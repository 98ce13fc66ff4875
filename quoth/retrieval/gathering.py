"""From a message's queries and the conversation to queries that stand alone, and the evidence for them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from quoth.documents.passage import searchable_text
from quoth.index.terms import content_terms
from quoth.questions.conversation import Exchange, last_topics
from quoth.questions.follow_ups import Earlier, has_pronoun, in_context, is_follow_up, with_other_subject
from quoth.questions.names import sure_names_in
from quoth.questions.query import MOST_FILES_ASKED, Query
from quoth.questions.wants import with_wants
from quoth.retrieval.corpus_words import in_corpus_words
from quoth.retrieval.coverage import WeightedTerms
from quoth.retrieval.evidence import Evidence, merge, relevance
from quoth.retrieval.look_up import defines, occurrences
from quoth.retrieval.ranking import COMPARED, DECISIVE, Searcher, fuse
from quoth.scope.carrying import are_of_a_kind, asked_again, asks_everywhere, in_earlier_scope, with_one_scope
from quoth.scope.editions import filter_by_edition
from quoth.scope.matching import HITS, Shelf
from quoth.scope.naming import with_scope

STANDS_ALONE = 5.5  # a question that finds a passage this relevant needs no context
CONTEXT_BONUS = 1.0  # what any passage on the old topic gains when the topic is added to a query
LEAST_OWN_COVERAGE = 0.3
PLAINLY_BETTER = 3.0  # in relevance
KEPT_OF_EACH = 3  # passages of each document, when the question is put to every one
OUTSIDE = 4  # passages of other documents that are reranked
FEW_TERMS = 2  # with a pronoun and no more words than this, whatever matches by itself does so by chance


class Gathered(NamedTuple):
    """A message's queries, and what was found for them."""

    queries: list[Query]
    evidence: list[Evidence]
    elsewhere: list[Evidence]  # the best outside a document that was named in words, for a refusal to offer


def gather(
    typed: Sequence[Query], conversation: Sequence[Exchange], searcher: Searcher, chosen: Sequence[str], search: bool
) -> Gathered:
    """Resolve each query and, if `search`, look for it. `chosen` are the files that an option limits the turn to."""
    shelf, topics = Shelf(searcher.index, chosen), last_topics(conversation)
    before = topics[0].query if topics else None
    if wider := [asks_everywhere(query.question) for query in typed if asks_everywhere(query.question)]:
        typed = [with_wants(replace(each, question=asks_everywhere(each.question) or each.question)) for each in typed]
    queries: list[Query] = []
    evidence: list[Evidence] = []
    elsewhere: list[Evidence] = []
    for query in with_one_scope([with_scope(query, shelf) for query in typed]):
        if before and (again := asked_again(query, before)):
            query, topics = again, []
        elif before and not wider and (limited := in_earlier_scope(query, before, shelf)):
            moves_on = search and _has_moved_on(query, limited, searcher, shelf)
            query = replace(query, left=limited.named) if moves_on else limited
        if topics and query.goes_on:
            query = replace(query, topic=topics[-1].query.topic or topics[-1].query.question)
        if query.needs_search:
            query, found = _in_best_context(query, topics, searcher if search else None)
            evidence, topics = merge(evidence, found), [Earlier(query)]
            elsewhere = merge(elsewhere, _outside(query, searcher, shelf) if search else [])
        queries.append(query)
    return Gathered(queries, evidence, elsewhere)


def find(query: Query, searcher: Searcher) -> list[Evidence]:
    """The best passages for one query, best first, and then those for each side of a comparison."""
    if query.across:
        return [item for each in query.for_each_file() for item in find(each, searcher)[:KEPT_OF_EACH]]
    index = searcher.index
    candidates = searcher.candidates(query)
    if query.stretch:
        part = index.stretch(query.files[0], query.stretch[0], query.stretch[1])
        candidates = fuse([*filter(query.allows, candidates)], part)
    if query.subject and query.wants != "overview" and (hits := occurrences(query.subject, index, query.files)):
        if query.wants == "look-up" and not query.topic:
            hits = [hit for hit in hits if defines(hit, query.subject)] or hits
            candidates = fuse(hits, [passage for passage in candidates if passage in hits])
        else:
            candidates = fuse(candidates, hits)
    candidates = [*filter(query.allows, candidates)]
    found = searcher.rank(query, filter_by_edition(query, candidates[: 2 * COMPARED], index))
    for side in query.for_each_side():
        found = merge(found, find(side, searcher)[:2])
    return found


def _has_moved_on(query: Query, limited: Query, searcher: Searcher, shelf: Shelf) -> bool:
    """Whether a question that stands by itself is plainly for another kind of document than the one named before."""
    if not limited.needs_search or is_follow_up(query.question) or not (anywhere := find(query, searcher)):
        return False
    best = anywhere[0]["passage"]["source"]
    if best in limited.files or are_of_a_kind(best, limited.files[0], shelf):
        return False
    return relevance(anywhere[0]) > _best_relevance(find(limited, searcher)) + PLAINLY_BETTER


def _outside(query: Query, searcher: Searcher, shelf: Shelf) -> list[Evidence]:
    """The best passage of any other document. One who typed a file's name wants no other."""
    if not query.named or query.named == ", ".join(query.files) or query.across:
        return []
    anywhere = query.scoped_like(Query("", files=shelf.chosen), wholly=True)
    others = [passage for passage in searcher.candidates(anywhere) if passage["source"] not in query.files]
    return searcher.rank(anywhere, others[:OUTSIDE])[:1]


def _in_best_context(
    typed: Query, topics: Sequence[Earlier], searcher: Searcher | None
) -> tuple[Query, list[Evidence]]:
    """A follow-up leans on a refused question only if that leads somewhere, or names something that is there."""
    query, found = _best_reading(typed, topics[0] if topics else None, searcher)
    if len(topics) < 2 or searcher is None or _best_relevance(found) >= STANDS_ALONE:
        return query, found
    names = content_terms(" ".join(sure_names_in(topics[0].query.question)).lower())
    if not is_follow_up(typed.question) or (names and all(map(searcher.index.knows, names))):
        return query, found
    other, instead = _best_reading(typed, topics[1], searcher)
    return (other, instead) if _best_relevance(instead) > _best_relevance(found) + CONTEXT_BONUS else (query, found)


def _best_relevance(found: Sequence[Evidence]) -> float:
    return max(map(relevance, found), default=-DECISIVE)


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
    gain = (
        _best_relevance(found) - _best_relevance(alone) if typed.across else relevance(found[0]) - relevance(alone[0])
    )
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
    if query.across and len(query.files) > MOST_FILES_ASKED:  # not all will be read, so the likeliest go first
        likely = [hit["source"] for hit in searcher.index.by_keywords(query.text, HITS, query.files)]
        query = replace(query, files=tuple(dict.fromkeys([*likely, *query.files])))
    return query, find(query, searcher) if query.needs_search else []
