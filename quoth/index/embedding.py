"""Keeping the vectors in step with the passages: at once, only if that is quick, or in the background."""

import atexit
import logging
import math
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from quoth.documents.passage import searchable_text
from quoth.errors import QuothError
from quoth.forking import is_forked
from quoth.index.activity import Activity
from quoth.index.catalog import Catalog, batches
from quoth.index.stores import DamagedError, LostVectorsError
from quoth.index.vectors import FILED_AT_ONCE, Gap, Space, VectorTable
from quoth.locks import LockTimeoutError
from quoth.models.protocols import Embedder

VectorPolicy = Literal["wait", "skip", "background"]

PATIENCE = 10.0  # seconds of embedding that a question waits for, unless it waits for all
_NEVER_QUICK = 10_000  # so many vectors take too long with any embedder, so none is loaded to find out
_SAMPLE = 32
_FILING_SECONDS = 0.001  # for one vector
_BATCH = 256
_BACKGROUND_BATCH = 16  # small, since a question that arrives shares the cores with the batch under way
_QUIET = 1.0  # the background work holds off for this many seconds after a search
_LONGEST_PAUSE = 3.0  # and goes on after this many, however busy things are

log = logging.getLogger(__name__)


class EmbeddingWorker:
    """Embeds and files what is missing. One thread of one process does so at a time."""

    def __init__(self, catalog: Catalog, table: VectorTable, embedder: Embedder, activity: Activity) -> None:
        self._catalog = catalog
        self._table = table
        self._embedder = embedder
        self._activity = activity
        self._seconds_each: float | None = None
        self._postponed: tuple[object, int] = (None, 0)  # how things stood when last found too slow, and the gaps then
        self._searched_at = -math.inf
        self._worker: threading.Thread | None = None
        self._starting = threading.Lock()
        self._stopping = threading.Event()
        self._damage: DamagedError | None = None
        self.embedded = 0
        self.repairs = 0

    def catch_up(self, generation: str, waiting: VectorPolicy) -> int:
        """Make the missing vectors, as far as `waiting` allows. Gives the number still missing."""
        if damage := self._damage:
            self._damage = None
            raise damage
        space = self._table.space()
        missing = 0 if space.complete_at == generation else self._make_missing(generation, space, waiting)
        if not missing:
            self._table.drop_unused_embedders()
        return missing

    def refill(self, collection: int) -> None:
        """Replace a lost collection from the stored vectors."""
        self.replace_collection(collection)
        space = self._table.space()
        self._fill([gap for gap in self._table.gaps(space) if gap.stored], space.collection)

    def replace_collection(self, collection: int) -> None:
        """Start an empty collection in place of a lost one."""
        self._table.replace_collection(collection)
        self.repairs += 1

    def pause(self) -> None:
        """Hold the background work off for a moment, since a question is being answered."""
        self._searched_at = time.monotonic()

    def stop(self) -> None:
        """End the background work. What it has embedded is kept."""
        if is_forked():
            return  # the worker is the parent's
        with self._starting:
            if self._worker:
                self._stopping.set()
                self._worker.join()
                self._worker = self._damage = None
                self._stopping.clear()
                atexit.unregister(self.stop)

    def _make_missing(self, generation: str, space: Space, waiting: VectorPolicy) -> int:
        if waiting == "wait":
            with self._catalog.database.lock("vectors"):
                self._finish()
            return 0
        postponed_at, missing = self._postponed
        if postponed_at != (generation, space):
            gaps = self._table.gaps(space)
            missing = 0 if self._finished_quickly(gaps) else len(gaps)
            self._postponed = ((generation, space) if missing else None, missing)
        if missing and waiting == "background":
            self._start_worker()
        return missing

    def _finished_quickly(self, gaps: Sequence[Gap]) -> bool:
        if len(gaps) > _NEVER_QUICK:
            return False
        # Someone else with few gaps to fill will soon be done. With many, there is no use in waiting.
        timeout = PATIENCE if len(gaps) <= _BATCH else 0
        with suppress(LockTimeoutError), self._catalog.database.lock("vectors", timeout):
            if self._estimate(gaps) <= PATIENCE:
                self._finish()
                return True
        return False

    def _estimate(self, gaps: Sequence[Gap]) -> float:
        new = [gap for gap in gaps if not gap.stored]
        if self._seconds_each is None and len(new) > _SAMPLE:
            sample = new[:: len(new) // _SAMPLE][:_SAMPLE]
            self._embedder.embed_query("load the model before the clock starts")
            start = time.monotonic()
            self._embed(sample)
            self._seconds_each = (time.monotonic() - start) / len(sample)
        return len(new) * (self._seconds_each or 0) + len(gaps) * _FILING_SECONDS

    def _finish(self) -> None:
        """Go on until the vectors match the passages, which may change meanwhile. The lock must be held."""
        repaired = False
        while not self._is_stopped():
            generation, _ = self._catalog.state()
            space = self._table.space()
            if space.complete_at == generation:
                return
            try:
                self._table.prune(space.collection)
                self._fill(self._table.gaps(space), space.collection)
            except LostVectorsError:
                if repaired:
                    raise
                repaired = True
                self.replace_collection(space.collection)
            else:
                if not self._is_stopped():
                    self._table.mark_complete(space.collection, generation)

    def _fill(self, gaps: Sequence[Gap], collection: int) -> None:
        in_background = threading.current_thread() is self._worker
        done = 0
        with self._activity.reporting(quietly=in_background) as progress:
            for group in batches(gaps, FILED_AT_ONCE // 4 if in_background else FILED_AT_ONCE):
                new = [gap for gap in group if not gap.stored]
                for batch in batches(new, _BACKGROUND_BATCH if in_background else _BATCH):
                    if in_background and not self._wait_for_quiet():
                        return
                    progress("Embedding passages", done, len(gaps))
                    self._embed(batch)
                    done += len(batch)
                if self._is_stopped():
                    return
                self._table.copy_to_chroma([gap.digest for gap in group], collection)
                done += len(group) - len(new)
                progress("Embedding passages", done, len(gaps))

    def _embed(self, gaps: Sequence[Gap]) -> None:
        passages = self._catalog.passages([gap.key for gap in gaps])
        if texts := {gap.digest: searchable_text(passages[gap.key]) for gap in gaps if gap.key in passages}:
            self._table.keep(list(texts), self._embedder.embed_passages(list(texts.values())))
            self.embedded += len(texts)

    def _is_stopped(self) -> bool:
        return self._stopping.is_set() and threading.current_thread() is self._worker

    def _wait_for_quiet(self) -> bool:
        latest = time.monotonic() + _LONGEST_PAUSE
        while (pause := min(self._searched_at + _QUIET, latest) - time.monotonic()) > 0:
            if self._stopping.wait(pause):
                break
        return not self._stopping.is_set()

    def _start_worker(self) -> None:
        with self._starting:
            if self._worker is None:
                atexit.register(self.stop)  # ONNX Runtime aborts if the interpreter ends during a batch
            if self._worker is None or not self._worker.is_alive():
                self._worker = threading.Thread(target=self._work, name="quoth-embedding", daemon=True)
                self._worker.start()

    def _work(self) -> None:
        try:
            with suppress(LockTimeoutError), self._catalog.database.lock("vectors", 0):
                self._finish()
        except DamagedError as error:
            self._damage = error  # for the next refresh, which can mend it
        except QuothError as error:
            log.warning("Embedding in the background stopped, and starts again with the next question. %s", error)
