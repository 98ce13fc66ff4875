"""What is held in memory about one generation of the index."""

from collections.abc import Sequence

from quoth.documents.passage import Passage
from quoth.index.catalog import Catalog
from quoth.index.keywords import Keywords


class Snapshot:
    """The list of files and the keyword statistics. It is replaced, never changed."""

    def __init__(self, catalog: Catalog, generation: str) -> None:
        self.catalog = catalog
        self.generation = generation
        self.files = catalog.files()
        records = list(self.files.values())
        self.keywords = Keywords(catalog.database, records)
        self.sources = [file.source for file in records if not file.problem]
        self.problems = {file.source: file.problem for file in records if file.problem}
        self.notes = {file.source: file.notes.split("\n") for file in records if file.notes}
        self.passages = sum(file.passages for file in records)
        self.mostly_foreign = 2 * sum(file.passages for file in records if file.not_english) > self.passages

    def ids(self, sources: Sequence[str]) -> list[int] | None:
        """The ids of these files, or None, which stands for all, if none is named."""
        return [self.files[name].id for name in dict.fromkeys(sources) if name in self.files] if sources else None

    def fetch(self, keys: Sequence[int]) -> list[Passage]:
        """The passages in the order given, less any that another process has just replaced."""
        found = self.catalog.passages(keys)
        return [found[key] for key in keys if key in found]
