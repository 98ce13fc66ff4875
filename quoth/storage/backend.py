"""Threads, memory, grids and locks: in SQLite in the home, or in PostgreSQL when `postgres_url` is set."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from quoth.errors import NotWipedError, QuothError
from quoth.forking import refuse_if_forked
from quoth.locks import LockTimeoutError
from quoth.settings import Settings
from quoth.storage.database import Migrations
from quoth.storage.grids import GRID_MIGRATIONS, GridStore
from quoth.storage.ids import ThreadKey
from quoth.storage.memory import Memory
from quoth.storage.sqlite import SqliteDatabase
from quoth.storage.transcripts import MIGRATIONS, Transcripts

if TYPE_CHECKING:
    from langgraph.store.base import BaseStore

    from quoth.storage.checkpointer import Checkpointer
    from quoth.storage.postgres import PostgresDatabase
    from quoth.storage.savers import PostgresSavers, SqliteSavers

DATABASE_FILE = "threads.sqlite"
_TABLES_WITH_TEXT = (
    "quoth_threads",
    "quoth_turns",
    "quoth_marks",
    "checkpoints",
    "checkpoint_blobs",
    "checkpoint_writes",
    "store",
)


class Storage:
    """The threads' database and what is kept in it. It opens on first use; listing threads imports no LangGraph."""

    def __init__(self, settings: Settings, store: "BaseStore | None" = None) -> None:
        """A `store` takes the place of the built-in one for memory."""
        self.settings = settings
        self.database = _database(settings, "threads", MIGRATIONS)
        self.transcripts = Transcripts(self.database)
        self.grids = GridStore(_database(settings, "grids", GRID_MIGRATIONS), settings.corpus_key)
        self._given_store = store
        self._held_on_main: set[ThreadKey] = set()

    @cached_property
    def checkpointer(self) -> "Checkpointer":
        """Keyed by `configurable.owner` and `configurable.thread_id`."""
        from quoth.storage.checkpointer import Checkpointer

        return Checkpointer(self._savers.saver, self.transcripts, self.settings)

    @cached_property
    def store(self) -> "BaseStore":
        """The store that was given, or else LangGraph's own in this database."""
        from quoth.storage.savers import LazyStore

        return LazyStore(self._savers.batch) if self._given_store is None else self._given_store

    @cached_property
    def memory(self) -> Memory:
        """Preferences and episodes."""
        return Memory(self.store, self.settings, wipe=self.reclaim if self._given_store is None else None)

    @contextmanager
    def lock(self, key: ThreadKey) -> Iterator[None]:
        """Wait for the turns and changes that came first on this thread, in any process."""
        refuse_if_forked()
        # The main thread can only be waiting for itself. A pool's worker may hold a lock for another request.
        on_main = threading.current_thread() is threading.main_thread()
        if on_main and key in self._held_on_main:
            raise QuothError(f"A stream is still open on thread '{key.thread_id}'. Finish it or close() it first.")
        with self.database.lock(key.stored):
            if on_main:
                self._held_on_main.add(key)
            try:
                yield
            finally:
                self._held_on_main.discard(key)

    def is_locked(self, key: ThreadKey) -> bool:
        """Whether a turn or a change is running on this thread now, in any process."""
        try:
            with self.database.lock(key.stored, timeout=0):
                return False
        except LockTimeoutError:
            return True

    def reclaim(self) -> None:
        """Wipe what was deleted and give its space back. Raises `NotWipedError` if it is still on disk."""
        if not self.database.reclaim(_TABLES_WITH_TEXT):
            raise NotWipedError(
                f"It is gone from quoth, but its text is still on disk, because another program is reading "
                f"{self.settings.home / DATABASE_FILE}. Close that program, "
                "then run: quoth threads prune --older-than 9999d"
            )

    def check(self) -> None:
        """Open the database. Raises `QuothError` if it cannot be used."""
        self.database.execute("SELECT 1")

    def close(self) -> None:
        """Close the databases."""
        self.database.close()
        self.grids.database.close()

    @cached_property
    def _savers(self) -> "SqliteSavers | PostgresSavers":
        from quoth.storage.savers import PostgresSavers, SqliteSavers

        database = self.database
        return SqliteSavers(database) if isinstance(database, SqliteDatabase) else PostgresSavers(database)


def _database(settings: Settings, part: str, migrations: Migrations) -> "SqliteDatabase | PostgresDatabase":
    if not settings.postgres_url:
        return SqliteDatabase(settings.home / f"{part}.sqlite", migrations, private=True)
    from quoth.storage.postgres import PostgresDatabase

    return PostgresDatabase(settings.postgres_url, part, migrations, settings.store_timeout)
