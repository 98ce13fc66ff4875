"""The compiled graph. It cleans the input and locks the thread, which must happen around a run and so are no nodes."""

import asyncio
import contextvars
import sys
from collections.abc import AsyncIterator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, aclosing, asynccontextmanager, closing
from typing import Any, Literal, Self, TypeVar, cast

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import StateSnapshot, StateUpdate

from quoth.app import App
from quoth.graph.diagram import draw
from quoth.graph.edges import wire
from quoth.graph.intake import cleaned_update, has_messages
from quoth.graph.runs import GraphRun, address, locked_thread, traced
from quoth.nodes.message_window import latest_messages
from quoth.nodes.state import Input, Output, State
from quoth.storage.borrowed import BorrowedCheckpointer
from quoth.storage.checkpointer import Checkpointer
from quoth.tracing.spans import TraceSpan

T = TypeVar("T")
Checkpoints = BaseCheckpointSaver[Any] | Literal["home"] | None
_END = object()
_STEPS_OUTSIDE_THE_LOOP = 10


class QuothGraph(CompiledStateGraph[State, None, Input, Output]):
    """A `CompiledStateGraph` that redacts its input and holds the thread's lock. `invoke` runs on `stream`."""

    def __init__(self, *, app: App, **compiled: Any) -> None:
        super().__init__(**compiled)
        self.app = app

    def stream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Iterator[Any]:
        """Run a turn, after any that is already running on its thread."""
        run = GraphRun(self, input, config)
        with run.started() as span:
            chunks = CompiledStateGraph.stream(run.graph, run.input, run.config, **run.with_durability(options))
            with closing(cast(Any, chunks)):
                while True:
                    with traced(span):
                        chunk = next(chunks, _END)
                    if chunk is _END:
                        return
                    yield chunk

    async def astream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> AsyncIterator[Any]:
        """Run a turn, after any that is already running on its thread."""
        run = GraphRun(self, input, config)
        async with _off_the_loop(run.started()) as span:
            chunks = CompiledStateGraph.astream(run.graph, run.input, run.config, **run.with_durability(options))
            async with aclosing(cast(Any, chunks)):
                while True:
                    with traced(span):
                        chunk = await anext(chunks, _END)
                    if chunk is _END:
                        return
                    yield chunk

    def bulk_update_state(self, config: RunnableConfig, supersteps: Sequence[Sequence[StateUpdate]]) -> RunnableConfig:
        """What `update_state` runs on."""
        config, key, _ = address(self, config, needs_thread=True)
        with locked_thread(self, key), traced(TraceSpan()):
            return super().bulk_update_state(config, self._cleaned(supersteps, self.get_state(config)))

    async def abulk_update_state(
        self, config: RunnableConfig, supersteps: Sequence[Sequence[StateUpdate]]
    ) -> RunnableConfig:
        """What `aupdate_state` runs on."""
        config, key, _ = address(self, config, needs_thread=True)
        async with _off_the_loop(locked_thread(self, key)):
            with traced(TraceSpan()):
                cleaned = self._cleaned(supersteps, await self.aget_state(config))
                return await super().abulk_update_state(config, cleaned)

    def close(self) -> None:
        """Close the index, the databases and the trace export, and free the models."""
        self.app.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        """What a notebook shows. LangGraph's own would send the graph to a web service."""
        return {"text/plain": draw(self, "ascii"), "image/png": draw(self, "png")}

    def _cleaned(self, supersteps: Sequence[Sequence[StateUpdate]], before: StateSnapshot) -> list[list[StateUpdate]]:
        held = before.values.get("messages") or []

        def clean(values: Any) -> Any:
            nonlocal held
            values = cleaned_update(values, self.app.settings, held)
            if has_messages(values):
                held = latest_messages(held, values["messages"])
            return values

        return [[StateUpdate(clean(values), *rest) for values, *rest in step] for step in supersteps]


def compile_app(app: App, checkpointer: Checkpoints = "home") -> QuothGraph:
    """Compile, opening nothing. With no checkpointer the graph inherits a parent's."""
    if isinstance(checkpointer, str):
        checkpointer = app.storage.checkpointer
    elif isinstance(checkpointer, BaseCheckpointSaver) and not isinstance(checkpointer, Checkpointer):
        checkpointer = BorrowedCheckpointer(checkpointer, app.settings)
    # A tool call takes three steps: plan, act and observe. LangGraph's own default is in the thousands.
    limit = 3 * (app.settings.max_steps + 1) + _STEPS_OUTSIDE_THE_LOOP
    compiled = wire(app.deps, app.nodes).compile(checkpointer, name="quoth").with_config(recursion_limit=limit)
    # `compile` cannot make a subclass. This is what `Pregel.copy` does, and why LangGraph's version is bounded.
    return QuothGraph(app=app, **{name: part for name, part in vars(compiled).items() if name != "__orig_class__"})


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
