"""`build_graph`: settings in, a compiled graph out. Nothing is loaded or opened before the first question."""

import logging
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from quoth.app import App
from quoth.graph.compiled import QuothGraph, compile_app
from quoth.index.index import Index
from quoth.models.encoders import Encoders
from quoth.settings import Settings, load_settings

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings
    from langchain_core.language_models import BaseChatModel
    from langchain_core.tools import BaseTool
    from langgraph.checkpoint.base import BaseCheckpointSaver
    from langgraph.store.base import BaseStore

    from quoth.nodes.deps import Node


def build_graph(
    *,
    model: "str | BaseChatModel | None" = None,
    embeddings: "Embeddings | None" = None,
    tools: "Sequence[BaseTool]" = (),
    checkpointer: "BaseCheckpointSaver[Any] | Literal['home'] | None" = "home",
    store: "BaseStore | None" = None,
    nodes: "Mapping[str, Node] | None" = None,
    **settings: Any,
) -> QuothGraph:
    """The compiled graph. Any setting may be given by keyword; the rest come from `QUOTH_*` and settings files.

    `model` is an Ollama name or any chat model. `checkpointer=None` inherits a parent graph's.
    """
    named, given = (model, None) if isinstance(model, str) else (None, model)
    loaded = load_settings(model=named, **settings)
    loaded.check_corpus()
    app = App(loaded, model=given, embeddings=embeddings, tools=tools, store=store, nodes=nodes, progress=_log_progress)
    return compile_app(app, checkpointer)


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
    """Use `compile_app(App(...))` instead."""
    app = App(settings, encoders=encoders, index=index, model=model, tools=tools, store=store)
    app._owned += [encoders, index]
    return compile_app(app, checkpointer)


def _log_progress(label: str, done: int, total: int) -> None:
    # A library draws no bars, but a download should never start unannounced.
    if done == 0:
        logging.getLogger("quoth").log(logging.WARNING if label.startswith("Downloading") else logging.INFO, label)
