"""What the index asks of the two places it is kept: a SQL database and Chroma."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from quoth.errors import QuothError
from quoth.models.protocols import Vectors
from quoth.storage.database import Database

Keys = NDArray[np.int64]

# A passage's key packs its file's id, its position and its length in terms, from the high bits down.
# A term's list of keys is then all that BM25 and a filter on files need, and a file's keys are one range.
FILE_SHIFT = 34
POSITION_SHIFT = 10
LONGEST = (1 << POSITION_SHIFT) - 1
_POSITIONS = 1 << FILE_SHIFT - POSITION_SHIFT

# Vectors have unit length, so the inner product is the cosine. Whatever is unsynced is replayed at each start.
HNSW = {"space": "ip", "ef_search": 200, "sync_threshold": 100}

# Format 1 of both databases. Each adds its own table of terms.
TABLES = (
    "CREATE TABLE state (generation TEXT NOT NULL, settled INTEGER NOT NULL, last_file BIGINT NOT NULL)",
    "INSERT INTO state VALUES ('new', 0, 0)",
    "CREATE TABLE files (id {key}, source TEXT NOT NULL UNIQUE, content TEXT NOT NULL, signature TEXT NOT NULL,"
    " problem TEXT NOT NULL, notes TEXT NOT NULL, passages INTEGER NOT NULL, terms BIGINT NOT NULL,"
    " not_english INTEGER NOT NULL)",
    "CREATE TABLE texts (file {key}, body {bytes} NOT NULL)",
    "CREATE TABLE passages (key {key}, block INTEGER NOT NULL, digest BIGINT NOT NULL, body {bytes} NOT NULL)",
    "CREATE INDEX passages_by_digest ON passages (digest, key)",
    "CREATE TABLE spaces (embedder TEXT PRIMARY KEY, collection BIGINT NOT NULL, size BIGINT NOT NULL,"
    " complete_at TEXT NOT NULL)",
    "CREATE TABLE vectors (embedder TEXT, digest BIGINT, vector {bytes} NOT NULL, PRIMARY KEY (embedder, digest))",
    "CREATE TABLE filings (embedder TEXT, digest BIGINT, collection BIGINT NOT NULL, PRIMARY KEY (embedder, digest))",
)
FORMAT_2 = (
    "ALTER TABLE files ADD COLUMN size BIGINT NOT NULL DEFAULT 0",
    "ALTER TABLE files ADD COLUMN retry_at BIGINT NOT NULL DEFAULT 0",
    "ALTER TABLE files ADD COLUMN left_out TEXT NOT NULL DEFAULT ''",
    # A text is in parts, each under its file's lowest key plus the offset at which it starts.
    "ALTER TABLE texts RENAME COLUMN file TO key",
    f"UPDATE texts SET key = key << {FILE_SHIFT}",
    "CREATE TABLE headers (key {key}, body {bytes} NOT NULL)",
    "CREATE INDEX passages_by_block ON passages (block, key)",
    "ALTER TABLE spaces ADD COLUMN used_on INTEGER NOT NULL DEFAULT 0",
)


def key_of(file: int, position: int, length: int) -> int:
    """The key of a passage."""
    return file << FILE_SHIFT | position << POSITION_SHIFT | min(length, LONGEST)


def keys_in(file: int, first: int = 0, last: int = _POSITIONS) -> tuple[int, int]:
    """The lowest and highest key that a file's passages can have, or those from one position to another."""
    start, end = min(max(first, 0), _POSITIONS), min(max(last + 1, 0), _POSITIONS)
    return (file << FILE_SHIFT) + (start << POSITION_SHIFT), (file << FILE_SHIFT) + (end << POSITION_SHIFT) - 1


def positions_of(keys: Keys) -> Keys:
    """Where each passage stands in its file."""
    return keys >> POSITION_SHIFT & _POSITIONS - 1


def digest_of(text: str) -> int:
    """What passages with the same searchable text have in common: the id of their one vector."""
    return int.from_bytes(hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()) >> 1


class DamagedError(QuothError):
    """The database does not hold what was written to it."""

    def __init__(self, detail: object) -> None:
        super().__init__(f"The index is damaged ({detail}). Where the documents are, run: quoth index --rebuild")


class LostVectorsError(QuothError):
    """Chroma does not hold what was written to it."""

    def __init__(self, detail: object) -> None:
        super().__init__(f"Chroma failed ({detail}). Check the free disk space, then run: quoth index --rebuild")


class IndexDatabase(Database, Protocol):
    """One corpus's tables, with what SQLite and PostgreSQL each do in their own way."""

    def add_terms(self, file: int, terms_by_key: Mapping[int, list[str]]) -> None:
        """Make a file's passages findable by their terms."""
        ...

    def drop_terms(self, file: int) -> None:
        """Undo `add_terms`."""
        ...

    def drop_terms_from(self, file: int, position: int, terms: Collection[str]) -> None:
        """The same for a file's last passages, which have just these terms."""
        ...

    def occurrences(self, term: str) -> Keys:
        """A passage's key for each time that it has the term, in any order."""
        ...

    def known(self, terms: Sequence[str]) -> set[str]:
        """Those of the terms that some passage has."""
        ...

    def reopen_if_replaced(self) -> bool:
        """Move to the new tables if another process has replaced these, and say whether it had."""
        ...

    def verify(self) -> None:
        """Raise `DamagedError` if a thorough look finds damage."""
        ...

    def reset(self) -> None:
        """Arrange that every file is read and embedded again."""
        ...


class VectorStore(Protocol):
    """Numbered Chroma collections. Raises `LostVectorsError` for one that is missing or damaged."""

    def add(self, collection: int, ids: Sequence[int], vectors: Vectors, *, create: bool) -> None:
        """Store vectors, replacing any with the same ids."""
        ...

    def remove(self, collection: int, ids: Sequence[int]) -> None:
        """Delete vectors."""
        ...

    def nearest(self, collection: int, vector: Vectors, limit: int) -> list[int]:
        """The ids of the closest vectors, closest first."""
        ...

    def drop(self, collection: int) -> None:
        """Delete a collection, if it is there."""
        ...

    def check(self) -> None:
        """Raise `QuothError` if the store cannot be reached."""
        ...

    def close(self) -> None:
        """Let go of the connections."""
        ...
