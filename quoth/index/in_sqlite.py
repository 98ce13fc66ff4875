"""The index in a SQLite file, with its terms in FTS5."""

import json
import math
import secrets
import shutil
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from quoth.errors import QuothError
from quoth.index.stores import TABLES, DamagedError, Keys, keys_in
from quoth.index.terms import PUNCTUATION_IN_TERMS
from quoth.storage.sqlite import SqliteDatabase

_MIGRATIONS = [
    [
        *(table.format(key="INTEGER PRIMARY KEY", bytes="BLOB") for table in TABLES),
        # The terms arrive ready-made, so FTS5 is to split them at spaces and nowhere else.
        f"""CREATE VIRTUAL TABLE terms USING fts5(
            text, columnsize = 0, tokenize = "ascii tokenchars '{PUNCTUATION_IN_TERMS}'")""",
        "CREATE VIRTUAL TABLE occurrences USING fts5vocab(terms, instance)",
    ]
]
_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}


class SqliteIndex:
    """A `Database` in `folder`. The data has a folder of its own in there, so one rename puts all of it aside."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._path = folder / "data" / "index.sqlite"
        self._sqlite = SqliteDatabase(self._path, _MIGRATIONS)
        self._guard = threading.RLock()
        self._inode: int | None = None  # of the file that is open

    def read(self, sql: str, values: Sequence[Any] = ()) -> list[Any]:
        with self._using():
            return self._sqlite.execute(sql, values)

    @contextmanager
    def transaction(self) -> Iterator["_Transaction"]:
        with self._using(), self._sqlite.transaction() as connection:
            yield _Transaction(connection)

    def occurrences(self, term: str) -> Keys:
        # One string of numbers crosses into Python many times faster than a row for each.
        [(listed,)] = self.read("SELECT group_concat(doc) FROM occurrences WHERE term = ?", [term])
        return np.fromstring(listed or "", dtype=np.int64, sep=",")

    def known(self, terms: Sequence[str]) -> set[str]:
        query = "SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM occurrences WHERE term = value)"
        return {term for (term,) in self.read(query, [json.dumps(list(terms))])}

    @contextmanager
    def lock(self, name: str, seconds: float) -> Iterator[bool]:
        with ExitStack() as stack:
            try:
                lock = FileLock(self._folder / f".{name}.lock")
                stack.enter_context(lock.acquire(-1 if seconds == math.inf else seconds, poll_interval=0.01))
                held = True
            except Timeout:
                held = False
            except OSError as error:
                raise self._unwritable(error) from error
            yield held

    def follow(self) -> bool:
        with self._guard:
            moved = self._inode is not None and self._inode != self._inode_on_disk()
            if moved:
                self.close()
            return moved

    def verify(self) -> None:
        if (verdict := self.read("PRAGMA quick_check(1)")[0][0]) != "ok":
            raise DamagedError(" ".join(verdict.split()))
        with self.transaction() as transaction:
            transaction.run("INSERT INTO terms (terms) VALUES ('integrity-check')")

    def reset(self) -> None:
        with self._guard:
            self.close()
            try:
                with suppress(FileNotFoundError):
                    self._path.parent.rename(self._folder / f".old-{secrets.token_hex(4)}")
            except OSError as error:
                raise self._unwritable(error) from error
            for old in self._folder.glob(".old-*"):
                shutil.rmtree(old, ignore_errors=True)

    def close(self) -> None:
        with self._guard:
            self._sqlite.close()
            self._inode = None

    @contextmanager
    def _using(self) -> Iterator[None]:
        with self._guard:
            try:
                if self._inode is None:
                    self._open()
                yield
            except (sqlite3.Error, UnicodeDecodeError) as error:
                raise DamagedError(" ".join(str(error).split())[:200]) from error
            except QuothError as error:
                if getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
                    raise DamagedError(error.__cause__) from error
                raise

    def _open(self) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._folder.chmod(0o700)  # it holds a copy of the documents
        except OSError as error:
            raise self._unwritable(error) from error
        self._sqlite.execute("PRAGMA journal_size_limit = 16000000")
        self._inode = self._inode_on_disk()

    def _inode_on_disk(self) -> int:
        try:
            return self._path.stat().st_ino
        except OSError:
            return -1

    def _unwritable(self, error: OSError) -> QuothError:
        return QuothError(
            f"Cannot write {self._folder} ({error.strerror}). Choose a folder you can write to with --home."
        )


class _Transaction:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def run(self, sql: str, values: Sequence[Any] = ()) -> list[Any]:
        return self._connection.execute(sql, values).fetchall()

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        self._connection.executemany(sql, rows)

    def add_terms(self, file: int, terms_by_key: Mapping[int, list[str]]) -> None:
        rows = ((key, " ".join(terms)) for key, terms in terms_by_key.items())
        self.run_many("INSERT INTO terms (rowid, text) VALUES (?, ?)", rows)

    def drop_terms(self, file: int) -> None:
        self.run("DELETE FROM terms WHERE rowid BETWEEN ? AND ?", keys_in(file))
