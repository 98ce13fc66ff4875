"""From a claim to the documents that it is about, and to its evidence in each. No model but the embedder is run."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from quoth.claims.evidence import Candidate, candidates_for, evidence_for
from quoth.documents.passage import Passage, passage_key
from quoth.questions.dates import dates_with_places, in_words
from quoth.questions.query import Query
from quoth.retrieval.ranking import Searcher
from quoth.scope.carrying import are_of_a_kind
from quoth.scope.dating import entries_in
from quoth.scope.editions import edition_of, filter_by_edition, series_of
from quoth.scope.matching import Shelf
from quoth.scope.naming import with_scope
from quoth.selecting.finding import Quote

MOST_DOCUMENTS = 12  # that a claim about "each" is held against
_PAST = r"\b(?:was|were|had|did|said|(?<!is )(?<!are )(?<!be )(?<!been )\w{3,}ed)\b"
_OF_A_SUMMARY = r"(?i)^(?:summary|overview|notes|key (?:points|terms))(?: of| on|:)? "


class Gathered(NamedTuple):
    """A claim as a query, and what was found for it."""

    query: Query
    passages: list[Passage]  # the closest first
    to_check: list[list[Quote]]  # its evidence; and then that of each other document, or of a newer one


def gather_for_claim(typed: Query, before: Sequence[str], searcher: Searcher) -> Gathered:
    """`before` has the sentences and headings that the claim stands after, the nearest first."""
    shelf = Shelf(searcher.index, typed.files)
    query = _scoped(typed, typed.question, shelf) or typed
    candidates = candidates_for(query, searcher)
    if query is typed and candidates and (carried := _carried(typed, before, candidates[0].passage["source"], shelf)):
        query, candidates = carried, candidates_for(carried, searcher)
    if query.across and len(query.files) <= MOST_DOCUMENTS:
        each = query.for_each_file()
        to_check = [evidence_for(one, candidates_for(one, searcher), searcher.index) for one in each]
    elif query.across:
        to_check = []
    else:
        first = evidence_for(query, candidates, searcher.index)
        to_check = [first, *filter(None, [_newer(query, first, candidates, searcher)])]
    to_check = [[_dated(quote, query, shelf) for quote in quotes] for quotes in to_check]
    passages = [*(each.passage for each in candidates), *(quote.passage for quotes in to_check for quote in quotes)]
    return Gathered(query, [*{passage_key(each): each for each in passages}.values()], to_check)


def _scoped(claim: Query, words: str, shelf: Shelf) -> Query | None:
    """The claim, limited to what some words name. It keeps all of its own words, since any of them may be false."""
    found = with_scope(Query(words, files=claim.files), shelf)
    files = tuple(source for source in found.files if source not in claim.not_in)
    if not files or not (found.named or found.across == "each"):
        return None
    is_each = not found.named
    question = found.question if is_each else claim.question
    return replace(
        claim.scoped_like(found, wholly=True), question=question, files=files, across="each" if is_each else ""
    )


def _carried(claim: Query, before: Sequence[str], closest: str, shelf: Shelf) -> Query | None:
    """Under "The shop lease", a rent is that lease's. A claim that is closest to another kind of document is free."""
    for text in before:
        as_heading = f"What is said in the {re.sub(r'(?i)^the ', '', re.sub(_OF_A_SUMMARY, '', text))}?"
        found = _scoped(claim, text if text.endswith((".", "!", "?")) else as_heading, shelf)
        if found and not found.across:
            return found if closest in found.files or are_of_a_kind(closest, found.files[0], shelf) else None
    return None


def _newer(query: Query, evidence: Sequence[Quote], candidates: Sequence[Candidate], searcher: Searcher) -> list[Quote]:
    """For a claim about the present, what a later document of the same series says."""
    if not evidence or re.search(_PAST, query.question) or dates_with_places(query.question):
        return []
    index, old = searcher.index, evidence[0].passage
    series = [each for each in candidates if series_of(each.passage) == series_of(old)]
    current = filter_by_edition(replace(query, when="latest"), [each.passage for each in series], index)
    newer = [
        each for each in series if each.passage in current and edition_of(each.passage, index) > edition_of(old, index)
    ]
    return evidence_for(query, newer, index)


def _dated(quote: Quote, query: Query, shelf: Shelf) -> Quote:
    """Under the day on which it was written, if the claim has a date. Minutes and mail seldom repeat it."""
    if not (dates_with_places(query.question) or re.search(r"\b(?:19|20)\d\d\b", query.question)):
        return quote
    entries = entries_in(quote.passage, shelf.profile(quote.passage["source"]), shelf.index)
    return quote.under(in_words(entries[0].date)) if entries else quote
