"""Reading the best candidates for a query, and choosing among them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from quoth.documents.passage import Passage, context_of, plain_text, searchable_text
from quoth.index.terms import content_terms
from quoth.judging.confidence import chance
from quoth.judging.signals import Opinions, signals_of
from quoth.judging.weights import CONFIDENCE, MERIT
from quoth.models.protocols import Readers, Span
from quoth.questions.conversation import Exchange
from quoth.questions.query import Query
from quoth.retrieval.coverage import WeightedTerms
from quoth.retrieval.editions import edition_of, release_heading
from quoth.retrieval.evidence import Evidence, cosine, relevance
from quoth.retrieval.ranking import Searcher
from quoth.selecting.finding import Quote
from quoth.selecting.sections import is_property
from quoth.selecting.sentences import best_sentences

INSTRUCTION = "Question: {}\n\nDoes the text above contain the answer to the question?\nOPTIONS:\n- yes\n- no"
WINDOW_WORDS = 60  # the judge's time grows with what it is shown, and it does no better on whole passages
HEADING_CHARACTERS = 120
MOST_JUDGED = 3
JUDGED_WITHIN = 2.5  # of the best relevance; the judge seldom overturns a wider gap
SETTLED = 0.7  # with this much confidence in one candidate, the next is not judged
SAME_TOPIC = 0.3  # of the question, found in earlier turns
# Where the reader and the reranker are this sure, the judge nearly always agrees. So it is not asked.
BEYOND_DOUBT = {"margin": 8.0, "reranker": 2.5, "judge": 2.5}
PENALTY = 2.5  # in relevance

_ABOUT_THE_PAST = r"\b(?:when|version|release|since|was|were|did)\b|\d\.\d|\b(?:chang|remov|add|fix|deprecat)ed\b"


@dataclass(frozen=True)
class Verdict:
    """What the models make of one passage."""

    item: Evidence
    span: Span | None  # the reader's answer, if it was asked
    merit: float  # for choosing among passages
    confidence: float
    signals: dict[str, float] = field(default_factory=dict)

    @property
    def passage(self) -> Passage:
        """The passage judged."""
        return self.item["passage"]


class Jury:
    """The reranker, the reader and the judge, sitting on one query."""

    def __init__(
        self, query: Query, searcher: Searcher, readers: Readers, conversation: Sequence[Exchange] = ()
    ) -> None:
        self._conversation = conversation
        self.query = query
        self._searcher = searcher
        self._readers = readers
        self._documents: dict[str, bool] = {}  # whether each is in force

    @cached_property
    def wanted(self) -> WeightedTerms:
        """The question's own terms."""
        return WeightedTerms.of(self.query.question, self._searcher.index)

    def candidates(self, evidence: Sequence[Evidence]) -> list[Evidence]:
        """Best first: what a search found for this query, and any tool's text; or all, if it was never searched for."""
        scored = [item for item in evidence if self.query.text in item["scores"]]
        others = [item["passage"] for item in evidence if self.query.text not in item["scores"]]
        scored += self._searcher.weigh(self.query, [each for each in others if each.get("tool") or not scored])
        return scored if self._searcher.preferred else sorted(scored, key=self.standing, reverse=True)

    def verdicts(self, candidates: Sequence[Evidence]) -> list[Verdict]:
        """Best first. Candidates are judged in order, until one settles it."""
        judged: list[Verdict] = []
        for item in candidates[:MOST_JUDGED]:
            if judged and self.standing(item) < self.standing(candidates[0]) - JUDGED_WITHIN:
                break
            judged.append(self.verdict(item))
            if judged[-1].confidence >= SETTLED:
                break
        return sorted(judged, key=lambda verdict: -verdict.merit)

    def verdict(self, item: Evidence) -> Verdict:
        """Read one candidate, and judge the sentences of it that matter most."""
        # The reader knows only questions of fact. Its "no" to any other means nothing, and costs time.
        span = self.read(item["passage"]) if self.query.wants == "fact" else None
        return self._judged(item, [best_sentences(item["passage"], self.wanted, span, WINDOW_WORDS)], span)

    def verdict_together(self, first: Verdict, quotes: Sequence[Quote]) -> Verdict:
        """Judge quotes of which none answers alone."""
        both = " ".join(f"{context_of(quote.passage)}: {quote.plain}" for quote in quotes)
        key, reader = self.query.text, self._readers.reader
        score = max(first.item["scores"][key], *self._searcher.reranker.score(key, [both]))
        span = reader.read(self._as_sentence(both), [both])[0] if reader and self.query.wants == "fact" else None
        return self._judged({**first.item, "scores": {key: score}}, quotes, span)

    def standing(self, item: Evidence) -> float:
        """A candidate's relevance, less if it lacks an identifier, is out of date, or is a property not asked for."""
        passage, query = item["passage"], self.query
        about_the_past = query.when[:1].isdigit() or re.search(_ABOUT_THE_PAST, query.question, re.I)
        outdated = not about_the_past and (release_heading(passage) or not self._in_force(passage))
        unasked = is_property(passage) and not self.wanted.coverage(" ".join(passage.get("cells", [])[:1]))
        beside_the_point = bool(outdated or unasked) + self.wanted.lacks_identifier(searchable_text(passage))
        return relevance(item, query.text) - PENALTY * beside_the_point

    def read(self, passage: Passage) -> Span | None:
        """The reader's answer in a passage, with offsets into its plain text."""
        if (reader := self._readers.reader) is None:
            return None
        # A section's heading often holds half the question. A document's title alone only distracts the reader.
        in_section = passage["heading"] not in (None, passage["title"]) or "lead" in passage
        text = searchable_text(passage) if in_section else plain_text(passage)
        span = reader.read(self._as_sentence(searchable_text(passage)), [text])[0]
        skipped = len(text) - len(plain_text(passage))
        return Span(max(span.start - skipped, 0), max(span.end - skipped, 0), span.margin)

    def _judged(self, item: Evidence, quotes: Sequence[Quote], span: Span | None) -> Verdict:
        query, margin = self.query, span.margin if span else 0.0
        score, judge, says = item["scores"][query.text], self._readers.judge, None
        if judge and margin >= BEYOND_DOUBT["margin"] and score >= BEYOND_DOUBT["reranker"]:
            says = BEYOND_DOUBT["judge"]
        elif judge:
            says = judge.ask("\n\n".join(map(_shown, quotes)), INSTRUCTION.format(self._asked()))
        coverage = self.wanted.coverage(" ".join(searchable_text(quote.passage) for quote in quotes))
        opinions = Opinions(
            score, cosine(item, query.text), margin, says, coverage, self._searcher.index.rarity([""])[""]
        )
        same_topic = self._keeps_the_topic(item["passage"])
        signals = signals_of(query, quotes[0].plain, opinions, same_topic=same_topic, linked=len(quotes) > 1)
        weights = CONFIDENCE["judged" if judge else "light" if self._readers.reader else "multilingual"]
        merit = self.standing(item) + MERIT["judge"] * signals["judge"] + MERIT["reader"] * signals["margin"]
        return Verdict(item, span, merit, chance(signals, weights), signals)

    def _in_force(self, passage: Passage) -> bool:
        if passage["source"] not in self._documents:
            self._documents[passage["source"]] = edition_of(passage, self._searcher.index).in_force
        return self._documents[passage["source"]]

    def _keeps_the_topic(self, passage: Passage) -> bool:
        answered = [exchange for exchange in self._conversation if exchange["sources"]]
        said = " ".join(f"{exchange['query']} {exchange['answer']}" for exchange in answered)
        cited = any(passage["source"] in exchange["sources"] for exchange in answered)
        return cited or (bool(answered) and self.wanted.coverage(said) > SAME_TOPIC)

    def _asked(self) -> str:
        """The query as a question, which bare keywords are not."""
        query = self.query.without_background()
        if query.wants in ("look-up", "overview"):
            return f"What about {(query.subject if query.wants == 'overview' else query.text).rstrip('?.! ')}?"
        return query.text

    def _as_sentence(self, about: str) -> str:
        """The question as the reader saw them in training: with a question mark, and names spelt as in `about`."""
        spelt = {word.lower(): word for word in sorted(re.findall(r"\w+", about))}  # lower case sorts last, and wins
        question = self.query.question
        text = re.sub(r"\w+", lambda word: spelt.get(word[0], word[0]) if content_terms(word[0]) else word[0], question)
        return f"{text[:1].upper()}{text[1:].rstrip(' ?.!')}?"


def _shown(quote: Quote) -> str:
    """A quote under its headings, which often hold half of the question."""
    passage = quote.passage
    headings = " > ".join(dict.fromkeys(filter(None, [passage["title"], *(passage["heading"] or "").split(" > ")])))
    lead = f"{passage['lead']} " if passage.get("lead") else ""
    return f"{headings[-HEADING_CHARACTERS:]}\n{lead}{quote.plain}"
