"""One embedder's vectors: kept in the database, and filed in Chroma to be searched.

Embedding is the slow part of indexing. With a copy in the database, a lost Chroma is refilled without it, and a
search in a few small files is exact and needs no filter.
"""

import secrets
import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from quoth.index.catalog import FileRecord, batches, rows_for
from quoth.index.stores import FILE_SHIFT, DamagedError, IndexDatabase, VectorStore, digest_of, keys_in
from quoth.models.protocols import Embedder, Vectors

FILED_AT_ONCE = 4096
KEPT_DAYS = 14  # how long the vectors of an embedder that nobody uses are kept
_COMPARED_ALL = 1_000  # in files with no more passages than this, every vector is compared
_READ_AT_ONCE = 30_000  # so many vectors are read from the database sooner than Chroma is imported


class Space(NamedTuple):
    """Where an embedder's vectors stand."""

    collection: int  # in Chroma; a random number, so that no other index or embedder can have it
    size: int  # vectors filed there
    complete_at: str  # the last generation whose vectors were all filed


class Gap(NamedTuple):
    """A text that cannot yet be found by meaning."""

    digest: int
    key: int  # of a passage that has the text
    stored: bool  # it is embedded, and only has to be filed


class _Copy(NamedTuple):
    """All of the database's vectors, as they stood."""

    space: Space
    digests: list[int]
    matrix: Vectors


class VectorTable:
    """The vectors under one embedder's name. Chroma always has at least what the database says is filed."""

    def __init__(self, database: IndexDatabase, store: VectorStore, embedder: Embedder) -> None:
        self._database = database
        self._store = store
        self._model = embedder
        self._tidied_on = 0
        self._copy: _Copy | None = None

    @property
    def _embedder(self) -> str:
        return self._model.name

    def is_new(self) -> bool:
        """Whether this embedder has never been used on this index."""
        return not self._database.execute("SELECT 1 FROM spaces WHERE embedder = ?", [self._embedder])

    def space(self) -> Space:
        """The embedder's Chroma collection and how full it is. The first call makes the record."""
        sql = "SELECT collection, size, complete_at FROM spaces WHERE embedder = ?"
        while not (rows := self._database.execute(sql, [self._embedder])):
            with self._database.transaction():
                self._database.execute(
                    "INSERT INTO spaces VALUES (?, ?, 0, '', ?) ON CONFLICT DO NOTHING",
                    [self._embedder, secrets.randbits(62), _today()],
                )
        return Space(*rows[0])

    def gaps(self, space: Space) -> list[Gap]:
        """What is missing from Chroma, in the order of the files."""
        rows = self._database.execute(
            "SELECT p.digest, MIN(p.key), COUNT(v.digest) FROM passages p"
            " LEFT JOIN filings v ON v.embedder = ? AND v.digest = p.digest"
            " WHERE v.digest IS NULL OR v.collection <> ? GROUP BY p.digest ORDER BY 2",
            [self._embedder, space.collection],
        )
        return [Gap(digest, key, bool(stored)) for digest, key, stored in rows]

    def samples(self) -> list[tuple[int, Vectors]]:
        """Each embedder's filled collection, and any of its vectors: something to search for that needs no model."""
        rows = self._database.execute(
            "SELECT collection, (SELECT vector FROM vectors v WHERE v.embedder = s.embedder LIMIT 1)"
            " FROM spaces s WHERE size > 0"
        )
        return [(collection, _matrix([blob])[0]) for collection, blob in rows if blob]

    def of_texts(self, texts: Sequence[str]) -> list[Vectors]:
        """The vector of each text: the stored one, or else a new one."""
        digests = [digest_of(text) for text in texts]
        known = {digest: _matrix([blob])[0] for digest, blob in self._stored(digests)}
        if missing := {digest: text for digest, text in zip(digests, texts, strict=True) if digest not in known}:
            known.update(zip(missing, self._model.embed_passages(list(missing.values())), strict=True))
        return [known[digest] for digest in digests]

    def keep(self, digests: Sequence[int], vectors: Vectors) -> None:
        """Store new vectors in the database."""
        halved = vectors.astype("<f2")
        with self._database.transaction(under="vectors"):
            self._database.execute_many(
                "INSERT INTO vectors VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                [(self._embedder, digest, row.tobytes()) for digest, row in zip(digests, halved, strict=True)],
            )
            self._database.execute_many(
                "INSERT INTO filings VALUES (?, ?, 0) ON CONFLICT DO NOTHING",
                [(self._embedder, digest) for digest in digests],
            )

    def copy_to_chroma(self, digests: Sequence[int], collection: int) -> None:
        """Copy stored vectors into Chroma, unless the collection has been given up meanwhile."""
        rows = self._stored(digests)
        space = self.space()
        if not rows or space.collection != collection:
            return
        ids = [digest for digest, _ in rows]
        self._store.add(collection, ids, _matrix([vector for _, vector in rows]), create=not space.size)
        with self._database.transaction(under="vectors"):
            filed = self._database.execute(
                "UPDATE filings SET collection = ? WHERE embedder = ? AND collection <> ?"
                f" AND digest IN ({', '.join('?' * len(ids))}) RETURNING 1",
                [collection, self._embedder, collection, *ids],
            )
            self._database.execute("UPDATE spaces SET size = size + ? WHERE collection = ?", [len(filed), collection])

    def prune(self, collection: int) -> None:
        """Delete the vectors that no passage needs any more."""
        unused = self._database.execute(
            "SELECT digest, collection FROM filings v WHERE embedder = ?"
            " AND NOT EXISTS (SELECT 1 FROM passages p WHERE p.digest = v.digest)",
            [self._embedder],
        )
        for batch in batches(unused, FILED_AT_ONCE):
            filed = [digest for digest, where in batch if where == collection]
            with self._database.transaction(under="vectors"):
                for table in ("vectors", "filings"):
                    self._database.execute_many(
                        f"DELETE FROM {table} WHERE embedder = ? AND digest = ?",
                        [(self._embedder, digest) for digest, _ in batch],
                    )
                self._database.execute(
                    "UPDATE spaces SET size = size - ? WHERE collection = ?", [len(filed), collection]
                )
            if filed:
                self._store.remove(collection, filed)

    def drop_unused_embedders(self) -> None:
        """Once a day, note that this embedder is in use, and delete the vectors of those that long have not been."""
        if self._tidied_on == (today := _today()):
            return
        for embedder, collection, used_on in self._database.execute("SELECT embedder, collection, used_on FROM spaces"):
            if not used_on or (embedder == self._embedder and used_on != today):  # format 1 kept no dates
                self._database.execute("UPDATE spaces SET used_on = ? WHERE embedder = ?", [today, embedder])
            elif used_on < today - KEPT_DAYS:
                self._store.drop(collection)
                with self._database.transaction():
                    for table in ("spaces", "filings", "vectors"):
                        self._database.execute(f"DELETE FROM {table} WHERE embedder = ?", [embedder])
                self._database.reclaim(["filings", "vectors"])
        self._tidied_on = today

    def mark_complete(self, collection: int, generation: str) -> None:
        """Record that nothing is missing, so that the next question need not look."""
        with self._database.transaction(under="vectors"):
            self._database.execute("UPDATE spaces SET complete_at = ? WHERE collection = ?", [generation, collection])

    def replace_collection(self, collection: int) -> None:
        """Start an empty collection in place of this one, unless another process just has."""
        with self._database.transaction():
            self._database.execute(
                "UPDATE spaces SET collection = ?, size = 0, complete_at = '' WHERE collection = ?",
                [secrets.randbits(62), collection],
            )
        self._store.drop(collection)

    def nearest(
        self, space: Space, vector: Vectors, limit: int, files: Sequence[FileRecord] | None = None, spare: bool = False
    ) -> list[list[int]]:
        """For each of the closest texts, the keys of the passages that have it: in all files, or in some.

        With `spare`, Chroma is left unopened if reading the database's copy is quicker.
        """
        ids = None if files is None else {file.id for file in files}
        if files is not None and sum(file.passages for file in files) <= _COMPARED_ALL:
            return self._compare_all(files, vector, limit)
        asked = limit
        while space.size:
            if spare and space.size <= _READ_AT_ONCE:
                digests = self._nearest_in_copy(space, vector, asked)
            else:
                digests = self._store.nearest(space.collection, vector, asked)
            rows = rows_for(self._database, "SELECT digest, key FROM passages WHERE digest IN ({})", digests)
            keys = _grouped([row for row in rows if ids is None or row[1] >> FILE_SHIFT in ids])
            # Passages of other files take up places, and so does a deleted passage's vector until it is pruned.
            if len(keys) >= limit or len(digests) < asked or (files is None and asked >= FILED_AT_ONCE):
                return [keys[digest] for digest in digests if digest in keys][:limit]
            if files is not None and asked >= _COMPARED_ALL:
                return self._compare_all(files, vector, limit)
            asked *= 4
        return []

    def _stored(self, digests: Sequence[int]) -> list[tuple[int, bytes]]:
        sql = "SELECT digest, vector FROM vectors WHERE embedder = ? AND digest IN ({})"
        return rows_for(self._database, sql, digests, [self._embedder])

    def _nearest_in_copy(self, space: Space, vector: Vectors, limit: int) -> list[int]:
        if self._copy is None or self._copy.space != space:
            rows = self._database.execute("SELECT digest, vector FROM vectors WHERE embedder = ?", [self._embedder])
            if not rows:
                return []
            self._copy = _Copy(space, [digest for digest, _ in rows], _matrix([blob for _, blob in rows]))
        return [self._copy.digests[at] for at in np.argsort(-(self._copy.matrix @ vector), kind="stable")[:limit]]

    def _compare_all(self, files: Sequence[FileRecord], vector: Vectors, limit: int) -> list[list[int]]:
        sql = (
            "SELECT p.digest, p.key, v.vector FROM passages p CROSS JOIN vectors v"
            " WHERE p.key BETWEEN ? AND ? AND v.embedder = ? AND v.digest = p.digest"
        )
        rows = [row for file in files for row in self._database.execute(sql, [*keys_in(file.id), self._embedder])]
        if not rows:
            return []
        keys = _grouped([(digest, key) for digest, key, _ in rows])
        stored = {digest: blob for digest, _, blob in rows}
        digests = list(stored)
        order = np.argsort(-(_matrix(list(stored.values())) @ vector), kind="stable")
        return [keys[digests[at]] for at in order[:limit]]


def _today() -> int:
    return int(time.time() // 86_400)


def _grouped(pairs: Sequence[tuple[int, int]]) -> dict[int, list[int]]:
    keys: dict[int, list[int]] = {}
    for digest, key in pairs:
        keys.setdefault(digest, []).append(key)
    return keys


def _matrix(blobs: Sequence[bytes]) -> Vectors:
    try:
        matrix = np.frombuffer(b"".join(blobs), "<f2").reshape(len(blobs), -1).astype(np.float32)
    except (TypeError, ValueError) as error:
        raise DamagedError("its vectors differ in length") from error
    if not np.isfinite(matrix).all():
        raise DamagedError("a stored vector has changed")
    return matrix
