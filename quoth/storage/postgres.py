"""A PostgreSQL database with numbered migrations, a deadline on every wait, and advisory locks."""

import hashlib
import logging
import math
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from quoth.errors import QuothError, UnavailableError, missing_extra
from quoth.forking import is_forked, refuse_if_forked
from quoth.locks import LONGEST_WAIT, LockWait, thread_lock
from quoth.storage.database import Migrations, SqlRow, pending_statements

try:
    import psycopg
    from psycopg.conninfo import conninfo_to_dict
    from psycopg_pool import ConnectionPool, PoolTimeout

    from quoth.storage.postgres_connection import TimedConnection, is_shared
except ImportError as error:
    raise missing_extra("postgres") from error

# Locks have a pool of their own, so that their holders never wait for each other's connections.
_POOL_SIZES = {"work": 6, "locks": 32}
_SLOW_WORK = 600.0  # seconds, for a migration or a vacuum


class PostgresDatabase:
    """One part of quoth's tables, such as "threads". Each part has its own format, kept in `quoth_formats`."""

    _locked_thing = "this thread"  # in the message of a wait

    def __init__(
        self, url: str, part: str, migrations: Migrations, timeout: float, *, own_schema: bool = False
    ) -> None:
        """With `own_schema`, the part's tables are in a schema of its name, and statements see only those."""
        try:
            given = conninfo_to_dict(url)
        except psycopg.Error:
            # The parser's own message may repeat the password.
            raise QuothError("postgres_url is not valid. Write it as postgresql://user@host:5432/database.") from None
        self._url, self._part, self._migrations, self._timeout = url, part, migrations, timeout
        self._where = f"PostgreSQL at {given.get('host', 'localhost')}:{given.get('port', 5432)}"
        self._options: dict[str, Any] = {"autocommit": True, "connect_timeout": math.ceil(timeout)}
        self._guard = threading.Lock()
        self._pools: dict[str, ConnectionPool[TimedConnection]] = {}
        self._mine = threading.local()
        self._own_schema = own_schema
        self._held: dict[str, tuple[TimedConnection, threading.Lock]] = {}

    @contextmanager
    def connection(self, *, patient: bool = False) -> Iterator[TimedConnection]:
        """A connection in autocommit mode, or that of this thread's transaction. A `patient` one waits for minutes."""
        refuse_if_forked()
        with self._explained(), ExitStack() as stack:
            connection = getattr(self._mine, "connection", None) or stack.enter_context(self._borrow("work"))
            if patient:
                stack.callback(setattr, connection, "patience", connection.patience)
                connection.patience = _SLOW_WORK
            yield connection

    @contextmanager
    def transaction(self, under: str | None = None) -> Iterator[TimedConnection]:
        """All or nothing; an inner one joins the outer.

        A lock goes when its connection does. Writes `under` a lock use that connection, so they go with it.
        """
        refuse_if_forked()
        if outer := getattr(self._mine, "connection", None):
            yield outer
            return
        with self._explained(), ExitStack() as stack:
            if under and (held := self._held.get(under)):
                connection = held[0]
                stack.enter_context(held[1])
            else:
                connection = stack.enter_context(self._borrow("work"))
            stack.enter_context(connection.transaction())
            self._mine.connection = connection
            stack.callback(delattr, self._mine, "connection")
            yield connection

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> list[SqlRow]:
        """Run one statement with `?` placeholders, as SQLite has them, and return its rows."""
        with self.connection() as connection:
            cursor = connection.execute(_for_psycopg(sql), parameters)
            return cursor.fetchall() if cursor.description else []

    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        """Run one statement for each row of parameters."""
        with self.transaction() as connection, connection.cursor() as cursor:
            cursor.executemany(_for_psycopg(sql), rows)

    @contextmanager
    def lock(self, name: str, timeout: float = LONGEST_WAIT) -> Iterator[None]:
        """Hold an advisory lock, which keeps out other machines too. It is not re-entrant."""
        wait = LockWait(self._locked_thing, timeout)
        with thread_lock((self, name), wait), ExitStack() as stack:
            with self._explained():
                connection = stack.enter_context(self._borrow("locks"))
                stack.enter_context(_advisory_lock(connection, f"{self._part}/{name}", wait))
            self._held[name] = (connection, threading.Lock())
            stack.callback(self._held.pop, name)
            yield

    def reclaim(self, tables: Sequence[str]) -> bool:
        """Free the space of deleted rows for reuse. VACUUM FULL would shrink the files, but stops every replica."""
        with self.connection(patient=True) as connection:
            sql = "SELECT oid::regclass FROM pg_class WHERE relkind = 'r' AND pg_table_is_visible(oid)"
            for (table,) in self.execute(f"{sql} AND relname = ANY(?)", [list(tables)]):
                connection.execute(f"VACUUM (SKIP_LOCKED) {table}")
        return True

    def close(self) -> None:
        """Close the connections. The next use opens them again."""
        if is_forked():
            return  # the connections are the parent's
        with self._guard:
            pools, self._pools = self._pools, {}
        for pool in pools.values():
            pool.close(timeout=1)

    @contextmanager
    def _borrow(self, purpose: str) -> Iterator[TimedConnection]:
        pool = (self._pools or self._open())[purpose]
        deadline = time.monotonic() + self._timeout
        connection = pool.getconn()
        try:
            connection.execute("")
        except psycopg.OperationalError:
            # The server restarted, so the other idle connections are dead as well.
            pool.putconn(connection)
            pool.drain()
            connection = pool.getconn(timeout=max(deadline - time.monotonic(), 0.1))
        except BaseException:
            pool.putconn(connection)
            raise
        try:
            yield connection
        finally:
            pool.putconn(connection)

    def _open(self) -> dict[str, ConnectionPool[TimedConnection]]:
        # A plain connection first: a pool hides a wrong password behind a timeout.
        with self._connect() as connection:
            if is_shared(connection, self._connect):
                raise QuothError(
                    f"{self._where} is a pooler, such as PgBouncer, in transaction mode, where quoth's locks do not "
                    "hold. Set postgres_url to the server itself, or to a pool with pool_mode = session."
                )
            self._migrate(connection)
        with self._guard:
            if not self._pools:
                logging.getLogger("psycopg").addHandler(logging.NullHandler())  # our error says it in one line
                self._pools = {purpose: self._pool(size) for purpose, size in _POOL_SIZES.items()}
            return self._pools

    def _connect(self) -> TimedConnection:
        connection = TimedConnection.connect(self._url, **self._options)
        connection.patience = self._timeout
        return connection

    def _pool(self, size: int) -> ConnectionPool[TimedConnection]:
        return ConnectionPool(
            self._url,
            connection_class=TimedConnection,
            kwargs=self._options,
            configure=self._configure,
            min_size=0,
            max_size=size,
            timeout=self._timeout,
            reconnect_timeout=1,  # a longer back-off would outlast the outage
            open=True,
        )

    def _configure(self, connection: TimedConnection) -> None:
        connection.patience = self._timeout
        # With these the server notices a machine that vanished, and frees its locks, within a minute.
        connection.execute(
            "SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3"
        )
        if self._own_schema:
            connection.execute(f"SET search_path = {self._part}")

    def _migrate(self, connection: TimedConnection) -> None:
        with _advisory_lock(connection, "migration", LockWait(self._where, _SLOW_WORK)), connection.transaction():
            connection.execute("CREATE TABLE IF NOT EXISTS quoth_formats (part TEXT PRIMARY KEY, format INTEGER)")
            found = connection.execute("SELECT format FROM quoth_formats WHERE part = %s", [self._part]).fetchone()
            what = f"The {self._part} data in {self._where}"
            if not (pending := pending_statements(self._migrations, found[0] if found else 0, what)):
                return
            connection.execute(
                "INSERT INTO quoth_formats VALUES (%s, %s) ON CONFLICT (part) DO UPDATE SET format = excluded.format",
                [self._part, len(self._migrations)],
            )
            if self._own_schema:
                connection.execute(f"CREATE SCHEMA IF NOT EXISTS {self._part}")
            self._configure(connection)
            connection.patience = _SLOW_WORK
            for statement in pending:
                connection.execute(statement)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except psycopg.OperationalError as error:
            cause = str(error).partition("\n")[0].rpartition("failed: ")[2]
            if isinstance(error, PoolTimeout):
                cause = f"no connection in {self._timeout:g} s"
            raise UnavailableError(
                f"{self._where} is not available ({cause}). Check that it is running, and check postgres_url."
            ) from error
        except (psycopg.errors.InsufficientPrivilege, psycopg.errors.ReadOnlySqlTransaction) as error:
            cause = error.diag.message_primary or ""
            raise QuothError(f"{self._where} refused ({cause}). Use a role that may create and write.") from error


def _for_psycopg(sql: str) -> str:
    return sql.replace("%", "%%").replace("?", "%s")


@contextmanager
def _advisory_lock(connection: TimedConnection, name: str, wait: LockWait) -> Iterator[None]:
    key = int.from_bytes(hashlib.sha256(f"quoth/{name}".encode()).digest()[:8], signed=True)
    try:
        wait.until(lambda: connection.execute("SELECT pg_try_advisory_lock(%s)", [key]).fetchone() == (True,))
        yield
    finally:
        with suppress(psycopg.OperationalError):  # a lost connection has let go already
            connection.execute("SELECT pg_advisory_unlock_all()")
