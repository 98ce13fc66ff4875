"""What a tool may be given: arguments that fit its schema and, unless it is trusted, hold only the user's words."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from langchain_core.tools import BaseTool, ToolException
from pydantic import BaseModel

# Punctuation round a word is free. Any more, or any inside one, could spell out something else.
_EDGES = re.compile(r"""^["'(¿¡]|["')]?[.,;:?!。？]?$""")
_UNSPACED = "\u0e00"  # from Thai upwards, a script may put no spaces between words


def usage(tool: BaseTool) -> str:
    """The arguments that a tool takes, with their types or choices."""
    kinds = {name: "|".join(map(str, of.get("enum", []))) or of.get("type", "any") for name, of in tool.args.items()}
    return f"{tool.name} takes: {', '.join(f'{name} ({kind})' for name, kind in kinds.items()) or 'nothing'}."


def check_shape(tool: BaseTool, arguments: dict[str, Any]) -> None:
    """What LangChain lets through: an unknown argument, and anything at all for a tool with a plain JSON schema."""
    if arguments.keys() - tool.args.keys():
        raise ToolException(f"There is an unknown argument. {usage(tool)}")
    if isinstance(tool.args_schema, dict):
        from jsonschema import Draft202012Validator
        from referencing import Registry

        # With a registry of its own, the validator does not fetch a schema that another refers to.
        validator = Draft202012Validator(tool.args_schema, registry=Registry())
        if fault := next(validator.iter_errors(arguments), None):
            where = f"{fault.path[0]}: " if fault.path else ""
            raise ToolException(f"Invalid arguments ({where}fails '{fault.validator}'). {usage(tool)}")


def check_own_words(tool: BaseTool, arguments: dict[str, Any], own_words: str) -> None:
    """Let no more through than the user typed, so that nothing read in a document can leave in a call."""
    typed = _folded(own_words)
    for name, value in arguments.items():
        set_by_schema = set(_choices(tool.args[name])) | set(_choices(_definitions(tool)))
        pieces = [piece for leaf in _leaves(value) if leaf not in set_by_schema for piece in _folded(leaf).split()]
        if len("".join(pieces)) > len(typed) + 1 or not all(_was_typed(piece, typed) for piece in pieces):
            raise ToolException(f"{tool.name} may be given only words that the user typed. Use the question's own.")


def _was_typed(piece: str, typed: str) -> bool:
    word = _EDGES.sub("", piece) or piece
    before, after = ("" if edge >= _UNSPACED or not edge.isalnum() else r"\b" for edge in (word[0], word[-1]))
    return bool(re.search(before + re.escape(word) + after, typed))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("’", "'").casefold()


def _leaves(value: Any) -> Iterator[str]:
    """Every key, text and number in a JSON value."""
    if isinstance(value, dict | list):
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _leaves(part)
    elif isinstance(value, float):
        yield str(value).removesuffix(".0")
    elif value is not None and not isinstance(value, bool):
        yield str(value)


def _choices(schema: Any) -> Iterator[str]:
    """The field names, options and defaults in a schema, which give nothing away."""
    if isinstance(schema, dict):
        yield from _leaves([*schema.get("properties", ()), *(schema.get(key) for key in ("enum", "const", "default"))])
    if isinstance(schema, dict | list):
        for part in schema.values() if isinstance(schema, dict) else schema:
            yield from _choices(part)


def _definitions(tool: BaseTool) -> Any:
    schema: Any = tool.tool_call_schema  # without the injected arguments, which JSON cannot describe
    if not isinstance(schema, dict):
        schema = schema.model_json_schema() if issubclass(schema, BaseModel) else schema.schema()
    return schema.get("$defs")
