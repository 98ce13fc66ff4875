"""Grids, their cells and the marks on them. A cell is kept once, for all of an owner's grids that have its column."""

import hashlib
import json
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from quoth.errors import NotFoundError, NotWipedError
from quoth.storable import storable
from quoth.storage.database import Database, Migrations, SqlRow

# The statements suit both SQLite and PostgreSQL.
GRID_MIGRATIONS: Migrations = [
    [
        """CREATE TABLE quoth_grids (
            owner TEXT NOT NULL, grid_id TEXT NOT NULL, corpus TEXT NOT NULL, outline TEXT NOT NULL,
            updated_at TEXT NOT NULL,
            PRIMARY KEY (owner, grid_id))""",
        """CREATE TABLE quoth_grid_columns (
            owner TEXT NOT NULL, grid_id TEXT NOT NULL, column_key TEXT NOT NULL,
            PRIMARY KEY (owner, grid_id, column_key))""",
        """CREATE TABLE quoth_grid_cells (
            owner TEXT NOT NULL, column_key TEXT NOT NULL, source TEXT NOT NULL, version TEXT NOT NULL,
            record TEXT NOT NULL,
            PRIMARY KEY (owner, column_key, source))""",
        """CREATE TABLE quoth_grid_marks (
            owner TEXT NOT NULL, column_key TEXT NOT NULL, source TEXT NOT NULL, answer_digest TEXT NOT NULL,
            verdict TEXT NOT NULL, correction TEXT NOT NULL,
            PRIMARY KEY (owner, column_key, source))""",
        "CREATE TABLE quoth_grid_files (digest TEXT PRIMARY KEY)",
    ],
]
_ONE_GRID = "owner = ? AND grid_id = ?"
_ONE_CELL = "owner = ? AND column_key = ? AND source = ?"
_BY_COLUMN = ("quoth_grid_cells", "quoth_grid_marks")


class Outline(BaseModel):
    """What a grid asks, and of which documents."""

    questions: list[str]
    labels: list[str] = Field(description="Each column's heading: its label, or else its question.")
    options: dict[str, Any] = Field(description="`files` limits the rows. The others hold for every cell.")


class GridSummary(Outline):
    """One line of the list of grids."""

    grid_id: str
    updated_at: datetime


class CellMark(BaseModel):
    """What a person said of a cell."""

    model_config = ConfigDict(extra="forbid")

    verdict: Literal["right", "wrong"]
    correction: str = Field("", max_length=2_000, description="For a wrong cell: what it should say.")


class CellKey(NamedTuple):
    """Which cell, and whose."""

    owner: str
    column: str
    source: str


class GridStore:
    """One corpus's grids."""

    def __init__(self, database: Database, corpus: str) -> None:
        self.database = database
        self._corpus = storable(corpus)

    def column_key(self, question: str) -> str:
        """What a question's cells are filed under."""
        return digest_of(json.dumps([self._corpus, question]).encode())

    def save(self, owner: str, grid_id: str, outline: Outline) -> None:
        """Make or change a grid. The cells and marks of a column that no grid has any more are deleted."""
        columns = [(owner, grid_id, self.column_key(question)) for question in dict.fromkeys(outline.questions)]
        now = datetime.now(UTC).isoformat(timespec="microseconds")
        with self.database.transaction():
            self.database.execute(
                "INSERT INTO quoth_grids VALUES (?, ?, ?, ?, ?) ON CONFLICT (owner, grid_id) "
                "DO UPDATE SET outline = excluded.outline, updated_at = excluded.updated_at",
                [owner, grid_id, self._corpus, json.dumps(outline.model_dump(mode="json")), now],
            )
            self._set_columns(owner, grid_id, columns)

    def summaries(self, owner: str) -> list[GridSummary]:
        """The owner's grids, last used first."""
        return self._summaries("ORDER BY updated_at DESC", [owner])

    def summary(self, owner: str, grid_id: str) -> GridSummary:
        """Raises the same `NotFoundError` whether the grid is unknown or another owner's."""
        if not (found := self._summaries("AND grid_id = ?", [owner, storable(grid_id)])):
            raise NotFoundError(f"There is no grid '{grid_id}'. `quoth grid --list` shows yours.")
        return found[0]

    def delete(self, owner: str, grid_id: str) -> None:
        """Remove a grid, and wipe the cells and marks that no other has."""
        self.summary(owner, grid_id)
        with self.database.transaction():
            self.database.execute(f"DELETE FROM quoth_grids WHERE {_ONE_GRID}", [owner, grid_id])
            self._set_columns(owner, grid_id, [])
        if not self.database.reclaim(["quoth_grids", *_BY_COLUMN]):
            raise NotWipedError("The grid is deleted, but its text stays on disk while another program reads the file.")

    def cells(self, owner: str, source: str, columns: Sequence[str]) -> dict[str, SqlRow]:
        """A row's cells by column: the version and the record, then any mark's digest, verdict and correction."""
        rows = self.database.execute(
            "SELECT column_key, version, record, answer_digest, verdict, correction FROM quoth_grid_cells "
            "LEFT JOIN quoth_grid_marks USING (owner, column_key, source) "
            f"WHERE owner = ? AND source = ? AND column_key IN ({', '.join('?' * len(columns))})",
            [owner, storable(source), *columns],
        )
        return {row[0]: row[1:] for row in rows}

    def put_cell(self, key: CellKey, version: str, record: str) -> None:
        """Keep a cell, unless its column has just been deleted."""
        self.database.execute(
            "INSERT INTO quoth_grid_cells SELECT DISTINCT owner, column_key, ?, ?, ? FROM quoth_grid_columns "
            "WHERE owner = ? AND column_key = ? ON CONFLICT (owner, column_key, source) "
            "DO UPDATE SET version = excluded.version, record = excluded.record",
            [storable(key.source), version, record, key.owner, key.column],
        )

    def keep_only(self, owner: str, column: str, sources: Collection[str]) -> None:
        """Delete a column's cells from documents that have gone. Marks stay, in case a document comes back."""
        sql = "SELECT source FROM quoth_grid_cells WHERE owner = ? AND column_key = ?"
        gone = {source for (source,) in self.database.execute(sql, [owner, column])} - {*map(storable, sources)}
        if gone:
            keys = [CellKey(owner, column, source) for source in gone]
            self.database.execute_many(f"DELETE FROM quoth_grid_cells WHERE {_ONE_CELL}", keys)

    def put_mark(self, key: CellKey, answer_digest: str, mark: CellMark | None) -> None:
        """Set a cell's mark, which is about the answer with this digest, or take it away."""
        key = key._replace(source=storable(key.source))
        if mark is None:
            self.database.execute(f"DELETE FROM quoth_grid_marks WHERE {_ONE_CELL}", key)
            return
        self.database.execute(
            "INSERT INTO quoth_grid_marks VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (owner, column_key, source) DO UPDATE "
            "SET answer_digest = excluded.answer_digest, verdict = excluded.verdict, correction = excluded.correction",
            [*key, answer_digest, mark.verdict, storable(mark.correction)],
        )

    def note_own_file(self, content: bytes) -> None:
        """Remember an export or a list of questions, so that it gets no row if it is saved among the documents."""
        self.database.execute("INSERT INTO quoth_grid_files VALUES (?) ON CONFLICT DO NOTHING", [digest_of(content)])

    def own_files(self) -> set[str]:
        """The digests of those files."""
        return {digest for (digest,) in self.database.execute("SELECT digest FROM quoth_grid_files")}

    def _summaries(self, narrowed: str, values: Sequence[str]) -> list[GridSummary]:
        sql = f"SELECT grid_id, updated_at, outline FROM quoth_grids WHERE corpus = ? AND owner = ? {narrowed}"
        rows = self.database.execute(sql, [self._corpus, *values])
        return [GridSummary(grid_id=name, updated_at=when, **json.loads(outline)) for name, when, outline in rows]

    def _set_columns(self, owner: str, grid_id: str, columns: Sequence[tuple[str, str, str]]) -> None:
        before = self.database.execute(
            f"DELETE FROM quoth_grid_columns WHERE {_ONE_GRID} RETURNING column_key", [owner, grid_id]
        )
        self.database.execute_many("INSERT INTO quoth_grid_columns VALUES (?, ?, ?) ON CONFLICT DO NOTHING", columns)
        in_use = "SELECT 1 FROM quoth_grid_columns WHERE owner = ? AND column_key = ?"
        unused = [(owner, column) for (column,) in before if not self.database.execute(in_use, [owner, column])]
        for table in _BY_COLUMN:
            self.database.execute_many(f"DELETE FROM {table} WHERE owner = ? AND column_key = ?", unused)


def digest_of(content: bytes) -> str:
    """The same digest as ends a document's version in the index."""
    return hashlib.sha256(content).hexdigest()[:32]
