"""The searches and look-ups that need no vectors, on an index wherever it is kept."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import TypeVar

from quoth.documents.passage import Passage
from quoth.errors import UnavailableError
from quoth.index import spelling
from quoth.index.snapshot import Snapshot
from quoth.index.stores import keys_in
from quoth.index.terms import content_terms, terms

T = TypeVar("T")


class Lookups(ABC):
    """The base of `Index` and `DocumentsIndex`. Each says where its snapshot comes from."""

    def by_keywords(self, query: str, limit: int, sources: Sequence[str] = ()) -> list[Passage]:
        """The passages that share terms with the query, best first by BM25. `sources` keeps to those files."""

        def search(snapshot: Snapshot) -> list[Passage]:
            # Letter case must not sway the ranking, so CamelCase is split only to find a name that is not there whole.
            wanted = content_terms(query.lower())
            if not all(map(snapshot.keywords.count, wanted)):
                wanted = content_terms(query)
            return snapshot.fetch(snapshot.keywords.best(wanted or terms(query), limit, snapshot.named(sources)))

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
        text = self._read(lambda snapshot: snapshot.catalog.text(snapshot.id_of(source)))
        if text is None:
            raise UnavailableError(f"{source!r} is being indexed. Try again in a moment.")
        return text

    def passages(self, source: str) -> list[Passage]:
        """A document's passages in order. Raises `NotFoundError` for any other name."""
        return self._read(lambda snapshot: snapshot.catalog.passages_in(keys_in(snapshot.id_of(source))))

    def block(self, source: str, block: int) -> list[Passage]:
        """All the passages of one table, list, paragraph or piece of code; none if the file has gone."""

        def find(snapshot: Snapshot) -> list[Passage]:
            file = snapshot.files.get(source)
            return snapshot.catalog.passages_in(keys_in(file.id), block) if file else []

        return self._read(find)

    def stretch(self, source: str, first: int, last: int) -> list[Passage]:
        """A document's passages from one position to another, both included; none if the file has gone."""

        def find(snapshot: Snapshot) -> list[Passage]:
            file = snapshot.files.get(source)
            return snapshot.catalog.passages_in(keys_in(file.id, first, last)) if file else []

        return self._read(find)

    def rarity(self, terms: Iterable[str]) -> dict[str, float]:
        """Each term's inverse document frequency. One that is not in the corpus has the highest."""
        wanted = list(terms)
        return self._read_statistics(lambda snapshot: {term: snapshot.keywords.rarity(term) for term in wanted})

    def knows(self, term: str) -> bool:
        """Whether some passage has this term, as `terms` gives it."""
        return self._read_statistics(lambda snapshot: snapshot.keywords.count(term) > 0)

    def corrected(self, query: str) -> str:
        """The query with each likely typo replaced by the corpus's word, and all else as it was typed."""
        return self._read_statistics(lambda snapshot: spelling.corrected(query, snapshot))

    @abstractmethod
    def _read(self, read: Callable[[Snapshot], T]) -> T:
        """Call `read` on the present snapshot."""

    def _read_statistics(self, read: Callable[[Snapshot], T]) -> T:
        """The same for statistics, which may be a moment old."""
        return self._read(read)
