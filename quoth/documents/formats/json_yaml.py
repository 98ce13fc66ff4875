"""JSON and YAML, by lines. They are cut at their records, each under the keys that lead to it."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

import yaml

from quoth.documents import limits
from quoth.documents.cutting.sentences import HIDDEN, visible
from quoth.documents.formats.source_code import read_code
from quoth.documents.structure.blocks import Block, Draft, check_count

_WHOLE_CHARACTERS = 400  # a value up to this long is not cut
_KEY_CHARACTERS = 60
_JSON_TOKEN = re.compile(r'("(?:[^"\\\n]++|\\.)*+"?)(\s*+:)?|([\[{])|([\]}])')
_JSON_ESCAPE = re.compile(r'(?:\\u[0-9a-fA-F]{4}){1,64}|\\["\\/nrt]')
_TRAILING_COMMENT = re.compile(r"(?<!\n)[ \t]+#.*")
_WORD = re.compile(r"[^\W_]")


class _Boundary(NamedTuple):
    """Where a mapping or a sequence opens, with its key, or closes."""

    kind: Literal["open", "close"]
    offset: int
    key: str = ""


@dataclass(slots=True)
class _OpenValue:
    start: int
    path: tuple[str, ...]
    inner: list[tuple[int, tuple[str, ...]]]  # where its parts start, and the keys that lead to each


def read_json(text: str) -> Draft:
    """JSON or JSON Lines, valid or not. Escapes such as `\\u00e9` read as their characters."""
    view = _JSON_ESCAPE.sub(_unescaped, text)
    return Draft(text, _records(view, _json_boundaries(text)))


def read_yaml(text: str) -> Draft:
    """YAML, with nothing constructed and no alias expanded. What does not parse, as a template, is read as code."""
    try:
        return Draft(text, _records(text, _yaml_boundaries(text)))
    except yaml.YAMLError:
        return read_code(text)


def _unescaped(match: re.Match[str]) -> str:
    characters: str = json.loads(f'"{match[0]}"')
    shown = " " if characters.isspace() else characters.encode(errors="replace").decode()
    return shown.ljust(len(match[0]), HIDDEN)


def _json_boundaries(text: str) -> Iterator[_Boundary]:
    key = None
    for token in _JSON_TOKEN.finditer(text):
        if token[3] and key and not text[key.end() : token.start()].strip():
            yield _Boundary("open", key.start(), _JSON_ESCAPE.sub(_unescaped, key[1][1:-1]))
        elif token[3]:
            yield _Boundary("open", token.start())
        elif token[4]:
            yield _Boundary("close", token.end())
        key = token if token[2] else None


def _yaml_boundaries(text: str) -> Iterator[_Boundary]:
    key, end = None, 0
    awaits_key: list[bool | None] = [None]  # for each open value; None in a sequence
    for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        if isinstance(event, yaml.CollectionEndEvent):
            awaits_key.pop()
            end = event.end_mark.index if event.end_mark.index > event.start_mark.index else end
            comment = _TRAILING_COMMENT.match(text, end)
            yield _Boundary("close", comment.end() if comment else end)
        elif isinstance(event, yaml.NodeEvent):
            is_key = awaits_key[-1]
            awaits_key[-1] = None if is_key is None else not is_key
            if isinstance(event, yaml.CollectionStartEvent):
                yield _Boundary("open", (key or event).start_mark.index, key.value if key else "")
                awaits_key.append(True if isinstance(event, yaml.MappingStartEvent) else None)
            key = event if is_key and isinstance(event, yaml.ScalarEvent) else None
            end = event.end_mark.index


def _records(view: str, boundaries: Iterable[_Boundary]) -> list[Block]:
    """The text between cuts, so that comments and anything unparsed are kept too."""
    stack = [_OpenValue(0, (), [])]
    for boundary in boundaries:
        if boundary.kind == "open":
            key = visible(boundary.key[:_KEY_CHARACTERS])
            stack.append(_OpenValue(boundary.offset, (*stack[-1].path, key) if key else stack[-1].path, []))
            if len(stack) > limits.NESTING:
                raise limits.Unreadable(f"Its values nest more than {limits.NESTING} deep. Flatten it, or exclude it.")
        elif len(stack) > 1:
            value = stack.pop()
            inner = value.inner if boundary.offset - value.start > _WHOLE_CHARACTERS else []
            if inner or _is_record(view, value.start, boundary.offset):
                stack[-1].inner += [(value.start, value.path), *inner, (boundary.offset, stack[-1].path)]
                check_count(len(stack[-1].inner) // 2)
    cuts = [(0, ()), *(cut for value in stack for cut in value.inner), (len(view), ())]
    return [
        Block("code", start, view[start:end], place=" > ".join(path) or None)
        for (start, path), (end, _) in pairwise(cuts)
        if _WORD.search(view, start, end)
    ]


def _is_record(view: str, start: int, end: int) -> bool:
    """A short list, such as of tags, stays with the record that holds it."""
    return end - start > _WHOLE_CHARACTERS or view.count(":", start, end) > 1
