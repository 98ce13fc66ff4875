"""The tools that a planner may call, and the rules that every call passes."""

import contextvars
import json
import re
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from typing import Any, Literal

from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool, ToolException
from pydantic import ValidationError

from quoth.documents.read import passages_from_text
from quoth.errors import QuothError
from quoth.search.evidence import Evidence
from quoth.search.ranking import Searcher
from quoth.settings import Settings
from quoth.tools.calculator import calculator_tool
from quoth.tools.corpus import corpus_tools
from quoth.tools.step import Step


def classify(tool: BaseTool) -> Literal["reading", "mutating"]:
    """A tool counts as mutating unless its metadata says otherwise, in our words or MCP's."""
    metadata = tool.metadata or {}
    return "reading" if metadata.get("read_only") is True or metadata.get("readOnlyHint") is True else "mutating"


class Toolbox:
    """The built-in tools and the user's own, all read-only."""

    def __init__(self, searcher: Searcher, settings: Settings, added: Sequence[BaseTool] = ()) -> None:
        self._settings = settings
        self.added = list(added)
        self.tools = {tool.name: tool for tool in (calculator_tool(), *corpus_tools(searcher))}
        self._built_in = frozenset(self.tools)
        for tool in self.added:
            self._admit(tool)

    def is_trusted(self, name: str) -> bool:
        """Whether a tool may be given words that the user did not type."""
        marked = (self.tools[name].metadata or {}).get("trusted") is True
        return name in self._built_in or name in self._settings.trusted_tools or marked

    def run(self, name: str, arguments: dict[str, Any], offered: Iterable[str], own_words: str | None) -> Step:
        """Make one call. `own_words` is what the user typed, or None while no document could have had a say."""
        step: Step = {"tool": name, "arguments": arguments, "output": "", "failed": False}
        try:
            self._check(name, arguments, list(offered), own_words)
            return self._receipt(step, self._call(self.tools[name], arguments))
        except ValidationError as error:
            faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
            output = f"Invalid arguments ({faults}). {self._usage(name)}"
        except ToolException as error:
            output = str(error)
        except Exception as error:
            if name in self._built_in:
                raise  # a broken index is a fault of set-up, not something for a planner to work round
            output = f"{name} failed with {type(error).__name__}: {error}"
        return {**step, "output": output[: self._settings.tool_output_chars], "failed": True}

    def _admit(self, tool: BaseTool) -> None:
        if not isinstance(tool, BaseTool):
            raise QuothError(f"{tool!r} is not a LangChain tool. Wrap it with langchain_core.tools.tool.")
        if tool.name in self.tools:
            raise QuothError(f"There are two tools named '{tool.name}'. Rename yours.")
        if classify(tool) != "reading":
            raise QuothError(
                f"The tool '{tool.name}' is not classed as reading, and quoth runs no other kind. "
                f"If it changes nothing, say so: {tool.name}.metadata = {{'read_only': True}}"
            )
        self.tools[tool.name] = tool

    def _check(self, name: str, arguments: dict[str, Any], offered: list[str], own_words: str | None) -> None:
        if name not in offered:
            raise ToolException(f"There is no tool '{name}'. The tools are: {', '.join(offered)}.")
        if unknown := arguments.keys() - self.tools[name].args.keys():
            raise ToolException(f"Unknown arguments: {', '.join(sorted(unknown))}. {self._usage(name)}")
        if own_words is not None and not self.is_trusted(name):
            # The names and choices in the tool's own schema give nothing away.
            allowed = _words(own_words) | _words(json.dumps(self.tools[name].args, default=str, ensure_ascii=False))
            if not _words(json.dumps(arguments, ensure_ascii=False)) <= allowed | {"true", "false", "null"}:
                raise ToolException(f"{name} may be given only words that the user typed. Use the question's own.")

    def _usage(self, name: str) -> str:
        arguments = (f"{key} ({schema.get('type', 'any')})" for key, schema in self.tools[name].args.items())
        return f"{name} takes: {', '.join(arguments) or 'nothing'}."

    def _call(self, tool: BaseTool, arguments: dict[str, Any]) -> ToolMessage:
        call = {"type": "tool_call", "id": tool.name, "name": tool.name, "args": arguments}
        reply: Future[ToolMessage] = Future()

        def work() -> None:
            try:
                reply.set_result(_invoke(tool, call))
            except Exception as error:
                reply.set_exception(error)

        # A thread cannot be killed, so a hung one is left behind; as a daemon it does not hold up the exit.
        threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True).start()
        try:
            return reply.result(self._settings.tool_timeout)
        except TimeoutError:
            raise ToolException(f"{tool.name} gave no result in {self._settings.tool_timeout:g} seconds.") from None

    def _receipt(self, step: Step, reply: ToolMessage) -> Step:
        limit = self._settings.tool_output_chars
        text, artifact = str(reply.text).encode("utf-8", "replace").decode(), reply.artifact
        if reply.status == "error":
            raise ToolException(text)
        if step["tool"] in self._built_in and isinstance(artifact, int | float):
            return {**step, "output": text, "value": artifact}
        if step["tool"] in self._built_in and isinstance(artifact, list):
            return {**step, "output": text, "found": _within(artifact, limit)}
        found = _as_evidence(step, text[:limit], artifact if isinstance(artifact, dict) else {})
        cut = f" Only the first {limit} of {len(text)} characters were kept." if len(text) > limit else ""
        return {**step, "output": f"{len(found)} passages returned.{cut}", "found": found}


def _invoke(tool: BaseTool, call: dict[str, Any]) -> ToolMessage:
    reply: ToolMessage
    try:
        reply = tool.invoke(call)
    except NotImplementedError:  # MCP adapters make tools that are async only
        import asyncio

        reply = asyncio.run(tool.ainvoke(call))
    return reply


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _within(found: list[Evidence], limit: int) -> list[Evidence]:
    kept = found[:1]
    for item in found[1:]:
        if sum(len(held["passage"]["text"]) for held in (*kept, item)) > limit:
            break
        kept.append(item)
    return kept


def _as_evidence(step: Step, text: str, provenance: dict[str, Any]) -> list[Evidence]:
    """A tool's text as passages. Its artifact may give a permanent `url` and a `title`."""
    asked = ", ".join(str(value) for value in step["arguments"].values())
    passages = passages_from_text(text, step["tool"])
    for passage in passages:
        title = str(provenance.get("title") or asked)
        passage.update({"tool": True, "line": None, "title": title, "heading": title or None})
        if url := provenance.get("url"):
            passage["url"] = str(url)
    return [{"passage": passage, "scores": {}} for passage in passages]
