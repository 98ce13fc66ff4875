"""`App` owns what a graph runs on: the settings, the models, the index, the storage and the tracer."""

import copy
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from quoth.progress import Progress, silent
from quoth.settings import Settings

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings
    from langchain_core.language_models import BaseChatModel
    from langchain_core.tools import BaseTool
    from langgraph.store.base import BaseStore

    from quoth.index.embedding import Waiting
    from quoth.index.protocol import SearchIndex
    from quoth.models.encoders import Encoders
    from quoth.nodes.deps import Deps, Node
    from quoth.retrieval.ranking import Searcher
    from quoth.storage.backend import Storage
    from quoth.tracing.spans import Tracer


class App:
    """Each part is imported and made when it is first asked for, so a command pays only for what it uses.

    `encoders` and `index` may be lent, to share them between apps. What is lent is not closed.
    """

    def __init__(
        self,
        settings: Settings,
        *,
        model: "BaseChatModel | None" = None,
        embeddings: "Embeddings | None" = None,
        tools: "Sequence[BaseTool]" = (),
        store: "BaseStore | None" = None,
        nodes: "Mapping[str, Node] | None" = None,
        progress: Progress = silent,
        vectors: "Waiting" = "wait",
        encoders: "Encoders | None" = None,
        index: "SearchIndex | None" = None,
    ) -> None:
        self.settings = settings
        self.nodes = dict(nodes or {})  # the user's, in place of the built-in ones
        self._model, self._embeddings, self._tools, self._store = model, embeddings, tools, store
        self._progress, self._vectors = progress, vectors
        self._owned: list[Any] = []
        if encoders is not None:
            self.encoders = encoders
        if index is not None:
            self.index = index

    @cached_property
    def encoders(self) -> "Encoders":
        """The models that run on this machine."""
        from quoth.models.encoders import Encoders

        self._owned.append(encoders := Encoders(self.settings, self._progress, self._embeddings))
        return encoders

    @cached_property
    def index(self) -> "SearchIndex":
        """Where passages are found."""
        from quoth.index.index import Index

        self._owned.append(index := Index(self.settings, self.encoders.embedder, self._progress, self._vectors))
        return index

    @cached_property
    def searcher(self) -> "Searcher":
        """The index with its reranker."""
        from quoth.retrieval.ranking import Searcher

        return Searcher(self.index, self.encoders.reranker, self.settings.passages)

    @cached_property
    def storage(self) -> "Storage":
        """Threads, memory and locks."""
        from quoth.storage.backend import open_storage

        self._owned.append(storage := open_storage(self.settings, self._store))
        return storage

    @cached_property
    def tracer(self) -> "Tracer":
        """Where spans go."""
        from quoth.tracing.spans import Tracer

        self._owned.append(tracer := Tracer(self.settings))
        return tracer

    @cached_property
    def deps(self) -> "Deps":
        """What the nodes are given."""
        from quoth.nodes.deps import Deps
        from quoth.planners.choose import planner_and_writer
        from quoth.tools.registry import Toolbox

        settings, searcher = self.settings, self.searcher
        planner, writer = planner_and_writer(settings, searcher, self.encoders, self.tracer, self._model)
        toolbox = Toolbox(searcher, settings, [*self._tools, *self._outside_tools()])
        return Deps(settings, searcher, planner, writer, toolbox, self.storage.memory, self.tracer)

    def with_deps(self, **changes: Any) -> Self:
        """An app that borrows this one's parts, and gives its nodes other `Deps`, such as another `memory`."""
        deps = replace(self.deps, **changes)
        other = copy.copy(self)
        other.deps, other.settings, other.searcher, other._owned = deps, deps.settings, deps.searcher, []
        return other

    def close(self) -> None:
        """Close the databases and the trace export, and free the models. One that fails does not stop the rest."""
        with ExitStack() as stack:
            for part in self._owned:  # closed last to first, so the index stops embedding before the models go
                stack.enter_context(closing(part))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _outside_tools(self) -> "list[BaseTool]":
        if not self.settings.wikipedia:
            return []
        from quoth.tools.wikipedia import wikipedia_tool

        return [wikipedia_tool(self.settings)]
