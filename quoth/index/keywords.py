"""BM25 over one generation of the index.

The database lists where a term occurs and the ranking is done here. So SQLite and PostgreSQL score alike, and a
common term costs one read for a generation, where FTS5's own ranking would visit its every row for each question.
"""

import math
import threading
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quoth.index.catalog import FileRecord
from quoth.index.stores import FILE_SHIFT, LONGEST, IndexDatabase, Keys

_SATURATION = 1.2  # k1
_LENGTH_WEIGHT = 0.75  # b
_CACHE_BYTES = 64 << 20
_ENTRY_BYTES = 400


class _Postings(NamedTuple):
    keys: Keys  # ascending
    weights: NDArray[np.float32]

    @property
    def size(self) -> int:
        return self.keys.nbytes + self.weights.nbytes + _ENTRY_BYTES

    def only(self, kept: NDArray[np.bool_]) -> "_Postings":
        return _Postings(self.keys[kept], self.weights[kept])


class Keywords:
    """Ranks passages by their terms. Make a new one when the generation changes."""

    def __init__(self, database: IndexDatabase, files: Sequence[FileRecord]) -> None:
        self._database = database
        self._passages = sum(file.passages for file in files)
        self._mean_length = max(sum(file.terms for file in files), 1) / max(self._passages, 1)
        ids = np.array([file.id for file in files], dtype=np.int64)
        self._place_by_name = np.append(np.argsort(ids), len(ids))
        self._ids = np.sort(ids)
        self._cache: OrderedDict[str, _Postings] = OrderedDict()
        self._cached_bytes = 0
        self._lock = threading.Lock()

    def count(self, term: str) -> int:
        """How many passages have the term."""
        return len(self._postings(term).keys)

    def rarity(self, term: str) -> float:
        """The term's inverse document frequency, which is above zero however common it is."""
        return self._rarity(self.count(term))

    def best(
        self, terms: Iterable[str], limit: int, files: Sequence[int] | None = None, needing: str | None = None
    ) -> list[int]:
        """The keys of the best passages that have any of the terms: of all, of some files', or of those with a term."""
        lists = [self._postings(term) for term in sorted(set(terms))]
        if files is not None:
            lists = [postings.only(np.isin(postings.keys >> FILE_SHIFT, files)) for postings in lists]
        if needing is not None:
            lists = [postings.only(np.isin(postings.keys, self._postings(needing).keys)) for postings in lists]
        if limit < 1 or not any(len(postings.keys) for postings in lists):
            return []
        keys, scores = _summed(lists)
        if len(keys) > limit:
            good = scores >= np.partition(scores, -limit)[-limit]
            keys, scores = keys[good], scores[good]
        return list(keys[np.lexsort((keys, self._places(keys), -scores))[:limit]].tolist())

    def in_order(self, keys: Sequence[int]) -> list[int]:
        """Keys by file name and position: an order that does not depend on when each file was indexed."""
        array = np.array(keys, dtype=np.int64)
        return list(array[np.lexsort((array, self._places(array)))].tolist())

    def _places(self, keys: Keys) -> Keys:
        return self._place_by_name[np.searchsorted(self._ids, keys >> FILE_SHIFT)]

    def _rarity(self, count: int) -> float:
        return math.log(1 + (max(self._passages - count, 0) + 0.5) / (count + 0.5))

    def _postings(self, term: str) -> _Postings:
        with self._lock:
            if term in self._cache:
                self._cache.move_to_end(term)
                return self._cache[term]
        keys, times = np.unique(self._database.occurrences(term), return_counts=True)
        damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * (keys & LONGEST) / self._mean_length)
        weights = self._rarity(len(keys)) * times * (_SATURATION + 1) / (times + damping)
        postings = _Postings(keys, weights.astype(np.float32))
        with self._lock:
            if self._cache.setdefault(term, postings) is postings:
                self._cached_bytes += postings.size
            while self._cached_bytes > _CACHE_BYTES:
                self._cached_bytes -= self._cache.popitem(last=False)[1].size
        return postings


def _summed(lists: Sequence[_Postings]) -> _Postings:
    keys = np.concatenate([postings.keys for postings in lists])
    weights = np.concatenate([postings.weights for postings in lists])
    order = np.argsort(keys, kind="stable")  # a merge, since each list is sorted
    keys = keys[order]
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    return _Postings(keys[starts], np.add.reduceat(weights[order], starts))
