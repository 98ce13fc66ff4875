"""A PostgreSQL database with numbered migrations, a deadline on every wait, and locks.

Nothing is kept in a session, since a pooler in transaction mode gives each transaction whichever session is free.
"""

import logging
import math
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import Any

from quoth.errors import QuothError, UnavailableError
from quoth.extras import missing_extra
from quoth.forking import is_forked, refuse_if_forked
from quoth.locks import LONGEST_WAIT, LockWait
from quoth.storage.database import Migrations, SqlRow, pending_statements

try:
    import psycopg
    from psycopg.conninfo import conninfo_to_dict
    from psycopg_pool import ConnectionPool, PoolTimeout

    from quoth.storage.postgres_connection import TimedConnection
    from quoth.storage.postgres_locks import LOCK_MIGRATIONS, Leases, lock_key
except ImportError as error:
    raise missing_extra("postgres") from error

_POOLS: dict[str, dict[str, Any]] = {
    "work": {"max_size": 6},
    "locks": {"max_size": 1, "max_lifetime": 1e9},  # a lock may end with its connection, so that is never replaced
}
_SLOW_WORK = 600.0  # seconds, for a migration or a vacuum
# With these the server notices within a minute that a machine vanished in the middle of a transaction.
_KEEPALIVES = ("tcp_keepalives_idle = 20", "tcp_keepalives_interval = 10", "tcp_keepalives_count = 3")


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
        self._options: dict[str, Any] = {
            "autocommit": True,
            "connect_timeout": math.ceil(timeout),
            "prepare_threshold": None,  # a prepared statement lives in a session
        }
        self._guard = threading.Lock()
        self._pools: dict[str, ConnectionPool[TimedConnection]] = {}
        self._mine = threading.local()
        self._own_schema = own_schema
        local = [*_KEEPALIVES, f"search_path = {part}"] if own_schema else _KEEPALIVES
        self._set_local = "; ".join(f"SET LOCAL {setting}" for setting in local)
        self._leases = Leases(part, self._locked_thing, lambda: self._borrow("locks"))

    @contextmanager
    def connection(self) -> Iterator[TimedConnection]:
        """A connection in autocommit mode, or that of this thread's transaction."""
        # A schema can be chosen only for the length of a transaction.
        in_transaction = self._own_schema or hasattr(self._mine, "connection")
        with self.transaction() if in_transaction else self._borrow("work") as connection:
            yield connection

    @contextmanager
    def transaction(self, under: str | None = None) -> Iterator[TimedConnection]:
        """All or nothing; an inner one joins the outer. Writes `under` a lock fail if it has been lost."""
        refuse_if_forked()
        if outer := getattr(self._mine, "connection", None):
            with self._explained():
                yield outer
            return
        locked = under if under in self._leases else None
        with self._borrow("work", "BEGIN" if locked else f"BEGIN; {self._set_local}") as connection:
            self._mine.connection = connection
            try:
                if locked:
                    self._leases.pin(locked, connection)  # first, since the locks are outside any schema of our own
                    connection.execute(self._set_local)
                yield connection
                connection.commit()
            finally:
                del self._mine.connection

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> list[SqlRow]:
        """Run one statement with `?` placeholders, as SQLite has them, and return its rows."""
        with self.connection() as connection:
            cursor = connection.execute(_for_psycopg(sql), parameters)
            return cursor.fetchall() if cursor.description else []

    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        """Run one statement for each row of parameters."""
        with self.transaction() as connection, connection.cursor() as cursor:
            cursor.executemany(_for_psycopg(sql), rows)

    def lock(self, name: str, timeout: float = LONGEST_WAIT) -> AbstractContextManager[None]:
        """Hold a lock that keeps out other machines too. It is not re-entrant."""
        return self._leases.hold(name, timeout)

    def reclaim(self, tables: Sequence[str]) -> bool:
        """Free the space of deleted rows for reuse. VACUUM FULL would shrink the files, but stops every replica."""
        sql = (
            "SELECT relnamespace::regnamespace || '.' || quote_ident(relname) FROM pg_class "
            "WHERE relkind = 'r' AND pg_table_is_visible(oid) AND relname = ANY(?)"
        )
        found = self.execute(sql, [list(tables)])
        with self._borrow("work") as connection:  # VACUUM runs in no transaction
            connection.patience = _SLOW_WORK
            for (table,) in found:
                connection.execute(f"VACUUM (SKIP_LOCKED) {table}")
        return True

    def close(self) -> None:
        """Let go of the locks and close the connections. The next use opens them again."""
        if is_forked():
            return  # they are the parent's
        self._leases.release_all()
        with self._guard:
            pools, self._pools = self._pools, {}
        for pool in pools.values():
            pool.close(timeout=1)

    @contextmanager
    def _borrow(self, purpose: str, opening: str = "") -> Iterator[TimedConnection]:
        """A connection that has shown it is alive by running `opening`. What is not committed is rolled back."""
        refuse_if_forked()
        with self._explained(), ExitStack() as stack:
            pool = (self._pools or self._open())[purpose]
            deadline = time.monotonic() + self._timeout
            connection = stack.enter_context(self._lent(pool, self._timeout))
            try:
                connection.execute(opening)
            except psycopg.OperationalError:
                # The server restarted, so the other idle connections are dead as well.
                stack.close()
                pool.drain()
                connection = stack.enter_context(self._lent(pool, max(deadline - time.monotonic(), 0.1)))
                connection.execute(opening)
            yield connection

    @contextmanager
    def _lent(self, pool: ConnectionPool[TimedConnection], timeout: float) -> Iterator[TimedConnection]:
        connection = pool.getconn(timeout)
        try:
            connection.patience = self._timeout
            yield connection
        finally:
            try:
                with suppress(psycopg.Error):  # a lost connection has been rolled back by the server
                    connection.rollback()
            finally:
                pool.putconn(connection)

    def _open(self) -> dict[str, ConnectionPool[TimedConnection]]:
        # A plain connection first: a pool hides a wrong password behind a timeout.
        with TimedConnection.connect(self._url, **self._options) as connection:
            connection.patience = self._timeout
            self._migrate(connection)
        with self._guard:
            if not self._pools:
                logging.getLogger("psycopg").addHandler(logging.NullHandler())  # our error says it in one line
                self._pools = {purpose: self._pool(limits) for purpose, limits in _POOLS.items()}
            return self._pools

    def _pool(self, limits: dict[str, Any]) -> ConnectionPool[TimedConnection]:
        return ConnectionPool(
            self._url,
            connection_class=TimedConnection,
            kwargs=self._options,
            min_size=0,
            reconnect_timeout=1,  # a longer back-off would outlast the outage
            open=True,
            **limits,
        )

    def _migrate(self, connection: TimedConnection) -> None:
        def locked() -> bool:
            sql = "SELECT pg_try_advisory_xact_lock(%s)"
            return connection.execute(sql, [lock_key("migration")]).fetchone() == (True,)

        with connection.transaction():
            LockWait(self._where, _SLOW_WORK).until(locked)
            connection.execute("CREATE TABLE IF NOT EXISTS quoth_formats (part TEXT PRIMARY KEY, format INTEGER)")
            for statement in self._pending(connection, "locks", LOCK_MIGRATIONS):
                connection.execute(statement)
            if not (pending := self._pending(connection, self._part, self._migrations)):
                return
            if self._own_schema:
                connection.execute(f"CREATE SCHEMA IF NOT EXISTS {self._part}")
            connection.execute(self._set_local)
            connection.patience = _SLOW_WORK
            for statement in pending:
                connection.execute(statement)

    def _pending(self, connection: TimedConnection, part: str, migrations: Migrations) -> list[str]:
        """The statements that bring a part up to date, which its format is now noted to be."""
        found = connection.execute("SELECT format FROM quoth_formats WHERE part = %s", [part]).fetchone()
        if pending := pending_statements(migrations, found[0] if found else 0, f"The {part} data in {self._where}"):
            connection.execute(
                "INSERT INTO quoth_formats VALUES (%s, %s) ON CONFLICT (part) DO UPDATE SET format = excluded.format",
                [part, len(migrations)],
            )
        return pending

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
