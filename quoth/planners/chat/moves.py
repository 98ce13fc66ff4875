"""The moves that a chat model may make: as a JSON schema, as tools, and read back from its reply."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool

from quoth.models.chat import Reply, Schema
from quoth.planners.contract import ToolCall
from quoth.storable import storable

ANSWER, REFUSE = "quoth_answer", "quoth_refuse"  # as native tools, under names that no user's tool will have
MOST_IDS = 12
_LONGEST_CALL = 4_000
_DEEPEST = 8


@dataclass(frozen=True)
class Respond:
    """Line numbers, or text that the model retyped instead."""

    chosen: Sequence[int | str]
    text: str = ""


@dataclass(frozen=True)
class UseTool:
    """A call, not yet validated: a wrong name or argument goes back to the model as the call's result."""

    tool: str
    arguments: dict[str, Any] = field(default_factory=dict)

    def as_decision(self) -> ToolCall:
        """For the state."""
        why = "the model asks for it"
        return {"action": "tool", "by": "chat-model", "why": why, "tool": self.tool, "arguments": self.arguments}


@dataclass(frozen=True)
class Refuse:
    """Nothing shown answers the question."""


Move = Respond | UseTool | Refuse


class Invalid(Exception):
    """A reply that is no move. The message tells the model what was wrong."""


def json_schema(ids: Sequence[int], tools: Mapping[str, BaseTool], own_words: bool) -> Schema:
    """Every move as one schema. No field has a default, so half a reply is never a whole move."""
    moves = []
    if ids:
        most = min(len(ids), MOST_IDS)  # a small model repeats itself until it is stopped
        chosen = {"type": "array", "items": {"type": "integer", "enum": list(ids)}, "minItems": 1, "maxItems": most}
        moves.append(_object(action=_only("answer"), ids=chosen))
    if own_words:
        moves.append(_object(action=_only("answer"), text={"type": "string"}))
    moves.append(_object(action=_only("refuse")))
    for name, tool in tools.items():
        arguments = convert_to_openai_tool(tool)["function"].get("parameters") or _object()
        moves.append(_object(action=_only("tool"), tool=_only(name), arguments=arguments))
    return {"anyOf": moves}


def native_tools(tools: Mapping[str, BaseTool], own_words: bool) -> list[Schema]:
    """Every move as a tool."""
    ids = {"type": "array", "items": {"type": "integer"}, "description": "Numbers of the lines that answer."}
    answer = _object(text={"type": "string"}) if own_words else _object(ids=ids)
    ours = [
        {"name": ANSWER, "description": "Answer the question.", "parameters": answer},
        {"name": REFUSE, "description": "Say that there is no answer.", "parameters": _object()},
    ]
    return [*({"type": "function", "function": move} for move in ours), *map(convert_to_openai_tool, tools.values())]


def read_move(reply: Reply, prose_allowed: bool) -> Move:
    """The one move in a reply, in either channel's shape. Nothing is repaired, but a fence or tag is taken off."""
    if reply.cut_off:
        raise Invalid("It was cut off. Keep it short.")
    if reply.malformed:
        raise Invalid("The tool call was not valid JSON.")
    if reply.tool_calls:
        return _called(*reply.tool_calls[0])  # one move at a time: the next may depend on this one's result
    fenced = re.fullmatch(r"```\w*+(.*)```", reply.text, re.DOTALL)
    text = (
        (fenced[1] if fenced else reply.text).strip().removeprefix("<tool_call>").removesuffix("</tool_call>").strip()
    )
    if prose_allowed and text and not text.startswith("{"):
        return Respond([], reply.text)
    try:
        said = json.loads(text)
    except (ValueError, RecursionError):
        raise Invalid("It was not one JSON object.") from None
    return _move(said)


def _move(said: Any) -> Move:
    match said:
        case {"action": "answer"}:
            return _answer(said)
        case {"action": "refuse"}:
            return Refuse()
        case {"action": "tool", "tool": str(name), "arguments": arguments}:
            return _called(name, arguments)
        case {"action": "tool"}:
            raise Invalid('A tool call needs "tool" and "arguments".')
        case {"name": str(name)}:  # a native call as text; Llama says "parameters"
            return _called(name, said.get("arguments", said.get("parameters", {})))
    raise Invalid('It had no "action" of "answer", "refuse" or "tool".')


def _called(name: str, arguments: Any) -> Move:
    if isinstance(arguments, str):  # as OpenAI's protocol has them
        with suppress(ValueError, RecursionError):
            arguments = json.loads(arguments)
    if not isinstance(arguments, dict):
        raise Invalid("The arguments must be an object.")
    if name == ANSWER:
        return _answer(arguments)
    if name == REFUSE:
        return Refuse()
    if not _is_plain([name, arguments], _DEEPEST) or len(json.dumps([name, arguments])) > _LONGEST_CALL:
        raise Invalid("The arguments must be short, plain JSON.")
    return UseTool(name, arguments)


def _answer(said: Mapping[str, Any]) -> Respond:
    chosen, text = said.get("ids"), said.get("text") or ""
    if chosen is None and not text:
        raise Invalid('An answer needs "ids", a list of line numbers.')
    chosen = chosen if isinstance(chosen, list) else [] if chosen is None else [chosen]
    if not isinstance(text, str) or any(type(item) not in (int, str) for item in chosen):
        raise Invalid('"ids" must be a list of line numbers.')
    return Respond(chosen, storable(text).strip())


def _is_plain(value: Any, depth: int) -> bool:
    """Whether a checkpoint can hold it."""
    if isinstance(value, dict | list):
        parts = [*value, *value.values()] if isinstance(value, dict) else value
        return depth > 0 and all(_is_plain(part, depth - 1) for part in parts)
    if isinstance(value, str):
        return storable(value) == value
    return value is None or (isinstance(value, int | float) and abs(value) < 2**63)


def _object(**properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _only(value: str) -> Schema:
    return {"type": "string", "enum": [value]}
