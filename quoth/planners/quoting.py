"""Answering one query with quotes: the best passage, and the one it needs, contradicts or barely beats."""

import re
from collections.abc import Sequence
from dataclasses import replace

from quoth.documents.passage import Passage, passage_key, searchable_text
from quoth.index.protocol import Library
from quoth.index.terms import content_terms
from quoth.judging.confidence import PROBABLE, SURE, Grounds
from quoth.judging.scoring import PassageScorer, ScoredPassage
from quoth.judging.sentences import best_sentences
from quoth.models.protocols import Readers, Span
from quoth.planners.contract import Situation
from quoth.planners.tool_skills import passages_from_call
from quoth.questions.names import sure_names_in
from quoth.questions.query import Query
from quoth.records import notice
from quoth.retrieval.coverage import WeightedTerms
from quoth.retrieval.editions import edition_of, files_dated
from quoth.retrieval.links import Link
from quoth.retrieval.look_up import has_term, sentence_with
from quoth.retrieval.ordering import Candidate, candidates_for
from quoth.selecting.disagreement import find_conflicting_passage
from quoth.selecting.finding import Call, Finding, Quote, Selection
from quoth.selecting.sections import path_of
from quoth.selecting.units import expand_quote
from quoth.tables.skill import cells_asked

# Room for quotes, in words.
ROOM = {"pointed-at": 45, "fact": 70, "yes-no": 80, "look-up": 80, "no reader": 110, "explanation": 120}
WIDEST_ROOM = 150  # for a list, a procedure or an overview
SECOND_ROOM = 50
ANSWER_WORDS = 190

POINTED_AT = 6.0  # the reader's margin at which it has found the very fact
MOST_RIVALS = 4
WORTH_SHOWING = 0.25  # the least confidence of a rival
# A passage close to the best is quoted too, rather than guessed between: how close in merit, and in how many words.
RIVALS = {"sure": (1.6, 30), "fact": (2.4, 40), "other": (3.2, 50)}
CLEAR_LEAD = 1.6  # with a passage this close left unquoted, an answer is wrong twice as often, and so is not sure


class Quoter:
    """The skill for prose. It keeps nothing between calls."""

    def __init__(self, library: Library, readers: Readers, keep_order: bool = False) -> None:
        self._library = library
        self._readers = readers
        self._keep_order = keep_order

    def warnings(self) -> list[dict[str, str]]:
        """What a user should know about a model that could not be had."""
        return self._readers.warnings()

    def answer(self, query: Query, links: Sequence[Link], situation: Situation) -> Finding | Call | None:
        """None if there is no evidence, and a `Call` if the best passage leads to one that is not in it yet."""
        scorer = PassageScorer(query, self._library, self._readers, situation.conversation)
        candidates = candidates_for(query, situation.evidence, self._library, self._keep_order)
        if not candidates:
            return None
        best, *others = scorer.score_best(candidates)
        length = situation.options.length
        if other := find_conflicting_passage(best, candidates, scorer, self._library):
            return self._both_values([best, other], scorer)
        if query.sides and not self._covers_sides(best, scorer):
            return self._side_by_side(best, scorer, situation)
        if linked := self._with_links([best, *others], candidates, links, scorer, situation):
            return linked
        quotes, note = self._selection(best, scorer, length)
        if length != "brief":
            quotes = [*quotes, *self._rivals(best, others, candidates, scorer, quotes)]
        quotes = [replace(quote, cells=cells_asked(query, quote.passage)) for quote in quotes]
        if query.wants == "look-up" and not query.topic and has_term(best.passage, query.subject):
            return _finding(best.grounds.plus(exact_term=True), quotes, note)
        quoted = {passage_key(quote.passage) for quote in quotes}
        left_out = (item for item in candidates if passage_key(item.passage) not in quoted)
        contested = any(best.candidate.adjusted_relevance - item.adjusted_relevance < CLEAR_LEAD for item in left_out)
        return _finding(_with_what_models_miss(best, scorer, self._library).plus(contested=contested), quotes, note)

    def _selection(self, best: ScoredPassage, scorer: PassageScorer, length: str) -> Selection:
        query, passage = scorer.query, best.passage
        pointed_at = query.wants == "fact" and best.span is not None and best.span.margin > POINTED_AT
        kind = "pointed-at" if pointed_at else query.wants if self._readers.reader else "no reader"
        room = 0 if length == "brief" else ROOM.get(kind, WIDEST_ROOM)
        quote = Quote.whole(passage) if length == "full" else _best_quote(passage, scorer.query_terms, best.span, room)
        if query.subject and (at := sentence_with(passage, query.subject)) is not None and at not in quote.sentences:
            quote = Quote(passage, sorted({at, *(quote.sentences if room else ())}))
        if length == "brief" and not quote.plain.endswith(":"):
            return Selection([quote])
        return expand_quote(quote, room, query.wants, self._library)

    def _rivals(
        self,
        best: ScoredPassage,
        others: Sequence[ScoredPassage],
        candidates: Sequence[Candidate],
        scorer: PassageScorer,
        held: Sequence[Quote],
    ) -> list[Quote]:
        """Passages that do nearly as well as the best, as far as there is room."""
        within, its_room = RIVALS[
            "sure" if best.confidence >= SURE else "fact" if scorer.query.wants == "fact" else "other"
        ]
        judged = {passage_key(each_scored.passage): each_scored for each_scored in others}
        close = []
        for item in candidates[:MOST_RIVALS]:
            each_scored = judged.get(passage_key(item.passage))
            # One that was not judged must be twice as close.
            behind = (
                best.merit - each_scored.merit
                if each_scored
                else 2 * (best.candidate.adjusted_relevance - item.adjusted_relevance)
            )
            if behind < within and (each_scored is None or each_scored.confidence >= WORTH_SHOWING):
                close.append((behind, item.passage, each_scored.span if each_scored else None))
        quoted, room = {passage_key(quote.passage) for quote in held}, ANSWER_WORDS - sum(quote.words for quote in held)
        quotes: list[Quote] = []
        for _, passage, span in sorted(close, key=lambda each: each[0]):
            quote = _best_quote(passage, scorer.query_terms, span, its_room)
            more, cut = expand_quote(quote, 0, "fact", self._library)
            size = sum(each.words for each in more)
            if not cut and size <= room and not quoted & (keys := {passage_key(each.passage) for each in more}):
                quotes += more
                quoted, room = quoted | keys, room - size
        return quotes

    def _both_values(self, scored: Sequence[ScoredPassage], scorer: PassageScorer) -> Finding:
        """Quote two documents that disagree, the newer first."""
        dated = [(edition_of(each_scored.passage, self._library), each_scored) for each_scored in scored]
        dated.sort(key=lambda pair: pair[0], reverse=True)
        labels = [f"{each_scored.passage['source']} ({edition.label})" for edition, each_scored in dated]
        quotes = [
            replace(_best_quote(each_scored.passage, scorer.query_terms, each_scored.span, SECOND_ROOM), label=label)
            for (_, each_scored), label in zip(dated, labels, strict=True)
        ]
        ordered = dated[0][0] > dated[1][0] and (dated[1][0].date or dated[1][0].version or not dated[1][0].in_force)
        advice = "The newer is first." if ordered else "Check which of them holds."
        warning = notice("sources_disagree", f"{' and '.join(labels)} give different values. {advice}")
        return _finding(scored[0].grounds, quotes, warnings=[warning])

    def _covers_sides(self, best: ScoredPassage, scorer: PassageScorer) -> bool:
        lacking = set(scorer.query_terms.missing(searchable_text(best.passage)))
        sides = (WeightedTerms.of(side.question, self._library) for side in scorer.query.for_each_side())
        return best.confidence >= PROBABLE and all(side.share(lacking & side.rarity.keys()) < 0.25 for side in sides)

    def _side_by_side(self, best: ScoredPassage, scorer: PassageScorer, situation: Situation) -> Finding:
        """Quote each side under its name. If one of them has nothing, the best passage for the whole stands."""
        scored, quotes = [], []
        for side in scorer.query.for_each_side():
            its_scorer = PassageScorer(side, self._library, self._readers)
            if not (candidates := candidates_for(side, situation.evidence, self._library, self._keep_order)):
                return _finding(best.grounds, self._selection(best, scorer, situation.options.length).quotes)
            each_scored = its_scorer.score_best(candidates)[0]
            names_it = (
                its_scorer.query_terms.coverage(searchable_text(each_scored.passage)) == 1
                and each_scored.candidate.adjusted_relevance > 0
            )
            scored.append(replace(each_scored, grounds=each_scored.grounds.plus(plainly_named=names_it)))
            quote = _best_quote(each_scored.passage, its_scorer.query_terms, None, SECOND_ROOM)
            first, *rest = expand_quote(quote, 0, "fact", self._library).quotes
            quotes.append(replace(first, label=side.question))
            if sum(each.words for each in rest) < SECOND_ROOM:
                quotes += rest[:2]
        weakest = min(scored, key=lambda each_scored: each_scored.confidence)
        if weakest.confidence < min(PROBABLE, best.confidence):
            return _finding(best.grounds, self._selection(best, scorer, situation.options.length).quotes)
        return _finding(weakest.grounds.plus(two_passages=True), quotes)

    def _with_links(
        self,
        scored: Sequence[ScoredPassage],
        candidates: Sequence[Candidate],
        links: Sequence[Link],
        scorer: PassageScorer,
        situation: Situation,
    ) -> Finding | Call | None:
        """The best passage and those that supply what it lacks, after searching for any that are not yet held."""
        # The judge says no to half an answer, so links start from the most relevant passage, not from its choice.
        best, first = scored[0], next(each_scored for each_scored in scored if each_scored.candidate is candidates[0])
        held = {passage_key(item["passage"]): item["passage"] for item in situation.evidence}
        for link in links:
            source = link.passage["source"]
            call = Call(
                f"the best passage leads to {source}", "search_documents", {"query": link.query, "source": source}
            )
            unseen = passage_key(link.passage) not in held
            if unseen and call.tool in situation.tools and passages_from_call(call, situation) is None:
                return call
        linked = [link.passage for link in links if passage_key(link.passage) in held]
        if not linked:
            return None
        quotes = [_best_quote(first.passage, scorer.query_terms, first.span, SECOND_ROOM)]
        quotes += [_best_quote(passage, scorer.query_terms, scorer.read(passage), SECOND_ROOM) for passage in linked]
        chosen = max(
            best,
            scorer.score_together(first.candidate, [(quote.passage, quote.sentences) for quote in quotes[:2]]),
            key=lambda each_scored: each_scored.confidence,
        )
        if situation.options.length != "brief":
            quotes += self._rivals(best, scored, [*candidates[:2], best.candidate], scorer, quotes)
        if situation.options.length == "full":
            quotes = [Quote.whole(quote.passage) for quote in quotes]
        return _finding(chosen.grounds.plus(two_passages=True), quotes)


def _with_what_models_miss(best: ScoredPassage, scorer: PassageScorer, library: Library) -> Grounds:
    """The models' grounds, and three things that they cannot see."""
    query, heading = scorer.query, "".join(path_of(best.passage)[-1:])
    names = content_terms(" ".join(sure_names_in(query.question)))
    if best.passage["kind"] == "row" and not all(map(library.knows, names)):
        return best.grounds.plus(unknown_name=True)  # every row has the header's words, and none has this name
    is_heading = len(heading.split()) <= len(scorer.query_terms.rarity) and not scorer.query_terms.missing(heading)
    asks_for_heading = bool(heading and is_heading and re.match(r"(?i)what(?:'s| is| are) ", query.question))
    of_that_day = best.passage["source"] in files_dated(query.when, query.files) if query.names_a_day else False
    approved = best.grounds.signals.get("judge", 0) > 0 or bool(best.grounds.signals["beyond_doubt"])
    return best.grounds.plus(plainly_named=asks_for_heading or (of_that_day and approved))


def _best_quote(passage: Passage, query_terms: WeightedTerms, span: Span | None, room: int) -> Quote:
    return Quote(passage, best_sentences(passage, query_terms, span, room))


def _finding(
    grounds: Grounds, quotes: Sequence[Quote], note: str = "", warnings: Sequence[dict[str, str]] = ()
) -> Finding:
    sources = " and ".join(dict.fromkeys(quote.passage["source"] for quote in quotes))
    return Finding(f"the best match is in {sources}", grounds, quotes, note=note, warnings=warnings)
