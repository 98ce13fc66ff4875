"""Showing a grid: a table, or one document under another where the columns would be too narrow."""

import sys
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from quoth.cli.progress import terminal_progress
from quoth.cli.terminal import show, show_lines, show_warnings
from quoth.cli.text import local_time, safe, safe_json, shortened
from quoth.grids.records import STANDINGS, Cell, Grid
from quoth.storage.grids import GridSummary

CELL_CHARS = 200
NARROWEST = 15  # characters of a column, with its margins
PIPED_COLUMN = 40
STYLES = {"doubtful": "yellow", "wrong": "red", "silent": "dim", "failed": "dim"}


def show_grid(grid: Grid) -> None:
    """Each answer has its place under it, and any doubt."""
    terminal_progress().clear()
    columns = len(grid.labels) + 1
    widest = None if sys.stdout.isatty() else PIPED_COLUMN
    console = Console(width=widest and (widest + 4) * columns)
    rows = [row for row in grid.rows if not row.problem]
    if console.width >= NARROWEST * columns:
        headings = (
            Column(Text(safe(label)), overflow="fold", max_width=widest) for label in ["Document", *grid.labels]
        )
        table = Table(*headings, box=box.SQUARE, show_lines=True)
        for row in grid.rows:
            cells = [Text("Not read", "dim")] * len(row.cells) if row.problem else map(_cell, row.cells)
            table.add_row(Text(safe(row.source)), *cells)
        console.print(table)
    else:
        for row in rows:
            table = Table(Column(ratio=1, overflow="fold"), Column(ratio=2, overflow="fold"), box=None, expand=True)
            table.show_header = False
            for label, cell in zip(grid.labels, row.cells, strict=True):
                table.add_row(Text(safe(label)), _cell(cell))
            console.print(Text(safe(row.source), "bold"), table, "")
    show((grid.summary, "bold"), (f" · {grid.asked:,} asked now · {grid.seconds:.1f} s · grid {grid.grid_id}", "dim"))
    show_warnings(f"{row.source} was not read. {row.problem}" for row in grid.rows if row.problem)
    notes = (note for row in rows for cell in row.cells if cell for note in cell.notes)
    show_warnings(dict.fromkeys([*(warning.message for warning in grid.warnings), *notes]))


def show_grid_json(grid: Grid) -> None:
    """One line, written a row at a time. All at once, it would take several times the grid's own memory."""
    terminal_progress().clear()
    print(safe_json(grid.model_dump(mode="json", exclude={"rows"})).removesuffix("}"), end=', "rows": [')
    for at, row in enumerate(grid.rows):
        print(", " if at else "", safe_json(row.model_dump(mode="json")), sep="", end="")
    print("]}", flush=True)


def show_grid_list(grids: Sequence[GridSummary]) -> None:
    """One line each."""
    lines = [
        f"{each.grid_id}  {local_time(each.updated_at)}  {shortened(' | '.join(each.labels), 70)}" for each in grids
    ]
    show_lines(lines or ['There are no grids yet. Make one with: quoth grid "Who is the tenant?"'], wrap=False)


def _cell(cell: Cell | None) -> Text:
    if cell is None:
        return Text(STANDINGS["failed"], "dim")
    shown = Text.assemble((shortened(safe(cell.text), CELL_CHARS), STYLES.get(cell.standing, "")))
    if below := ", ".join(filter(None, [shortened(safe(cell.places), 40), cell.remark.lower()])):
        shown.append(f"\n({below})", "dim")
    return shown
