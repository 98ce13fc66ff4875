"""Searching with no planner and no thread, for the command line, HTTP and MCP alike."""

from pydantic import BaseModel, Field

from quoth.documents.citing import cite_whole
from quoth.documents.passage import plain_text
from quoth.records import Citation, Notice
from quoth.retrieval.evidence import best_score
from quoth.retrieval.ranking import Searcher
from quoth.storable import storable


class Hit(Citation):
    """A passage that a search found. Its `preview` is its text without markup."""

    score: float = Field(description="The reranker's logit. Above 0 is relevant.")


class Hits(BaseModel):
    """The best passages, best first, however poor."""

    passages: list[Hit]
    warnings: list[Notice]


def search_passages(searcher: Searcher, query: str, limit: int) -> Hits:
    """Bring the index up to date, and return the `limit` passages that best match the query."""
    warnings = searcher.index.refresh().warnings()
    # Without cosines, so that the order is that of the scores shown.
    by_score = Searcher(searcher.index, searcher.reranker, limit, searcher.preferred, cosines=False)
    found = by_score.search(storable(query), at_least=limit)
    hits = [
        Hit(**dict(cite_whole(item["passage"])) | {"preview": plain_text(item["passage"])}, score=best_score(item))
        for item in found
    ]
    return Hits(passages=hits, warnings=[Notice(**warning) for warning in warnings])
