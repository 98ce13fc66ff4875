"""`App` owns what a graph runs on: the settings, the models, the index, the storage and the tracer."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypeVar

from quoth.errors import QuothError
from quoth.progress import Progress, silent
from quoth.settings import Settings

if TYPE_CHECKING:
    from langchain_core.documents import BaseDocumentCompressor, Document
    from langchain_core.embeddings import Embeddings
    from langchain_core.language_models import BaseChatModel
    from langchain_core.runnables import Runnable
    from langchain_core.tools import BaseTool
    from langgraph.store.base import BaseStore

    from quoth.documents.passage import Passage
    from quoth.index.embedding import VectorPolicy
    from quoth.index.index import Index
    from quoth.index.protocol import SearchIndex
    from quoth.models.encoders import Encoders
    from quoth.models.outside_reranker import ScoringFunction
    from quoth.models.protocols import ChooseModels
    from quoth.nodes.deps import Deps, Node
    from quoth.retrieval.ranking import Preference, Searcher
    from quoth.storage.backend import Storage
    from quoth.tracing.spans import Tracer

T = TypeVar("T")


class App:
    """Each part is imported and made when it is first asked for, so a command pays only for what it uses.

    `encoders` and `index` may be lent, to share them between apps. What is lent is not closed.
    """

    def __init__(
        self,
        settings: Settings,
        *,
        documents: "Iterable[Document] | None" = None,
        retriever: "Runnable[str, Any] | None" = None,
        reranker: "BaseDocumentCompressor | ScoringFunction | None" = None,
        model: "BaseChatModel | None" = None,
        embeddings: "Embeddings | None" = None,
        tools: "Sequence[BaseTool]" = (),
        store: "BaseStore | None" = None,
        nodes: "Mapping[str, Node] | None" = None,
        progress: Progress = silent,
        vectors: "VectorPolicy" = "wait",
        one_question: bool = False,
        encoders: "Encoders | None" = None,
        index: "SearchIndex | None" = None,
    ) -> None:
        if documents is not None and retriever is not None:
            raise QuothError("Both documents and a retriever were given. Give one of them.")
        if retriever is not None and not hasattr(retriever, "invoke"):
            raise QuothError("retriever must be a LangChain retriever. Of a vector store, give its as_retriever().")
        self.settings = settings
        self.reads_files = documents is None and retriever is None
        self._documents, self._retriever, self._reranker = documents, retriever, reranker
        self.nodes = dict(nodes or {})  # the user's, in place of the built-in ones
        self._model, self._embeddings, self._tools, self._store = model, embeddings, tools, store
        self._progress, self._vectors, self._one_question = progress, vectors, one_question
        self._may_choose_models = encoders is None
        self._owned: list[Any] = []
        if encoders is not None:
            self.encoders = encoders
        if index is not None:
            self.index = index

    @cached_property
    def encoders(self) -> "Encoders":
        """The models that run on this machine."""
        from quoth.models.encoders import Encoders

        return self._own(Encoders(self.settings, self._progress, self._embeddings))

    @cached_property
    def index(self) -> "SearchIndex":
        """Where passages are found: the corpus's index, unless documents or a retriever were given."""
        if self.reads_files:
            return self.folder_index
        from quoth.index.from_retriever import RetrieverIndex
        from quoth.index.given_documents import given_pieces
        from quoth.index.in_memory import DocumentsIndex

        if self._retriever is not None:
            return self._own(RetrieverIndex(self._retriever, self.encoders.embedder))
        pieces = given_pieces(self._documents, "documents")
        return self._own(DocumentsIndex(pieces, self.encoders.embedder, self._choose_models()))

    @cached_property
    def folder_index(self) -> "Index":
        """The index of the corpus on disk, which can also be verified and rebuilt."""
        from quoth.index.index import Index

        parts = (self.settings, self.encoders.embedder, self._progress, self._vectors)
        return self._own(Index(*parts, choose=self._choose_models(), one_question=self._one_question))

    @cached_property
    def searcher(self) -> "Searcher":
        """The index with its reranker."""
        from quoth.retrieval.ranking import Searcher

        built_in = self._embeddings is None and not self.settings.embedder
        return Searcher(
            self.index, self.encoders.reranker, self.settings.passages, self._preference(), cosines=built_in
        )

    @cached_property
    def storage(self) -> "Storage":
        """Threads, memory and locks."""
        from quoth.storage.backend import Storage

        return self._own(Storage(self.settings, self._store))

    @cached_property
    def tracer(self) -> "Tracer":
        """Where spans go."""
        from quoth.tracing.spans import Tracer

        return self._own(Tracer(self.settings))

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

    @property
    def given_parts(self) -> list[str]:
        """The names of the parts that were given in Python, in place of the built-in ones or beside them."""
        parts = (self._model, self._embeddings, self._reranker)
        return [*(type(part).__name__ for part in parts if part), *(tool.name for tool in self._tools), *self.nodes]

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

    def _own(self, part: T) -> T:
        self._owned.append(part)
        return part

    def _choose_models(self) -> "ChooseModels | None":
        """Lent models are another app's, so this one's documents must not change them."""
        return self.encoders.choose_for if self._may_choose_models else None

    def _preference(self) -> "Preference | None":
        if self._reranker is None:
            return None
        from quoth.documents.passage import searchable_text
        from quoth.models.outside_reranker import OutsideReranker

        reranker = OutsideReranker(self._reranker)

        def preferred(query: str, passages: "Sequence[Passage]") -> "list[Passage]":
            texts, sources = [searchable_text(each) for each in passages], [each["source"] for each in passages]
            return [passages[at] for at in reranker.kept(query, texts, sources)]

        return preferred

    def _outside_tools(self) -> "list[BaseTool]":
        if not self.settings.wikipedia:
            return []
        from quoth.tools.wikipedia import wikipedia_tool

        return [wikipedia_tool(self.settings)]
