"""Reading a file of cases: lines of JSON, a JSON array, or a spreadsheet's CSV, however it was saved."""

import csv
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from quoth.decoding import NotTextError, decode
from quoth.documents.limits import MEGABYTE, TEXT_BYTES
from quoth.errors import QuothError
from quoth.evals.cases import Case, checked_cases

SHAPE = 'Write each line as {"question": "...", "phrases": "..."}.'
_COMMENT = r"(?:\s|\ufeff|(?:#|//)[^\n]*)"
_OPENING = re.compile(rf"{_COMMENT}*+([\[{{]?)")
_BETWEEN_CASES = re.compile(rf"(?:{_COMMENT}|[\[\],])*+")
_LISTS = ("history", "history_options", "options", "sources", "within", "phrases", "gist", "answer")


def read_cases(path: Path) -> list[Case]:
    """The cases in a file. Raises `QuothError` with the line of the first one that is wrong."""
    text = read_text(path, "the cases")
    opening = _OPENING.match(text)
    entries = _json_values(text, path) if opening and opening[1] else _table_rows(text, path)
    cases = checked_cases((f"{path}, line {line}", entry) for line, entry in entries)
    if not cases:
        raise QuothError(f"{path} holds no cases. {SHAPE}")
    return cases


def read_text(path: Path, what: str) -> str:
    """A file or a pipe, in any usual encoding."""
    try:
        with path.expanduser().open("rb") as file:
            data = file.read(TEXT_BYTES + 1)
        if len(data) > TEXT_BYTES:
            raise QuothError(f"{path} is over {TEXT_BYTES // MEGABYTE} MB. Split {what} into several files.")
        return decode(data)
    except OSError as error:
        raise QuothError(f"Cannot read {what} in {path}: {error.strerror}. Give the path of a file.") from None
    except NotTextError:
        raise QuothError(f"Cannot read {what} in {path} as text. Save the file as JSON or CSV in UTF-8.") from None


def _json_values(text: str, path: Path) -> Iterator[tuple[int, Any]]:
    """One reading serves for lines, an array and indented objects: brackets and commas between cases are skipped."""
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_without_repeats)
    position, line, counted = 0, 1, 0
    while (gap := _BETWEEN_CASES.match(text, position)) and gap.end() < len(text):
        line, counted = line + text.count("\n", counted, gap.end()), gap.end()
        try:
            value, position = decoder.raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            cause = "too deep" if isinstance(error, RecursionError) else getattr(error, "msg", error)
            raise QuothError(f"{path}, line {line}: This case is not valid JSON ({cause}). {SHAPE}") from None
        yield line, value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    value: dict[str, Any] = {}
    for key, item in pairs:
        if key in value:
            raise ValueError(f"the key {key!r} is given twice")
        value[key] = item
    return value


def _table_rows(text: str, path: Path) -> Iterator[tuple[int, Any]]:
    """The rows below the first line that has a `question` column."""
    header = re.search(r'(?im)^(?:[^\n]*?([,;\t|]))??[ "]*question[ "]*([,;\t|]|$)', text)
    if header is None:
        if text.strip():
            raise QuothError(f"{path} is neither JSON nor a table with a 'question' column. {SHAPE}")
        return
    above = text.count("\n", 0, header.start())
    delimiter = header[2] or header[1] or ","
    rows = csv.reader(io.StringIO(text[header.start() :]), delimiter=delimiter, skipinitialspace=True)
    try:
        names = [name.strip().lower() for name in next(rows)]
        for row in rows:
            line, cells = above + rows.line_num, [cell.strip() for cell in row]
            named = zip(names + [""] * len(cells), cells, strict=False)
            filled = [(name, cell) for name, cell in named if cell]
            if not all(name for name, _ in filled):
                raise QuothError(f"{path}, line {line}: A cell has no column name. Quote text that has {delimiter!r}.")
            if filled and cells != names:
                yield line, _without_repeats([(name, _cell_value(name, cell)) for name, cell in filled])
    except (csv.Error, ValueError, RecursionError) as error:
        cause, line = getattr(error, "msg", error), above + rows.line_num
        raise QuothError(f"{path}, line {line}: Cannot read this row ({cause}). Write a list as JSON.") from None


def _cell_value(name: str, cell: str) -> Any:
    return json.loads(cell) if name in _LISTS and cell.startswith(("[", "{")) else cell
