"""Reading a batch: lines of JSON, however the file was saved."""

import io
import json
import sys
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar, cast

from pydantic import BaseModel, ConfigDict, ValidationError

from quoth.decoding import NotTextError, decode
from quoth.errors import QuothError
from quoth.settings.model import explain

LONGEST_LINE = 1_000_000
_LONGEST_BYTES = 4 * LONGEST_LINE


class BatchLine(BaseModel):
    """One line. Other keys, such as an id of the caller's, are ignored."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    question: str
    thread_id: str | None = None
    options: dict[str, Any] | None = None


class TextLine(BaseModel):
    """One line of a batch of checks. Other keys are ignored here too."""

    text: str
    options: dict[str, Any] | None = None


Line = TypeVar("Line", BatchLine, TextLine)


def read_lines(name: str) -> Iterator[tuple[int, str | None]]:
    """Each line that is not blank, with its number; None for one that is not text."""
    try:
        raw = cast(io.BufferedReader, sys.stdin.buffer) if name == "-" else Path(name).expanduser().open("rb")
    except OSError as error:
        raise QuothError(f"Cannot read the batch {name}: {error.strerror}. Check its path.") from None
    with raw:
        for number, line in enumerate(chain.from_iterable(map(_lines_in, _pieces(raw))), 1):
            if line is None or line.strip("\ufeff\x1a \t"):
                yield number, line and line.lstrip("\ufeff")


def parse_line(line: str | None, model: type[Line]) -> Line:
    """The question or the text on a line. Raises `QuothError` if it has none."""
    key = next(iter(model.model_fields))
    shape = f'Write each line as {{"{key}": "..."}}.'
    if line is None:
        raise QuothError(f"It is not text. {shape}")
    if len(line) >= LONGEST_LINE:
        raise QuothError(f"It is over {LONGEST_LINE:,} characters long. Shorten the {key}.")
    if line.lstrip().startswith("["):
        raise QuothError("It starts a JSON array. Write one object a line, as `jq -c '.[]' FILE` does.")
    try:
        value = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise QuothError(f"It is not JSON ({getattr(error, 'msg', 'too large or deep')}). {shape}") from None
    if not isinstance(value, dict):
        raise QuothError(f"It is not a JSON object. {shape}")
    try:
        return model.model_validate(value)
    except ValidationError as error:
        raise QuothError(f"{explain(error, model, 'key')} {shape}") from None


def _pieces(raw: io.BufferedReader) -> Iterator[bytes]:
    """Bytes that end at a line's end. None is read before it is needed, so a pipe can converse."""
    if b"\0" in raw.peek(4)[:4]:  # where a character takes several bytes, a newline byte may be part of any
        yield raw.read()
        return
    while line := raw.readline(_LONGEST_BYTES):
        rest = line
        while len(rest) == _LONGEST_BYTES and not rest.endswith(b"\n"):  # drop what is past the limit
            rest = raw.readline(_LONGEST_BYTES)
        yield line


def _lines_in(piece: bytes) -> Sequence[str | None]:
    try:
        return decode(piece).removesuffix("\n").split("\n")
    except NotTextError:
        return [None]
