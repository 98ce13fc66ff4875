"""The routes for asking, searching and reading. Each is a few lines over the graph or the index."""

from pathlib import PurePath
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from fastapi.sse import EventSourceResponse

from quoth.app import App
from quoth.graph.compiled import QuothGraph
from quoth.records import Result
from quoth.search import Hits, search_passages
from quoth.server.access import Owner, admitted_owner
from quoth.server.bodies import Ask, CitedQuote, Corpus, Limit
from quoth.server.contents import Contents, ContentsWatch
from quoth.server.suggestions import Suggestions
from quoth.server.viewing import DocumentView, Viewer
from quoth.server.work import UNBUFFERED, WorkQueue
from quoth.storable import storable
from quoth.storage.ids import ThreadKey, new_thread_id

Number = Annotated[int | None, Query(ge=1)]


def question_routes(graph: QuothGraph, queue: WorkQueue) -> APIRouter:
    """Asking and searching."""
    router = APIRouter(dependencies=[Depends(admitted_owner)])
    settings, suggestions = graph.app.settings, Suggestions(graph.app)

    @router.post("/ask", response_model=Result, responses={200: {"content": {"text/event-stream": {}}}})
    async def ask(body: Ask, owner: Owner) -> Result | Response:
        """Run one turn. An answer and a refusal both have status 200, and are stored before they are sent."""
        key = ThreadKey.of(owner, body.thread_id or new_thread_id())
        turn = queue.ask(graph, key, {"question": body.question, "options": body.options or {}})
        if not body.stream:
            return await turn.result
        return EventSourceResponse(await turn.server_sent_events(), headers=UNBUFFERED)

    @router.get("/search")
    async def search(
        query: Annotated[str, Query(min_length=1, max_length=settings.question_chars)],
        limit: Annotated[int, Query(ge=1, le=20)] = settings.passages,
    ) -> Hits:
        """Rank passages, with no planner and no thread."""
        return await queue.submit(lambda: search_passages(graph.app.searcher, query, limit, settings.files))

    @router.get("/suggestions")
    async def suggest_questions() -> list[str]:
        """Give a few questions, made from the corpus's headings, that quoth answers."""
        return await queue.submit(suggestions.current)

    return router


def document_routes(app: App, queue: WorkQueue) -> APIRouter:
    """Listing and reading documents."""
    router = APIRouter(dependencies=[Depends(admitted_owner)])
    viewer, contents = Viewer(app.index), ContentsWatch(app.index)

    @router.get("/corpus")
    def corpus(owner: Owner, limit: Limit = 100) -> Corpus:
        """Name the corpus and its documents."""
        app.index.refresh()
        sources, name = app.index.sources(), storable(PurePath(app.settings.corpus_key).name)
        longest = app.settings.question_chars
        return Corpus(name=name, owner=owner, documents=len(sources), sources=sources[:limit], question_chars=longest)

    @router.get("/library")
    async def library() -> Contents:
        """List every document, what was skipped and why, and how far indexing has come."""
        return await contents.current()

    @router.get("/source")
    def read_source(source: str, part: Number = None, page: Number = None) -> DocumentView:
        """Read an indexed document, a part at a time."""
        return viewer.view(source, None, part, page)

    @router.post("/source")
    def locate_citation(citation: CitedQuote, part: Number = None, page: Number = None) -> DocumentView:
        """Give a citation, as a record has it; get the part of the document that holds the quote."""
        return viewer.view(citation.source, citation, part, page)

    @router.get("/source/page", response_class=Response, responses={200: {"content": {"image/png": {}}}})
    async def draw_page(source: str, page: Annotated[int, Query(ge=1)] = 1) -> Response:
        """Give a picture of a page of an indexed PDF."""
        return Response(await queue.submit(lambda: viewer.page_picture(source, page)), media_type="image/png")

    return router
