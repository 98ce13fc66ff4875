"""Embedded Chroma, made safe for several processes.

By itself, an open client never sees another process's writes, two writers damage the store, and damaged files can
crash the process that loads them. So every use holds a file lock, and every write ends by leaving a seal that
describes the files. A new seal means "open again"; a missing or wrong one means "do not open".
"""

import json
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from quoth.forking import is_forked
from quoth.index.stores import HNSW, LostVectorsError
from quoth.locks import file_lock
from quoth.models.protocols import Vectors

_NAME = "passages"
_SEAL = ".seal"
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
        import chromadb  # noqa: F401  # takes a second, which should not be spent holding the lock

        path = self._folder / str(collection)
        with self._locked():
            try:
                for other in self._opened():
                    if not other.exists():
                        _release(other)
                handle = _open(path, "") if create and not path.exists() else _current(path)
                if write:
                    (path / _SEAL).unlink(missing_ok=True)
                yield handle.collection
                if write:
                    seal = json.dumps({"write": secrets.token_hex(8), "files": _described(path)})
                    (path / _SEAL).write_text(seal)
                    _handles[path] = handle._replace(seal=seal)
            except BaseException as error:
                _release(path)
                # A panic in Chroma's Rust core is not an `Exception`.
                if isinstance(error, Exception) or type(error).__name__ == "PanicException":
                    raise LostVectorsError(" ".join(str(error).split())[:200]) from error
                raise


def _current(path: Path) -> _Handle:
    seal = (path / _SEAL).read_text()
    if path in _handles and _handles[path].seal == seal:
        return _handles[path]
    _release(path)
    if json.loads(seal)["files"] != _described(path):
        raise ValueError("its files were changed from outside")
    return _open(path, seal)


def _open(path: Path, seal: str) -> _Handle:
    import chromadb
    from chromadb.config import Settings

    # Chroma would otherwise take settings, such as a server to use, from a .env file in the working directory.
    settings = Settings(_env_file=None, anonymized_telemetry=False, chroma_api_impl="chromadb.api.rust.RustBindingsAPI")
    client: Any = chromadb.PersistentClient(path, settings)
    _handles[path] = _Handle(client, None, seal)  # so that the client is released if the next step fails
    if seal:
        collection = client.get_collection(_NAME, embedding_function=None)
    else:
        collection = client.create_collection(_NAME, configuration={"hnsw": dict(HNSW)}, embedding_function=None)
    _handles[path] = _Handle(client, collection, seal)
    return _handles[path]


def _release(path: Path) -> None:
    if handle := _handles.pop(path, None):
        handle.client.close()


def _described(path: Path) -> dict[str, list[int]]:
    """The files of the vector graph, which only a write changes. Chroma's own database reports its own damage."""
    if not any(path.glob("*/index_metadata.pickle")):
        return {}  # too few vectors to have been synced, so Chroma makes the files anew each time it opens them
    return {file.name: [file.stat().st_size, file.stat().st_mtime_ns] for file in path.glob("*/*")}
