"""Filling a grid. Each cell is stored as soon as it is ready, and asked again only if what it rests on changes."""

import json
import sys
import time
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from quoth import __version__
from quoth.app import App
from quoth.errors import InvalidInputError, NotFoundError
from quoth.grids.columns import outline_of
from quoth.grids.records import Cell, FilledCell, Grid, Row
from quoth.grids.rows import row_sources
from quoth.index.report import IndexReport
from quoth.models.catalogue import MODELS
from quoth.records import Notice, Result
from quoth.storage.database import SqlRow
from quoth.storage.grids import CellKey, CellMark, Outline, digest_of
from quoth.storage.ids import checked_id, new_thread_id

if TYPE_CHECKING:
    from quoth.graph.compiled import QuothGraph
    from quoth.grids.asking import CellAsker

SWAYING_SETTINGS = {"judge", "embedder", "passages", "model", "openai_url", "temperature", "max_steps"}
# A cell with one of these reasons or warnings is shown, and asked again by the next run.
PASSING_FAULTS = {"timeout", "model_unavailable", "invalid_output", "tool_failed", "partial_index", "no_judge"}
OF_THE_WHOLE_GRID = ("no_judge", "partial_index", "index_rebuilt", "language", "no_chat_model")  # warnings
_FOR_NOW = " for now"  # ends the version of such a cell


def grid(
    graph: "QuothGraph",
    questions: str | Sequence[str] | Mapping[str, str],
    *,
    options: Mapping[str, Any] | None = None,
    owner: str | None = None,
    fresh: bool = False,
) -> Grid:
    """Ask each question of every document. A mapping gives each question a label, and `fresh` ignores stored cells.

    Raises `QuothError` if a question or an option is not valid, or if there would be too many cells.
    """
    listed = [questions] if isinstance(questions, str) else questions
    outline = outline_of(
        [*listed.items()] if isinstance(listed, Mapping) else listed, options or {}, graph.app.settings
    )
    return GridRun(graph.app, outline, owner, fresh=fresh).finish()


class GridRun:
    """A grid as it stands. `fill` asks the cells that are missing."""

    def __init__(
        self, app: App, outline: Outline, owner: str | None = None, grid_id: str | None = None, fresh: bool = False
    ) -> None:
        """With no `grid_id`, it is the owner's grid with this very outline, or else a new one."""
        self._app, self._store, self._started = app, app.storage.grids, time.perf_counter()
        self._outline = Outline(**outline.model_dump(include=set(Outline.model_fields)))
        self._owner = checked_id(owner or app.settings.owner, "owner")
        self._columns = {question: self._store.column_key(question) for question in outline.questions}
        chosen = app.settings.for_turn(app.storage.memory.preferences(self._owner) | outline.options)
        self._options = chosen.model_dump(mode="json", exclude={"files"})
        self._report = cast(IndexReport, app.index.refresh())
        self._news = [Notice(**each) for each in self._report.take_news()]  # or a cell would store it for good
        self._rows = row_sources(chosen.files, app.index, self._report, self._store.own_files())
        self._refuse_if_too_large()
        recipe = self._recipe()
        self._versions = {name: f"{app.index.version(name)} {recipe}" for name in self._rows.names}
        self._fresh, self._asked = fresh, 0
        self.grid_id = grid_id or self._same_grid() or new_thread_id()

    @classmethod
    def saved(cls, app: App, grid_id: str, owner: str | None = None, fresh: bool = False) -> "GridRun":
        """Raises `NotFoundError` unless the owner has this grid."""
        return cls(app, app.storage.grids.summary(owner or app.settings.owner, grid_id), owner, grid_id, fresh)

    def save(self) -> None:
        """Put the grid in its owner's list, and drop the cells of documents that have gone."""
        self._store.save(self._owner, self.grid_id, self._outline)
        sources = self._app.index.sources()
        for column in self._columns.values():
            self._store.keep_only(self._owner, column, sources)

    def fill(self) -> Generator[FilledCell, None, None]:
        """Ask the missing cells, row by row, and give each as soon as it is stored. Save the grid first."""
        missing = [(source, question) for source in self._rows.names for question in self._missing_in(source)]
        if not missing:
            return  # so neither the graph nor a model is loaded
        with closing(self._asker.side_by_side(self._ask, missing)) as cells:
            for done, (source, question) in enumerate(cells, 1):
                self._asked += 1
                if cell := self._cell(self._stored(source).get(question), source):
                    yield FilledCell(source=source, question=question, cell=cell, done=done, total=len(missing))

    def finish(self) -> Grid:
        """Save the grid, fill it, and give the record."""
        self.save()
        for _ in self.fill():
            pass
        return self.record()

    def record(self) -> Grid:
        """The grid with the cells that are stored now. One that is missing or out of date is None."""
        rows = [self._row(source) for source in self._rows.names]
        whole = [each for row in rows for cell in row.cells if cell for each in _take_general_warnings(cell)]
        whole += self._news
        if names := ", ".join(self._rows.left_out):
            whole.append(Notice(code="own_file", message=f"Left out, being a grid or its questions: {names}."))
        record = Grid(
            questions=self._outline.questions,
            rows=rows,
            labels=self._outline.labels,
            files=self._outline.options.get("files", []),
            warnings=[*{each.code: each for each in whole}.values()],
            grid_id=self.grid_id,
            asked=self._asked,
            seconds=round(time.perf_counter() - self._started, 3),
        )
        record._on_export = self._store.note_own_file
        return record

    def mark(self, source: str, question: str, mark: CellMark | None) -> Cell:
        """Set a cell's mark, or take it away. Raises `NotFoundError` unless the cell has been asked."""
        if source not in self._versions or not (cell := self._cell(self._stored(source).get(question), source)):
            raise NotFoundError(f"The grid has no cell for that question in '{source}'. Fill it first.")
        self._store.put_mark(CellKey(self._owner, self._columns[question], source), _answer_digest(cell), mark)
        _take_general_warnings(cell)
        return cell.model_copy(update={"mark": mark, "outdated_mark": None})

    @cached_property
    def _asker(self) -> "CellAsker":
        from quoth.grids.asking import CellAsker

        return CellAsker(self._app, self._report, self._owner)

    def _ask(self, place: tuple[str, str]) -> tuple[str, str]:
        source, question = place
        result = self._asker.ask(question, source, self._options)
        may_pass = PASSING_FAULTS & {result.reason, *(each.code for each in result.warnings)}
        version = self._versions[source] + (_FOR_NOW if may_pass else "")
        key = CellKey(self._owner, self._columns[question], source)
        self._store.put_cell(key, version, json.dumps(result.model_dump(mode="json")))
        return place

    def _stored(self, source: str) -> dict[str, SqlRow]:
        stored = self._store.cells(self._owner, source, [*self._columns.values()])
        return {question: stored[column] for question, column in self._columns.items() if column in stored}

    def _missing_in(self, source: str) -> list[str]:
        if source in self._rows.problems:
            return []
        stored = {} if self._fresh else self._stored(source)
        current = [name for name, row in stored.items() if row[0] == self._versions[source] and self._cell(row, source)]
        return [question for question in self._columns if question not in current]

    def _row(self, source: str) -> Row:
        if problem := self._rows.problems.get(source):
            unread = Cell(status="error", answer=f"Not read. {problem}")
            return Row(source=source, cells=[unread] * len(self._outline.questions), problem=problem)
        stored = self._stored(source)
        return Row(source=source, cells=[self._cell(stored.get(each), source) for each in self._outline.questions])

    def _cell(self, stored: SqlRow | None, source: str) -> Cell | None:
        if stored is None or stored[0].removesuffix(_FOR_NOW) != self._versions[source]:
            return None
        _, record, marked_answer, verdict, correction = stored
        try:
            cell = Cell.model_validate(json.loads(record, object_pairs_hook=_sharing_texts))
        except ValueError:  # damaged, so it is asked again
            return None
        if verdict:
            mark = CellMark(verdict=verdict, correction=correction)
            setattr(cell, "mark" if marked_answer == _answer_digest(cell) else "outdated_mark", mark)
        return cell

    def _same_grid(self) -> str | None:
        wanted = self._outline.model_dump()
        alike = (each for each in self._store.summaries(self._owner) if each.model_dump(include=set(wanted)) == wanted)
        return next((each.grid_id for each in alike), None)

    def _recipe(self) -> str:
        """All that a cell rests on, besides its question and its document."""
        language = self._app.encoders.language  # which the documents may have chosen
        settings = self._app.settings.model_dump(include=SWAYING_SETTINGS) | {"language": language}
        judge = MODELS[language].judge.adapter
        parts = [__version__, judge and digest_of(judge.read_bytes()), settings, self._options, self._app.given_parts]
        return digest_of(json.dumps(parts, sort_keys=True).encode())

    def _refuse_if_too_large(self) -> None:
        rows, columns, most = len(self._rows.names), len(self._outline.questions), self._app.settings.grid_cells
        if not rows:
            raise InvalidInputError("There are no documents to make rows of. Give a folder that has some.")
        if rows * columns > most:
            raise InvalidInputError(
                f"{rows:,} documents by {columns} questions is more than {most:,} cells. "
                "Choose fewer documents or questions. Or raise grid_cells."
            )


def _sharing_texts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Thousands of cells repeat the same keys, questions and trace lines, so each text is held once."""
    return {sys.intern(key): sys.intern(value) if isinstance(value, str) else value for key, value in pairs}


def _answer_digest(result: Result) -> str:
    return digest_of(json.dumps([result.status, [each.quote for each in result.citations]]).encode())


def _take_general_warnings(cell: Cell) -> list[Notice]:
    general = [each for each in cell.warnings if each.code in OF_THE_WHOLE_GRID]
    cell.warnings = [each for each in cell.warnings if each not in general]
    return general
