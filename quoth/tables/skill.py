"""Answering from tables: every likely table makes an offer, and the best is taken. No encoder is called."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from quoth.documents.passage import Passage, searchable_text
from quoth.index.protocol import SearchIndex
from quoth.judging.confidence import Grounds, confidence
from quoth.questions.query import Query
from quoth.selecting.finding import Finding
from quoth.tables.confidence import signals, unexplained
from quoth.tables.finding_tables import is_row, likely_tables
from quoth.tables.labels import terms_of, weight
from quoth.tables.match_entries import EntryMatcher
from quoth.tables.match_labels import LabelMatcher
from quoth.tables.matching import Matcher
from quoth.tables.operations import LackingError, LookUp
from quoth.tables.planning import Plan, make_plan
from quoth.tables.reporting import cells_asked, description, note, quotes_for
from quoth.tables.request import LONGEST_QUESTION, Phrase, TableRequest, read_request, wants_words
from quoth.tables.running import Outcome, run
from quoth.tables.table import Table

__all__ = ["cells_asked", "from_tables"]

LIKELY = 0.5  # anything less likely is left to the skill that quotes prose


class Offer(NamedTuple):
    """What one reading of one table makes of the question."""

    plan: Plan
    outcome: Outcome
    matcher: Matcher
    signals: dict[str, float]

    @property
    def confidence(self) -> float:
        """The chance that it is right."""
        return confidence(Grounds("table", self.signals))


def from_tables(query: Query, found: Sequence[Passage], index: SearchIndex) -> Finding | None:
    """The best table's answer, if the query is one for tables. `found` is what the search brought, best first."""
    if not (request := table_request(query)):
        return None
    lacks: list[tuple[Table, str]] = []
    with _collector_paused():
        ranked = sorted(offers(request, query.files, found, index, lacks), key=merit, reverse=True)
    if not ranked or ranked[0].confidence < LIKELY:
        return _refusal(request, ranked, lacks, found)
    best, *others = ranked
    for other in others:
        table, is_look_up = other.matcher.table, isinstance(best.plan.operation, LookUp)
        differs = [cell.text for cell in other.outcome.cells[:50]] != [cell.text for cell in best.outcome.cells[:50]]
        if table is not best.matcher.table and differs and merit(other) > merit(best) - 0.01:
            if is_look_up and table.source != best.matcher.table.source:
                return None  # the skill that quotes prose can tell which document is newer, or quote both
            best.matcher.guesses.append(f"another table, in {table.source}, fits as well")
    return as_finding(best, index)


def offers(
    request: TableRequest,
    files: Sequence[str],
    found: Sequence[Passage],
    index: SearchIndex,
    lacks: list[tuple[Table, str]],
) -> Iterator[Offer]:
    """Every answer on offer. Why a table could give none is added to `lacks`."""
    # A table within a document must have been ranked near the top, unless the search had only that file to go by.
    ranked = {each["source"] for each in found[:3] if is_row(each)}.union(files)
    for table in likely_tables(request, files, found, index):
        if found and table.kind == "rows" and not (table.is_alone or table.source in ranked):
            continue
        try:
            for read in [_as_list] * bool(table.entries) + [_as_statement] * bool(table.series):
                if plan := make_plan(matcher := read(table, request)):
                    outcome = run(plan.operation)
                    yield Offer(plan, outcome, matcher, signals(plan, outcome.cells, matcher, bool(files)))
        except LackingError as lack:
            lacks.append((table, str(lack)))


def as_finding(offer: Offer, index: SearchIndex) -> Finding | None:
    """An offer with its quotes; None if the file has just gone."""
    plan, outcome, matcher, shown = offer
    table, what = matcher.table, description(plan, matcher)
    if not isinstance(plan.operation, LookUp):
        used = {cell.column for cell in outcome.cells[:1_000]}
        if any(each.is_guessed and each.holds == "figures" and each.at in used for each in table.columns):
            matcher.guesses.append("figures such as 1.234 were read as thousands")
        if table.kind == "files" and not all(cell.text for each in plan.matches for cell in each.series.cells):
            matcher.guesses.append("a file may give its figure in other words")
        if matcher.is_list and (ignored := unexplained(plan, matcher)):
            words = [word.strip("?.,") for word in matcher.request.question.split() if ignored & set(terms_of(word))]
            matcher.guesses.append(f"the table does not say '{' '.join(words)}'")
    if not (quotes := quotes_for(plan, outcome, matcher, index)):
        return None
    cell = outcome.cells[0] if len(outcome.cells) == 1 and plan.name == "look-up" else None
    return Finding(
        f"the {what}, from {table.kind} {'like' if table.kind == 'files' else 'in'} {table.source}",
        Grounds("table").plus(**shown, guess=bool(matcher.guesses)),
        quotes,
        outcome.expression,
        figure=cell.amount.number if cell and cell.amount else None,
        short=cell.text if cell else "",
        note=note(plan, outcome, quotes, matcher),
        computed=None if outcome.value is None else (what, outcome.value),
    )


def table_request(query: Query) -> TableRequest | None:
    """The query in the terms of tables; None if it is no question for one."""
    question = " ".join(f"{query.question} {query.topic}".split())
    return None if len(question) > LONGEST_QUESTION or wants_words(query.question) else read_request(question)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A long table's passages and cells have no cycles, yet making them sets off search after search of the heap."""
    if not gc.isenabled():  # whoever switched it off, such as another thread, decides when it is on again
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _as_list(table: Table, plain: TableRequest) -> Matcher:
    pairs = frozenset[tuple[str, str]]().union(*(column.label.pairs for column in table.columns))
    return EntryMatcher(table, read_request(plain.question, pairs))


def _as_statement(table: Table, plain: TableRequest) -> Matcher:
    # The label that the question is closest to tells a cue from a word of that label.
    literal = LabelMatcher(table, replace(plain, phrase=Phrase(plain.question)))
    return LabelMatcher(table, read_request(plain.question, literal.ranked(literal.request.phrase)[0].series.pairs))


def merit(offer: Offer) -> float:
    """What offers are ranked by: their confidence, and then how many words their own labels explain."""
    found = frozenset().union(*(match.found for match in offer.plan.matches))
    return offer.confidence + 0.02 * sum(map(weight, found)) + 0.005 * offer.matcher.is_list


def _refusal(
    request: TableRequest, ranked: Sequence[Offer], lacks: Sequence[tuple[Table, str]], found: Sequence[Passage]
) -> Finding | None:
    """Refuse outright if the search found only one table's rows, since a row quoted as prose would mislead."""
    if not (found and all(is_row(each) and each["source"] == found[0]["source"] for each in found[:3])):
        return None
    prose = " ".join(searchable_text(each) for each in found if not is_row(each))
    is_undated = any(str(period.year) not in prose for period in request.phrase.periods)
    doubted = [
        (each.matcher.table, "not all that the question names") for each in ranked if each.plan.name != "look-up"
    ]
    for table, lack in (*lacks, *doubted):
        is_worked_out = request.cues.keys() - {"share", "count"} or (table.entries and len(table.entries) > 30)
        if table.source == found[0]["source"] and (is_worked_out or (is_undated and table.years)):
            why = f"{table.source} has the table, but {lack}"
            return Finding(why, Grounds("table_lacks_it"), advice=f"{why.rstrip('.')}.")
    return None
