"""The seal that each write leaves on an embedded Chroma's folder, which says what its files should be like.

Damaged files can abort the process that loads them, so they are compared with the seal before Chroma sees them.
"""

import json
import secrets
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

_SEAL = ".seal"
# One changes at each opening. The other grows with the vectors, and no search reads it.
_UNSEALED_TABLES = {"acquire_write", "embeddings"}


def read_seal(folder: Path) -> str:
    """The present seal. Raises `OSError` if a write was never finished."""
    return (folder / _SEAL).read_text()


def break_seal(folder: Path) -> None:
    """Remove the seal before a write, so that one that is cut short is noticed."""
    (folder / _SEAL).unlink(missing_ok=True)


def write_seal(folder: Path) -> str:
    """Seal the files after a write, and return the seal. No two seals are alike."""
    seal = json.dumps({"write": secrets.token_hex(8), "files": _graph_files(folder), "tables": _checksum(folder)})
    (folder / _SEAL).write_text(seal)
    return seal


def check_seal(folder: Path, seal: str) -> bool:
    """Raise `ValueError` if the files are not as sealed. False for an older kind of seal, which covers less."""
    sealed, tables = json.loads(seal), _checksum(folder)
    if sealed["files"] != _graph_files(folder) or sealed.get("tables", tables) != tables:
        raise ValueError("its files were changed from outside")
    return "tables" in sealed


def _graph_files(folder: Path) -> dict[str, list[int]]:
    """The sizes and times of the vector graph's files, which only a write changes."""
    if not any(folder.glob("*/index_metadata.pickle")):
        return {}  # too few vectors to have been synced, so Chroma makes the files anew each time it opens them
    return {file.name: [file.stat().st_size, file.stat().st_mtime_ns] for file in folder.glob("*/*")}


def _checksum(folder: Path) -> int:
    """Of the schema of Chroma's database, and of the tables that it loads."""
    with closing(sqlite3.connect(f"{(folder / 'chroma.sqlite3').as_uri()}?mode=ro", uri=True)) as connection:
        schema = connection.execute("SELECT type, name, sql FROM sqlite_master").fetchall()
        connection.execute("SELECT * FROM acquire_write").fetchall()  # it must at least be readable
        tables = [name for kind, name, _ in schema if kind == "table" and name not in _UNSEALED_TABLES]
        rows = [connection.execute(f'SELECT * FROM "{name}"').fetchall() for name in tables if "fulltext" not in name]
    return zlib.crc32(repr((schema, rows)).encode())
