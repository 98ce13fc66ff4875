"""A corpus's index: passages found by keywords or by meaning, and kept in step with the files."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import TypeVar

from quoth.documents.passage import Passage, searchable_text
from quoth.errors import NotFoundError, QuothError, UnavailableError
from quoth.index import spelling
from quoth.index.embedding import Waiting
from quoth.index.report import Report
from quoth.index.snapshot import Snapshot
from quoth.index.stores import LostVectorsError
from quoth.index.terms import content_terms, terms
from quoth.index.upkeep import Upkeep
from quoth.models.protocols import Embedder, Vectors
from quoth.progress import Progress, silent
from quoth.settings import Settings

__all__ = ["Index", "Report"]

T = TypeVar("T")

_TRIES = 3
_QUERIES_KEPT = 16  # a turn needs the same vector to search and to compare


class Index:
    """Making one touches nothing. Any number of threads and processes may use the same index at once.

    `vectors` says what `refresh` does when the missing vectors would take long: wait for them, skip them, or make
    them in the background.
    """

    def __init__(
        self, settings: Settings, embedder: Embedder, progress: Progress = silent, vectors: Waiting = "wait"
    ) -> None:
        self._embed_query = lru_cache(_QUERIES_KEPT)(embedder.embed_query)
        self._upkeep = Upkeep(settings, embedder, progress, vectors)

    def refresh(self, *, give_way: bool = True) -> Report:
        """Bring the index up to date. Raises `QuothError` if there is nothing to answer from.

        A caller that only wants the report passes `give_way=False`, so that background embedding does not pause.
        """
        if give_way:
            self._upkeep.embedding.give_way()
        return self._upkeep.retry_after_rebuild(self._upkeep.refresh)

    def rebuild(self) -> Report:
        """Read and embed everything again."""
        self._upkeep.start_afresh()
        return self.refresh()

    def verify(self) -> None:
        """Look for damage everywhere, not only where a question happens to read, and mend it."""
        self._upkeep.retry_after_rebuild(self._upkeep.verify)
        self._upkeep.retry_after_rebuild(self._probe)

    def warm(self) -> None:
        """Open Chroma ahead of the first question, if it has vectors. Any fault is left for that question to meet."""
        with suppress(QuothError):
            self._probe()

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
        """The passages that share terms with the query, best first by BM25. `sources` keeps to those files."""
        self._upkeep.embedding.give_way()

        def search(snapshot: Snapshot) -> list[Passage]:
            # Letter case must not sway the ranking, so CamelCase is split only to find a name that is not there whole.
            wanted = content_terms(query.lower())
            if not all(map(snapshot.keywords.count, wanted)):
                wanted = content_terms(query)
            return snapshot.fetch(snapshot.keywords.best(wanted or terms(query), limit, snapshot.ids(sources)))

        return self._read(search)

    def by_meaning(self, query: str, limit: int, sources: Sequence[str] = ()) -> list[Passage]:
        """The passages closest in meaning, best first. Of those that share a vector, the first by name is given."""
        table = self._upkeep.table

        def search(snapshot: Snapshot) -> list[Passage]:
            if limit < 1 or not table.space().size:
                return []
            vector, files = self._embed_query(query), snapshot.ids(sources)
            groups = self._nearest(vector, limit) if files is None else table.nearest_in(files, vector, limit)
            return snapshot.fetch([snapshot.keywords.in_order(keys)[0] for keys in groups])

        return self._read(search)

    def containing(self, text: str, limit: int, sources: Sequence[str] = ()) -> list[Passage]:
        """The passages whose text or heading holds the string, whatever its case and spacing, by file and position."""

        def search(snapshot: Snapshot) -> list[Passage]:
            named = set(sources)
            files = [file.id for file in snapshot.files.values() if not named or file.source in named]
            found = (passage for file in files for passage in snapshot.catalog.containing(file, text))
            return list(islice(found, max(limit, 0)))

        return self._read(search) if text.strip() else []

    def version(self, source: str) -> str:
        """A key that changes whenever the document's passages do; empty if the file has gone."""
        return self._read(lambda snapshot: file.content if (file := snapshot.files.get(source)) else "")

    def sources(self) -> list[str]:
        """The files that were read, in order of name."""
        return self._read(lambda snapshot: list(snapshot.sources))

    def text(self, source: str) -> str:
        """A document's whole text, from the index. Raises `NotFoundError` for any other name."""
        text = self._read(lambda snapshot: snapshot.catalog.text(_id_of(source, snapshot)))
        if text is None:
            raise UnavailableError(f"{source!r} is being indexed. Try again in a moment.")
        return text

    def path(self, source: str) -> Path | None:
        """A document's file, or None on a replica without it. Raises `NotFoundError` for any other name."""
        self._read(lambda snapshot: _id_of(source, snapshot))
        return self._upkeep.path(source)

    def passages(self, source: str) -> list[Passage]:
        """A document's passages in order. Raises `NotFoundError` for any other name."""
        return self._read(lambda snapshot: snapshot.catalog.passages_in(_id_of(source, snapshot)))

    def block(self, source: str, block: int) -> list[Passage]:
        """All the passages of one table, list, paragraph or piece of code; none if the file has gone."""

        def find(snapshot: Snapshot) -> list[Passage]:
            file = snapshot.files.get(source)
            return snapshot.catalog.passages_in(file.id, block) if file else []

        return self._read(find)

    def stretch(self, source: str, first: int, last: int) -> list[Passage]:
        """A document's passages from one position to another, both included; none if the file has gone."""

        def find(snapshot: Snapshot) -> list[Passage]:
            file = snapshot.files.get(source)
            return snapshot.catalog.passages_between(file.id, first, last) if file else []

        return self._read(find)

    def similarities(self, query: str, passages: Sequence[Passage]) -> list[float]:
        """The cosine of the query and each passage. A passage that has no stored vector is embedded now."""
        texts = [searchable_text(passage) for passage in passages]
        vectors = self._upkeep.retry_after_rebuild(lambda: self._upkeep.table.of_texts(texts))
        return [float(vector @ self._embed_query(query)) for vector in vectors]

    def rarity(self, terms: Iterable[str]) -> dict[str, float]:
        """Each term's inverse document frequency. One that is not in the corpus has the highest."""
        wanted = list(terms)
        return self._recall(lambda snapshot: {term: snapshot.keywords.rarity(term) for term in wanted})

    def knows(self, term: str) -> bool:
        """Whether some passage has this term, as `terms` gives it."""
        return self._recall(lambda snapshot: snapshot.keywords.count(term) > 0)

    def corrected(self, query: str) -> str:
        """The query with each likely typo replaced by the corpus's word, and all else as it was typed."""
        return self._recall(lambda snapshot: spelling.corrected(query, snapshot))

    def _read(self, read: Callable[[Snapshot], T]) -> T:
        """Read from one generation. If another process replaces it meanwhile, read again."""

        def steadily() -> T:
            for _ in range(_TRIES):
                snapshot = self._upkeep.readable()
                result = read(snapshot)
                if self._upkeep.snapshot().generation == snapshot.generation:
                    break
            return result

        return self._upkeep.retry_after_rebuild(steadily)

    def _recall(self, read: Callable[[Snapshot], T]) -> T:
        """Statistics may be a moment old, so they are not worth a trip to the database to check."""
        return self._upkeep.retry_after_rebuild(lambda: read(self._upkeep.latest()))

    def _nearest(self, vector: Vectors, limit: int) -> list[list[int]]:
        table = self._upkeep.table
        space = table.space()
        try:
            return table.nearest(space, vector, limit)
        except LostVectorsError:
            self._upkeep.embedding.refill(space.collection)
            return table.nearest(table.space(), vector, limit)

    def _probe(self) -> None:
        if (vector := self._upkeep.table.sample()) is not None:
            self._nearest(vector, 1)


def _id_of(source: str, snapshot: Snapshot) -> int:
    if source not in snapshot.files or source in snapshot.problems:
        raise NotFoundError(f"No document is called {source!r}. Give its path from the corpus folder, with '/'.")
    return snapshot.files[source].id
