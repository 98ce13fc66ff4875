"""A reranker of the user's: a LangChain document compressor, or a function that scores texts.

Its scale is unknown, so it only chooses which candidates go on, and in what order. Confidence stays with our models.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

from langchain_core.documents import BaseDocumentCompressor, Document

from quoth.errors import QuothError

ScoringFunction = Callable[[str, list[str]], Sequence[float]]
_POSITION = "quoth_candidate"


class OutsideReranker:
    """Gives either kind one method. The user's own object raises the user's own errors."""

    def __init__(self, given: BaseDocumentCompressor | ScoringFunction) -> None:
        if not (isinstance(given, BaseDocumentCompressor) or callable(given)):
            raise QuothError("reranker must be a LangChain document compressor, or a function of (query, texts).")
        self._given = given

    def kept(self, query: str, texts: Sequence[str], sources: Sequence[str]) -> list[int]:
        """The positions of the texts that go on, best first."""
        if not texts:
            return []
        if isinstance(self._given, BaseDocumentCompressor):
            return _compressed(self._given, query, texts, sources)
        return _by_score(self._given(query, list(texts)), len(texts))


def _compressed(
    compressor: BaseDocumentCompressor, query: str, texts: Sequence[str], sources: Sequence[str]
) -> list[int]:
    """A compressor may rewrite what it keeps. Only its choice is taken, so that quotes stay exact."""
    offered = [Document(text, metadata={"source": sources[at], _POSITION: at}) for at, text in enumerate(texts)]
    by_text = {text: at for at, text in enumerate(texts)}
    kept: list[Any] = [
        document.metadata.get(_POSITION, by_text.get(document.page_content))
        for document in compressor.compress_documents(offered, query)
    ]
    if not all(at in range(len(texts)) for at in kept):
        raise QuothError("The reranker returned a document that it was not given. Keep each one's metadata.")
    return list(dict.fromkeys(kept))


def _by_score(scores: Sequence[float], count: int) -> list[int]:
    try:
        numbers = [float(score) for score in scores]
    except (TypeError, ValueError):
        numbers = []
    if len(numbers) != count or any(map(math.isnan, numbers)):
        raise QuothError("The reranker is called with (query, texts). Return one number for each text.")
    return sorted(range(count), key=lambda at: -numbers[at])
