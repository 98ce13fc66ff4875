"""A PostgreSQL database with numbered migrations, a deadline on every wait, and advisory locks."""

import hashlib
import logging
import math
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from quoth.errors import QuothError, UnavailableError, missing_extra
from quoth.storage.database import Migrations, Row, pending_statements
from quoth.storage.locks import LocalLocks, wait_until

try:
    import psycopg
    from psycopg.conninfo import conninfo_to_dict
    from psycopg_pool import ConnectionPool, PoolTimeout
except ImportError as error:
    raise missing_extra("postgres") from error

# Locks have a pool of their own, so that their holders never wait for each other's connections.
_POOL_SIZES = {"work": 6, "locks": 32}


class TimedConnection(psycopg.Connection[Row]):
    """Gives up on a server that has gone silent, which no libpq setting does while its host is still up."""

    patience = math.inf  # seconds

    def wait(self, gen: Any, *args: Any, **kwargs: Any) -> Any:
        """Every exchange with the server passes through here."""
        return super().wait(self._timed(gen), *args, **kwargs)

    def _timed(self, exchange: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        try:
            wanted = next(exchange)
            while True:
                deadline = time.monotonic() + self.patience
                while not (ready := (yield wanted)):
                    if time.monotonic() > deadline:
                        self.pgconn.finish()
                        raise psycopg.OperationalError(f"no reply in {self.patience:g} s")
                wanted = exchange.send(ready)
        except StopIteration as finished:
            return finished.value


class PostgresDatabase:
    """One part of quoth's tables, such as "threads". Each part has its own format, kept in `quoth_formats`."""

    def __init__(self, url: str, part: str, migrations: Migrations, timeout: float) -> None:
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
        self._locks = LocalLocks()
        self._held: dict[str, tuple[TimedConnection, threading.Lock]] = {}

    @contextmanager
    def connection(self, *, patient: bool = False) -> Iterator[TimedConnection]:
        """A connection in autocommit mode, or that of this thread's transaction. A `patient` one has no deadline."""
        with self._explained(), ExitStack() as stack:
            connection = getattr(self._mine, "connection", None) or stack.enter_context(self._borrow("work"))
            if patient:
                stack.callback(setattr, connection, "patience", connection.patience)
                connection.patience = math.inf
            yield connection

    @contextmanager
    def transaction(self, under: str | None = None) -> Iterator[TimedConnection]:
        """All or nothing; an inner one joins the outer.

        A lock goes when its connection does. Writes `under` a lock use that connection, so they go with it.
        """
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

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> list[Row]:
        """Run one statement with `?` placeholders, as SQLite has them, and return its rows."""
        with self.connection() as connection:
            cursor = connection.execute(sql.replace("%", "%%").replace("?", "%s"), parameters)
            return cursor.fetchall() if cursor.description else []

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Wait for an advisory lock, which holds across machines. It is not re-entrant."""
        with self._locks.hold(name), ExitStack() as stack:
            with self._explained():
                connection = stack.enter_context(self._borrow("locks"))
                stack.enter_context(_advisory_lock(connection, f"{self._part}/{name}"))
            self._held[name] = (connection, threading.Lock())
            stack.callback(self._held.pop, name)
            yield

    def reclaim(self, tables: Sequence[str] = ()) -> None:
        """Free the space of deleted rows for reuse. VACUUM FULL would shrink the files, but stops every replica."""
        with self.connection(patient=True) as connection:
            connection.execute(f"VACUUM (SKIP_LOCKED) {', '.join(tables)}")

    def close(self) -> None:
        """Close the connections. The next use opens them again."""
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
        with TimedConnection.connect(self._url, **self._options) as connection:
            self._set_deadline(connection)
            self._migrate(connection)
        with self._guard:
            if not self._pools:
                logging.getLogger("psycopg").addHandler(logging.NullHandler())  # our error says it in one line
                self._pools = {purpose: self._pool(size) for purpose, size in _POOL_SIZES.items()}
            return self._pools

    def _pool(self, size: int) -> ConnectionPool[TimedConnection]:
        return ConnectionPool(
            self._url,
            connection_class=TimedConnection,
            kwargs=self._options,
            configure=self._set_deadline,
            min_size=0,
            max_size=size,
            timeout=self._timeout,
            reconnect_timeout=1,  # a longer back-off would outlast the outage
            open=True,
        )

    def _set_deadline(self, connection: TimedConnection) -> None:
        connection.patience = self._timeout
        # With these the server notices a machine that vanished, and frees its locks, within a minute.
        connection.execute(
            "SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3"
        )

    def _migrate(self, connection: TimedConnection) -> None:
        with _advisory_lock(connection, "migration"), connection.transaction():
            connection.execute("CREATE TABLE IF NOT EXISTS quoth_formats (part TEXT PRIMARY KEY, format INTEGER)")
            found = connection.execute("SELECT format FROM quoth_formats WHERE part = %s", [self._part]).fetchone()
            what = f"The {self._part} data in {self._where}"
            for statement in pending_statements(self._migrations, found[0] if found else 0, what):
                connection.patience = math.inf
                connection.execute(statement)
            connection.execute(
                "INSERT INTO quoth_formats VALUES (%s, %s) ON CONFLICT (part) DO UPDATE SET format = excluded.format",
                [self._part, len(self._migrations)],
            )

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


@contextmanager
def _advisory_lock(connection: TimedConnection, name: str) -> Iterator[None]:
    key = int.from_bytes(hashlib.sha256(f"quoth/{name}".encode()).digest()[:8], signed=True)
    try:
        wait_until(lambda: connection.execute("SELECT pg_try_advisory_lock(%s)", [key]).fetchone() == (True,))
        yield
    finally:
        with suppress(psycopg.OperationalError):  # a lost connection has let go already
            connection.execute("SELECT pg_advisory_unlock_all()")
