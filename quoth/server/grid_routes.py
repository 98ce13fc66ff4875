"""The routes for an owner's grids on this corpus."""

from contextlib import closing
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Path, Response
from fastapi.responses import JSONResponse

from quoth.app import App
from quoth.errors import NotWipedError
from quoth.grids.columns import outline_of
from quoth.grids.records import Cell, Grid, untraced
from quoth.grids.run import GridRun
from quoth.records import Notice, notice
from quoth.server.access import Owner
from quoth.server.bodies import AskGrid, MarkCell
from quoth.server.streaming import Tell, result_or_stream
from quoth.server.work import WorkQueue
from quoth.storage.grids import GridSummary

_MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "md": "text/markdown",
    "html": "text/html",
}
_MAY_STREAM: dict[int | str, dict[str, Any]] = {200: {"content": {"text/event-stream": {}}}}

GridId = Annotated[str, Path(max_length=200)]


def grid_routes(app: App, queue: WorkQueue) -> APIRouter:
    """Making, changing, reading, marking, exporting and deleting grids."""
    router, store = APIRouter(), app.storage.grids

    def filled(body: AskGrid, owner: str, grid_id: str | None, tell: Tell) -> Grid:
        # A change keeps the options that it does not name, such as those of a grid from the command line.
        options = (store.summary(owner, grid_id).options if grid_id else {}) | (body.options or {})
        run = GridRun(app, outline_of(body.columns(), options, app.settings), owner, grid_id, body.fresh)
        run.save()
        if body.stream:
            tell("grid", _sized(run.record(), body.traces))
        with closing(run.fill()) as cells:
            for each in cells:
                if not tell("cell", each if body.traces else each.model_copy(update={"cell": untraced(each.cell)})):
                    break
        return _sized(run.record(), body.traces)

    @router.post("/grids", response_model=Grid, responses=_MAY_STREAM)
    async def make_grid(body: AskGrid, owner: Owner) -> Grid | Response:
        """Ask each question of every document. A stream's run stops when its client goes, and its cells are kept."""
        return await result_or_stream(queue, partial(filled, body, owner, None), body.stream)

    @router.put("/grids/{grid_id}", response_model=Grid, responses=_MAY_STREAM)
    async def change_grid(grid_id: GridId, body: AskGrid, owner: Owner) -> Grid | Response:
        """Give a grid other questions or files, or the same, and ask the cells that it then lacks."""
        return await result_or_stream(queue, partial(filled, body, owner, grid_id), body.stream)

    @router.get("/grids")
    def list_grids(owner: Owner) -> list[GridSummary]:
        """List the grids, last used first."""
        return store.summaries(owner)

    @router.get("/grids/{grid_id}")
    def read_grid(grid_id: GridId, owner: Owner, traces: bool = True) -> Grid:
        """Give a grid as it is stored, and ask nothing. A cell that is missing or out of date is null."""
        return _sized(GridRun.saved(app, grid_id, owner).record(), traces)

    @router.put("/grids/{grid_id}/marks")
    def mark_cell(grid_id: GridId, body: MarkCell, owner: Owner) -> Cell:
        """Mark a cell right or wrong, correct it, or take its mark away."""
        return GridRun.saved(app, grid_id, owner).mark(body.source, body.question, body.mark)

    @router.get(
        "/grids/{grid_id}/export",
        response_class=Response,
        responses={200: {"content": {each: {} for each in _MEDIA_TYPES.values()}}},
    )
    def export_grid(grid_id: GridId, owner: Owner, format: Literal["xlsx", "csv", "md", "html"] = "xlsx") -> Response:
        """Give a grid as a file."""
        grid = GridRun.saved(app, grid_id, owner).record()
        as_download = {"Content-Disposition": f'attachment; filename="quoth-grid-{grid.grid_id}.{format}"'}
        return Response(grid.export(format), headers=as_download, media_type=_MEDIA_TYPES[format])

    @router.delete("/grids/{grid_id}", status_code=204, responses={200: {"model": Notice}})
    def delete_grid(grid_id: GridId, owner: Owner) -> Response:
        """Delete a grid, with the cells and marks that no other has."""
        try:
            store.delete(owner, grid_id)
        except NotWipedError as error:
            return JSONResponse(notice("not_wiped", str(error)))
        return Response(status_code=204)

    return router


def _sized(grid: Grid, traces: bool) -> Grid:
    return grid if traces else grid.without_traces()
