"""Where the settings say that a corpus's index is kept."""

import hashlib
import json
import re
from pathlib import Path

from quoth.index.chroma_embedded import EmbeddedChroma
from quoth.index.in_sqlite import SqliteIndex
from quoth.index.stores import IndexDatabase, VectorStore
from quoth.settings import Settings


def index_folder(settings: Settings) -> Path:
    """The folder in the home for what is not kept on a server."""
    label = re.sub(r"[^a-z0-9]+", "-", Path(settings.corpus_key).name.lower())[:40].strip("-")
    return settings.home / "indexes" / f"{label or 'corpus'}-{_identity(settings)}"


def database_for(settings: Settings) -> IndexDatabase:
    """PostgreSQL if one is named, or else SQLite."""
    if not settings.postgres_url:
        return SqliteIndex(index_folder(settings))
    from quoth.index.in_postgres import PostgresIndex

    return PostgresIndex(settings.postgres_url, _identity(settings), settings.store_timeout)


def vector_store_for(settings: Settings) -> VectorStore:
    """A Chroma server if one is named, or else embedded Chroma."""
    if not settings.chroma_url:
        folder = index_folder(settings)
        return EmbeddedChroma(folder / "data" / "chroma", folder / ".chroma.lock")
    from quoth.index.chroma_server import ChromaServer

    return ChromaServer(settings.chroma_url, settings)


def _identity(settings: Settings) -> str:
    # Other patterns select other files. In one index, two such runs would keep undoing each other's work.
    described = json.dumps([settings.corpus_key, settings.include, settings.exclude])
    return hashlib.sha256(described.encode()).hexdigest()[:16]
