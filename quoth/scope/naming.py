"""Limiting a query to the documents, or the page, that it names in ordinary words."""

import re
from collections.abc import Sequence
from dataclasses import replace

from quoth.documents.passage import searchable_text
from quoth.index.terms import content_terms, terms
from quoth.questions.across import put_to_each
from quoth.questions.dates import without_date
from quoth.questions.query import Query
from quoth.questions.references import (
    PERIODS,
    Reference,
    describing_terms,
    references_in,
    with_owner_named,
    without_phrase,
)
from quoth.questions.wants import with_wants
from quoth.scope.matching import Fit, Shelf
from quoth.scope.pages import with_page
from quoth.scope.parties import PARTY_HITS, with_party
from quoth.scope.profiles import CONTRACTS

FEW_CONTRACTS = 4
MOSTLY = 0.8

_WITHOUT_NOUN = r"\b(?:in|at|from|about|and|does|summari[sz]e) the (?:most recent|latest|newest)(?=\W*$| say\b)"
_ON_A_DAY = (
    r"(?P<asked>.*\b(?:was|were)\b.* (?=from|on)|.*\b(?:decided?|agreed?|discuss(?:ed)?) )(?:from|on) (?P<day>.+?)\W*"
)
_TITLE_AS_SOURCE = r"\b(?:according to (?:the )?([^,?]+)|(?<=does )(?:the )?(.+?)(?= say\b))"


def with_scope(query: Query, shelf: Shelf) -> Query:
    """The query, limited to what it names, and without the words that only served to name it."""
    if query.wants == "calculation" or query.goes_on:
        return query
    if len(query.files) != len(shelf.chosen):  # it has files' names in it
        shelf = Shelf(shelf.index, query.files)
    typed, query = query, replace(query, question=_spelt_out(query.question))
    fits: list[tuple[Reference, Fit]] = []
    unknown = None
    for readings in references_in(query.question):
        found = ((each, fit) for each in readings if (fit := shelf.fit(each)) and _narrows(each, fit, shelf))
        first = next(found, None)
        longer = [each for each in readings if first is None or each.end > first[0].end]
        if missing := next((each for each in longer if _names_nothing(each, query, shelf)), None):
            unknown = missing
        elif first:
            # In "the tenancy agreement" both nouns are of one phrase, and the later has all of it.
            fits = [*(each for each in fits if each[0].end <= first[0].start), first]
    if unknown and not any(each.start < unknown.end and unknown.start < each.end for each, _ in fits):
        phrase = query.question[unknown.start : unknown.end]
        return replace(query, unknown=f"No document seems to be “{phrase}”. Name it by its title or its file.")
    if fits:
        return with_page(_limited(query, fits), shelf)
    otherwise = _by_title(typed, shelf) or with_party(typed, shelf) or _by_background(typed, shelf)
    return with_page(otherwise or typed, shelf)


def _spelt_out(question: str) -> str:
    """With the noun or the name put in that a speaker leaves out: "the latest one", "the notes of 3 May"."""
    question = re.sub(_WITHOUT_NOUN, r"\g<0> one", with_owner_named(question), flags=re.I)
    if found := re.fullmatch(_ON_A_DAY, question, re.I):
        rest, date = without_date(found["day"])
        if date and date.day and not content_terms(rest):
            return f"{found['asked'].strip()} in the notes of {found['day']}?"
    return question


def _narrows(reference: Reference, fit: Fit, shelf: Shelf) -> bool:
    """Whether the fit is worth acting on. "Each" needs several documents, and one file is no choice."""
    if reference.noun in PERIODS:
        return len(fit.profiles) > max(1, MOSTLY * len(shelf.sources))
    if reference.quantifier:
        # In an encyclopaedia, "which agreement" is not about the two articles that have the word in their titles.
        is_plain = reference.plural or reference.quantifier == "each" or len(fit.profiles) >= len(shelf.sources) / 10
        return len(fit.profiles) > 1 and is_plain
    return len(shelf.sources) > 1 or bool(fit.stretch) or (fit.by_time and not shelf.chosen)


def _limited(query: Query, fits: Sequence[tuple[Reference, Fit]]) -> Query:
    reference, fit = fits[0]
    profiles = {each.source: each for _, found in fits for each in found.profiles}
    files = tuple(sorted(profiles, key=lambda source: (profiles[source].date if _all_dated(fits) else "", source)))
    if reference.quantifier:
        return put_to_each(replace(query, files=files), reference) or query
    named = " and ".join(query.question[each.start : each.end] for each, _ in fits)
    question = query.question
    for each, found in reversed(fits):
        question = _without(question, each, found)
    if len(fits) > 1 and len(files) > 1:
        return _side_by_side(replace(query, files=files, named=named), [each for each, _ in fits])
    series = {each.series for each in fit.profiles}
    is_a_series = reference.noun == "thread" or (len(series) == 1 and all(each.date for each in fit.profiles))
    is_one_thing = reference.plural or len(files) == 1 or is_a_series
    limited = replace(query, question=question, files=files, named=named, stretch=fit.stretch, part=fit.part)
    # Of a few contracts, each one's answer says more than the best one's.
    is_few = not is_one_thing and reference.kind in CONTRACTS and len(files) <= FEW_CONTRACTS
    each_of_them = is_few or (reference.plural and reference.kind in CONTRACTS and len(files) > 1)
    return with_wants(replace(limited, fits_several=not is_one_thing, across="each" if each_of_them else ""))


def _all_dated(fits: Sequence[tuple[Reference, Fit]]) -> bool:
    return all(each.date and "contract" not in each.kinds for _, fit in fits for each in fit.profiles)


def _side_by_side(query: Query, references: Sequence[Reference]) -> Query:
    """One question for each of the documents that it names."""
    before, after = query.question[: references[0].start], query.question[references[-1].end :]
    before = re.sub(r"(?i)^(?:compare|(?:what is|what's|what are) the differences? (?:between|in))\b", "", before)
    after = re.sub(r"(?i) (?:differ|compare)\b", "", after)
    question = f"{before.removesuffix('between ')}the {references[0].noun}{after}".strip()
    return replace(with_wants(replace(query, question=question)), across="each")


def _without(question: str, reference: Reference, fit: Fit) -> str:
    """The judge sees only a document's title, so any other name for it would look like something that is missing."""
    before, after = question[: reference.start], question[reference.end :]
    if shorter := without_phrase(question, reference.start, reference.end):
        return shorter
    titles = set(terms(" ".join(each.title for each in fit.profiles)))
    if not fit.by_time and titles.issuperset(content_terms(reference.words)):
        return question
    return f"{before}the {'document' if reference.noun == 'one' else reference.noun}{after}"


def _names_nothing(reference: Reference, query: Query, shelf: Shelf) -> bool:
    """Whether it plainly names one of the folder's contracts or meetings, in words that stand nowhere."""
    is_contract = reference.kind in CONTRACTS and (reference.as_source or reference.noun != "terms")
    is_meeting = reference.kind == "meeting" and reference.as_source and "next" not in reference.words
    # After the noun, only a name or a date can be meant for the document: "the agreement on late payment" is not.
    after = query.question[reference.start : reference.end].lower().partition(reference.noun)[2]
    tail = query.question[reference.end - len(after) : reference.end].split()[1:]
    is_name = all(word[0].isupper() or word[0].isdigit() for word in tail)
    said = describing_terms(reference.words)
    if not ((is_contract or is_meeting) and is_name and said and reference.definite and not reference.quantifier):
        return False
    hits = shelf.index.by_keywords(reference.words, PARTY_HITS, shelf.chosen)
    stands_somewhere = any(said.issubset(terms(searchable_text(hit))) for hit in hits)
    return not stands_somewhere and len(shelf.of_kind(reference)) > 1


def _by_background(query: Query, shelf: Shelf) -> Query | None:
    """For "We are on the hosting terms. What is the cap?". A story may mention any kind, so one contract must fit."""
    for reference in (each for readings in references_in(query.background) for each in readings):
        is_named = reference.kind in CONTRACTS and reference.definite and describing_terms(reference.words)
        if is_named and (fit := shelf.fit(reference)) and len(fit.profiles) == 1 < len(shelf.sources):
            named = query.background[reference.start : reference.end]
            return replace(query, files=(fit.profiles[0].source,), named=named)
    return None


def _by_title(query: Query, shelf: Shelf) -> Query | None:
    """For "according to Harbour Rules" and "what does Harbour Rules say", which have no noun for a document."""
    found = re.search(_TITLE_AS_SOURCE, query.question, re.I)
    if not found or len(shelf.sources) < 2:
        return None
    reference = Reference("document", found[1] or found[2], *found.span(), False, "", True, True)
    if not (fit := shelf.fit(reference)):
        return None
    return replace(query, files=tuple(each.source for each in fit.profiles), named=reference.words)
