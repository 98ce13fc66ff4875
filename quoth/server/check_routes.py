"""The routes for checking a text."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator, Callable
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.sse import EventSourceResponse, format_sse_event
from pydantic import BaseModel

from quoth.checking.reading import as_pasted, from_bytes, from_string
from quoth.checking.run import CheckRun
from quoth.graph.compiled import QuothGraph
from quoth.server.access import Owner, admitted_owner
from quoth.server.bodies import CheckedClaim, CheckReply, CheckText, FileText
from quoth.server.problems import rejection_for
from quoth.server.work import UNBUFFERED, WorkQueue

log = logging.getLogger(__name__)


def check_routes(graph: QuothGraph, queue: WorkQueue) -> APIRouter:
    """Checking a text, and reading a file for it."""
    router, most = APIRouter(dependencies=[Depends(admitted_owner)]), graph.app.settings.check_chars

    def checked(body: CheckText, owner: str, tell: Callable[[CheckedClaim], None], gone: threading.Event) -> CheckReply:
        run = CheckRun(graph, from_string(body.text, most), body.options, owner=owner)
        for done, claim in enumerate(run, 1):
            tell(CheckedClaim(claim=claim, done=done, total=len(run.statements)))
            if gone.is_set():
                return CheckReply(claims=[])
        check = run.finish()
        return CheckReply(**dict(check), report=check.to_html() if body.report else None)

    @router.post("/check", response_model=CheckReply, responses={200: {"content": {"text/event-stream": {}}}})
    async def check_text(body: CheckText, owner: Owner) -> CheckReply | Response:
        """Give a verdict on each claim in a text. A stream's check stops when its client goes."""
        loop, gone = asyncio.get_running_loop(), threading.Event()
        claims: asyncio.Queue[CheckedClaim | None] = asyncio.Queue()

        def tell(claim: CheckedClaim) -> None:
            loop.call_soon_threadsafe(claims.put_nowait, claim)

        result = queue.submit(lambda: checked(body, owner, tell, gone))
        result.add_done_callback(lambda _: claims.put_nowait(None))
        # The first claim is waited for, so that a text which cannot be checked gets an error's status.
        if not body.stream or (first := await claims.get()) is None:
            return await result
        return EventSourceResponse(_events(first, claims, result, gone), headers=UNBUFFERED)

    @router.post("/check/text")
    async def read_file(request: Request, name: Annotated[str, Query(min_length=1, max_length=300)]) -> FileText:
        """Give a file's bytes as the body; get its text, to check. Nothing is kept."""
        data = await request.body()
        return FileText(text=await queue.submit(lambda: as_pasted(from_bytes(data, name, most))))

    return router


async def _events(
    claim: CheckedClaim | None,
    claims: asyncio.Queue[CheckedClaim | None],
    result: asyncio.Future[CheckReply],
    gone: threading.Event,
) -> AsyncIterator[bytes]:
    try:
        while claim:
            yield _event("claim", claim)
            claim = await claims.get()
        if error := result.exception():
            if (rejected := rejection_for(error)).code == "internal":
                log.error("A check failed.", exc_info=error)
            yield format_sse_event(event="error", data_str=rejected.body())
        else:
            yield _event("result", result.result())
    finally:
        gone.set()


def _event(name: str, data: BaseModel) -> bytes:
    return format_sse_event(event=name, data_str=data.model_dump_json())
