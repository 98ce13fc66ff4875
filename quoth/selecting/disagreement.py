"""Noticing that two documents give different values for the thing that was asked about."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from quoth.documents.passage import context_of
from quoth.index.protocol import Library
from quoth.index.terms import content_terms, terms
from quoth.judging.scoring import JUDGED_WITHIN, PassageScorer, ScoredPassage
from quoth.number_words import UP_TO_TWELVE
from quoth.questions.dates import dates_with_places
from quoth.questions.names import sure_names_in
from quoth.records import notice
from quoth.retrieval.ordering import Candidate
from quoth.scope.editions import Edition, edition_of, release_heading, series_of
from quoth.selecting.finding import Finding, Quote
from quoth.selecting.quotes import short_quote
from quoth.selecting.sentences import best_sentences

LEAST_COVERAGE = 0.5  # of the question, by each of the two sentences under its headings
LEAST_CONFIDENCE = 0.5
IN_OTHER_WORDS = 0.6  # the least confidence where only the models say that both speak of what was asked
ROUGHLY = 0.1  # how far apart one length of time may be in two units, as four weeks and a month are

_KINDS = {"£": "pound", "$": "dollar", "€": "euro", "%": "percent", "gbp": "pound", "usd": "dollar", "eur": "euro"}
_KINDS |= dict.fromkeys(("st", "nd", "rd", "th"), "ordinal") | dict.fromkeys(("am", "pm"), "clock")
_HOURS = {"minut": 1 / 60, "hour": 1, "day": 24, "week": 168, "month": 730, "year": 8760}  # by stem
_QUANTITY = re.compile(
    rf"(?<![\w.,/-])([£$€])?(\d[\d,.:]{{0,15}}(?<=\d)|(?:{'|'.join(UP_TO_TWELVE)})\b)"
    r"(?:[ -]?(?:(working|business) |(?:calendar|full|paid) )?(%|[^\W\d]+))?",
    re.I,
)


class _Value(NamedTuple):
    """A quantity, a date or one word of a name. Only those of one kind can disagree."""

    kind: str
    text: str
    unit: str = ""  # of a length of time
    hours: float = 0.0

    def agrees(self, other: "_Value") -> bool:
        if self.unit == other.unit:
            return self.text == other.text
        return math.isclose(self.hours, other.hours, rel_tol=ROUGHLY)


def find_conflicting_passage(
    best: ScoredPassage, candidates: Sequence[Candidate], scorer: PassageScorer, library: Library
) -> ScoredPassage | None:
    """A candidate from another document that answers too, with another value."""
    if best.confidence < LEAST_CONFIDENCE or scorer.query.wants == "comparison":
        return None
    for item in (item for item in candidates if item.passage["source"] != best.passage["source"]):
        # The judge is slow, so it reads only a passage that disagrees going by its words.
        guess = best_sentences(item.passage, scorer.query_terms.by_sentence(item.passage), room=0)
        if _differs(best, guess, scorer) and best.confidence >= _confidence_needed(best, item, guess, scorer, library):
            scored = scorer.score(item)
            other = _sentence(scored)
            is_mutual = _differs(best, other, scorer) and _differs(scored, _sentence(best), scorer)
            if is_mutual and scored.confidence >= _confidence_needed(best, item, other, scorer, library):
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


def _sentence(scored: ScoredPassage) -> Quote:
    return best_sentences(scored.passage, scored.sentences, room=0)


def _differs(answer: ScoredPassage, other: Quote, scorer: PassageScorer) -> bool:
    """Whether the other sentence has a value of the kind that answers, but not that value."""
    said, asked = _sentence(answer).plain, _values(scorer.query.text) | _names(scorer.query.text)
    mine = (_values(said, answer.short) or _names(said, answer.short)) - asked
    theirs = (_values(other.plain) | _names(other.plain)) - asked
    pairs = [(one, two) for one in mine for two in theirs if one.kind == two.kind]
    return bool({one.kind for one, _ in pairs} - {one.kind for one, two in pairs if one.agrees(two)})


def _confidence_needed(
    best: ScoredPassage, item: Candidate, other: Quote, scorer: PassageScorer, library: Library
) -> float:
    """How sure the judge must be of each, to take both to speak of what was asked. Infinite if they cannot."""
    one, passages = _sentence(best), [best.passage, other.passage]
    if any(passage.get("tool") or release_heading(passage) for passage in passages):
        return math.inf
    texts = [f"{context_of(quote.passage)}: {quote.plain}" for quote in (one, other)]
    is_covered = min(map(scorer.query_terms.coverage, texts)) >= LEAST_COVERAGE
    editions = [edition_of(passage, library) for passage in passages]
    if is_covered and series_of(one.passage) == series_of(other.passage) and Edition() != editions[0] != editions[1]:
        return LEAST_CONFIDENCE  # two editions of one document
    # Different names beside the answers mean two products, places or people, each with its own value.
    names = [{name.text for name in _names(text)} for text in (one.plain.replace(best.short, "", 1), other.plain)]
    if names[0] - set(terms(texts[1])) and names[1] - set(terms(texts[0])):
        return math.inf
    if is_covered and set(scorer.query_terms.missing(texts[1])) <= set(scorer.query_terms.missing(texts[0])):
        return LEAST_CONFIDENCE
    is_close = item.adjusted_relevance >= best.candidate.adjusted_relevance - JUDGED_WITHIN
    # Not for a name, which has no unit to tell a firm from a town.
    return IN_OTHER_WORDS if is_close and best.short and _values(one.plain, best.short) else math.inf


def _values(text: str, part: str = "") -> set[_Value]:
    """The days and the numbers with a unit, or only those in a part of the text. Their unit may stand outside it."""
    start = text.find(part)
    within = range(start, start + len(part)) if part and start >= 0 else range(len(text))
    dates = [date for at, _, readings in dates_with_places(text) if at in within for date in readings]
    quantities = [_quantity(*found.groups("")) for found in _QUANTITY.finditer(text) if found.start(2) in within]
    days = {_Value("date", date.month + date.day) for date in dates if date.day}
    return days | {each for each in quantities if each.kind}


def _quantity(sign: str, number: str, working: str, word: str) -> _Value:
    kind = _KINDS.get(sign or word.lower()) or "".join(content_terms(word.lower()))
    digits = str(UP_TO_TWELVE[number.lower()]) if number.isalpha() else re.sub(r",|\.0+$", "", number)
    if (kind == "clock" or ":" in digits) and (time := re.fullmatch(r"(\d\d?)(?:[:.](\d\d))?", digits)):
        return _Value("clock", f"{int(time[1]) % 12}:{time[2] or '00'}")
    if kind in _HOURS and re.fullmatch(r"\d+(?:\.\d+)?", digits):
        return _Value("length of time", digits, kind, float(digits) * _HOURS[kind] * (7 / 5 if working else 1))
    return _Value(kind, digits)


def _names(text: str, part: str | None = None) -> set[_Value]:
    names = [name for name in sure_names_in(text) if part is None or name in part]
    return {_Value("name", term) for name in names for term in content_terms(name)}
