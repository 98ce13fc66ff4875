"""The index in a SQLite file, with its terms in FTS5."""

import json
import secrets
import shutil
import sqlite3
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from quoth.errors import QuothError
from quoth.forking import refuse_if_forked
from quoth.index.stores import FORMAT_2, TABLES, DamagedError, Keys, keys_in
from quoth.index.terms import PUNCTUATION_IN_TERMS
from quoth.storage.sqlite import SqliteDatabase

_TYPES = {"key": "INTEGER PRIMARY KEY", "bytes": "BLOB"}
_MIGRATIONS = [
    [
        *(table.format(**_TYPES) for table in TABLES),
        # The terms arrive ready-made, so FTS5 is to split them at spaces and nowhere else.
        f"""CREATE VIRTUAL TABLE terms USING fts5(
            text, columnsize = 0, tokenize = "ascii tokenchars '{PUNCTUATION_IN_TERMS}'")""",
        "CREATE VIRTUAL TABLE occurrences USING fts5vocab(terms, instance)",
    ],
    [statement.format(**_TYPES) for statement in FORMAT_2],
]


class SqliteIndex(SqliteDatabase):
    """An `IndexDatabase` in `folder`, or with None in memory."""

    _locked_thing = "the index"

    def __init__(self, folder: Path | None) -> None:
        # The data has a folder of its own, so that one rename puts it all aside and leaves the locks.
        super().__init__(folder and folder / "data" / "index.sqlite", _MIGRATIONS)
        self._folder = folder
        self._locks_folder = folder and folder / "locks"
        self._inode: int | None = None  # of the file that is open

    def add_terms(self, file: int, terms_by_key: Mapping[int, list[str]]) -> None:
        rows = ((key, " ".join(terms)) for key, terms in terms_by_key.items())
        self.execute_many("INSERT INTO terms (rowid, text) VALUES (?, ?)", rows)

    def drop_terms(self, file: int) -> None:
        self.drop_terms_from(file, 0, ())

    def drop_terms_from(self, file: int, position: int, terms: Collection[str]) -> None:
        self.execute("DELETE FROM terms WHERE rowid BETWEEN ? AND ?", keys_in(file, position))

    def occurrences(self, term: str) -> Keys:
        # One string of numbers crosses into Python many times faster than a row for each.
        [(listed,)] = self.execute("SELECT group_concat(doc) FROM occurrences WHERE term = ?", [term])
        return np.fromstring(listed or "", dtype=np.int64, sep=",")

    def known(self, terms: Sequence[str]) -> set[str]:
        query = "SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM occurrences WHERE term = value)"
        return {term for (term,) in self.execute(query, [json.dumps(list(terms))])}

    def reopen_if_replaced(self) -> bool:
        refuse_if_forked()
        with self._guard:
            moved = self._connection is not None and self._inode != self._inode_on_disk()
            if moved:
                self.close()
            return moved

    def verify(self) -> None:
        if (verdict := self.execute("PRAGMA quick_check(1)")[0][0]) != "ok":
            raise DamagedError(" ".join(verdict.split()))
        self.execute("INSERT INTO terms (terms) VALUES ('integrity-check')")

    def reset(self) -> None:
        with self._guard:
            self.close()
            if self._folder is None:
                return
            with self._writing(), suppress(FileNotFoundError):
                (self._folder / "data").rename(self._folder / f".old-{secrets.token_hex(4)}")
            for old in self._folder.glob(".old-*"):
                shutil.rmtree(old, ignore_errors=True)

    def _open(self) -> sqlite3.Connection:
        if self._folder:
            with self._writing():
                self._folder.mkdir(parents=True, exist_ok=True)
                self._folder.chmod(0o700)  # it holds a copy of the documents
        connection = super()._open()
        connection.execute("PRAGMA journal_size_limit = 16000000")
        self._inode = self._inode_on_disk()
        return connection

    def _damaged(self, error: Exception, *, certainly: bool) -> QuothError:
        return DamagedError(" ".join(str(error).split())[:200])  # a doubt is enough, since it can be made again

    def _inode_on_disk(self) -> int:
        try:
            return self.path.stat().st_ino if self.path else 0
        except OSError:
            return -1
