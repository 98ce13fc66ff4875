"""An index of documents that were given in Python. Nothing of it is written to disk."""

import threading
from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np

from quoth.documents.limits import Unreadable
from quoth.documents.passage import Document, Passage
from quoth.errors import QuothError
from quoth.index.catalog import Catalog
from quoth.index.catalog_writes import Reading, replace_files
from quoth.index.given_documents import GivenPiece, digest, joined, read_piece
from quoth.index.in_sqlite import SqliteIndex
from quoth.index.language import is_foreign, is_mostly_foreign, wrong_language_note
from quoth.index.lookups import Lookups
from quoth.index.report import IndexReport
from quoth.index.snapshot import Snapshot
from quoth.index.text_vectors import TextVectors
from quoth.models.protocols import ChooseModels, Embedder, Vectors

T = TypeVar("T")

_VECTORS_KEPT = 5_000  # besides the matrix, for `similarities`


class _Built(NamedTuple):
    database: SqliteIndex
    snapshot: Snapshot
    places: list[tuple[str, int]]  # the source and position of each row of the matrix
    matrix: Vectors


class DocumentsIndex(Lookups):
    """A `SearchIndex` with the folder index's keyword search, and exact search by meaning. It is built on first use."""

    def __init__(self, pieces: Sequence[GivenPiece], embedder: Embedder, choose: ChooseModels | None = None) -> None:
        self._pieces = pieces
        self._choose_models = choose
        self._language_note = ""
        self._vectors = TextVectors(embedder, _VECTORS_KEPT)
        self._lock = threading.Lock()
        self._built: _Built | None = None

    def refresh(self) -> IndexReport:
        """Build the index if need be. Raises `QuothError` if there is nothing to answer from."""
        snapshot = self._ready().snapshot
        problems, notes = snapshot.problems, snapshot.notes
        return IndexReport(skipped=problems, problems=[*problems], notes=notes, language_note=self._language_note)

    def by_meaning(self, query: str, limit: int, sources: Sequence[str] = ()) -> list[Passage]:
        """The passages closest in meaning, best first."""
        built, named = self._ready(), set(sources)
        ranked = (
            built.places[row] for row in np.argsort(-(built.matrix @ self._vectors.of_query(query)), kind="stable")
        )
        best = islice(((source, at) for source, at in ranked if not named or source in named), max(limit, 0))
        return [passage for source, at in best for passage in self.stretch(source, at, at)]

    def similarities(self, query: str, passages: Sequence[Passage]) -> list[float]:
        """The cosine of the query and each passage."""
        return self._vectors.similarities(query, passages)

    def close(self) -> None:
        """Drop the index. The next use builds it again."""
        with self._lock:
            if self._built:
                self._built.database.close()
            self._built = None

    def _read(self, read: Callable[[Snapshot], T]) -> T:
        return read(self._ready().snapshot)

    def _ready(self) -> _Built:
        with self._lock:
            self._built = self._built or self._build()
            return self._built

    def _build(self) -> _Built:
        by_source: dict[str, list[GivenPiece]] = {}
        for piece in self._pieces:
            by_source.setdefault(piece.source, []).append(piece)
        readings = [_reading(source, pieces) for source, pieces in by_source.items()]
        passages = [passage for reading in readings for passage in reading.document.passages]
        if not passages:
            raise QuothError("The documents have no text to answer from. Give each one's text as its page_content.")
        documents = (reading.document for reading in readings)
        foreign = is_mostly_foreign((len(each.passages), is_foreign(each)) for each in documents)
        if self._choose_models and (choice := self._choose_models(foreign)).obstacle:
            self._language_note = wrong_language_note(choice)
        matrix, database = self._vectors.of_passages(passages), SqliteIndex(None)
        replace_files(database, readings)
        places = [(passage["source"], passage["position"]) for passage in passages]
        return _Built(database, Snapshot(Catalog(database), "memory"), places, matrix)


def _reading(source: str, pieces: Sequence[GivenPiece]) -> Reading:
    whole = len(pieces) == 1 and pieces[0].may_be_whole
    try:
        return Reading(joined([read_piece(piece, whole=whole) for piece in pieces]), digest(pieces))
    except Unreadable as error:
        return Reading(Document(source, "", []), digest(pieces), problem=str(error))
