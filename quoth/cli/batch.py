"""Reading a batch: lines of JSON, however the file was saved."""

import codecs
import io
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from pydantic import BaseModel, ConfigDict, ValidationError

from quoth.errors import QuothError
from quoth.settings.model import explain

LONGEST_LINE = 1_000_000
SHAPE = 'Write each line as {"question": "..."}.'


class BatchLine(BaseModel):
    """One line. Other keys, such as an id of the caller's, are ignored."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    question: str
    thread_id: str | None = None
    options: dict[str, Any] | None = None


def read_lines(name: str) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number. None is read before it is needed, so a pipe can converse."""
    try:
        raw = cast(io.BufferedReader, sys.stdin.buffer) if name == "-" else Path(name).expanduser().open("rb")
    except OSError as error:
        raise QuothError(f"Cannot read the batch {name}: {error.strerror}. Check its path.") from None
    with io.TextIOWrapper(raw, _encoding(raw.peek(2)[:2]), errors="replace") as lines:
        for number, line in enumerate(iter(lambda: lines.readline(LONGEST_LINE), ""), 1):
            rest = line
            while len(rest) == LONGEST_LINE and not rest.endswith("\n"):  # drop what is past the limit
                rest = lines.readline(LONGEST_LINE)
            text = _from_bytes(line) if lines.encoding == "latin-1" and len(line) < LONGEST_LINE else line
            if text.strip("\ufeff\x1a \t\n"):
                yield number, text.lstrip("\ufeff")


def parse_line(line: str) -> BatchLine:
    """Raises `QuothError` for a line that cannot be asked."""
    if len(line) >= LONGEST_LINE - 1:
        raise QuothError(f"It is over {LONGEST_LINE:,} characters long. Shorten the question.")
    if line.lstrip().startswith("["):
        raise QuothError("It starts a JSON array. Write one object a line, as `jq -c '.[]' FILE` does.")
    try:
        value = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise QuothError(f"It is not JSON ({getattr(error, 'msg', 'too large or deep')}). {SHAPE}") from None
    if not isinstance(value, dict):
        raise QuothError(f"It is not a JSON object. {SHAPE}")
    try:
        return BatchLine.model_validate(value)
    except ValidationError as error:
        raise QuothError(f"{explain(error, BatchLine, 'key')} {SHAPE}") from None


def _encoding(start: bytes) -> str:
    if start in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return "utf-16"
    if b"\0" in start:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "latin-1"  # one character for each byte, so that each line can be decoded by itself


def _from_bytes(line: str) -> str:
    data = line.encode("latin-1")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
