"""The index in PostgreSQL, in a schema for each corpus."""

import re
import secrets
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import numpy as np

from quoth.index.stores import TABLES, Keys
from quoth.storage.postgres import PostgresDatabase

_TABLE = re.compile(r"\b(FROM|JOIN|INTO|UPDATE|TABLE|ON) (state|files|texts|passages|spaces|vectors|filings|terms)\b")
_TERMS = (
    # A row for each term of each file, so that the commonest term is read in as many rows as there are files.
    'CREATE TABLE terms (term TEXT COLLATE "C" NOT NULL, file BIGINT NOT NULL, keys BYTEA NOT NULL)',
    "CREATE INDEX terms_by_term ON terms (term)",
    "CREATE INDEX terms_by_file ON terms (file)",
)
_KEY = "<i8"
_POLL = 0.05


class PostgresIndex:
    """A `Database` that replicas share."""

    def __init__(self, url: str, name: str, seconds: float) -> None:
        self._schema = f"quoth_index_{name}"
        tables = [*(table.format(key="BIGINT PRIMARY KEY", bytes="BYTEA") for table in TABLES), *_TERMS]
        migrations = [[f"CREATE SCHEMA {self._schema}", *map(self._qualified, tables)]]
        self._postgres = PostgresDatabase(url, self._schema, migrations, seconds)
        self._turns: dict[str, threading.Lock] = {}

    def read(self, sql: str, values: Sequence[Any] = ()) -> list[Any]:
        return self._postgres.execute(self._qualified(sql), values)

    run = read  # in a transaction, a thread's statements go to that transaction's connection

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with self._postgres.connection() as connection, connection.cursor() as cursor:
            cursor.executemany(self._qualified(sql).replace("?", "%s"), rows)

    @contextmanager
    def transaction(self) -> Iterator["PostgresIndex"]:
        with self._postgres.transaction():
            yield self

    def add_terms(self, file: int, terms_by_key: Mapping[int, list[str]]) -> None:
        keys_by_term = defaultdict(list)
        for key, terms in terms_by_key.items():
            for term in terms:
                keys_by_term[term].append(key)
        sql = f"COPY {self._schema}.terms FROM STDIN (FORMAT BINARY)"
        with self._postgres.connection() as connection, connection.cursor() as cursor, cursor.copy(sql) as copy:
            copy.set_types(["text", "int8", "bytea"])
            for term, keys in keys_by_term.items():
                copy.write_row((term, file, np.array(keys, _KEY).tobytes()))

    def drop_terms(self, file: int) -> None:
        self.run("DELETE FROM terms WHERE file = ?", [file])

    def occurrences(self, term: str) -> Keys:
        [(keys,)] = self.read("SELECT string_agg(keys, '') FROM terms WHERE term = ?", [term])
        return np.frombuffer(keys or b"", _KEY)

    def known(self, terms: Sequence[str]) -> set[str]:
        sql = "SELECT word FROM unnest(?::text[]) word WHERE EXISTS (SELECT FROM terms WHERE term = word)"
        return {term for (term,) in self.read(sql, [list(terms)])}

    @contextmanager
    def lock(self, name: str, seconds: float) -> Iterator[bool]:
        deadline = time.monotonic() + seconds
        turn = self._turns.setdefault(name, threading.Lock())  # so that waiting threads take no connection
        with ExitStack() as stack:
            if held := turn.acquire(timeout=min(seconds, threading.TIMEOUT_MAX)):
                stack.callback(turn.release)
                held = stack.enter_context(self._advisory_lock(f"{self._schema}/{name}", deadline))
            yield held

    def follow(self) -> bool:
        return False  # the tables are never replaced

    def verify(self) -> None:
        self.read("SELECT 1 FROM state")  # the server guards its own pages; that it answers is all we can check

    def reset(self) -> None:
        # The passages stay until each file's are replaced, so the other replicas go on answering.
        with self.transaction():
            self.run("UPDATE state SET generation = ?", [secrets.token_hex(8)])
            self.run("UPDATE files SET content = '', signature = ''")
            for table in ("spaces", "vectors", "filings"):
                self.run(f"DELETE FROM {table}")

    def close(self) -> None:
        self._postgres.close()

    @contextmanager
    def _advisory_lock(self, name: str, deadline: float) -> Iterator[bool]:
        import psycopg

        with self._postgres.connection() as connection:
            sql = "SELECT pg_try_advisory_lock(hashtextextended(%s, 0))"
            try:
                while not (held := connection.execute(sql, [name]).fetchone() == (True,)):
                    if time.monotonic() >= deadline:
                        break
                    time.sleep(_POLL)
                yield held
            finally:
                with suppress(psycopg.OperationalError):  # a lost connection has let go already
                    connection.execute("SELECT pg_advisory_unlock_all()")

    def _qualified(self, sql: str) -> str:
        return _TABLE.sub(rf"\1 {self._schema}.\2", sql)
