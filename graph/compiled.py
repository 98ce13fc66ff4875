"""The compiled graph, with what must happen around a run and so cannot be a node."""

import asyncio
import contextvars
import sys
from collections.abc import AsyncIterator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, aclosing, asynccontextmanager, closing, contextmanager
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar, cast

from langchain_core.runnables import RunnableConfig
from langgraph._internal._config import ensure_config
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph.state import CompiledStateGraph, StateGraph
from langgraph.types import StateUpdate
from langsmith import get_tracing_context, tracing_context

from quoth.app import App
from quoth.errors import QuothError
from quoth.graph.edges import wire
from quoth.graph.intake import admitted, admitted_update, is_blocked
from quoth.nodes.state import Input, Output, State
from quoth.storage.backend import Storage
from quoth.storage.borrowed import BorrowedCheckpointer
from quoth.storage.checkpointer import Checkpointer
from quoth.storage.ids import ThreadKey, checked_id
from quoth.tracing.redact import storable
from quoth.tracing.spans import Span

if TYPE_CHECKING:
    from quoth.nodes.deps import Deps

T = TypeVar("T")
_END = object()
_LENT_CHECKPOINTER = "__pregel_checkpointer"  # where a parent graph puts its own
_STEPS_OUTSIDE_THE_LOOP = 10


class QuothGraph(CompiledStateGraph[State, None, Input, Output]):
    """A `CompiledStateGraph` that redacts its input and holds the thread's lock. `invoke` runs on `stream`."""

    def __init__(self, *, app: App, **compiled: Any) -> None:
        super().__init__(**compiled)
        self.app = app

    @property
    def deps(self) -> "Deps":
        return self.app.deps

    @property
    def storage(self) -> Storage:
        return self.app.storage

    def stream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Iterator[Any]:
        """Run a turn, after any that is already running on its thread."""
        input = admitted(input, self.deps.settings.question_chars)
        config, key = self._addressed(config)
        with self._run(key, input) as span:
            chunks = cast(Any, super().stream(input, config, **self._with_durability(options, input, key)))
            with closing(chunks):
                while True:
                    with _traced(span):
                        chunk = next(chunks, _END)
                    if chunk is _END:
                        return
                    yield chunk

    async def astream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> AsyncIterator[Any]:
        """Run a turn, after any that is already running on its thread."""
        input = admitted(input, self.deps.settings.question_chars)
        config, key = self._addressed(config)
        async with _off_the_loop(self._run(key, input)) as span:
            chunks = cast(Any, super().astream(input, config, **self._with_durability(options, input, key)))
            async with aclosing(chunks):
                while True:
                    with _traced(span):
                        chunk = await anext(chunks, _END)
                    if chunk is _END:
                        return
                    yield chunk

    def bulk_update_state(self, config: RunnableConfig, supersteps: Sequence[Sequence[StateUpdate]]) -> RunnableConfig:
        """What `update_state` runs on."""
        config, key = self._addressed(config)
        with self._holding(key), _traced(Span()):
            return super().bulk_update_state(config, self._admitted(supersteps))

    async def abulk_update_state(
        self, config: RunnableConfig, supersteps: Sequence[Sequence[StateUpdate]]
    ) -> RunnableConfig:
        """What `aupdate_state` runs on."""
        config, key = self._addressed(config)
        async with _off_the_loop(self._holding(key)):
            with _traced(Span()):
                return await super().abulk_update_state(config, self._admitted(supersteps))

    def close(self) -> None:
        """Close the index, the databases and the trace export."""
        self.app.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _addressed(self, config: RunnableConfig | None) -> tuple[RunnableConfig, ThreadKey | None]:
        """The config with its owner, and the thread to lock: none if the checkpoints are not ours to keep."""
        given = ensure_config(self.config, config)["configurable"]
        ids = {"owner": checked_id(given.get("owner", self.deps.settings.owner), "owner")}
        key = None
        if isinstance(self.checkpointer, Checkpointer) and _LENT_CHECKPOINTER not in given:
            if given.get("thread_id") is None:
                raise QuothError("""A run needs a thread. Give the config {"configurable": {"thread_id": "t1"}}.""")
            key = ThreadKey.of(ids["owner"], given["thread_id"])
            ids = key._asdict()
        config = config or {}
        return {**config, "configurable": {**config.get("configurable", {}), **ids}}, key

    def _with_durability(self, options: dict[str, Any], input: Any, key: ThreadKey | None) -> dict[str, Any]:
        """Store each step before the next starts. Of a blocked turn store only the end, which has none of its text."""
        if key is None:
            return options
        durability = "exit" if is_blocked(input, self.deps.settings.question_chars) else options.get("durability")
        return {**options, "durability": durability or "sync"}

    def _admitted(self, supersteps: Sequence[Sequence[StateUpdate]]) -> list[list[StateUpdate]]:
        limit = self.deps.settings.question_chars
        return [[StateUpdate(admitted_update(values, limit), *rest) for values, *rest in step] for step in supersteps]

    @contextmanager
    def _run(self, key: ThreadKey | None, input: Any) -> Iterator[Span]:
        asking = isinstance(input, dict)
        with self.deps.tracer.turn(key and key.thread_id) as span, self._holding(key, must_exist=not asking):
            if span.exported and asking and not is_blocked(input, self.deps.settings.question_chars):
                span.set({"quoth.question": input["question"]})
            yield span

    @contextmanager
    def _holding(self, key: ThreadKey | None, *, must_exist: bool = False) -> Iterator[None]:
        if key is None:
            yield
            return
        with self.storage.lock(key):
            corpus = cast(Checkpointer, self.checkpointer).corpus_of(key)
            if corpus is None and must_exist:
                raise key.not_found()
            if corpus not in (None, storable(self.deps.settings.corpus_key)):
                raise QuothError(
                    f"Thread '{key.thread_id}' belongs to the corpus {corpus}, not {self.deps.settings.corpus_key}. "
                    "Use that corpus, or start a new thread."
                )
            yield


def compile_graph(
    builder: StateGraph[Any, Any, Any, Any],
    deps: "Deps",
    storage: Storage,
    checkpointer: BaseCheckpointSaver[Any] | None,
) -> QuothGraph:
    app = App(deps.settings, index=deps.searcher.index)
    app.deps, app.storage, app.searcher, app.tracer = deps, storage, deps.searcher, deps.tracer
    return compile_app(app, checkpointer)


def compile_app(app: App, checkpointer: "BaseCheckpointSaver[Any] | Literal['home'] | None" = "home") -> QuothGraph:
    """Compile, opening nothing. With no checkpointer the graph inherits a parent's."""
    deps, builder = app.deps, wire(app.deps)
    if isinstance(checkpointer, str):
        checkpointer = app.storage.checkpointer
    if isinstance(checkpointer, BaseCheckpointSaver) and not isinstance(checkpointer, Checkpointer):
        checkpointer = BorrowedCheckpointer(checkpointer, deps.settings)
    # A tool call takes three steps: plan, act and observe. LangGraph's own default is in the thousands.
    limit = 3 * (deps.settings.max_steps + 1) + _STEPS_OUTSIDE_THE_LOOP
    compiled = builder.compile(checkpointer, name="quoth").with_config(recursion_limit=limit)
    parts = {name: part for name, part in vars(compiled).items() if name != "__orig_class__"}  # as Pregel.copy does
    return QuothGraph(app=app, **parts)


@contextmanager
def _traced(span: Span) -> Iterator[None]:
    """Entered for one step at a time, so that nothing leaks to the caller between the chunks of a stream."""
    # LangSmith's variables may have been set for another program. Only `tracing_context` switches it on here.
    with span.current(), tracing_context(enabled=get_tracing_context()["enabled"] or False):
        yield


@asynccontextmanager
async def _off_the_loop(manager: AbstractContextManager[T]) -> AsyncIterator[T]:
    """Enter and leave a blocking context on a thread of its own, so waiting turns cannot use up the loop's pool."""
    stack, worker = ExitStack(), ThreadPoolExecutor(1)
    entering = worker.submit(contextvars.copy_context().run, stack.enter_context, manager)
    try:
        yield await asyncio.wrap_future(entering)
    finally:
        # Queued behind the entry, so a turn that is cancelled while it waits still lets go.
        leaving = worker.submit(stack.__exit__, *sys.exc_info())
        worker.shutdown(wait=False)
        if entering.done():
            await asyncio.shield(asyncio.wrap_future(leaving))
