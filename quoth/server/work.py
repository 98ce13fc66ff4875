"""The bounded queue for slow work, and the turns that run through it."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any, TypeVar, cast

from fastapi.sse import format_sse_event
from pydantic import ValidationError

from quoth.graph.compiled import QuothGraph
from quoth.records import Result, TraceEvent
from quoth.server.problems import Rejected, rejection_for
from quoth.storage.ids import ThreadKey

T = TypeVar("T")

_MOST_RUNNING = 32
UNBUFFERED = {"X-Accel-Buffering": "no"}  # or else nginx holds a stream's events back
_LAST_NODES = ("answer", "refuse")

log = logging.getLogger(__name__)


class WorkQueue:
    """Runs slow work on a pool. What was let in runs to its end and keeps its place, even if its client has gone."""

    def __init__(self, places: int) -> None:
        self._places = places
        self._pool = ThreadPoolExecutor(min(places, _MOST_RUNNING), thread_name_prefix="quoth-request")
        self.unfinished: set[asyncio.Future[Any]] = set()
        self._turns: set[RunningTurn] = set()

    def submit(self, work: Callable[[], T]) -> "asyncio.Future[T]":
        """Start the work, or raise `Rejected` at once if the queue is full. Call it on the event loop."""
        if len(self.unfinished) >= self._places:
            raise Rejected("busy", "The queue is full. Try again shortly, or raise max_queue.", {"Retry-After": "1"})
        future = asyncio.wrap_future(self._pool.submit(work))
        self.unfinished.add(future)
        future.add_done_callback(self.unfinished.discard)
        return asyncio.shield(future)

    def ask(self, graph: QuothGraph, key: ThreadKey, given: dict[str, Any]) -> "RunningTurn":
        """Start a turn."""
        turn = RunningTurn(graph, self, key, given)
        self._turns.add(turn)
        turn.result.add_done_callback(lambda _: self._turns.discard(turn))
        return turn

    def turns_on(self, key: ThreadKey) -> "list[RunningTurn]":
        """The turns that are running or waiting on a thread, in this process."""
        return [turn for turn in self._turns.copy() if turn.key == key]

    def close(self) -> None:
        """Wait for the work under way."""
        self._pool.shutdown()


class RunningTurn:
    """One question on its way through the graph. `result` is ready only once the turn is stored."""

    def __init__(self, graph: QuothGraph, queue: WorkQueue, key: ThreadKey, given: dict[str, Any]) -> None:
        self.key = key
        self.cancelled = threading.Event()  # heeded between two nodes
        self._loop = asyncio.get_running_loop()
        self._events: asyncio.Queue[TraceEvent | None] = asyncio.Queue()
        self.result = queue.submit(lambda: self._run(graph, given))
        self.result.add_done_callback(lambda _: self._events.put_nowait(None))

    async def server_sent_events(self) -> AsyncIterator[bytes]:
        """The turn's events. It waits for the first, so that a turn which cannot start gets an error's status."""
        first = await self._events.get()
        if first is None:
            await self.result
        return self._events_from(first)

    def _run(self, graph: QuothGraph, given: dict[str, Any]) -> Result:
        self._stop_if_cancelled()
        state = None
        with closing(cast(Any, graph.stream(given, self.key.config(), stream_mode=["custom", "values"]))) as chunks:
            for mode, chunk in chunks:
                if mode == "values":
                    state = chunk
                    continue
                try:
                    event = TraceEvent.model_validate(chunk)
                except ValidationError:  # a user's tool wrote it to the stream
                    continue
                self._loop.call_soon_threadsafe(self._events.put_nowait, event)
                if event.node not in _LAST_NODES:
                    self._stop_if_cancelled()
        return Result.model_validate(state)

    def _stop_if_cancelled(self) -> None:
        if self.cancelled.is_set():
            raise Rejected("cancelled", "The turn was cancelled. Ask again to have it answered.")

    async def _events_from(self, event: TraceEvent | None) -> AsyncIterator[bytes]:
        while event:
            yield format_sse_event(event="node", data_str=event.model_dump_json())
            event = await self._events.get()
        if error := self.result.exception():
            rejected = rejection_for(error)
            if rejected.code == "internal":
                log.error("A turn failed.", exc_info=error)
            yield format_sse_event(event="error", data_str=rejected.body())
        else:
            yield format_sse_event(event="result", data_str=self.result.result().model_dump_json())
