"""The routes for an owner's threads and marks on this corpus. The home may hold others, which are not served."""

from typing import Annotated, Literal
from urllib.parse import unquote

from fastapi import APIRouter, Depends, Path, Query, Response
from fastapi.responses import JSONResponse

from quoth.citations import answer_pieces, references, with_references
from quoth.errors import NotWipedError, QuothError
from quoth.graph.compiled import QuothGraph
from quoth.records import Notice, notice
from quoth.server.access import Owner
from quoth.server.bodies import Fork, Limit, ShownThread, ShownTurn
from quoth.server.problems import Rejected
from quoth.server.work import WorkQueue
from quoth.storable import storable
from quoth.storage.ids import ThreadKey
from quoth.storage.marks import Mark
from quoth.storage.transcripts import ThreadSummary
from quoth.threads.replay import ReplayStep
from quoth.threads.threads import Threads

_EXPORT_TYPES = {"json": "application/json", "markdown": "text/markdown"}
_CASES_TYPE = "application/jsonl"
_NOT_WIPED = "The thread is deleted, but its text is still on disk, because another program is reading the database."

TurnNumber = Annotated[int, Path(ge=1)]


def _named_thread(thread_id: str, owner: Owner) -> ThreadKey:
    try:
        return ThreadKey.of(owner, unquote(thread_id))
    except QuothError as error:
        raise Rejected("invalid_request", str(error)) from None


NamedThread = Annotated[ThreadKey, Depends(_named_thread)]


def thread_routes(graph: QuothGraph, queue: WorkQueue) -> APIRouter:
    """Listing, reading, marking, forking and deleting threads. Each route is a few lines over `Threads`."""
    router = APIRouter()
    corpus = storable(graph.app.settings.corpus_key)

    def existing(key: NamedThread) -> ThreadKey:
        if graph.app.storage.transcripts.corpus_of(key) != corpus:
            raise Rejected("not_found", f"There is no thread '{key.thread_id}'. It may have been deleted.")
        return key

    thread = Depends(existing)

    @router.get("/threads")
    def list_threads(
        owner: Owner,
        limit: Limit = 100,
        offset: Annotated[int, Query(ge=0)] = 0,
        query: Annotated[str, Query(max_length=200, description="Words that its questions must have.")] = "",
    ) -> list[ThreadSummary]:
        """List the threads, last used first."""
        return Threads(graph, owner).list(limit, offset=offset, query=query, corpus=corpus)

    @router.get("/threads/{thread_id}")
    def show_thread(key: Annotated[ThreadKey, thread]) -> ShownThread:
        """Give every finished turn, with its record, its sources as they are shown, and its mark."""
        # Asked first: a turn that ends in between must not look as if it had been interrupted.
        running = bool(queue.turns_on(key)) or graph.app.storage.is_locked(key)
        threads = Threads(graph, key.owner)
        found, marks = threads.show(key.thread_id), threads.marks(key.thread_id)
        transcript = [
            ShownTurn(
                **dict(t),
                references=references(t.result),
                pieces=answer_pieces(t.result),
                text=with_references(t.result),
                mark=marks.get(t.turn),
            )
            for t in found.transcript
        ]
        return ShownThread(**dict(found) | {"transcript": transcript}, running=running)

    @router.get("/threads/{thread_id}/replay")
    def replay_thread(
        key: Annotated[ThreadKey, thread], turn: Annotated[int | None, Query(ge=1)] = None
    ) -> list[ReplayStep]:
        """Give what each node saw and decided, in one turn or in all. Nothing is run."""
        return Threads(graph, key.owner).replay(key.thread_id, turn)

    @router.get("/threads/{thread_id}/export", responses={200: {"content": {"text/markdown": {}}}})
    def export_thread(key: Annotated[ThreadKey, thread], format: Literal["json", "markdown"] = "json") -> Response:
        """Give the thread as `quoth threads export` does."""
        return Response(Threads(graph, key.owner).export(key.thread_id, format), media_type=_EXPORT_TYPES[format])

    @router.post("/threads/{thread_id}/cancel", status_code=204)
    async def cancel_turn(key: NamedThread) -> None:
        """Stop the thread's running turns when their present nodes end. It is no error if there is none."""
        for turn in queue.turns_on(key):
            turn.cancelled.set()

    @router.put("/threads/{thread_id}/marks/{turn}", status_code=204)
    def mark_turn(key: Annotated[ThreadKey, thread], turn: TurnNumber, mark: Mark) -> None:
        """Say whether a reply was right."""
        Threads(graph, key.owner).mark(key.thread_id, turn, mark.verdict, mark.nearest)

    @router.delete("/threads/{thread_id}/marks/{turn}", status_code=204)
    def unmark_turn(key: Annotated[ThreadKey, thread], turn: TurnNumber) -> None:
        """Take a mark away."""
        Threads(graph, key.owner).mark(key.thread_id, turn, None)

    @router.get("/marks", response_class=Response, responses={200: {"content": {_CASES_TYPE: {}}}})
    def export_marks(owner: Owner) -> Response:
        """Give the marked turns as cases for `quoth eval`, one on each line."""
        return Response(Threads(graph, owner).export_marks(), media_type=_CASES_TYPE)

    # These two wait for a turn that is running on the thread, so they take a place in the queue.

    @router.post("/threads/{thread_id}/fork", status_code=201)
    async def fork_thread(key: Annotated[ThreadKey, thread], body: Fork | None = None) -> ThreadSummary:
        """Copy a thread up to the end of a turn."""
        fork = body or Fork()
        return await queue.submit(lambda: Threads(graph, key.owner).fork(key.thread_id, fork.turn, fork.new_id))

    @router.delete("/threads/{thread_id}", status_code=204, responses={202: {"model": Notice}})
    async def delete_thread(key: Annotated[ThreadKey, thread]) -> Response:
        """Erase a thread's checkpoints, transcript, marks and episodes."""
        try:
            await queue.submit(lambda: Threads(graph, key.owner).delete(key.thread_id))
        except NotWipedError:
            return JSONResponse(notice("not_wiped", _NOT_WIPED), 202)
        return Response(status_code=204)

    return router
