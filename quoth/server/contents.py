"""What the corpus holds now, for the page's library."""

import asyncio

from pydantic import BaseModel, Field

from quoth.index.index import Index
from quoth.index.protocol import SearchIndex

_PATIENCE_SECONDS = 1.0


class Indexing(BaseModel):
    """Work on the index that is not finished."""

    task: str
    done: int
    total: int = Field(description="0 if it is not known.")


class Contents(BaseModel):
    """Every document, and every file that is not one."""

    version: str = Field("", description="Changes whenever a document does.")
    documents: list[str] = []
    skipped: dict[str, str] = Field({}, description="Why each file or folder was not read.")
    partly_read: dict[str, list[str]] = Field({}, description="What was left out of each document that has gaps.")
    indexing: Indexing | None = None


class ContentsWatch:
    """Lists the corpus. Callers share one refresh; while a long one runs they get the last list and its progress."""

    def __init__(self, index: SearchIndex) -> None:
        self._index = index
        self._refresh: asyncio.Future[Contents] | None = None
        self._last = Contents()

    async def current(self) -> Contents:
        """The contents, within about a second."""
        if self._refresh is None or self._refresh.done():
            self._refresh = asyncio.ensure_future(asyncio.to_thread(self._read))
        refresh = self._refresh
        await asyncio.wait([refresh], timeout=_PATIENCE_SECONDS)
        if refresh.done():
            self._last = refresh.result()
        progress = self._index.progress if isinstance(self._index, Index) else None
        task, done, total = progress or ("Reading files", 0, 0)
        if progress or not refresh.done():
            return self._last.model_copy(update={"indexing": Indexing(task=task, done=done, total=total)})
        return self._last

    def _read(self) -> Contents:
        if not isinstance(self._index, Index):
            return Contents(documents=self._index.sources())
        report = self._index.refresh(pause_embedding=False)
        waiting = Indexing(task="Embedding passages", done=0, total=report.vectors_missing)
        return Contents(
            version=self._index.generation,
            documents=self._index.sources(),
            skipped=report.skipped,
            partly_read=report.notes,
            indexing=waiting if report.vectors_missing or report.unfinished else None,
        )
