"""Opening the app and the graph for a command."""

from typing import TYPE_CHECKING

from quoth.app import App
from quoth.cli.progress import terminal_progress
from quoth.cli.startup import no_garbage_collection

if TYPE_CHECKING:
    from quoth.graph.compiled import QuothGraph
    from quoth.index.embedding import VectorPolicy
    from quoth.settings import Settings


def open_app(settings: "Settings", vectors: "VectorPolicy" = "wait", one_question: bool = False) -> App:
    """The app, showing its progress. `vectors` says what to do when many are missing."""
    return App(settings, progress=terminal_progress(), vectors=vectors, one_question=one_question)


def open_graph(
    settings: "Settings", vectors: "VectorPolicy" = "wait", preload: bool = False, one_question: bool = False
) -> "QuothGraph":
    """The compiled graph. Close it, or use it in a `with`. `preload` loads the encoders while LangGraph imports."""
    app = open_app(settings, vectors, one_question)
    with no_garbage_collection():
        if preload:
            app.encoders.preload()
        from quoth.graph.compiled import compile_app

        return compile_app(app)
