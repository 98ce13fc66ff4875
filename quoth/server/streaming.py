"""Work that has parts to report: a reply that is either its result, or a stream of events that ends with it."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator, Callable
from typing import TypeVar

from fastapi import Response
from fastapi.sse import EventSourceResponse, format_sse_event
from pydantic import BaseModel

from quoth.server.problems import rejection_for
from quoth.server.work import UNBUFFERED, WorkQueue

Record = TypeVar("Record", bound=BaseModel)
Tell = Callable[[str, BaseModel], bool]  # sends a named event; false once the client has gone

log = logging.getLogger(__name__)


async def result_or_stream(queue: WorkQueue, work: Callable[[Tell], Record], stream: bool) -> Record | Response:
    """Run the work on the queue."""
    if not stream:
        return await queue.submit(lambda: work(lambda name, data: True))
    loop, gone = asyncio.get_running_loop(), threading.Event()
    events: asyncio.Queue[bytes | None] = asyncio.Queue()

    def tell(name: str, data: BaseModel) -> bool:
        loop.call_soon_threadsafe(events.put_nowait, _event(name, data))
        return not gone.is_set()

    result = queue.submit(lambda: work(tell))
    result.add_done_callback(lambda _: events.put_nowait(None))
    # The first event is waited for, so that work which cannot start gets an error's status.
    if (first := await events.get()) is None:
        return await result
    return EventSourceResponse(_events(first, events, result, gone), headers=UNBUFFERED)


async def _events(
    event: bytes | None, events: asyncio.Queue[bytes | None], result: asyncio.Future[Record], gone: threading.Event
) -> AsyncIterator[bytes]:
    try:
        while event:
            yield event
            event = await events.get()
        if error := result.exception():
            if (rejected := rejection_for(error)).code == "internal":
                log.error("A streamed request failed.", exc_info=error)
            yield format_sse_event(event="error", data_str=rejected.body())
        else:
            yield _event("result", result.result())
    finally:
        gone.set()


def _event(name: str, data: BaseModel) -> bytes:
    return format_sse_event(event=name, data_str=data.model_dump_json())
