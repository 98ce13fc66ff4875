"""The record of a grid, the same from Python, the command line, HTTP and MCP."""

import os
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, PrivateAttr, computed_field

from quoth.records import Citation, Notice, Result
from quoth.storage.grids import CellMark

Standing = Literal["sure", "doubtful", "silent", "failed", "confirmed", "corrected", "wrong"]

SILENT = "Not found"
HAS_A_GUESS = "Worth a look"
STANDINGS: dict[Standing, str] = {  # for a person
    "sure": "Answered",
    "doubtful": "Check it",
    "silent": SILENT,
    "failed": "Not asked",
    "confirmed": "Marked right",
    "corrected": "Corrected by a person",
    "wrong": "Marked wrong",
}


class Cell(Result):
    """The record of one question within one document, and what a person said of it."""

    mark: CellMark | None = None
    outdated_mark: CellMark | None = Field(None, description="A mark on an answer that has changed since.")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def standing(self) -> Standing:
        """How far the cell can be trusted."""
        if self.mark and self.mark.verdict == "right":
            return "confirmed"
        if self.mark:
            return "corrected" if self.mark.correction else "wrong"
        if self.status == "answered":
            return "doubtful" if self.needs_human_review else "sure"
        return "silent" if self.reason in ("no_evidence", "not_answered") else "failed"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def text(self) -> str:
        """What a table shows: a correction, or else the short answer, the whole one, or why there is none."""
        if self.mark and self.standing == "corrected":
            return self.mark.correction
        if self.status == "answered":
            return " ".join(self.short.split()) if self.short else self.quote
        return SILENT if self.reason in ("no_evidence", "not_answered") else self.answer

    @property
    def guess(self) -> Citation | None:
        """For a silent cell, the passage that came close to being its answer. It often is."""
        return next((each for each in self.nearest if each.guess and self.standing == "silent"), None)

    @property
    def remark(self) -> str:
        """What a table says under the text."""
        if self.guess:
            return HAS_A_GUESS
        return "" if self.standing in ("sure", "silent", "failed") else STANDINGS[self.standing]

    @property
    def quote(self) -> str:
        """The answer as it reads, without its citations' numbers; or the guess; or else nothing."""
        if self.guess:
            return f"A guess: {self.guess.preview}"
        return re.sub(r"(?m) \[\d+\]$", "", self.answer) if self.status == "answered" else ""

    @property
    def places(self) -> str:
        """Where in its document that stands, such as "line 12; lines 20-21"."""
        cited = [self.guess] if self.guess else self.citations
        return "; ".join(dict.fromkeys(_place(each) for each in cited if not each.header))

    @property
    def notes(self) -> list[str]:
        """What a person should know besides the answer."""
        notes = [warning.message for warning in self.warnings]
        if self.outdated_mark:
            was = self.outdated_mark.correction or self.outdated_mark.verdict
            notes.append(f"The answer has changed since it was marked as “{was}”.")
        return notes


class Row(BaseModel):
    """One document, with a cell for each question."""

    source: str
    cells: list[Cell | None] = Field(description="A cell is null until it has been asked.")
    problem: str | None = Field(None, description="Why the file could not be read.")


class Grid(BaseModel):
    """A row for each document, and a column for each question."""

    questions: list[str]
    rows: list[Row]
    labels: list[str] = Field(description="Each column's heading: its label, or else its question.")
    files: list[str] = Field(default_factory=list, description="The files or folders that the rows are limited to.")
    warnings: list[Notice] = Field(default_factory=list)
    grid_id: str
    asked: int = Field(0, description="How many cells this run asked. The others were stored.")
    seconds: float = 0.0

    _on_export: Callable[[bytes], None] | None = PrivateAttr(None)

    @property
    def summary(self) -> str:
        """Such as "4 documents: 9 answered, 2 to check, 1 not found"."""
        counts = Counter(cell.standing if cell else "failed" for row in self.rows for cell in row.cells)
        totals = {
            "answered": counts["sure"] + counts["confirmed"] + counts["corrected"],
            "to check": counts["doubtful"] + counts["wrong"],
            "not found": counts["silent"],
            "not asked": counts["failed"],
        }
        documents = "1 document" if len(self.rows) == 1 else f"{len(self.rows):,} documents"
        return f"{documents}: {', '.join(f'{count:,} {name}' for name, count in totals.items() if count)}"

    def export(self, suffix: str) -> bytes:
        """The grid as a "csv", "xlsx", "md" or "html" file."""
        from quoth.grids.exports import writer_for

        content = writer_for(suffix)(self)
        if self._on_export:
            self._on_export(content)
        return content

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file, in the format that its suffix names."""
        Path(path).write_bytes(self.export(Path(path).suffix))

    def without_traces(self) -> "Grid":
        """A copy that is about half as large to send."""
        rows = [row.model_copy(update={"cells": [each and untraced(each) for each in row.cells]}) for row in self.rows]
        return self.model_copy(update={"rows": rows})


class FilledCell(BaseModel):
    """A cell that has just been asked, and how far the run has come."""

    source: str
    question: str
    cell: Cell
    done: int
    total: int = Field(description="How many cells this run has to ask.")


def untraced(cell: Cell) -> Cell:
    """The cell without its trace."""
    return cell.model_copy(update={"trace": []})


def _place(citation: Citation) -> str:
    if citation.lines:
        first, last = citation.lines
        return f"line {first}" if first == last else f"lines {first}-{last}"
    return citation.place.removeprefix(citation.source).removeprefix(", ")
