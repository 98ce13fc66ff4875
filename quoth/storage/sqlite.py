"""A SQLite database with numbered migrations, shared by threads and processes."""

import hashlib
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from quoth.errors import QuothError, UnavailableError
from quoth.forking import is_forked, refuse_if_forked
from quoth.locks import LONGEST_WAIT, LockWait, file_lock, thread_lock
from quoth.storage.database import Migrations, SqlRow, pending_statements

BUSY_SECONDS = 60
READERS_SECONDS = 2  # that wiping waits for readers; quoth's own take milliseconds
_UNWRITABLE = {sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM, sqlite3.SQLITE_IOERR}


class SqliteDatabase:
    """One file, opened on first use; with no path, a database in memory. Its format is `PRAGMA user_version`."""

    _locked_thing = "this thread"  # in the message of a wait

    def __init__(self, path: Path | None, migrations: Migrations, *, private: bool = False) -> None:
        """A `private` database is readable by its user alone, and overwrites what is deleted from it."""
        self.path = path
        self._migrations = migrations
        self._private = private
        self._guard = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._locks_folder = path and path.parent / "locks"

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """The connection, in autocommit mode, for this thread alone until the block ends."""
        refuse_if_forked()
        with self._guard:
            try:
                if self._connection is None:
                    self._connection = self._open()
                yield self._connection
            except (sqlite3.Error, UnicodeDecodeError) as error:
                if explained := self._explain(error):
                    raise explained from error
                raise

    @contextmanager
    def transaction(self, under: str | None = None) -> Iterator[sqlite3.Connection]:
        """All or nothing; an inner one joins the outer. A file lock cannot be lost, so `under` needs no check."""
        with self.connection() as connection, _atomic(connection):
            yield connection

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> list[SqlRow]:
        """Run one statement and return its rows."""
        with self.connection() as connection:
            return connection.execute(sql, parameters).fetchall()

    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        """Run one statement for each row of parameters."""
        with self.transaction() as connection:
            connection.executemany(sql, rows)

    @contextmanager
    def lock(self, name: str, timeout: float = LONGEST_WAIT) -> Iterator[None]:
        """Hold a lock across threads and processes. It is not re-entrant."""
        with ExitStack() as stack:
            if self.path and self._locks_folder:
                file = self._locks_folder / hashlib.sha256(f"{self.path.name}/{name}".encode()).hexdigest()[:32]
                with self._writing():
                    stack.enter_context(file_lock(file, self._locked_thing, timeout))
            else:
                stack.enter_context(thread_lock((self, name), LockWait(self._locked_thing, timeout)))
            yield

    def reclaim(self, tables: Sequence[str]) -> bool:
        """Shrink the file, and empty the write-ahead log. False if a reader keeps the old pages on disk."""
        with self.connection() as connection:
            connection.executescript(f"PRAGMA incremental_vacuum; PRAGMA busy_timeout = {READERS_SECONDS * 1000}")
            try:
                return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            finally:
                connection.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")

    def close(self) -> None:
        """Close the connection. The next use opens it again."""
        if is_forked():
            return  # the connection is the parent's
        with self._guard:
            if self._connection is not None:
                self._connection.close()
                self._connection = None

    def _open(self) -> sqlite3.Connection:
        if self.path:
            with self._writing():
                self.path.parent.mkdir(parents=True, exist_ok=True)
                # Never touch a file that exists: closing it would drop this process's SQLite locks on it.
                with suppress(FileExistsError):
                    self.path.touch(mode=0o600 if self._private else 0o666, exist_ok=False)
        connection = sqlite3.connect(
            self.path or ":memory:", timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        if self._private:  # it cannot be made again, so a text cut inside a letter must not hide the rest
            connection.text_factory = lambda data: data.decode(errors="replace")
        try:
            if self._pending(connection):
                self._migrate(connection)
            # With a write-ahead log this survives any crash of the process, at no fsync for each commit.
            connection.execute("PRAGMA synchronous = NORMAL")
            connection.execute(f"PRAGMA secure_delete = {int(self._private)}")
        except BaseException:
            connection.close()
            raise
        return connection

    def _pending(self, connection: sqlite3.Connection) -> list[str]:
        (found,) = connection.execute("PRAGMA user_version").fetchone()
        return pending_statements(self._migrations, found, str(self.path))

    def _migrate(self, connection: sqlite3.Connection) -> None:
        # The switch to WAL does not honour the busy timeout, so processes take turns.
        with self.lock("\nmigration", BUSY_SECONDS):  # no thread has this name
            connection.execute("PRAGMA auto_vacuum = INCREMENTAL")
            connection.execute("PRAGMA journal_mode = WAL")
            with _atomic(connection):
                for statement in self._pending(connection):
                    connection.execute(statement)
                connection.execute(f"PRAGMA user_version = {len(self._migrations)}")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise self._unwritable(error.strerror or str(error)) from error

    def _unwritable(self, cause: str) -> QuothError:
        return QuothError(f"Cannot write {self.path} ({cause}). Choose a folder you can write to with --home.")

    def _explain(self, error: Exception) -> QuothError | None:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in _UNWRITABLE:
            return self._unwritable(str(error))
        if code == sqlite3.SQLITE_FULL:
            return QuothError(f"The disk that holds {self.path} is full. Free some space, then try again.")
        if code == sqlite3.SQLITE_BUSY:
            return UnavailableError(f"Another process keeps {self.path} locked. Try again when it has finished.")
        return self._damaged(error, certainly=code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB))

    def _damaged(self, error: Exception, *, certainly: bool) -> QuothError | None:
        """The error to raise for what may be damage. None lets the original through."""
        message = f"{self.path} is damaged ({error}). Restore it, or move it away to start afresh."
        return QuothError(message) if certainly else None


@contextmanager
def _atomic(connection: sqlite3.Connection) -> Iterator[None]:
    if connection.in_transaction:
        yield
        return
    try:
        connection.execute("BEGIN IMMEDIATE")  # a reader that turns writer later would fail without waiting
        yield
        connection.commit()
    except BaseException:
        connection.rollback()
        raise
