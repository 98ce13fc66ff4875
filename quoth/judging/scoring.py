"""Scoring a query's best candidates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from quoth.documents.passage import Passage, context_of, plain_text, searchable_text
from quoth.index.protocol import Library
from quoth.index.terms import content_terms
from quoth.judging.confidence import Grounds, confidence
from quoth.judging.sentences import best_sentences
from quoth.judging.signals import Opinions, signals_of
from quoth.judging.weights import SELECTION_WEIGHTS
from quoth.models.protocols import Readers, Span
from quoth.questions.conversation import Exchange
from quoth.questions.query import Query
from quoth.retrieval.coverage import WeightedTerms, max_idf
from quoth.retrieval.ordering import Candidate

INSTRUCTION = "Question: {}\n\nDoes the text above contain the answer to the question?\nOPTIONS:\n- yes\n- no"
WINDOW_WORDS = 60  # the judge's time grows with what it is shown, and it does no better on whole passages
HEADING_CHARACTERS = 120
MOST_JUDGED = 3
JUDGED_WITHIN = 2.5  # of the best relevance; the judge seldom overturns a wider gap
SETTLED = 0.7  # with this much confidence in one candidate, the next is not judged
SAME_TOPIC = 0.3  # of the question, found in earlier turns
# Where the reader and the reranker are this sure, the judge nearly always agrees. So it is not asked.
BEYOND_DOUBT = {"margin": 8.0, "reranker": 2.5}

Part = tuple[Passage, Sequence[int]]  # some sentences of a passage


@dataclass(frozen=True)
class ScoredPassage:
    """What the models make of one candidate."""

    candidate: Candidate
    span: Span | None  # the reader's answer, if it was asked
    merit: float  # for choosing among passages
    grounds: Grounds

    @property
    def passage(self) -> Passage:
        """The passage scored."""
        return self.candidate.passage

    @property
    def confidence(self) -> float:
        """The chance that it answers."""
        return confidence(self.grounds)


class PassageScorer:
    """The reader and the judge, for one query."""

    def __init__(self, query: Query, library: Library, readers: Readers, conversation: Sequence[Exchange] = ()) -> None:
        self.query = query
        self.query_terms = WeightedTerms.of(query.question, library)
        self._library = library
        self._readers = readers
        self._conversation = conversation

    def score_best(self, candidates: Sequence[Candidate]) -> list[ScoredPassage]:
        """Best first. Candidates are scored in order, until one settles it."""
        scored: list[ScoredPassage] = []
        for candidate in candidates[:MOST_JUDGED]:
            if candidate.adjusted_relevance < candidates[0].adjusted_relevance - JUDGED_WITHIN:
                break
            scored.append(self.score(candidate))
            if scored[-1].confidence >= SETTLED:
                break
        return sorted(scored, key=lambda each: -each.merit)

    def score(self, candidate: Candidate) -> ScoredPassage:
        """Read one candidate, and judge the sentences of it that matter most."""
        # The reader knows only questions of fact. Its "no" to any other means nothing, and costs time.
        passage = candidate.passage
        span = self.read(passage) if self.query.wants == "fact" else None
        return self._judged(candidate, [(passage, best_sentences(passage, self.query_terms, span, WINDOW_WORDS))], span)

    def score_together(self, first: Candidate, parts: Sequence[Part]) -> ScoredPassage:
        """Judge parts of which none answers alone."""
        both = " ".join(f"{context_of(part[0])}: {_plain(part)}" for part in parts)
        reader = self._readers.reader
        score = max(first.reranker, *self._readers.reranker.score(self.query.text, [both]))
        span = reader.read(self._as_sentence(both), [both])[0] if reader and self.query.wants == "fact" else None
        return self._judged(first._replace(reranker=score), parts, span)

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

    def _judged(self, candidate: Candidate, parts: Sequence[Part], span: Span | None) -> ScoredPassage:
        margin, judge = span.margin if span else 0.0, self._readers.judge
        beyond_doubt = (
            bool(judge) and margin >= BEYOND_DOUBT["margin"] and candidate.reranker >= BEYOND_DOUBT["reranker"]
        )
        says = None
        if judge and not beyond_doubt:
            says = judge.ask("\n\n".join(map(_shown, parts)), INSTRUCTION.format(self._asked()))
        coverage = self.query_terms.coverage(" ".join(searchable_text(passage) for passage, _ in parts))
        opinions = Opinions(
            candidate.reranker, candidate.cosine, margin, says, beyond_doubt, coverage, max_idf(self._library)
        )
        same_topic = self._keeps_the_topic(candidate.passage)
        signals = signals_of(self.query, _plain(parts[0]), opinions, same_topic=same_topic, linked=len(parts) > 1)
        merit = candidate.adjusted_relevance + sum(
            weight * signals.get(name, 0) for name, weight in SELECTION_WEIGHTS.items()
        )
        kind = "light" if self._readers.reader else "multilingual"
        return ScoredPassage(candidate, span, merit, Grounds("judged" if judge else kind, signals))

    def _keeps_the_topic(self, passage: Passage) -> bool:
        answered = [exchange for exchange in self._conversation if exchange["sources"]]
        said = " ".join(f"{exchange['query']} {exchange['answer']}" for exchange in answered)
        cited = any(passage["source"] in exchange["sources"] for exchange in answered)
        return cited or (bool(answered) and self.query_terms.coverage(said) > SAME_TOPIC)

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


def _plain(part: Part) -> str:
    passage, sentences = part
    return " ".join(passage["sentences"][at]["plain"] for at in sentences)


def _shown(part: Part) -> str:
    """A quote under its headings, which often hold half of the question."""
    passage = part[0]
    headings = " > ".join(dict.fromkeys(filter(None, [passage["title"], *(passage["heading"] or "").split(" > ")])))
    lead = f"{passage['lead']} " if passage.get("lead") else ""
    return f"{headings[-HEADING_CHARACTERS:]}\n{lead}{_plain(part)}"
