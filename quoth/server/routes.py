"""The routes that need an owner. Each is a few lines over the graph, `Threads` or the `Library`."""

from pathlib import PurePath
from typing import Annotated
from urllib.parse import unquote

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import StreamingResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from quoth.errors import QuothError
from quoth.graph.compiled import QuothGraph
from quoth.records import Citation, Result
from quoth.server.bodies import Ask, Corpus, Fork
from quoth.server.library import Hits, Library, Part
from quoth.server.problems import Rejected
from quoth.server.work import RunningTurn, WorkQueue
from quoth.storage.ids import ThreadKey, new_thread_id
from quoth.storage.transcripts import Thread, ThreadSummary
from quoth.threads.replay import ReplayStep
from quoth.threads.threads import Threads
from quoth.tracing.redact import storable

_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


async def _owner(request: Request, bearer: _Bearer) -> str:
    return str(request.app.state.access.admit(bearer.credentials if bearer else None))


Owner = Annotated[str, Depends(_owner)]
Limit = Annotated[int, Query(ge=1, le=10_000)]


def question_routes(graph: QuothGraph, queue: WorkQueue) -> APIRouter:
    """Asking, searching and reading."""
    router = APIRouter(dependencies=[Depends(_owner)])
    settings, library = graph.deps.settings, Library(graph.deps.searcher)

    @router.post("/ask", response_model=Result, responses={200: {"content": {"text/event-stream": {}}}})
    async def ask(body: Ask, owner: Owner) -> Result | Response:
        """Run one turn. An answer and a refusal both have status 200, and are stored before they are sent."""
        key = ThreadKey.of(owner, body.thread_id or new_thread_id())
        turn = RunningTurn(graph, queue, key, {"question": body.question, "options": body.options or {}})
        if not body.stream:
            return await turn.result
        unbuffered = {"X-Accel-Buffering": "no"}  # or else nginx holds the events back
        return StreamingResponse(await turn.server_sent_events(), headers=unbuffered, media_type="text/event-stream")

    @router.get("/search")
    async def search(
        query: Annotated[str, Query(min_length=1, max_length=settings.question_chars)],
        limit: Annotated[int, Query(ge=1, le=20)] = settings.passages,
    ) -> Hits:
        """Rank passages, with no planner and no thread."""
        return await queue.submit(lambda: library.search(query, limit))

    @router.get("/corpus")
    def corpus(owner: Owner, limit: Limit = 100) -> Corpus:
        """Name the corpus and its documents."""
        sources, name = library.sources(), storable(PurePath(settings.corpus_key).name)
        return Corpus(name=name, owner=owner, documents=len(sources), sources=sources[:limit])

    @router.get("/source")
    def read_source(source: str, part: Annotated[int, Query(ge=1)] = 1) -> Part:
        """Read an indexed document, a part at a time."""
        return library.read(source, part)

    @router.post("/source")
    def locate_citation(citation: Citation) -> Part:
        """Give a citation, as a record has it; get the part of the document that holds the quote."""
        return library.locate(citation)

    return router


def thread_routes(graph: QuothGraph, queue: WorkQueue) -> APIRouter:
    """An owner's threads on this corpus. The home may hold others, whose quotes are not this server's to give."""
    router = APIRouter(prefix="/threads")
    corpus = storable(graph.deps.settings.corpus_key)

    def existing(thread_id: str, owner: Owner) -> ThreadKey:
        try:
            key = ThreadKey.of(owner, unquote(thread_id))
        except QuothError as error:
            raise Rejected("invalid_request", str(error)) from None
        if graph.storage.transcripts.corpus_of(key) != corpus:
            raise key.not_found()
        return key

    thread = Depends(existing)

    @router.get("")
    def list_threads(owner: Owner, limit: Limit = 100) -> list[ThreadSummary]:
        """List the threads, last used first."""
        return [summary for summary in Threads(graph, owner).list() if summary.corpus == corpus][:limit]

    @router.get("/{thread_id}")
    def show_thread(key: Annotated[ThreadKey, thread]) -> Thread:
        """Give every finished turn, with its record."""
        return Threads(graph, key.owner).show(key.thread_id)

    @router.get("/{thread_id}/replay")
    def replay_thread(
        key: Annotated[ThreadKey, thread], turn: Annotated[int | None, Query(ge=1)] = None
    ) -> list[ReplayStep]:
        """Give what each node saw and decided, in one turn or in all. Nothing is run."""
        return Threads(graph, key.owner).replay(key.thread_id, turn)

    # These two wait for a turn that is running on the thread, so they take a place in the queue.

    @router.post("/{thread_id}/fork", status_code=201)
    async def fork_thread(key: Annotated[ThreadKey, thread], body: Fork | None = None) -> ThreadSummary:
        """Copy a thread up to the end of a turn."""
        fork = body or Fork()
        return await queue.submit(lambda: Threads(graph, key.owner).fork(key.thread_id, fork.turn, fork.new_id))

    @router.delete("/{thread_id}", status_code=204)
    async def delete_thread(key: Annotated[ThreadKey, thread]) -> None:
        """Erase a thread's checkpoints, transcript and episodes."""
        await queue.submit(lambda: Threads(graph, key.owner).delete(key.thread_id))

    return router
