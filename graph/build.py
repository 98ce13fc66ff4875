"""`build_graph`: settings in, a compiled graph out. Nothing is loaded or opened before the first question."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

from quoth.errors import QuothError
from quoth.graph.compiled import QuothGraph, compile_graph
from quoth.graph.edges import wire
from quoth.index.index import Index
from quoth.models.encoders import Encoders
from quoth.nodes.deps import Deps
from quoth.planners.choose import planner_and_writer
from quoth.retrieval.ranking import Searcher
from quoth.settings import Settings, load_settings
from quoth.storage.backend import open_storage
from quoth.tools.registry import Toolbox
from quoth.tracing.spans import Tracer

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings
    from langchain_core.language_models import BaseChatModel
    from langchain_core.tools import BaseTool
    from langgraph.checkpoint.base import BaseCheckpointSaver
    from langgraph.store.base import BaseStore


def build_graph(
    *,
    model: "str | BaseChatModel | None" = None,
    embeddings: "Embeddings | None" = None,
    tools: "Sequence[BaseTool]" = (),
    checkpointer: "BaseCheckpointSaver[Any] | Literal['home'] | None" = "home",
    store: "BaseStore | None" = None,
    **settings: Any,
) -> QuothGraph:
    """The compiled graph. Any setting may be given by keyword; the rest come from `QUOTH_*` and settings files.

    `model` is an Ollama name or any chat model. `checkpointer=None` inherits a parent graph's.
    """
    named, given = (model, None) if isinstance(model, str) else (None, model)
    loaded = load_settings(model=named, **settings)
    if not (loaded.corpus.exists() or loaded.postgres_url):
        raise QuothError(f"The corpus {loaded.corpus} does not exist. Set corpus to a folder of documents.")
    encoders = Encoders(loaded, _log_progress, embeddings)
    index = Index(loaded, encoders.embedder, _log_progress)
    return assemble(loaded, encoders, index, model=given, tools=tools, checkpointer=checkpointer, store=store)


def assemble(
    settings: Settings,
    encoders: Encoders,
    index: Index,
    *,
    model: "BaseChatModel | None" = None,
    tools: "Sequence[BaseTool]" = (),
    checkpointer: "BaseCheckpointSaver[Any] | Literal['home'] | None" = "home",
    store: "BaseStore | None" = None,
) -> QuothGraph:
    """Join the parts. The command line comes in here, with encoders that are already loading."""

    def close() -> None:
        index.close()
        encoders.close()

    storage = open_storage(settings, store)
    tracer = Tracer(settings)
    searcher = Searcher(index, encoders.reranker, settings.passages)
    planner, writer = planner_and_writer(settings, searcher, encoders, tracer, model)
    toolbox = Toolbox(searcher, settings, [*tools, *_outside_tools(settings)])
    deps = Deps(settings, searcher, planner, writer, toolbox, storage.memory, tracer, close)
    saver = storage.checkpointer if isinstance(checkpointer, str) else checkpointer
    return compile_graph(wire(deps), deps, storage, saver)


def _outside_tools(settings: Settings) -> "list[BaseTool]":
    if not settings.wikipedia:
        return []
    from quoth.tools.wikipedia import wikipedia_tool

    return [wikipedia_tool(settings)]


def _log_progress(label: str, done: int, total: int) -> None:
    # A library draws no bars, but a download should never start unannounced.
    if done == 0:
        logging.getLogger("quoth").log(logging.WARNING if label.startswith("Downloading") else logging.INFO, label)
