"""LangGraph's own savers and stores, made to share a quoth database's connections and transactions."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.store.base import BaseStore, Op, Result

from quoth.errors import missing_extra
from quoth.storage.checkpointer import strict_serializer
from quoth.storage.sqlite import SqliteDatabase

if TYPE_CHECKING:
    from quoth.storage.postgres import PostgresDatabase


class _JoiningSaver(SqliteSaver):
    @contextmanager
    def cursor(self, transaction: bool = True) -> Iterator[sqlite3.Cursor]:
        """Leave the commit to the transaction around the call."""
        yield self.conn.cursor()


class SqliteSavers:
    """The saver and the store in the home's database, each lent for the length of a block."""

    def __init__(self, database: SqliteDatabase) -> None:
        self._database = database
        self._serde = strict_serializer()
        self._store: Any = None
        self._prepared = False

    def _prepare(self) -> None:
        """Make LangGraph's tables if they are missing."""
        if self._prepared:
            return
        from langgraph.store.sqlite.base import MIGRATIONS

        with self._database.connection() as connection:
            SqliteSaver(connection).setup()
        # SqliteStore.setup commits step by step, so a crash or a second process could leave it stuck halfway.
        with self._database.transaction() as connection:
            connection.execute("CREATE TABLE IF NOT EXISTS store_migrations (v INTEGER PRIMARY KEY)")
            (done,) = connection.execute("SELECT COUNT(*) FROM store_migrations").fetchone()
            for version, statement in enumerate(MIGRATIONS[done:], done):
                connection.execute(statement)
                connection.execute("INSERT INTO store_migrations VALUES (?)", [version])
        self._prepared = True

    @contextmanager
    def saver(self, writing: str | None = None) -> Iterator[BaseCheckpointSaver[Any]]:
        self._prepare()
        with self._database.transaction(writing) if writing else self._database.connection() as connection:
            yield _JoiningSaver(connection, serde=self._serde)

    @contextmanager
    def store(self) -> Iterator[BaseStore]:
        from langgraph.store.sqlite import SqliteStore

        self._prepare()
        with self._database.connection() as connection:
            if self._store is None or self._store.conn is not connection:
                self._store = SqliteStore(connection)
                self._store.is_setup = True
            yield self._store


class PostgresSavers:
    """The saver and the store in a PostgreSQL database, each lent for the length of a block."""

    def __init__(self, database: "PostgresDatabase") -> None:
        try:
            from langgraph.checkpoint.postgres import PostgresSaver
            from langgraph.store.postgres import PostgresStore
        except ImportError as error:
            raise missing_extra("postgres") from error
        self._database = database
        self._serde = strict_serializer()
        self._saver: Any = PostgresSaver
        self._store: Any = PostgresStore
        self._prepared = False

    def _prepare(self) -> None:
        """Make LangGraph's tables if they are missing. Replicas that start together take turns."""
        if self._prepared:
            return
        with self._database.lock("\nsetup"), self._database.connection() as connection:  # no thread has this name
            self._saver(connection).setup()
            self._store(connection).setup()
        self._prepared = True

    @contextmanager
    def saver(self, writing: str | None = None) -> Iterator[BaseCheckpointSaver[Any]]:
        self._prepare()
        with self._database.transaction(writing) if writing else self._database.connection() as connection:
            yield self._saver(connection, serde=self._serde)

    @contextmanager
    def store(self) -> Iterator[BaseStore]:
        self._prepare()
        with self._database.connection() as connection:
            yield self._store(connection)


class LentStore(BaseStore):
    """A store that borrows the real one for each batch, and so opens nothing until it is used."""

    def __init__(self, open_store: Callable[[], AbstractContextManager[BaseStore]]) -> None:
        self._open_store = open_store

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        with self._open_store() as store:
            return store.batch(ops)

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, ops)
