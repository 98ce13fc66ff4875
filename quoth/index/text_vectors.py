"""Vectors held in memory, for the indexes that have no Chroma."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from quoth.documents.passage import Passage, searchable_text
from quoth.models.protocols import Embedder, Vectors

_QUERIES_KEPT = 16  # a turn needs the same vector to search and to compare


class TextVectors:
    """Embeds each passage once, and keeps the vectors that were used last."""

    def __init__(self, embedder: Embedder, keep: int) -> None:
        self._embedder, self._keep = embedder, keep
        self._held: OrderedDict[str, Vectors] = OrderedDict()
        self._lock = threading.Lock()
        self.of_query = lru_cache(_QUERIES_KEPT)(embedder.embed_query)

    def of_passages(self, passages: Sequence[Passage]) -> Vectors:
        """One row for each passage."""
        texts = [searchable_text(passage) for passage in passages]
        with self._lock:
            found = {text: self._held.pop(text) for text in set(texts) if text in self._held}
            self._held |= found
        if missing := [text for text in dict.fromkeys(texts) if text not in found]:
            made = dict(zip(missing, self._embedder.embed_passages(missing), strict=True))
            found |= made
            with self._lock:
                self._held |= made
                while len(self._held) > self._keep:
                    self._held.popitem(last=False)
        return np.array([found[text] for text in texts])

    def similarities(self, query: str, passages: Sequence[Passage]) -> list[float]:
        """The cosine of the query and each passage."""
        return [float(cosine) for cosine in self.of_passages(passages) @ self.of_query(query)] if passages else []
