"""The HTTP application: the API and the web page, over one compiled graph."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files

from fastapi import APIRouter, FastAPI, Response
from starlette.exceptions import HTTPException

from quoth import __version__
from quoth.graph.compiled import QuothGraph
from quoth.graph.diagram import draw
from quoth.server.access import Access
from quoth.server.check_routes import check_routes
from quoth.server.gate import Gate
from quoth.server.grid_routes import grid_routes
from quoth.server.health import Health, HealthCheck
from quoth.server.problems import handle_problems, problem_responses
from quoth.server.routes import document_routes, question_routes
from quoth.server.thread_routes import thread_routes
from quoth.server.work import WorkQueue

# Not from `mimetypes`, which on Windows may call a script text/plain.
_MEDIA_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def create_app(graph: QuothGraph) -> FastAPI:
    """The application. Its limits and tokens are the graph's settings, and closing the graph is the caller's job."""
    settings = graph.app.settings
    queue, health_check = WorkQueue(settings.max_queue), HealthCheck(graph)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        await asyncio.to_thread(queue.close)

    app = FastAPI(
        title="quoth",
        version=__version__,
        summary="Ask a folder of documents a question; get the sentences that answer it, or a refusal.",
        lifespan=lifespan,
        responses=problem_responses(),
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,
        docs_url=None,  # both of FastAPI's viewers load their scripts from a CDN
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},  # a URL may hold a query
    )
    app.state.access, app.state.queue = Access(settings), queue
    app.add_middleware(Gate, settings=settings)
    handle_problems(app)

    @app.get("/health")
    async def health() -> Health:
        """Ask every store. Needs no token."""
        return await health_check.check()

    app.include_router(question_routes(graph, queue))
    app.include_router(check_routes(graph, queue))
    app.include_router(grid_routes(graph.app, queue))
    app.include_router(document_routes(graph.app, queue))
    app.include_router(thread_routes(graph, queue))
    app.include_router(_page_routes(graph))
    return app


def _page_routes(graph: QuothGraph) -> APIRouter:
    router = APIRouter(include_in_schema=False)
    folder = files("quoth.server") / "page"
    page = {file.name: file.read_text("utf-8") for file in folder.iterdir() if file.name[0] != "."}
    drawing = re.sub(r"<style>.*?</style>", "", draw(graph, "svg"), flags=re.DOTALL)  # the page has its own
    html = page.pop("index.html").replace("<!-- the graph -->", drawing)

    @router.get("/")
    async def index() -> Response:
        return Response(html, media_type="text/html")

    @router.get("/page/{name}")
    async def asset(name: str) -> Response:
        if name not in page:
            raise HTTPException(404)
        return Response(page[name], media_type=_MEDIA_TYPES.get(name.rpartition(".")[2]))

    return router
