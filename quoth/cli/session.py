"""Opening the index and the graph for a command."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal

from quoth.cli.progress import terminal_progress

if TYPE_CHECKING:
    from quoth.graph.compiled import QuothGraph
    from quoth.index.index import Index
    from quoth.models.encoders import Encoders
    from quoth.settings import Settings

Vectors = Literal["wait", "skip", "background"]


def open_index(settings: "Settings", vectors: Vectors = "wait") -> "tuple[Encoders, Index]":
    """The encoders and the index, showing their progress. `vectors` says what to do when many are missing."""
    from quoth.index.index import Index
    from quoth.models.encoders import Encoders

    progress = terminal_progress()
    encoders = Encoders(settings, progress)
    return encoders, Index(settings, encoders.embedder, progress, vectors)


def open_graph(settings: "Settings", vectors: Vectors = "wait", preload: bool = False) -> "QuothGraph":
    """The compiled graph. Close it, or use it in a `with`. `preload` loads the encoders while LangGraph imports."""
    encoders, index = open_index(settings, vectors)
    if preload:
        encoders.preload()
    with _no_garbage_collection():
        from quoth.graph.build import assemble

    return assemble(settings, encoders, index)


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """Importing LangGraph makes a great many objects that never die. Searching them for garbage only costs time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
