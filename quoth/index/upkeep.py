"""Everything that writes to the index: bringing it up to date, and mending it."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from quoth.documents.files.discovery import FileStat, Listing
from quoth.errors import QuothError
from quoth.index.activity import Activity
from quoth.index.back_ends import database_for, vector_store_for
from quoth.index.catalog import Catalog
from quoth.index.catalog_writes import retry_now
from quoth.index.embedding import EmbeddingWorker, VectorPolicy
from quoth.index.freshness import FILES_WAIT, Freshness
from quoth.index.language import CHOSE_MULTILINGUAL, wrong_language_note
from quoth.index.report import IndexReport
from quoth.index.several_folders import corpus_folder
from quoth.index.snapshot import Snapshot
from quoth.index.stores import DamagedError, LostVectorsError
from quoth.index.vectors import VectorTable
from quoth.index.watching import WatchedFolder
from quoth.models.protocols import ChooseModels, Embedder
from quoth.progress import Progress
from quoth.records import notice
from quoth.settings import Settings

T = TypeVar("T")


class Upkeep:
    """Owns the stores of one corpus's index."""

    def __init__(
        self, settings: Settings, embedder: Embedder, progress: Progress, waiting: VectorPolicy, choose: ChooseModels
    ) -> None:
        self._settings = settings
        self._waiting = waiting
        self._choose_models = choose
        self._has_chosen, self._choosing = False, threading.Lock()
        self._news: list[dict[str, str]] = []
        self._database = database_for(settings)
        self._store = vector_store_for(settings)
        self._catalog = Catalog(self._database)
        self.activity = Activity(progress)
        self._freshness = Freshness(self._catalog, self.snapshot, self.activity)
        self.table = VectorTable(self._database, self._store, embedder)
        self.embedding = EmbeddingWorker(self._catalog, self.table, embedder, self.activity)
        folder = cache(lambda: corpus_folder(settings))  # made on first use, since a bad pattern raises
        self._folder = WatchedFolder(lambda: folder().scan())
        self._snapshot: Snapshot | None = None
        self._resets = 0
        self._embedded_told = self._repairs_told = 0

    def snapshot(self) -> Snapshot:
        """The present generation, whole or not."""
        return self._snapshot_of(self._catalog.state()[0])

    def readable(self) -> Snapshot:
        """The present generation. If the index is new or being rebuilt, the files are read first."""
        self._database.reopen_if_replaced()
        generation, settled = self._catalog.state()
        if not settled:
            return self._follow_files()[1]
        self._models_for(snapshot := self._snapshot_of(generation))
        return snapshot

    def latest(self) -> Snapshot:
        """The generation last seen, without asking the database."""
        return self._snapshot or self.readable()

    def refresh(self) -> IndexReport:
        """Bring the passages and vectors up to date."""
        report, snapshot = self._follow_files()
        report.vectors_missing = self.embedding.catch_up(snapshot.generation, self._waiting)
        report.passages = snapshot.passages
        report.unchanged = len(snapshot.sources) - len(report.added) - len(report.changed)
        report.skipped |= snapshot.problems
        report.problems += snapshot.problems
        report.notes = dict(snapshot.notes)
        report.left_out = dict(snapshot.left_out)
        if snapshot.mostly_foreign and (choice := self._choose_models(True)).language == "english":
            report.wrong_language, report.language_note = True, wrong_language_note(choice)
        report._news = self._news
        embedded, repairs = self.embedding.embedded, self._resets + self.embedding.repairs
        report.embedded, self._embedded_told = embedded - self._embedded_told, embedded
        report.rebuilt, self._repairs_told = repairs > self._repairs_told, repairs
        return report

    def retry_after_rebuild(self, work: Callable[[], T]) -> T:
        """Do the work. If it meets damage, start the index afresh and do it once more."""
        resets = self._resets
        try:
            return work()
        except DamagedError:
            if not self._has_files():
                raise
        self.embedding.stop()
        with self._database.lock("files", FILES_WAIT):
            if resets == self._resets and not self._database.reopen_if_replaced():  # or else someone was quicker
                self._reset()
                self._resets += 1
        self.embedding.catch_up(self._follow_files()[1].generation, self._waiting)
        return work()

    def start_afresh(self) -> None:
        """Throw the index away, provided that there are files to build it from."""
        if not self._has_files():
            raise self._empty({})
        self.embedding.stop()
        with self._database.lock("vectors"), self._database.lock("files", FILES_WAIT):
            self._reset()

    def path(self, source: str) -> Path | None:
        """Where a file of the corpus is on this machine."""
        stat = self._folder.scan().files.get(source) if self._is_given_files() else None
        return Path(stat.path) if stat else None

    def verify(self) -> None:
        """Raise `DamagedError` for damage anywhere in the database, and have passing problems tried again."""
        self._database.verify()
        self._catalog.verify()
        if self._has_files():
            retry_now(self._database)

    def mend_collections(self) -> None:
        """Give up each lost Chroma collection, whichever embedder's it is. The next refresh fills a new one."""
        for collection, vector in self.table.samples():
            try:
                self._store.nearest(collection, vector, 1)
            except LostVectorsError:
                self.embedding.replace_collection(collection)

    def check_stores(self) -> None:
        """Raise `QuothError` if a server that the index is kept on cannot be used."""
        if self._settings.postgres_url:
            self._catalog.state()
        self._store.check()

    def close(self) -> None:
        """Stop the background work and let go of the stores."""
        self.embedding.stop()
        self._folder.close()
        self._store.close()
        self._database.close()

    def _snapshot_of(self, generation: str) -> Snapshot:
        snapshot = self._snapshot
        if snapshot is None or snapshot.generation != generation:
            snapshot = self._snapshot = Snapshot(self._catalog, generation)
        return snapshot

    def _is_given_files(self) -> bool:
        # A replica told only the corpus's name must not index its working directory over the shared index.
        settings = self._settings
        only_named = settings.postgres_url and settings.corpus_name and "corpus" not in settings.model_fields_set
        return settings.corpus.exists() and not only_named

    def _follow_files(self) -> tuple[IndexReport, Snapshot]:
        shared = bool(self._settings.postgres_url)
        listing = Listing() if shared and not self._is_given_files() else self._folder.scan()
        self._database.reopen_if_replaced()
        generation, settled = self._catalog.state()
        if shared and not listing.files:
            # A replica without the files, or with a volume not yet mounted, must not take that for a deletion.
            report, snapshot = IndexReport(unfinished=not settled), self._snapshot_of(generation)
        elif self._freshness.is_current(listing.files, self._snapshot_of(generation)):
            report, snapshot = IndexReport(), self._snapshot_of(generation)
        else:
            report, snapshot = self._freshness.update(self._files), self.snapshot()
        if not snapshot.passages:
            raise self._empty(listing.problems | snapshot.problems)
        report.skipped, report.problems = dict(listing.skipped), list(listing.problems)
        self._models_for(snapshot)
        return report, snapshot

    def _models_for(self, snapshot: Snapshot) -> None:
        """Have the models chosen, before any vector is made or looked for."""
        with self._choosing:
            if snapshot.passages and not self._has_chosen:
                language, self._has_chosen = self._choose_models(snapshot.mostly_foreign).language, True
                if (self._settings.language, language) == ("auto", "multilingual") and self.table.is_new():
                    self._news.append(notice("language", CHOSE_MULTILINGUAL))

    def _files(self) -> dict[str, FileStat]:
        files = self._folder.scan().files
        if self._settings.postgres_url and not files:
            raise self._empty({})
        return files

    def _has_files(self) -> bool:
        return self._is_given_files() and bool(self._folder.scan().files)

    def _reset(self) -> None:
        collections = []
        with suppress(QuothError):  # the list may be part of what is damaged
            collections = self._database.execute("SELECT collection FROM spaces")
        self._store.close()
        self._database.reset()
        self._snapshot = None
        for (collection,) in collections:
            self._store.drop(collection)

    def _empty(self, problems: dict[str, str]) -> QuothError:
        settings = self._settings
        message = f"The corpus {settings.corpus_key} has no text to answer from."
        if problems:
            source, reason = next(iter(problems.items()))
            return QuothError(f"{message} {source} was skipped: {reason}")
        if settings.postgres_url:
            return QuothError(f"{message} Run `quoth index` where the documents are, with the same QUOTH_CORPUS_NAME.")
        if settings.include or settings.exclude:
            return QuothError(f"{message} Check the include and exclude patterns, or name a folder with --corpus.")
        return QuothError(f"{message} Put documents in it, or name another folder with --corpus.")
