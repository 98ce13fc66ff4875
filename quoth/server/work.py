"""The bounded queue for slow work, and a turn run through it."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from quoth.graph.compiled import QuothGraph
from quoth.records import Result, TraceEvent
from quoth.server.problems import Rejected, rejection_for
from quoth.storage.ids import ThreadKey

T = TypeVar("T")

_MOST_RUNNING = 32  # as many as PostgreSQL's pool has connections for locks

log = logging.getLogger(__name__)


class WorkQueue:
    """Work that has been let in runs to its end and keeps its place, even if its client has gone."""

    def __init__(self, places: int) -> None:
        self._places = threading.BoundedSemaphore(places)
        self._pool = ThreadPoolExecutor(min(places, _MOST_RUNNING), thread_name_prefix="quoth-request")

    def submit(self, work: Callable[[], T]) -> "asyncio.Future[T]":
        """Start the work, or raise `Rejected` at once if the queue is full."""
        if not self._places.acquire(blocking=False):
            raise Rejected("busy", "The queue is full. Try again shortly, or raise max_queue.", {"Retry-After": "1"})

        def run() -> T:
            try:
                return work()
            finally:
                self._places.release()

        return asyncio.shield(asyncio.wrap_future(self._pool.submit(run)))

    def close(self) -> None:
        """Wait for the work under way."""
        self._pool.shutdown()


class RunningTurn:
    """One question on its way through the graph. `result` is ready only once the turn is stored."""

    def __init__(self, graph: QuothGraph, queue: WorkQueue, key: ThreadKey, given: dict[str, Any]) -> None:
        loop = asyncio.get_running_loop()
        self._events: asyncio.Queue[TraceEvent | None] = asyncio.Queue()

        def run() -> Result:
            state = None
            for mode, chunk in graph.stream(given, key.config(), stream_mode=["custom", "values"]):
                if mode == "values":
                    state = chunk
                else:
                    loop.call_soon_threadsafe(self._events.put_nowait, TraceEvent.model_validate(chunk))
            return Result.model_validate(state)

        self.result = queue.submit(run)
        self.result.add_done_callback(lambda _: self._events.put_nowait(None))

    async def server_sent_events(self) -> AsyncIterator[str]:
        """Waits for the first node, so that a turn which cannot start is still an error with its own status."""
        first = await self._events.get()
        if first is None:
            await self.result
        return self._from(first)

    async def _from(self, event: TraceEvent | None) -> AsyncIterator[str]:
        while event:
            yield _sent("node", event.model_dump_json())
            event = await self._events.get()
        if error := self.result.exception():
            rejected = rejection_for(error)
            if rejected.code == "internal":
                log.error("A turn failed.", exc_info=error)
            yield _sent("error", rejected.body())
        else:
            yield _sent("result", self.result.result().model_dump_json())


def _sent(name: str, data: str) -> str:
    return f"event: {name}\ndata: {data}\n\n"
