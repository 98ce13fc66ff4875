"""The index in PostgreSQL, in a schema for each corpus."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from quoth.index.stores import FORMAT_2, TABLES, Keys, positions_of
from quoth.storage.postgres import PostgresDatabase

_TERMS = (
    # A row for each term of each file, so that the commonest term is read in as many rows as there are files.
    'CREATE TABLE terms (term TEXT COLLATE "C" NOT NULL, file BIGINT NOT NULL, keys BYTEA NOT NULL)',
    "CREATE INDEX terms_by_term ON terms (term)",
    "CREATE INDEX terms_by_file ON terms (file)",
)
_KEY = "<i8"
_TYPES = {"key": "BIGINT PRIMARY KEY", "bytes": "BYTEA"}
_MIGRATIONS = [[statement.format(**_TYPES) for statement in format_] for format_ in ((*TABLES, *_TERMS), FORMAT_2)]


class PostgresIndex(PostgresDatabase):
    """An `IndexDatabase` that replicas share."""

    _locked_thing = "the index"

    def __init__(self, url: str, name: str, timeout: float) -> None:
        super().__init__(url, f"quoth_index_{name}", _MIGRATIONS, timeout, own_schema=True)

    def add_terms(self, file: int, terms_by_key: Mapping[int, list[str]]) -> None:
        keys_by_term = defaultdict(list)
        for key, terms in terms_by_key.items():
            for term in terms:
                keys_by_term[term].append(key)
        self._copy_terms(file, ((term, np.array(keys, _KEY)) for term, keys in keys_by_term.items()))

    def drop_terms(self, file: int) -> None:
        self.execute("DELETE FROM terms WHERE file = ?", [file])

    def drop_terms_from(self, file: int, position: int, terms: Collection[str]) -> None:
        sql = "DELETE FROM terms WHERE file = ? AND term = ANY(?) RETURNING term, keys"
        stored = defaultdict(list)  # a term has a row for each time that the file grew; they become one again
        for term, keys in self.execute(sql, [file, list(terms)]):
            stored[term].append(keys)
        joined = {term: np.frombuffer(b"".join(rows), _KEY) for term, rows in stored.items()}
        self._copy_terms(file, ((term, keys[positions_of(keys) < position]) for term, keys in joined.items()))

    def occurrences(self, term: str) -> Keys:
        [(keys,)] = self.execute("SELECT string_agg(keys, '') FROM terms WHERE term = ?", [term])
        return np.frombuffer(keys or b"", _KEY)

    def known(self, terms: Sequence[str]) -> set[str]:
        sql = "SELECT word FROM unnest(?::text[]) word WHERE EXISTS (SELECT FROM terms WHERE term = word)"
        return {term for (term,) in self.execute(sql, [list(terms)])}

    def reopen_if_replaced(self) -> bool:
        return False  # the tables are never replaced

    def verify(self) -> None:
        self.execute("SELECT 1 FROM state")  # the server guards its own pages; that it answers is all we can check

    def reset(self) -> None:
        # The passages stay until each file's are replaced, so the other replicas go on answering.
        with self.transaction():
            self.execute("UPDATE state SET generation = ?", [secrets.token_hex(8)])
            self.execute("UPDATE files SET content = '', signature = ''")
            for table in ("spaces", "vectors", "filings"):
                self.execute(f"DELETE FROM {table}")

    def _copy_terms(self, file: int, rows: Iterable[tuple[str, Keys]]) -> None:
        sql = "COPY terms FROM STDIN (FORMAT BINARY)"
        with self.connection() as connection, connection.cursor() as cursor, cursor.copy(sql) as copy:
            copy.set_types(["text", "int8", "bytea"])
            for term, keys in rows:
                if len(keys):
                    copy.write_row((term, file, keys.tobytes()))
