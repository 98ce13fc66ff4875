"""Answering one query with quotes: the best passage, and the one it needs, contradicts or barely beats."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from quoth.documents.passage import passage_key, searchable_text
from quoth.index.protocol import Library
from quoth.index.terms import content_terms
from quoth.judging.confidence import PROBABLE, Grounds, confidence, threshold
from quoth.judging.scoring import PassageScorer, ScoredPassage
from quoth.models.protocols import Readers
from quoth.planners.across import each_document
from quoth.planners.contract import Leads, Situation
from quoth.planners.tool_skills import passages_from_call
from quoth.questions.dates import in_words
from quoth.questions.names import sure_names_in
from quoth.questions.query import Query
from quoth.retrieval.coverage import WeightedTerms
from quoth.retrieval.links import Link
from quoth.retrieval.look_up import has_term
from quoth.retrieval.ordering import Candidate, candidates_for
from quoth.retrieval.timeline import Mention
from quoth.selecting.disagreement import both_values, find_conflicting_passage
from quoth.selecting.finding import Call, Finding, Quote
from quoth.selecting.lists import announces
from quoth.selecting.news import EARLIER_WORDS, NEWEST_WORDS, dated_quote, has_passed
from quoth.selecting.quotes import SECOND_ROOM, main_quotes, short_quote, with_rivals
from quoth.selecting.sentences import best_sentences
from quoth.selecting.units import expand_quote
from quoth.tables.skill import cells_asked


class Quoter:
    """The skill for prose. It keeps nothing between calls."""

    def __init__(self, library: Library, readers: Readers, keep_order: bool = False) -> None:
        self._library = library
        self._readers = readers
        self._keep_order = keep_order

    def warnings(self) -> list[dict[str, str]]:
        """What a user should know if the judge could not be had."""
        return self._readers.warnings("judge")

    def answer(self, query: Query, leads: Leads, situation: Situation) -> Finding | Call | None:
        """None if there is no evidence, and a `Call` if the best passage leads to one that is not in it yet."""
        if query.across:
            return each_document(query, partial(self._in_one, situation), threshold(situation.options.strictness))
        scorer, links = PassageScorer(query, self._library, self._readers), leads.links
        if not (candidates := candidates_for(query, situation.evidence, self._library, self._keep_order)):
            return None
        scored = scorer.score_best(candidates)
        if overtaken := self._with_later_word(scored[0], leads.timeline, scorer):
            return overtaken
        if other := find_conflicting_passage(scored[0], candidates, scorer, self._library):
            return both_values([scored[0], other], self._library)
        return (
            self._side_by_side(scored[0], scorer, situation)
            or _search_for(links, situation)
            or self._with_links(scored, candidates[0], links, scorer, situation)
            or self._best_passages(scored, query, situation.options.length)
        )

    def _in_one(self, situation: Situation, query: Query) -> Finding | None:
        """One document's answer, kept short since it stands among others."""
        if not (candidates := candidates_for(query, situation.evidence, self._library, self._keep_order)):
            return None
        best = PassageScorer(query, self._library, self._readers).score_best(candidates)[0]
        quote = best_sentences(best.passage, best.sentences, room=0)
        first = quote.sentences[0]
        # Its neighbours, where the judge takes them for a part of the answer.
        near = [
            at for at, chance in enumerate(best.sentences) if at == first or (abs(at - first) == 1 and chance > 0.5)
        ]
        quote = Quote(best.passage, near)
        whole = expand_quote(quote, 0, "fact", self._library)
        needs_more = query.wants in ("list", "procedure") or announces(quote.plain)
        return _finding(best.grounds, whole.quotes if needs_more else [quote])

    def _with_later_word(
        self, best: ScoredPassage, timeline: Sequence[Mention], scorer: PassageScorer
    ) -> Finding | None:
        """If the best passage is of one day and a later day speaks of the same thing, the reader must see that."""
        key = passage_key(best.passage)
        said = next((each for each in timeline if passage_key(each.passage) == key), None)
        if said is None or said.date >= timeline[0].date or passage_key(timeline[0].passage) == key:
            return None
        newest = timeline[0]
        if (
            scorer.query.wants == "yes-no"
            or scorer.score(best.candidate._replace(passage=newest.passage)).confidence >= PROBABLE
        ):
            first = replace(short_quote(best), label=f"Earlier, {in_words(said.date)}")
            return _finding(best.grounds, [dated_quote(newest, NEWEST_WORDS), first])
        first = replace(short_quote(best), label=in_words(said.date))
        return _finding(best.grounds, [first, dated_quote(newest, EARLIER_WORDS, "Later")])

    def _best_passages(self, scored: Sequence[ScoredPassage], query: Query, length: str) -> Finding:
        passage = scored[0].passage
        quotes, note = main_quotes(scored[0], query, length, self._library)
        if length != "brief" and not (note or query.asks_page):
            quotes = with_rivals(quotes, scored, self._library)
        if query.when == "next":
            note = note or has_passed(" ".join(quote.plain for quote in quotes))
        quotes = [quote for quote in quotes if query.allows(quote.passage)]  # a quote grows, but not past its scope
        if query.asks_page and (page := passage["page"]):
            quotes = [replace(each, label=f"Page {page}") for each in quotes if each.passage["page"] == page]
        is_exact = query.wants == "look-up" and not query.topic and has_term(passage, query.subject)
        grounds = Grounds("structure") if is_exact else scored[0].grounds
        if passage["kind"] == "row":  # every row has the header's words, though none may have the name asked about
            names = content_terms(" ".join(sure_names_in(query.question)).lower())
            grounds = grounds.plus(unknown_name=not all(map(self._library.knows, names)))
        quotes = [replace(quote, cells=cells_asked(query, quote.passage)) for quote in quotes]
        return _finding(grounds, quotes, note, scored[0].short)

    def _side_by_side(self, best: ScoredPassage, scorer: PassageScorer, situation: Situation) -> Finding | None:
        """Each side of a comparison under its name, unless one passage has them all or a side has nothing."""
        sides, lacking = scorer.query.for_each_side(), set(scorer.query_terms.missing(searchable_text(best.passage)))
        terms = [WeightedTerms.of(side.question, self._library) for side in sides]
        has_all = all(each.share(lacking & each.rarity.keys()) < 0.25 for each in terms)
        if not sides or (has_all and best.confidence >= PROBABLE):
            return None
        grounds, quotes = [], []
        for side in sides:
            if not (candidates := candidates_for(side, situation.evidence, self._library, self._keep_order)):
                return None
            scored = PassageScorer(side, self._library, self._readers).score_best(candidates)[0]
            grounds.append(Grounds("structure") if has_term(scored.passage, side.question) else scored.grounds)
            first, *rest = expand_quote(short_quote(scored), 0, "fact", self._library).quotes
            quotes.append(replace(first, label=side.question))
            if sum(each.words for each in rest) < SECOND_ROOM:
                quotes += rest[:2]
        weakest = _finding(min(grounds, key=confidence).plus(two_passages=True), quotes)
        return weakest if weakest.confidence >= min(PROBABLE, best.confidence) else None

    def _with_links(
        self,
        scored: Sequence[ScoredPassage],
        start: Candidate,
        links: Sequence[Link],
        scorer: PassageScorer,
        situation: Situation,
    ) -> Finding | None:
        """The most relevant passage and those that supply what it lacks. The judge says no to half an answer."""
        held = {passage_key(item["passage"]) for item in situation.evidence}
        if not (linked := [link.passage for link in links if passage_key(link.passage) in held]):
            return None
        quotes = [short_quote(scorer.score(start._replace(passage=each))) for each in [start.passage, *linked]]
        together = scorer.score_together(start, quotes[0].plain, linked[0], quotes[1].plain)
        if situation.options.length == "full":
            quotes = [Quote.whole(quote.passage) for quote in quotes]
        if situation.options.length != "brief":
            quotes = with_rivals(quotes, scored, self._library)
        surer = max(scored[0], together, key=lambda each: each.confidence)
        return _finding(surer.grounds.plus(two_passages=True), quotes, short=surer.short)


def _search_for(links: Sequence[Link], situation: Situation) -> Call | None:
    """A search for the first linked passage that is not yet held."""
    held = {passage_key(item["passage"]) for item in situation.evidence}
    for link in (link for link in links if passage_key(link.passage) not in held):
        source = link.passage["source"]
        call = Call(f"the best passage leads to {source}", "search_documents", {"query": link.query, "source": source})
        if call.tool in situation.tools and passages_from_call(call, situation) is None:
            return call
    return None


def _finding(grounds: Grounds, quotes: Sequence[Quote], note: str = "", short: str = "") -> Finding:
    sources = " and ".join(dict.fromkeys(quote.passage["source"] for quote in quotes))
    return Finding(f"the best match is in {sources}", grounds, quotes, short=short, note=note)
