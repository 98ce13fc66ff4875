"""Opening the index and the graph for a command."""

from typing import TYPE_CHECKING, Literal

from quoth.cli.progress import terminal_progress

if TYPE_CHECKING:
    from quoth.graph.compiled import QuothGraph
    from quoth.models.encoders import Encoders
    from quoth.search.index import Index
    from quoth.settings import Settings

Vectors = Literal["wait", "skip", "background"]


def open_index(settings: "Settings", vectors: Vectors = "wait") -> "tuple[Encoders, Index]":
    """The encoders and the index, showing their progress. `vectors` says what to do when many are missing."""
    from quoth.models.encoders import Encoders
    from quoth.search.index import Index

    progress = terminal_progress()
    encoders = Encoders(settings, progress)
    return encoders, Index(settings, encoders.embedder, progress, vectors)


def open_graph(settings: "Settings", vectors: Vectors = "wait") -> "QuothGraph":
    """The compiled graph. Close it, or use it in a `with`."""
    from quoth.graph.build import assemble

    return assemble(settings, *open_index(settings, vectors))
