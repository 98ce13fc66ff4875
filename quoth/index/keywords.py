"""BM25 over one generation of the index.

The database lists where a term occurs and the ranking is done here. So SQLite and PostgreSQL score alike, and a
common term costs one read for a generation, where FTS5's own ranking would visit its every row for each question.
"""

import math
import threading
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quoth.index.catalog import FileRecord
from quoth.index.stores import FILE_SHIFT, LONGEST, IndexDatabase, Keys, positions_of

_SATURATION = 1.2  # k1
_LENGTH_WEIGHT = 0.75  # b
_CACHE_BYTES = 64 << 20
_ENTRY_BYTES = 400


class _Postings(NamedTuple):
    """The passages that have one term."""

    places: Keys  # ascending; a place counts the passages before this one, with the files in order of name
    keys: Keys
    weights: NDArray[np.float32]

    @property
    def size(self) -> int:
        return sum(array.nbytes for array in self) + _ENTRY_BYTES


class Keywords:
    """Ranks passages by their terms. Make a new one when the generation changes."""

    def __init__(self, database: IndexDatabase, files: Sequence[FileRecord]) -> None:
        self._database = database
        self._passages = sum(file.passages for file in files)
        self._mean_length = max(sum(file.terms for file in files), 1) / max(self._passages, 1)
        sizes = [file.passages for file in files]
        self._starts = dict(zip([file.id for file in files], accumulate(sizes, initial=0), strict=False))
        # By id. The last entry has no passages, and stands for any file of a later generation.
        rows = [*sorted((file.id, self._starts[file.id], file.passages) for file in files), (1 << 62, 0, 0)]
        self._ids, self._first_places, self._sizes = np.array(rows, dtype=np.int64).T.copy()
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
        self, terms: Iterable[str], limit: int, files: Sequence[FileRecord] | None = None, needing: str | None = None
    ) -> list[int]:
        """The keys of the best passages that have any of the terms: of all, of some files', or of those with a term."""
        lists = [self._postings(term) for term in sorted(set(terms))]
        scores = np.zeros(self._passages, np.float32)
        for postings in lists:
            np.add.at(scores, postings.places, postings.weights)
        if files is not None:
            allowed = np.zeros(self._passages, bool)
            for file in files:
                allowed[self._starts[file.id] : self._starts[file.id] + file.passages] = True
            scores *= allowed
        places = np.flatnonzero(scores > 0) if needing is None else self._postings(needing).places
        best = places[_highest(scores[places], limit)]
        keys = np.zeros(len(best), np.int64)
        for postings in filter(lambda postings: len(postings.keys), lists):
            at = np.searchsorted(postings.places, best).clip(max=len(postings.keys) - 1)
            keys = np.where(postings.places[at] == best, postings.keys[at], keys)
        return [key for key in keys.tolist() if key]

    def first(self, keys: Sequence[int]) -> int:
        """The first key by file name and position: an order that does not depend on when each file was indexed."""
        return min(keys, key=lambda key: (self._starts.get(key >> FILE_SHIFT, math.inf), key))

    def _rarity(self, count: int) -> float:
        return math.log(1 + (max(self._passages - count, 0) + 0.5) / (count + 0.5))

    def _postings(self, term: str) -> _Postings:
        with self._lock:
            if term in self._cache:
                self._cache.move_to_end(term)
                return self._cache[term]
        keys, times = np.unique(self._database.occurrences(term), return_counts=True)
        file, positions = np.searchsorted(self._ids, keys >> FILE_SHIFT), positions_of(keys)
        places = self._first_places[file] + positions
        ours = np.flatnonzero((self._ids[file] == keys >> FILE_SHIFT) & (positions < self._sizes[file]))
        ours = ours[np.argsort(places[ours], kind="stable")]
        places, keys, times = places[ours], keys[ours], times[ours]
        damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * (keys & LONGEST) / self._mean_length)
        weights = self._rarity(len(keys)) * times * (_SATURATION + 1) / (times + damping)
        postings = _Postings(places, keys, weights.astype(np.float32))
        with self._lock:
            if self._cache.setdefault(term, postings) is postings:
                self._cached_bytes += postings.size
            while self._cached_bytes > _CACHE_BYTES:
                self._cached_bytes -= self._cache.popitem(last=False)[1].size
        return postings


def _highest(scores: NDArray[np.float32], limit: int) -> Keys:
    """Where the highest scores are, highest first. Of equal ones, such as a table's rows, the earlier wins."""
    if limit < 1 or not len(scores):
        return np.zeros(0, np.int64)
    lowest = np.sort(scores)[-min(limit, len(scores))]
    above = np.flatnonzero(scores > lowest)
    chosen = np.concatenate([above, np.flatnonzero(scores == lowest)[: limit - len(above)]])
    return chosen[np.argsort(-scores[chosen], kind="stable")]
