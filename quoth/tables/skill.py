"""Answering from table cells, and picking the operands of a calculation."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from quoth.documents.passage import Passage, passage_key, searchable_text
from quoth.index.protocol import SearchIndex
from quoth.judging.confidence import SURE
from quoth.questions.query import Query
from quoth.selecting.finding import Finding, Quote
from quoth.tables.cells import Table
from quoth.tables.choosing import compare, compare_changes, look_up, read_header
from quoth.tables.doubts import confidence, doubts
from quoth.tables.finding_tables import tables_among, texts_among
from quoth.tables.labels import terms_of
from quoth.tables.matching import Matcher, worth
from quoth.tables.operands import LackingError, Working
from quoth.tables.operations import Calculation
from quoth.tables.request import Phrase, Request, read_request, wants_words
from quoth.tools.calculator import LONGEST_EXPRESSION

LIKELY = 0.5  # anything less likely is left to the skill that quotes prose
LIKELY_LOOK_UP = 0.65  # that skill can quote a row too, so a plain look-up must be surer
LIKELY_UNDATED = 0.85  # and surer still when neither a file nor a period points to a table
LONGEST_QUERY = 60  # words; the ways to cut a question into items grow with its square
KEYWORD_HITS = 20
_ARITHMETIC = {"change", "difference", "remainder", "average", "ratio", "share", "sum"}
_COMPARISONS = {"bound", "most", "least"}


@dataclass(frozen=True)
class _Offer:
    """What one table makes of the question."""

    finding: Finding
    fit: float  # the confidence that the question is about these cells, even if the table cannot answer it
    score: float
    table: Table


def from_tables(asked: Query, found: Sequence[Passage], index: SearchIndex) -> Finding | None:
    """None if the query is not one for figures. No encoder is called: labels are matched word by word.

    `found` is what the search brought, best first.
    """
    query = asked.text
    if wants_words(query) or len(query.split()) > LONGEST_QUERY:
        return None
    request = read_request(query, bool(asked.files))
    calculates = bool(request.cues.keys() & _ARITHMETIC) or request.says(r"\btotal\b|\bhow much\b")
    if not found or not (calculates or asked.files or any(passage["kind"] == "row" for passage in found)):
        return None
    hits = index.by_keywords(query, KEYWORD_HITS, asked.files)
    tables = [*tables_among([*found, *hits], index), *(texts_among(found) if calculates else ())]
    offers = [offer for table in tables if (offer := _offer(request, table))]
    return _best(offers, request, found)


def _best(offers: Sequence[_Offer], request: Request, found: Sequence[Passage]) -> Finding | None:
    answers = [offer for offer in offers if offer.finding.confidence >= LIKELY]
    if answers:
        best, *others = sorted(answers, key=_merit, reverse=True)
        if any(_is_as_good(other, best) for other in others):
            return replace(best.finding, confidence=LIKELY, signals={**best.finding.signals, "other_document": 1.0})
        if best.finding.expression:
            return best.finding
        needed = LIKELY_LOOK_UP if request.file_named or request.phrase.periods else LIKELY_UNDATED
        sure = best.finding.confidence >= needed and not _may_want_words(request, found)
        return best.finding if sure else None
    return next((offer.finding for offer in offers if _would_mislead(offer, request, found)), None)


def _would_mislead(offer: _Offer, request: Request, found: Sequence[Passage]) -> bool:
    """Whether to refuse outright, since the next skill would quote a row of the wrong year or the wrong name."""
    if offer.table.is_prose:
        return False
    prose = " ".join(searchable_text(passage) for passage in found if passage["kind"] != "row")
    if offer.fit >= SURE and (offer.table.periods or not request.phrase.periods):
        return not any(str(p.year) in prose for p in request.phrase.periods if p.year not in offer.table.years)
    signals, first = offer.finding.signals, found[0]
    on_top = first["kind"] == "row" and first["source"] == offer.table.source and bool(offer.table.periods)
    unknown = set(request.phrase.terms) - set(terms_of(" ".join(map(searchable_text, found))))
    return (
        on_top and bool(unknown) and "strange_names" in signals and ("row_unsaid" in signals or not request.file_named)
    )


def _merit(offer: _Offer) -> float:
    """A table that explains every word is trusted over sentences, whose figures are harder to label."""
    explains_all = not (
        offer.table.is_prose or any(name.endswith(("_words", "_names")) for name in offer.finding.signals)
    )
    return offer.finding.confidence + 0.15 * offer.score + 0.5 * explains_all


def _is_as_good(other: _Offer, best: _Offer) -> bool:
    """Whether another document gives another sum for the same question."""
    differs = other.table.source != best.table.source and other.finding.expression != best.finding.expression
    return differs and _merit(other) > _merit(best) - 0.02


def _may_want_words(request: Request, found: Sequence[Passage]) -> bool:
    """With no period or comparison in it, "What is working capital?" may ask for the words that ranked first."""
    if request.phrase.periods or request.cues or not found or found[0]["kind"] == "row":
        return False
    return not request.says(r"\bhow (?:much|many)\b|\b(?:table|total|amount|value|was|were)\b")


def _offer(plain: Request, table: Table) -> _Offer | None:
    request, file_named = _read_against(plain, table), plain.file_named
    matcher = Matcher(table, request.phrase, numeric=True)
    try:
        working = _work(request, matcher) if matcher.ranked(request.phrase) else None
        if working is None and not table.is_prose:
            # No sum could be made, but the table may give the figure ready: in a column headed "Change", say.
            matcher = Matcher(table, Phrase(request.question), numeric=False)
            working = look_up(request, matcher)
        if working is None:
            return None
        expression = str(working.formula) if working.formula else None
        if expression and len(expression) > LONGEST_EXPRESSION:
            raise LackingError(f"its {len(working.cells)} figures are too many to cite")
    except LackingError as lacking:
        closest = matcher.ranked(matcher.question)[:1]
        fit = confidence(doubts(Working("", closest, [], whole_column=table.is_records), matcher, file_named))
        return _Offer(Finding(f"{table.source} has the table, but {lacking}", 0.05), fit, 0.0, table)
    signals = doubts(working, matcher, file_named)
    chance = confidence(signals)
    why = f"{working.why}, from {'the text of' if table.is_prose else 'a table in'} {table.source}"
    shown = {name: round(value, 2) for name, value in signals.items() if value}
    amount = working.cells[0].amount if len(working.cells) == 1 else None
    finding = Finding(why, chance, _quotes(working), expression, shown, amount.number if amount else None)
    return _Offer(finding, chance, worth(working.matches), table)


def _read_against(plain: Request, table: Table) -> Request:
    """Read the question again, now that the label it is closest to can tell a cue from a word of that label."""
    whole = Phrase(plain.question)
    if not plain.cues or not (closest := Matcher(table, whole, numeric=False).ranked(whole)[:1]):
        return plain
    request = read_request(plain.question, plain.file_named, closest[0].series.pairs)
    # With two periods and nothing else to do, "average price in 2024 and 2025" does ask for an average.
    lost = (plain.cues.keys() - request.cues.keys()) & {"average", "change"}
    if lost and not request.cues and len(whole.periods) > 1 and not plain.says(r"\brespective"):
        return replace(plain, cues={name: plain.cues[name] for name in lost}, phrase=whole)
    return request


def _work(request: Request, matcher: Matcher) -> Working | None:
    """Compare or calculate, if the question asks for either."""
    cues = request.cues.keys()
    if cues & _COMPARISONS and (request.asks_when or not cues & {"difference", "ratio"}):
        if matcher.table.is_prose or cues & {"average", "sum"}:
            return None  # the average of the largest three is more than this skill can work out
        return compare_changes(request, matcher) if "change" in cues else compare(request, matcher)
    return read_header(request, matcher) or (None if request.asks_when else Calculation(request, matcher).work())


def _quotes(working: Working) -> list[Quote]:
    """The row of each cell, after the section's row if the question needed that to tell it from another."""
    sections = [
        match.series.section_quote
        for match in working.matches
        if match.series.section_quote and match.found & (match.series.section.terms - match.series.row_terms)
    ]
    quotes = _distinct([*sections, *(quote for cell in working.cells for quote in cell.quotes)])
    is_ranked = bool(working.formula and working.formula.template.startswith(("max", "min")))
    return (
        quotes
        if is_ranked and not sections
        else sorted(quotes, key=lambda quote: (quote.passage["position"], *quote.sentences))
    )


def _distinct(quotes: Iterable[Quote]) -> list[Quote]:
    return list({(passage_key(quote.passage), *quote.sentences): quote for quote in quotes}.values())
