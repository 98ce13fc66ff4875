"""Answering one query from the evidence."""

from quoth.documents.passage import plain_text
from quoth.models.protocols import Reader
from quoth.planners.confidence import logistic
from quoth.planners.contract import Situation
from quoth.planners.finding import Finding, Quote
from quoth.search.ranking import Searcher


def from_passages(query: str, situation: Situation, searcher: Searcher, reader: Reader | None) -> Finding | None:
    """The best passage, judged by the reranker and the reader together."""
    passages = [item["passage"] for item in situation.evidence]
    if not passages:
        return None
    ranked = sorted(zip(searcher.score(query, passages), passages, strict=True), key=lambda pair: -pair[0])[:2]
    margins = [reader.read(query, [plain_text(passage)])[0].margin if reader else 0.0 for _, passage in ranked]
    value, passage = max(((s + 0.4 * m, p) for (s, p), m in zip(ranked, margins, strict=True)), key=lambda x: x[0])
    return Finding(f"{passage['source']} answers it", logistic(0.6 * (value - 3)), [Quote.whole(passage)])
