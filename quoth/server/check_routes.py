"""The routes for checking a text."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from quoth.checking.reading import as_pasted, from_bytes, from_string
from quoth.checking.run import CheckRun
from quoth.graph.compiled import QuothGraph
from quoth.server.access import Owner, admitted_owner
from quoth.server.bodies import CheckedClaim, CheckReply, CheckText, FileText
from quoth.server.streaming import Tell, result_or_stream
from quoth.server.work import WorkQueue


def check_routes(graph: QuothGraph, queue: WorkQueue) -> APIRouter:
    """Checking a text, and reading a file for it."""
    router, most = APIRouter(dependencies=[Depends(admitted_owner)]), graph.app.settings.check_chars

    def checked(body: CheckText, owner: str, tell: Tell) -> CheckReply:
        run = CheckRun(graph, from_string(body.text, most), body.options, owner=owner)
        for done, claim in enumerate(run, 1):
            if not tell("claim", CheckedClaim(claim=claim, done=done, total=len(run.statements))):
                return CheckReply(claims=[])
        check = run.finish()
        return CheckReply(**dict(check), report=check.to_html() if body.report else None)

    @router.post("/check", response_model=CheckReply, responses={200: {"content": {"text/event-stream": {}}}})
    async def check_text(body: CheckText, owner: Owner) -> CheckReply | Response:
        """Give a verdict on each claim in a text. A stream's check stops when its client goes."""
        return await result_or_stream(queue, partial(checked, body, owner), body.stream)

    @router.post("/check/text")
    async def read_file(request: Request, name: Annotated[str, Query(min_length=1, max_length=300)]) -> FileText:
        """Give a file's bytes as the body; get its text, to check. Nothing is kept."""
        data = await request.body()
        return FileText(text=await queue.submit(lambda: as_pasted(from_bytes(data, name, most))))

    return router
