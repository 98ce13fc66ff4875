"""The index in a SQLite file, with its terms in FTS5."""

import json
import secrets
import shutil
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from quoth.errors import QuothError
from quoth.forking import refuse_if_forked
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


class SqliteIndex(SqliteDatabase):
    """An `IndexDatabase` in `folder`. The data has a folder of its own in there, so one rename puts it all aside."""

    _locked_thing = "the index"

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file = folder / "data" / "index.sqlite"
        super().__init__(self._file, _MIGRATIONS)
        self._locks_folder = folder / "locks"
        self._inode: int | None = None  # of the file that is open

    def add_terms(self, file: int, terms_by_key: Mapping[int, list[str]]) -> None:
        rows = ((key, " ".join(terms)) for key, terms in terms_by_key.items())
        self.execute_many("INSERT INTO terms (rowid, text) VALUES (?, ?)", rows)

    def drop_terms(self, file: int) -> None:
        self.execute("DELETE FROM terms WHERE rowid BETWEEN ? AND ?", keys_in(file))

    def occurrences(self, term: str) -> Keys:
        # One string of numbers crosses into Python many times faster than a row for each.
        [(listed,)] = self.execute("SELECT group_concat(doc) FROM occurrences WHERE term = ?", [term])
        return np.fromstring(listed or "", dtype=np.int64, sep=",")

    def known(self, terms: Sequence[str]) -> set[str]:
        query = "SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM occurrences WHERE term = value)"
        return {term for (term,) in self.execute(query, [json.dumps(list(terms))])}

    def follow(self) -> bool:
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
            with self._writing(), suppress(FileNotFoundError):
                self._file.parent.rename(self._folder / f".old-{secrets.token_hex(4)}")
            for old in self._folder.glob(".old-*"):
                shutil.rmtree(old, ignore_errors=True)

    def _open(self) -> sqlite3.Connection:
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
            return self._file.stat().st_ino
        except OSError:
            return -1
