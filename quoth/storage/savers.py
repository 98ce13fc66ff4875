"""LangGraph's own savers and stores, made to share a quoth database's connections and transactions."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.store.base import BaseStore, Op, Result

from quoth.extras import missing_extra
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
    """The saver and the store in the home's database. The saver is lent for the length of a block."""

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

    def batch(self, ops: Sequence[Op]) -> list[Result]:
        """Run operations on the store. One damaged entry would fail every search, so such entries are erased."""
        from langgraph.store.sqlite import SqliteStore

        self._prepare()
        with self._database.connection() as connection:
            if self._store is None or self._store.conn is not connection:
                self._store = SqliteStore(connection)
                self._store.is_setup = True
            try:
                return list(self._store.batch(ops))
            except ValueError:
                if not connection.execute("DELETE FROM store WHERE NOT json_valid(CAST(value AS TEXT))").rowcount:
                    raise
            logging.getLogger(__name__).warning("A damaged preference or episode was erased from the memory.")
            return list(self._store.batch(ops))


class PostgresSavers:
    """The saver and the store in a PostgreSQL database. The saver is lent for the length of a block."""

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

    def batch(self, ops: Sequence[Op]) -> list[Result]:
        """Run operations on the store."""
        self._prepare()
        # The store sends a pipeline, and only a transaction keeps a pooler from changing sessions in the middle.
        with self._database.transaction() as connection:
            return list(self._store(connection).batch(ops))


class LazyStore(BaseStore):
    """A store that hands each batch on, and so opens nothing until it is used."""

    def __init__(self, run: Callable[[Sequence[Op]], list[Result]]) -> None:
        self._run = run

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return self._run(list(ops))

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, ops)
