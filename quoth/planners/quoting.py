"""Answering one query with quotes: the best passage, and the one it needs, contradicts or barely beats."""

import re
from collections.abc import Sequence
from dataclasses import replace

from quoth.documents.passage import passage_key, searchable_text
from quoth.index.protocol import SearchIndex
from quoth.index.terms import content_terms
from quoth.judging.confidence import NOT_QUITE_SURE, PROBABLE, SURE
from quoth.judging.disagreement import dissenter
from quoth.judging.verdicts import Jury, Verdict
from quoth.models.protocols import Readers
from quoth.planners.contract import Situation
from quoth.planners.tool_skills import brought_by
from quoth.questions.names import sure_names_in
from quoth.questions.query import Query
from quoth.records import notice
from quoth.retrieval.editions import edition_of, files_dated
from quoth.retrieval.evidence import Evidence, relevance
from quoth.retrieval.links import needed_links
from quoth.retrieval.look_up import has_term, sentence_with
from quoth.retrieval.ranking import Searcher
from quoth.selecting.finding import FOUND, Call, Finding, Quote, Selection
from quoth.selecting.sections import path_of
from quoth.selecting.sentences import best_sentences
from quoth.selecting.units import completed
from quoth.tables.skill import cells_asked

# Room for quotes, in words.
ROOM = {"pointed-at": 45, "fact": 70, "yes-no": 80, "look-up": 80, "no reader": 110, "explanation": 120}
WIDEST_ROOM = 150  # for a list, a procedure or an overview
SECOND_ROOM = 50
ANSWER_WORDS = 190

POINTED_AT = 6.0  # the reader's margin at which it has found the very fact
NAMED = 0.6  # the least confidence in a passage that plainly names what was asked about
MOST_RIVALS = 4
WORTH_SHOWING = 0.25  # the least confidence of a rival
# A passage close to the best is quoted too, rather than guessed between: how close in merit, and in how many words.
RIVALS = {"sure": (1.6, 30), "fact": (2.4, 40), "other": (3.2, 50)}
CLEAR_LEAD = 1.6  # with a passage this close left unquoted, an answer is wrong twice as often, and so is not sure


class Quoter:
    """The skill for prose. It keeps nothing between calls."""

    def __init__(self, searcher: Searcher, readers: Readers) -> None:
        self._searcher = searcher
        self._readers = readers

    def answer(self, query: Query, situation: Situation) -> Finding | Call | None:
        """None if there is no evidence, and a `Call` if the best passage leads to one that is not in it yet."""
        jury = Jury(query, self._searcher, self._readers, situation.conversation)
        candidates = jury.candidates(situation.evidence)
        if not candidates:
            return None
        best, *others = jury.verdicts(candidates)
        length = situation.options.length
        if other := dissenter(best, candidates, jury, self._searcher.index):
            return self._both_values([best, other], jury)
        if query.sides and not self._covers_sides(best, jury):
            return self._side_by_side(best, jury, situation)
        if not query.sides and (linked := self._with_links([best, *others], candidates, jury, situation)):
            return linked
        quotes, note = self._selection(best, jury, length)
        if length != "brief":
            quotes = [*quotes, *self._rivals(best, others, candidates, jury, quotes)]
        quotes = [replace(quote, cells=cells_asked(query, quote.passage)) for quote in quotes]
        if query.wants == "look-up" and not query.topic and has_term(best.passage, query.subject):
            return _finding(best, quotes, note=note, confidence=max(best.confidence, FOUND))
        quoted = {passage_key(quote.passage) for quote in quotes}
        left_out = (jury.standing(item) for item in candidates if passage_key(item["passage"]) not in quoted)
        contested = any(jury.standing(best.item) - standing < CLEAR_LEAD for standing in left_out)
        confidence = _confidence(best, jury, self._searcher.index)
        return _finding(best, quotes, note=note, confidence=min(confidence, NOT_QUITE_SURE if contested else 1))

    def _selection(self, best: Verdict, jury: Jury, length: str) -> Selection:
        query, passage = jury.query, best.passage
        pointed_at = query.wants == "fact" and best.span is not None and best.span.margin > POINTED_AT
        kind = "pointed-at" if pointed_at else query.wants if self._readers.reader else "no reader"
        room = 0 if length == "brief" else ROOM.get(kind, WIDEST_ROOM)
        quote = Quote.whole(passage) if length == "full" else best_sentences(passage, jury.wanted, best.span, room)
        if query.subject and (at := sentence_with(passage, query.subject)) is not None and at not in quote.sentences:
            quote = Quote(passage, sorted({at, *(quote.sentences if room else ())}))
        if length == "brief" and not quote.plain.endswith(":"):
            return Selection([quote])
        return completed(quote, room, query.wants, self._searcher.index)

    def _rivals(
        self,
        best: Verdict,
        others: Sequence[Verdict],
        candidates: Sequence[Evidence],
        jury: Jury,
        held: Sequence[Quote],
    ) -> list[Quote]:
        """Passages that do nearly as well as the best, as far as there is room."""
        within, its_room = RIVALS[
            "sure" if best.confidence >= SURE else "fact" if jury.query.wants == "fact" else "other"
        ]
        judged = {passage_key(verdict.passage): verdict for verdict in others}
        close = []
        for item in candidates[:MOST_RIVALS]:
            verdict = judged.get(passage_key(item["passage"]))
            # One that was not judged must be twice as close.
            behind = best.merit - verdict.merit if verdict else 2 * (jury.standing(best.item) - jury.standing(item))
            if behind < within and (verdict is None or verdict.confidence >= WORTH_SHOWING):
                close.append((behind, item["passage"], verdict.span if verdict else None))
        quoted, room = {passage_key(quote.passage) for quote in held}, ANSWER_WORDS - sum(quote.words for quote in held)
        quotes: list[Quote] = []
        for _, passage, span in sorted(close, key=lambda each: each[0]):
            quote = best_sentences(passage, jury.wanted, span, its_room)
            more, cut = completed(quote, 0, "fact", self._searcher.index)
            size = sum(each.words for each in more)
            if not cut and size <= room and not quoted & (keys := {passage_key(each.passage) for each in more}):
                quotes += more
                quoted, room = quoted | keys, room - size
        return quotes

    def _both_values(self, verdicts: Sequence[Verdict], jury: Jury) -> Finding:
        """Quote two documents that disagree, the newer first."""
        dated = [(edition_of(verdict.passage, self._searcher.index), verdict) for verdict in verdicts]
        dated.sort(key=lambda pair: pair[0], reverse=True)
        labels = [f"{verdict.passage['source']} ({edition.label})" for edition, verdict in dated]
        quotes = [
            replace(best_sentences(verdict.passage, jury.wanted, verdict.span, SECOND_ROOM), label=label)
            for (_, verdict), label in zip(dated, labels, strict=True)
        ]
        ordered = dated[0][0] > dated[1][0] and (dated[1][0].date or dated[1][0].version or not dated[1][0].in_force)
        advice = "The newer is first." if ordered else "Check which of them holds."
        warning = notice("sources_disagree", f"{' and '.join(labels)} give different values. {advice}")
        return _finding(verdicts[0], quotes, warnings=[warning])

    def _covers_sides(self, best: Verdict, jury: Jury) -> bool:
        lacking = set(jury.wanted.missing(searchable_text(best.passage)))
        sides = (Jury(side, self._searcher, self._readers).wanted for side in jury.query.for_each_side())
        return best.confidence >= PROBABLE and all(side.share(lacking & side.rarity.keys()) < 0.25 for side in sides)

    def _side_by_side(self, best: Verdict, jury: Jury, situation: Situation) -> Finding:
        """Quote each side under its name. If one of them has nothing, the best passage for the whole stands."""
        verdicts, quotes = [], []
        for side in jury.query.for_each_side():
            its_jury = Jury(side, self._searcher, self._readers)
            verdict = its_jury.verdicts(its_jury.candidates(situation.evidence))[0]
            names_it = its_jury.wanted.coverage(searchable_text(verdict.passage)) == 1 and relevance(verdict.item) > 0
            verdicts.append(replace(verdict, confidence=max(verdict.confidence, NAMED * names_it)))
            quote = best_sentences(verdict.passage, its_jury.wanted, None, SECOND_ROOM)
            first, *rest = completed(quote, 0, "fact", self._searcher.index).quotes
            quotes += [
                replace(first, label=side.question),
                *rest[: 2 * (sum(each.words for each in rest) < SECOND_ROOM)],
            ]
        weakest = min(verdicts, key=lambda verdict: verdict.confidence)
        if weakest.confidence < min(PROBABLE, best.confidence):
            return _finding(best, self._selection(best, jury, situation.options.length).quotes)
        return _finding(weakest, quotes, confidence=min(weakest.confidence, NOT_QUITE_SURE))

    def _with_links(
        self, verdicts: Sequence[Verdict], candidates: Sequence[Evidence], jury: Jury, situation: Situation
    ) -> Finding | Call | None:
        """The best passage and those that supply what it lacks, after searching for any that are not yet held."""
        # The judge says no to half an answer, so links start from the most relevant passage, not from its choice.
        best, first = verdicts[0], next(verdict for verdict in verdicts if verdict.item is candidates[0])
        held = {passage_key(item["passage"]): item["passage"] for item in situation.evidence}
        links = needed_links(first.passage, first.span, jury.query, [*held.values()], self._searcher.index)
        for link in links:
            source = link.passage["source"]
            call = Call(
                f"the best passage leads to {source}", "search_documents", {"query": link.query, "source": source}
            )
            unseen = passage_key(link.passage) not in held
            if unseen and call.tool in situation.tools and brought_by(call, situation) is None:
                return call
        linked = [link.passage for link in links if passage_key(link.passage) in held]
        if not linked:
            return None
        quotes = [best_sentences(first.passage, jury.wanted, first.span, SECOND_ROOM)]
        quotes += [best_sentences(passage, jury.wanted, jury.read(passage), SECOND_ROOM) for passage in linked]
        chosen = max(best, jury.verdict_together(first, quotes[:2]), key=lambda verdict: verdict.confidence)
        if situation.options.length != "brief":
            quotes += self._rivals(best, verdicts, [*candidates[:2], best.item], jury, quotes)
        if situation.options.length == "full":
            quotes = [Quote.whole(quote.passage) for quote in quotes]
        return _finding(chosen, quotes, confidence=min(chosen.confidence, NOT_QUITE_SURE))


def _confidence(best: Verdict, jury: Jury, index: SearchIndex) -> float:
    """The models' confidence, but for three things that they cannot see."""
    query, heading = jury.query, "".join(path_of(best.passage)[-1:])
    names = content_terms(" ".join(sure_names_in(query.question)))
    if best.passage["kind"] == "row" and not all(map(index.knows, names)):
        return 0.0  # every row has the header's words, and none has this name
    is_heading = len(heading.split()) <= len(jury.wanted.rarity) and not jury.wanted.missing(heading)
    asks_for_heading = bool(heading and is_heading and re.match(r"(?i)what(?:'s| is| are) ", query.question))
    of_that_day = best.passage["source"] in files_dated(query.when, query.files) if query.names_a_day else False
    return max(best.confidence, NAMED * (asks_for_heading or (of_that_day and best.signals["judge"] > 0)))


def _finding(
    verdict: Verdict,
    quotes: Sequence[Quote],
    *,
    confidence: float | None = None,
    note: str = "",
    warnings: Sequence[dict[str, str]] = (),
) -> Finding:
    sources = " and ".join(dict.fromkeys(quote.passage["source"] for quote in quotes))
    chance = verdict.confidence if confidence is None else confidence
    return Finding(
        f"the best match is in {sources}", chance, quotes, signals=verdict.signals, note=note, warnings=warnings
    )
