"""Embedded Chroma, made safe for several processes.

By itself, an open client never sees another process's writes, two writers damage the store, and damaged files can
crash the process that loads them. So every use holds a file lock, and every write ends by leaving a seal that
describes the files. A new seal means "open again"; a missing or wrong one means "do not open".
"""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from quoth.forking import is_forked, refuse_if_forked
from quoth.index.chroma_import import embedded_client, import_chroma
from quoth.index.chroma_seal import break_seal, check_seal, read_seal, write_seal
from quoth.index.stores import HNSW, LostVectorsError
from quoth.locks import file_lock
from quoth.models.protocols import Vectors

_NAME = "passages"
_LOCK_WAIT = 120.0  # seconds; the longest write takes a few


class _Handle(NamedTuple):
    client: Any
    collection: Any
    seal: str


# Chroma shares one engine for a folder among a process's clients, and reloads it only when all have closed.
_handles: dict[Path, _Handle] = {}


class EmbeddedChroma:
    """A `VectorStore` with a folder for each collection."""

    def __init__(self, folder: Path, lock_file: Path) -> None:
        self._folder = folder
        self._lock_file = lock_file

    def add(self, collection: int, ids: Sequence[int], vectors: Vectors, *, create: bool) -> None:
        with self._using(collection, write=True, create=create) as chroma:
            chroma.upsert(ids=[str(id_) for id_ in ids], embeddings=vectors)

    def remove(self, collection: int, ids: Sequence[int]) -> None:
        with self._using(collection, write=True) as chroma:
            chroma.delete(ids=[str(id_) for id_ in ids])

    def nearest(self, collection: int, vector: Vectors, limit: int) -> list[int]:
        with self._using(collection) as chroma:
            return [int(id_) for id_ in chroma.query(vector[None], n_results=limit, include=[])["ids"][0]]

    def drop(self, collection: int) -> None:
        with self._locked():
            _release(self._folder / str(collection))
            shutil.rmtree(self._folder / str(collection), ignore_errors=True)

    def check(self) -> None:
        pass  # there is no server, and damage is mended where it is met

    def close(self) -> None:
        if self._opened() and not is_forked():
            with self._locked():
                for path in self._opened():
                    _release(path)

    def _opened(self) -> list[Path]:
        return [path for path in list(_handles) if path.parent == self._folder]

    def _locked(self) -> AbstractContextManager[None]:
        return file_lock(self._lock_file, "the index's vectors", _LOCK_WAIT)

    @contextmanager
    def _using(self, collection: int, *, write: bool = False, create: bool = False) -> Iterator[Any]:
        refuse_if_forked()
        import_chroma()  # slow, so not while holding the lock

        path = self._folder / str(collection)
        with self._locked():
            try:
                for other in self._opened():
                    if not other.exists():
                        _release(other)
                sealed = (path.exists() or not create) and _is_sealed(path)
                if write or not sealed:  # should Chroma crash, the next run finds no seal, and does not try again
                    break_seal(path)
                handle = _handles.get(path) or _open(path, new=not path.exists())
                yield handle.collection
                _handles[path] = handle._replace(seal=write_seal(path) if write or not sealed else read_seal(path))
            except BaseException as error:
                _release(path)
                # A panic in Chroma's Rust core is not an `Exception`.
                if isinstance(error, Exception) or type(error).__name__ == "PanicException":
                    raise LostVectorsError(" ".join(str(error).split())[:200]) from error
                raise


def _is_sealed(path: Path) -> bool:
    """Whether a whole seal vouches for the files. Raises if they are damaged, and closes a client that is behind."""
    seal = read_seal(path)
    if path in _handles and _handles[path].seal == seal:
        return True
    _release(path)
    return check_seal(path, seal)


def _open(path: Path, *, new: bool) -> _Handle:
    client = embedded_client(path)
    _handles[path] = _Handle(client, None, "")  # so that the client is released if the next step fails
    if new:
        collection = client.create_collection(_NAME, configuration={"hnsw": dict(HNSW)}, embedding_function=None)
    else:
        collection = client.get_collection(_NAME, embedding_function=None)
    return _Handle(client, collection, "")


def _release(path: Path) -> None:
    if handle := _handles.pop(path, None):
        handle.client.close()
