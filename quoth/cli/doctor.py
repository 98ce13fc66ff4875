"""`quoth doctor`: check each part of the set-up, and say how to mend what is wrong."""

import argparse
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from quoth.errors import QuothError
from quoth.extras import how_to_install

if TYPE_CHECKING:
    from quoth.app import App
    from quoth.models.onnx_encoders import OnnxEncoder
    from quoth.settings import Settings

Check = tuple[str, Callable[[], str]]
WITHOUT_IT = {
    "judge": "; without it, answers rest on lighter signals",
    "check": "; without it, claims and written sentences are checked by their words alone",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--fetch", action="store_true", help="download and prepare the models, for use offline")


def run(args: argparse.Namespace, settings: "Settings") -> int:
    from quoth.cli.errors import describe
    from quoth.cli.session import open_app
    from quoth.cli.terminal import show

    faults = 0
    with open_app(settings) as app:
        for name, check in _checks(app, args.fetch):
            try:
                verdict, finding = ("ok  ", "green"), check()
            except Exception as error:  # one broken part must not hide the state of the rest
                verdict, finding = ("FAIL", "bold red"), describe(error)
                faults += 1
            show(verdict, f" {name:<9} {_without_credentials(finding, settings)}", wrap=False)
    return 2 if faults else 0


def _checks(app: "App", fetch: bool) -> Iterator[Check]:
    settings = app.settings
    yield "sqlite", _sqlite
    yield "corpus", partial(_corpus, settings)
    yield "scans", _scans
    yield "home", partial(_home, settings)
    yield "threads", partial(_threads, app)
    if settings.chroma_url or settings.postgres_url:
        yield "chroma" if settings.chroma_url else "index", partial(_index_servers, app)
    if settings.language == "auto":
        yield "language", partial(_language, app)
    for encoder in app.encoders.all():
        yield "encoder", partial(_encoder, encoder, settings, fetch)
    if settings.embedder:
        yield "embedder", lambda: f"{settings.embedder}, {len(app.encoders.embedder.embed_query('test'))} dimensions"
    yield "model", partial(_chat_model, settings)


def _without_credentials(finding: str, settings: "Settings") -> str:
    """The finding with no user or password in any address, since people paste it into bug reports."""
    from quoth.settings.files import ADDRESSES
    from quoth.tracing.redact import hide_credentials

    for url in filter(None, (getattr(settings, name) for name in ADDRESSES)):
        finding = finding.replace(url, hide_credentials(url))
    return finding


def _sqlite() -> str:
    with closing(sqlite3.connect(":memory:")) as database:
        if not database.execute("select sqlite_compileoption_used('ENABLE_FTS5')").fetchone()[0]:
            raise QuothError("This Python's SQLite has no FTS5. Use a Python from python.org or your distribution.")
    return f"{sqlite3.sqlite_version}, with FTS5"


def _corpus(settings: "Settings") -> str:
    from quoth.index.several_folders import corpus_folder

    if settings.postgres_url and not settings.corpus.exists():
        return "no files here; the shared index is used"
    listing = corpus_folder(settings).scan()
    where = ", ".join(map(str, settings.folders))
    if not listing.files:
        raise QuothError(f"There is nothing to read in {where}. Point --corpus at a folder of documents.")
    return f"{where}: {len(listing.files)} files to read, {len(listing.skipped)} skipped"


def _scans() -> str:
    from quoth.documents.files import kinds

    if not kinds.ocr_installed():
        return f"not read without the 'ocr' extra. {how_to_install('ocr')}"
    try:
        from rapidocr import RapidOCR  # noqa: F401
    except ImportError as error:
        raise QuothError(f"The 'ocr' extra is incomplete ({error}). {how_to_install('ocr')}") from None
    return "read with the 'ocr' extra"


def _home(settings: "Settings") -> str:
    try:
        settings.home.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=settings.home).close()
    except OSError as error:
        raise QuothError(f"Cannot write to {settings.home}: {error.strerror}. Choose another with --home.") from None
    return str(settings.home)


def _threads(app: "App") -> str:
    app.storage.check()
    return f"in PostgreSQL at {url}" if (url := app.settings.postgres_url) else "in SQLite, in the home"


def _index_servers(app: "App") -> str:
    app.folder_index.check_stores()
    return app.settings.chroma_url or "in PostgreSQL"


def _language(app: "App") -> str:
    """This goes by the index, so that the models checked next are those that the documents need."""
    try:
        is_foreign = app.folder_index.is_mostly_foreign()
    except QuothError:  # a server's fault has a line of its own, and damage is mended by the next question
        return "not known, since the index cannot be read"
    if not is_foreign:
        return "English, unless `quoth index` finds that most of the documents are not"
    app.encoders.change_to("multilingual")
    return "mostly not English, so the multilingual models are used"


def _encoder(encoder: "OnnxEncoder", settings: "Settings", fetch: bool) -> str:
    """Without --fetch nothing is downloaded or loaded."""
    from quoth.models.cache import built_folder

    model = encoder.model
    optional = WITHOUT_IT.get(model.head, "")
    try:
        built = built_folder(model, settings).exists()  # raises if models_dir lacks the model
    except QuothError:
        if not optional:
            raise
        return f"{model.name} is not in {settings.models_dir}{optional}"
    if fetch:
        encoder.load()
    elif not built:
        made = "prepared" if settings.models_dir else "fetched"
        return f"{model.name} will be {made} on first use, or now by `quoth doctor --fetch`{optional}"
    return f"{model.name} is ready" + (", with quoth's adapter" if model.adapter else "")


def _chat_model(settings: "Settings") -> str:
    if not settings.model:
        return "none, so the built-in planner decides"
    from quoth.models.chat_choice import check_model

    return check_model(settings)
