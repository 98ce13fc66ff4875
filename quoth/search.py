"""Searching with no planner and no thread, for the command line, HTTP and MCP alike."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from quoth.documents.citing import cite_whole
from quoth.documents.passage import plain_text
from quoth.errors import QuothError
from quoth.questions.files import files_under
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


def search_passages(searcher: Searcher, query: str, limit: int, files: Sequence[str]) -> Hits:
    """Bring the index up to date, and return the `limit` passages that best match the query.

    `files` is the option of that name: the files or folders to keep to, or none for the whole corpus.
    """
    warnings = searcher.index.refresh().warnings()
    sources: list[str] = []
    for name in files:
        if not (found_under := files_under(name, searcher.index.sources())):
            raise QuothError(f"No indexed file or folder is called '{name}'. Give its path from the corpus folder.")
        sources += found_under
    # Without cosines, so that the order is that of the scores shown.
    by_score = Searcher(searcher.index, searcher.reranker, limit, searcher.preferred, cosines=False)
    found = by_score.search(storable(query), sources, at_least=limit)
    hits = [
        Hit(**dict(cite_whole(item["passage"])) | {"preview": plain_text(item["passage"])}, score=best_score(item))
        for item in found
    ]
    return Hits(passages=hits, warnings=[Notice(**warning) for warning in warnings])
