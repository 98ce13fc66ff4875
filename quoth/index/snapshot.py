"""What is held in memory about one generation of the index."""

from collections.abc import Sequence

from quoth.documents.passage import Passage
from quoth.errors import NotFoundError
from quoth.index.catalog import Catalog, FileRecord
from quoth.index.keywords import Keywords
from quoth.index.language import is_mostly_foreign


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
        self.left_out = {file.source: file.left_out.split("\n") for file in records if file.left_out}
        self.unread = [file for file in records if file.retry_at or not file.content]  # and may be read another time
        self.passages = sum(file.passages for file in records)
        self.mostly_foreign = is_mostly_foreign((file.passages, bool(file.not_english)) for file in records)

    def id_of(self, source: str) -> int:
        """The id of a file that was read. Raises `NotFoundError` for any other name."""
        if source not in self.files or source in self.problems:
            raise NotFoundError(f"No document is called {source!r}. Give its path from the corpus folder, with '/'.")
        return self.files[source].id

    def named(self, sources: Sequence[str]) -> list[FileRecord] | None:
        """These files, or None, which stands for all, if none is named."""
        return [self.files[name] for name in dict.fromkeys(sources) if name in self.files] if sources else None

    def fetch(self, keys: Sequence[int]) -> list[Passage]:
        """The passages in the order given, less any that another process has just replaced."""
        found = self.catalog.passages(keys)
        return [found[key] for key in keys if key in found]
