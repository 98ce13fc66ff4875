"""Noticing that two documents give different values for the thing that was asked about."""

import re
from collections.abc import Sequence
from dataclasses import replace

from quoth.documents.passage import context_of
from quoth.index.protocol import Library
from quoth.index.terms import content_terms, terms
from quoth.judging.scoring import PassageScorer, ScoredPassage
from quoth.number_words import UP_TO_TWELVE
from quoth.questions.names import sure_names_in
from quoth.records import notice
from quoth.retrieval.ordering import Candidate
from quoth.scope.editions import Edition, edition_of, release_heading, series_of
from quoth.selecting.finding import Finding, Quote
from quoth.selecting.quotes import short_quote
from quoth.selecting.sentences import best_sentences

LEAST_COVERAGE = 0.5  # of the question, by each of the two sentences under its headings
LEAST_CONFIDENCE = 0.5

_CURRENCIES = {"£": "pound", "$": "dollar", "€": "euro", "%": "percent", "gbp": "pound", "usd": "dollar", "eur": "euro"}
_QUANTITY = re.compile(
    rf"(?<![\w.,/-])([£$€])?(\d[\d,.:]{{0,15}}(?<=\d)|(?:{'|'.join(UP_TO_TWELVE)})\b)"
    r"(?:[ -]?(?:(?:working|business|calendar|full|paid) )?(%|[^\W\d]+))?",
    re.I,
)


def find_conflicting_passage(
    best: ScoredPassage, candidates: Sequence[Candidate], scorer: PassageScorer, library: Library
) -> ScoredPassage | None:
    """A candidate from another document that answers too, with another value in the same unit."""
    if best.confidence < LEAST_CONFIDENCE or scorer.query.wants == "comparison":
        return None
    said = best_sentences(best.passage, best.sentences, room=0)
    for item in candidates:
        other = best_sentences(item.passage, scorer.query_terms.by_sentence(item.passage), room=0)
        elsewhere = other.passage["source"] != said.passage["source"]
        if elsewhere and _values_differ(said, other, scorer) and _same_thing(said, other, scorer, library):
            scored = scorer.score(item)
            if scored.confidence >= LEAST_CONFIDENCE:
                return scored
    return None


def both_values(scored: Sequence[ScoredPassage], library: Library) -> Finding:
    """Quote two documents that disagree, the newer first."""
    ordered = sorted(scored, key=lambda each: edition_of(each.passage, library), reverse=True)
    newer, older = editions = [edition_of(each.passage, library) for each in ordered]
    quotes = [
        replace(short_quote(each), label=f"{each.passage['source']} ({edition.label})")
        for each, edition in zip(ordered, editions, strict=True)
    ]
    is_known = newer > older and (older.date or older.version or not older.in_force)
    advice = "The newer is first." if is_known else "Check which of them holds."
    disagree = f"{quotes[0].label} and {quotes[1].label} give different values"
    return Finding(disagree, scored[0].grounds, quotes, warnings=[notice("sources_disagree", f"{disagree}. {advice}")])


def _values_differ(one: Quote, other: Quote, scorer: PassageScorer) -> bool:
    asked = _quantities(scorer.query.text)
    mine, theirs = (_quantities(quote.plain) - asked for quote in (one, other))
    shared_units = {unit for _, unit in mine} & {unit for _, unit in theirs}
    return any(not {each for each in mine if each[1] == unit} & theirs for unit in shared_units)


def _same_thing(one: Quote, other: Quote, scorer: PassageScorer, library: Library) -> bool:
    """Whether both speak of what was asked, and neither of something narrower that the other leaves out."""
    passages = [one.passage, other.passage]
    if any(passage.get("tool") or release_heading(passage) for passage in passages):
        return False
    texts = [f"{context_of(quote.passage)}: {quote.plain}" for quote in (one, other)]
    if min(map(scorer.query_terms.coverage, texts)) < LEAST_COVERAGE:
        return False
    editions = [edition_of(passage, library) for passage in passages]
    if series_of(one.passage) == series_of(other.passage) and Edition() != editions[0] != editions[1]:
        return True  # two editions of one document
    if set(scorer.query_terms.missing(texts[1])) - set(scorer.query_terms.missing(texts[0])):
        return False
    # Different names in the two sentences mean two products, places or people, each with its own value.
    names = [{term for name in sure_names_in(quote.plain) for term in content_terms(name)} for quote in (one, other)]
    return not (names[0] - set(terms(texts[1])) and names[1] - set(terms(texts[0])))


def _quantities(text: str) -> set[tuple[str, str]]:
    """Each number with its unit. A number that has none is not compared."""
    found = set()
    for sign, number, word in _QUANTITY.findall(text):
        unit = _CURRENCIES.get(sign or word.lower()) or "".join(content_terms(word.lower()) or [word] * (word == "am"))
        digits = str(UP_TO_TWELVE[number.lower()]) if number.isalpha() else number.replace(",", "")
        found |= {(re.sub(r"\.0+$", "", digits), unit)} if unit else set()
    return found
