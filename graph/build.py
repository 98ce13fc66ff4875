"""`build_graph`: settings in, a compiled graph out. Nothing is loaded or opened before the first question."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from quoth.app import App
from quoth.graph.compiled import Checkpoints, QuothGraph, compile_app
from quoth.settings import load_settings

if TYPE_CHECKING:
    from langchain_core.documents import BaseDocumentCompressor, Document
    from langchain_core.embeddings import Embeddings
    from langchain_core.language_models import BaseChatModel
    from langchain_core.runnables import Runnable
    from langchain_core.tools import BaseTool
    from langgraph.store.base import BaseStore

    from quoth.models.outside_reranker import ScoringFunction
    from quoth.nodes.deps import Node

GIVEN_IN_PYTHON = "given in Python"  # what a thread records as its corpus when there is no folder


def build_graph(
    *,
    documents: "Iterable[Document] | None" = None,
    retriever: "Runnable[str, Any] | None" = None,
    reranker: "BaseDocumentCompressor | ScoringFunction | None" = None,
    model: "str | BaseChatModel | None" = None,
    embeddings: "Embeddings | None" = None,
    tools: "Sequence[BaseTool]" = (),
    nodes: "Mapping[str, Node] | None" = None,
    checkpointer: Checkpoints = "home",
    store: "BaseStore | None" = None,
    **settings: Any,
) -> QuothGraph:
    """The compiled graph. Any setting may be given by keyword; the rest come from `QUOTH_*` and settings files.

    With `documents` or `retriever`, no folder is read. `model` is a model's name or any chat model. `nodes` replaces
    nodes by name. `checkpointer=None` inherits a parent graph's.
    """
    named, chat_model = (model, None) if isinstance(model, str) else (None, model)
    loaded = load_settings(model=named, **settings)
    if documents is None and retriever is None:
        loaded.check_corpus()
    else:
        loaded = loaded.model_copy(update={"corpus_name": loaded.corpus_name or GIVEN_IN_PYTHON})
    app = App(
        loaded,
        documents=documents,
        retriever=retriever,
        reranker=reranker,
        model=chat_model,
        embeddings=embeddings,
        tools=tools,
        nodes=nodes,
        store=store,
        progress=_log_progress,
    )
    return compile_app(app, checkpointer)


def _log_progress(label: str, done: int, total: int) -> None:
    # A library draws no bars, but a download should never start unannounced.
    if done == 0:
        logging.getLogger("quoth").log(logging.WARNING if label.startswith("Downloading") else logging.INFO, label)
