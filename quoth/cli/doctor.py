"""`quoth doctor`: check each part of the set-up, and say how to mend what is wrong."""

import argparse
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from quoth.errors import QuothError

if TYPE_CHECKING:
    from quoth.models.encoders import OnnxEncoder
    from quoth.settings import Settings

Check = tuple[str, Callable[[], str]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--fetch", action="store_true", help="download and prepare the models, for use offline")


def run(args: argparse.Namespace, settings: "Settings") -> int:
    from quoth.cli.render import paint, safe

    faults = 0
    for name, check in _checks(settings, args.fetch):
        try:
            verdict, finding = paint("ok  ", "green"), check()
        except QuothError as error:
            verdict, finding = paint("FAIL", "red"), str(error)
            faults += 1
        print(f"{verdict} {name:<9} {safe(finding)}", flush=True)
    return 2 if faults else 0


def _checks(settings: "Settings", fetch: bool) -> Iterator[Check]:
    from quoth.cli.progress import terminal_progress
    from quoth.models.encoders import Encoders

    yield "sqlite", _sqlite
    yield "corpus", partial(_corpus, settings)
    yield "home", partial(_home, settings)
    yield "threads", partial(_threads, settings)
    if settings.chroma_url:
        yield "chroma", partial(_chroma, settings.chroma_url, settings.store_timeout)
    with closing(Encoders(settings, terminal_progress())) as encoders:
        for encoder in encoders.all():
            yield "encoder", partial(_encoder, encoder, settings, fetch)
        if settings.embedder:
            yield "embedder", lambda: f"{settings.embedder}, {len(encoders.embedder.embed_query('test'))} dimensions"
    yield "model", partial(_chat_model, settings)


def _sqlite() -> str:
    with closing(sqlite3.connect(":memory:")) as database:
        if not database.execute("select sqlite_compileoption_used('ENABLE_FTS5')").fetchone()[0]:
            raise QuothError("This Python's SQLite has no FTS5. Use a Python from python.org or your distribution.")
    return f"{sqlite3.sqlite_version}, with FTS5"


def _corpus(settings: "Settings") -> str:
    from quoth.documents.discovery import Folder

    if settings.postgres_url and not settings.corpus.exists():
        return "no files here; the shared index is used"
    listing = Folder(settings.corpus, settings.home, settings.include, settings.exclude).scan()
    if not listing.files:
        raise QuothError(f"There is nothing to read in {settings.corpus}. Point --corpus at a folder of documents.")
    return f"{settings.corpus}: {len(listing.files)} files to read, {len(listing.skipped)} skipped"


def _home(settings: "Settings") -> str:
    try:
        settings.home.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=settings.home).close()
    except OSError as error:
        raise QuothError(f"Cannot write to {settings.home}: {error.strerror}. Choose another with --home.") from None
    return str(settings.home)


def _threads(settings: "Settings") -> str:
    from quoth.storage.backend import open_storage

    with closing(open_storage(settings)) as storage:
        storage.memory.preferences(settings.owner)
    return "in PostgreSQL" if settings.postgres_url else "in SQLite, in the home"


def _chroma(url: str, timeout: float) -> str:
    import httpx

    try:
        httpx.get(f"{url}/api/v2/heartbeat", timeout=timeout, trust_env=False).raise_for_status()
    except httpx.HTTPError:
        raise QuothError(f"No Chroma server answers at {url}. Start one with `chroma run`.") from None
    return url


def _encoder(encoder: "OnnxEncoder", settings: "Settings", fetch: bool) -> str:
    from quoth.models.cache import built_folder

    if not (fetch or (built_folder(encoder.model, settings) / "model.onnx").is_file()):
        return f"{encoder.model.name} will be fetched on first use, or now by `quoth doctor --fetch`"
    encoder.load()
    return f"{encoder.model.name} is ready"


def _chat_model(settings: "Settings") -> str:
    if not settings.model:
        return "none, so the built-in planner decides"
    from quoth.models.ollama import check_model

    return check_model(settings)
