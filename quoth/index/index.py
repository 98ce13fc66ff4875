"""A corpus's index: passages found by keywords or by meaning, and kept in step with the files."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from quoth.documents.passage import Passage, searchable_text
from quoth.errors import QuothError
from quoth.index.catalog import FileRecord
from quoth.index.embedding import VectorPolicy
from quoth.index.lookups import Lookups
from quoth.index.report import IndexReport
from quoth.index.snapshot import Snapshot
from quoth.index.stores import LostVectorsError
from quoth.index.upkeep import Upkeep
from quoth.models.protocols import ChooseModels, Embedder, ModelChoice, Vectors
from quoth.progress import Progress, silent
from quoth.settings import Settings

T = TypeVar("T")

_TRIES = 3
_QUERIES_KEPT = 256  # a turn needs the same vector to search and to compare, and a grid needs it in every row


class Index(Lookups):
    """The `SearchIndex` of a folder. Nothing is opened before its first use, and threads and processes may share it.

    `vectors` says what `refresh` does when the missing vectors would take long: wait for them, skip them, or make
    them in the background. `choose` is told of the corpus's language before the embedder is first used. An index
    that is opened for `one_question` may search without Chroma.
    """

    def __init__(
        self,
        settings: Settings,
        embedder: Embedder,
        progress: Progress = silent,
        vectors: VectorPolicy = "wait",
        *,
        choose: ChooseModels | None = None,
        one_question: bool = False,
    ) -> None:
        as_set = ModelChoice("english" if settings.language == "auto" else settings.language)
        self._embed_query = lru_cache(_QUERIES_KEPT)(embedder.embed_query)
        self._upkeep = Upkeep(settings, embedder, progress, vectors, choose or (lambda _: as_set))
        # A server is asked at once, but the embedded Chroma takes half a second to import.
        self._spares_chroma = one_question and not settings.chroma_url

    def refresh(self, *, pause_embedding: bool = True) -> IndexReport:
        """Bring the index up to date. Raises `QuothError` if there is nothing to answer from.

        A caller that only wants the report passes `pause_embedding=False`, so that the background work goes on.
        """
        if pause_embedding:
            self._upkeep.embedding.pause()
        return self._upkeep.retry_after_rebuild(self._upkeep.refresh)

    def rebuild(self) -> IndexReport:
        """Read and embed everything again."""
        self._upkeep.start_afresh()
        return self.refresh()

    def verify(self) -> None:
        """Look for damage everywhere, not only where a question happens to read, and mend it."""
        self._upkeep.retry_after_rebuild(self._upkeep.verify)
        self._upkeep.retry_after_rebuild(self._upkeep.mend_collections)

    def check_stores(self) -> None:
        """Raise `QuothError` if PostgreSQL or the Chroma server is set and cannot be used."""
        self._upkeep.check_stores()

    def is_mostly_foreign(self) -> bool:
        """Whether what was last indexed is mostly not in English. No file is read."""
        return self._upkeep.snapshot().mostly_foreign

    def warm(self) -> None:
        """Open Chroma ahead of the first question, if it has vectors. Any fault is left for that question to meet."""
        with suppress(QuothError):
            table = self._upkeep.table
            if (vector := dict(table.samples()).get(table.space().collection)) is not None:
                self._nearest(vector, 1)

    def close(self) -> None:
        """Stop the background work and close the stores. The next use opens them again."""
        self._upkeep.close()

    @property
    def generation(self) -> str:
        """Changes whenever the documents in the index do."""
        return self._read(lambda snapshot: snapshot.generation)

    @property
    def progress(self) -> tuple[str, int, int] | None:
        """What this process is reading or embedding now: a label, how many are done, and of how many."""
        return self._upkeep.activity.now

    def by_keywords(self, query: str, limit: int, sources: Sequence[str] = ()) -> list[Passage]:
        self._upkeep.embedding.pause()
        return super().by_keywords(query, limit, sources)

    def by_meaning(self, query: str, limit: int, sources: Sequence[str] = ()) -> list[Passage]:
        """The passages closest in meaning, best first. Of those that share a vector, the first by name is given."""
        table = self._upkeep.table

        def search(snapshot: Snapshot) -> list[Passage]:
            if limit < 1 or not table.space().size:
                return []
            vector, files = self._embed_query(query), snapshot.named(sources)
            groups = self._nearest(vector, limit, files)
            return snapshot.fetch([snapshot.keywords.first(keys) for keys in groups])

        return self._read(search)

    def path(self, source: str) -> Path | None:
        """A document's file, or None on a replica without it. Raises `NotFoundError` for any other name."""
        self._read(lambda snapshot: snapshot.id_of(source))
        return self._upkeep.path(source)

    def similarities(self, query: str, passages: Sequence[Passage]) -> list[float]:
        """The cosine of the query and each passage. A passage that has no stored vector is embedded now."""
        texts = [searchable_text(passage) for passage in passages]
        vectors = self._upkeep.retry_after_rebuild(lambda: self._upkeep.table.of_texts(texts))
        return [float(vector @ self._embed_query(query)) for vector in vectors]

    def _read(self, read: Callable[[Snapshot], T]) -> T:
        """Read from one generation. If another process replaces it meanwhile, read again."""

        def from_one_generation() -> T:
            for _ in range(_TRIES):
                snapshot = self._upkeep.readable()
                result = read(snapshot)
                if self._upkeep.snapshot().generation == snapshot.generation:
                    break
            return result

        return self._upkeep.retry_after_rebuild(from_one_generation)

    def _read_statistics(self, read: Callable[[Snapshot], T]) -> T:
        """Statistics may be a moment old, so they are not worth a trip to the database to check."""
        return self._upkeep.retry_after_rebuild(lambda: read(self._upkeep.latest()))

    def _nearest(self, vector: Vectors, limit: int, files: Sequence[FileRecord] | None = None) -> list[list[int]]:
        table = self._upkeep.table
        space = table.space()
        try:
            return table.nearest(space, vector, limit, files, self._spares_chroma)
        except LostVectorsError:
            self._upkeep.embedding.refill(space.collection)
            return table.nearest(table.space(), vector, limit, files)
