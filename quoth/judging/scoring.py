"""Scoring a query's best candidates."""

from collections.abc import Sequence
from dataclasses import dataclass

from quoth.documents.passage import Passage, context_of, searchable_text
from quoth.index.protocol import Library
from quoth.judging.confidence import Grounds, confidence
from quoth.judging.roles import is_reversed
from quoth.judging.weights import SELECTION_WEIGHTS
from quoth.models.judge_input import as_statement
from quoth.models.logistic import logistic
from quoth.models.protocols import Readers
from quoth.questions.dates import dates_in
from quoth.questions.query import Query
from quoth.retrieval.coverage import WeightedTerms, max_idf
from quoth.retrieval.ordering import Candidate
from quoth.scope.editions import holds_at, time_of

JUDGED = {"english": "judged", "multilingual": "judged_multilingual"}  # the kind of answer, by language
MOST_JUDGED = 5
JUDGED_WITHIN = 3.0  # of the best relevance; the judge seldom overturns a wider gap
HIGHEST_VERDICT = 4.0  # hardly any passage gets more, so one that would not win even with this is not judged
BACKGROUND_WORDS = 20  # the judge is not shown a longer one: no passage says all of it, so it would say no
ON_THE_SUBJECT = 5.0  # in relevance
SMALL_FOLDER = 5.0  # the `max_idf` of about seventy passages


@dataclass(frozen=True)
class ScoredPassage:
    """What the models make of one candidate."""

    candidate: Candidate
    sentences: Sequence[float]  # for each, the chance that it is part of the answer, if the passage has one
    merit: float  # for choosing among passages: a lead of 1 makes one e times as likely as another
    grounds: Grounds
    short: str = ""  # the few words that answer, if a few do

    @property
    def passage(self) -> Passage:
        """The passage scored."""
        return self.candidate.passage

    @property
    def confidence(self) -> float:
        """The chance that it answers."""
        return confidence(self.grounds)


class PassageScorer:
    """The judge, for one query. Where there is none, the question's words stand in for it."""

    def __init__(self, query: Query, library: Library, readers: Readers) -> None:
        self.query = query
        self.query_terms = WeightedTerms.of(query.question, library)
        self._readers = readers
        # The judge can take a like rule on another subject for an answer, and a larger folder has more of those.
        self._look_alikes = 0.0 if query.files else max(max_idf(library) - SMALL_FOLDER, 0.0)
        self._library = library
        # Background may settle which passage answers, or have nothing to do with it. The better reading counts.
        is_short = len(query.background.split()) <= BACKGROUND_WORDS
        self._readings = query.readings if is_short else query.readings[-1:]

    def score_best(self, candidates: Sequence[Candidate]) -> list[ScoredPassage]:
        """Best first. Candidates are scored in order, while they can still beat those before."""
        scored: list[ScoredPassage] = []
        for candidate in candidates[:MOST_JUDGED]:
            too_far = candidate.adjusted_relevance < candidates[0].adjusted_relevance - JUDGED_WITHIN
            if too_far or any(each.merit > _merit(candidate, HIGHEST_VERDICT) for each in scored):
                break
            scored.append(self.score(candidate))
        return sorted(scored, key=lambda each: -each.merit)

    def score(self, candidate: Candidate) -> ScoredPassage:
        """Judge one candidate."""
        passage = candidate.passage
        signals = {
            "reranker": candidate.reranker,
            "cosine": candidate.cosine,
            "coverage": self.query_terms.coverage(searchable_text(passage)),
            "off_subject": self._look_alikes * max(ON_THE_SUBJECT - candidate.adjusted_relevance, 0.0),
        }
        if mistimed := time_of(passage, self.query, self._library):
            signals[mistimed] = 1.0
        if (judge := self._readers.judge) is None:
            grounds = Grounds(f"unjudged_{self._readers.language}", signals)
            return ScoredPassage(candidate, self.query_terms.by_sentence(passage), _merit(candidate, 0), grounds)
        plain, context = [as_statement(each["plain"]) for each in passage["sentences"]], self._context(passage)
        answers, sentences, short = max(judge.read(text, context, plain) for text in self._readings)
        grounds = Grounds(JUDGED[self._readers.language], {"judge": answers, "sentence": max(sentences), **signals})
        grounds = grounds.plus(other_party=is_reversed(self.query.question, plain[sentences.index(max(sentences))]))
        verdict = min(answers, 0.0) if "other_party" in grounds.signals else answers
        return ScoredPassage(candidate, [*map(logistic, sentences)], _merit(candidate, verdict), grounds, short)

    def score_together(self, first: Candidate, opening: str, second: Passage, closing: str) -> ScoredPassage:
        """Judge two quotes of which neither answers alone, as if they were one passage."""
        text = f"{opening} {context_of(second)}: {closing}"
        both: Passage = {**first.passage, "sentences": [{"start": 0, "end": len(text), "plain": text}]}
        (score,) = self._readers.reranker.score(self.query.text, [searchable_text(both)])
        return self.score(first._replace(passage=both, reranker=max(first.reranker, score)))

    def _context(self, passage: Passage) -> str:
        """Its headings, after each date asked about that it holds at. The judge cannot see how old a document is."""
        dates = [each.written for each in dates_in(self.query.question) if holds_at(each.iso, passage, self._library)]
        return " > ".join([*dates, context_of(passage)])


def _merit(candidate: Candidate, verdict: float) -> float:
    return SELECTION_WEIGHTS["relevance"] * candidate.adjusted_relevance + SELECTION_WEIGHTS["judge"] * verdict
