"""The few passages worth quoting for a query, with what the reranker and the reader make of each."""

from collections.abc import Sequence
from typing import NamedTuple

from quoth.documents.passage import Passage, plain_text, searchable_text
from quoth.models.protocols import Reader, Span
from quoth.questions.wording import Asked
from quoth.retrieval.evidence import Evidence
from quoth.retrieval.ranking import Searcher

MOST_READ = 3
READ_WITHIN = 3.0  # of the best relevance; the reader is the slowest part, and seldom overturns a wider gap
CERTAIN_MARGIN = 9.0
READER_WEIGHT = {"fact": 0.3, "explanation": 0.1, "yes-no": 0.0, "topic": 0.0}


class Candidate(NamedTuple):
    """A passage, judged. `span` is None where there is no reader."""

    passage: Passage
    relevance: float
    span: Span | None
    merit: float

    @property
    def pointed_at(self) -> str:
        """The words that the reader takes for the answer."""
        return plain_text(self.passage)[self.span.start : self.span.end] if self.span else ""


def candidates(
    asked: Asked, evidence: Sequence[Evidence], searcher: Searcher, reader: Reader | None
) -> list[Candidate]:
    """Best first. Passages are read in order of relevance, until the reader is certain."""
    scored = _by_relevance(asked.query, evidence, searcher)
    judged: list[Candidate] = []
    for relevance, passage in scored[:MOST_READ]:
        if judged and relevance < judged[0].relevance - (1.0 if _is_certain(judged[0], asked) else READ_WITHIN):
            break
        span = read(passage, asked, reader)
        merit = relevance + READER_WEIGHT[asked.kind] * (span.margin if span else 0.0)
        judged.append(Candidate(passage, relevance, span, merit))
    return sorted(judged, key=lambda candidate: -candidate.merit)


def read(passage: Passage, asked: Asked, reader: Reader | None) -> Span | None:
    """The reader's answer in a passage, with offsets into its plain text."""
    if reader is None:
        return None
    # A section's heading often holds half the question. A document's title alone only distracts the reader.
    in_section = passage["heading"] not in (None, passage["title"]) or "lead" in passage
    text = searchable_text(passage) if in_section else plain_text(passage)
    span = reader.read(asked.as_sentence(searchable_text(passage)), [text])[0]
    skipped = len(text) - len(plain_text(passage))
    return Span(max(span.start - skipped, 0), max(span.end - skipped, 0), span.margin)


def _by_relevance(query: str, evidence: Sequence[Evidence], searcher: Searcher) -> list[tuple[float, Passage]]:
    """What a search found for this query, and any tool's text; or all the evidence, if it was never searched for."""
    scored = [(item["scores"][query], item["passage"]) for item in evidence if query in item["scores"]]
    others = [item["passage"] for item in evidence if query not in item["scores"]]
    others = [passage for passage in others if passage.get("tool") or not scored]
    scored += zip(searcher.score(query, others), others, strict=True)
    return sorted(scored, key=lambda pair: -pair[0])


def _is_certain(candidate: Candidate, asked: Asked) -> bool:
    return asked.kind == "fact" and candidate.span is not None and candidate.span.margin >= CERTAIN_MARGIN
