"""The tools that a planner may call, and the rules that every call passes."""

import uuid
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from langchain_core.messages import ToolCall, ToolMessage
from langchain_core.tools import BaseTool, ToolException
from pydantic import ValidationError

from quoth.deadline import Overdue, within
from quoth.documents.read import passages_from_text
from quoth.errors import QuothError
from quoth.retrieval.evidence import Evidence
from quoth.retrieval.ranking import Searcher
from quoth.settings import Settings
from quoth.storable import storable
from quoth.tools.arguments import check_own_words, check_shape, usage
from quoth.tools.calculator import calculator_tool
from quoth.tools.corpus import CORPUS_TOOLS, corpus_tools
from quoth.tools.injected import Surroundings, injected
from quoth.tools.step import Step
from quoth.tracing.redact import redact

BUILT_IN = frozenset({"calculator", *CORPUS_TOOLS})
LONGEST_ERROR = 500
_LONGEST_TITLE = 200


def classify(tool: BaseTool) -> Literal["reading", "mutating"]:
    """A tool counts as mutating unless its metadata says otherwise, in our words or MCP's."""
    metadata = tool.metadata or {}
    said = [metadata[key] for key in ("read_only", "readOnlyHint") if metadata.get(key) is not None]
    return "reading" if said and all(flag is True for flag in said) else "mutating"


class Toolbox:
    """The built-in tools and the user's own, all read-only."""

    def __init__(self, searcher: Searcher, settings: Settings, added: Sequence[BaseTool] = ()) -> None:
        self._searcher = searcher
        self._settings = settings
        self.added = list(added)
        built_in = (calculator_tool(), *corpus_tools(searcher, settings.tool_output_chars))
        self.tools = {tool.name: tool for tool in built_in}
        for tool in self.added:
            self._admit(tool)

    def is_trusted(self, name: str) -> bool:
        """Whether a tool may be given words that the user did not type."""
        marked = (self.tools[name].metadata or {}).get("trusted") is True
        return name in BUILT_IN or name in self._settings.trusted_tools or marked

    def run(
        self,
        name: str,
        arguments: dict[str, Any],
        offered: Iterable[str],
        own_words: str | None,
        scope: Sequence[str] = (),
        around: Surroundings | None = None,
    ) -> Step:
        """Make one call. `own_words` is what the user typed, or None while no document could have had a say.

        An error of ours never repeats an argument: it may end up in a refusal, and a document may have dictated it.
        """
        step: Step = {"tool": name, "arguments": arguments, "output": "", "failed": False}
        try:
            self._check(name, arguments, list(offered), own_words)
            tool = self._within(scope)[name] if scope and name in CORPUS_TOOLS else self.tools[name]
            call = self._call(tool, arguments, around or Surroundings({}))
            reply = within(self._settings.tool_timeout, lambda: _invoke(tool, call))
            return self._receipt(step, reply)
        except (Exception, SystemExit) as error:
            if _is_for_langgraph(error) or (output := self._fault(name, error)) is None:
                raise
        output = storable(redact(output[: 10 * LONGEST_ERROR]))
        return {**step, "output": output[: min(LONGEST_ERROR, self._settings.tool_output_chars)], "failed": True}

    def _fault(self, name: str, error: BaseException) -> str | None:
        """What the planner is told of an error; None if it is not for a planner to work round, like a broken index."""
        if isinstance(error, Overdue):
            return f"{name} gave no result in {self._settings.tool_timeout:g} seconds."
        if isinstance(error, ValidationError):
            faults = "; ".join(f"{''.join(map(str, fault['loc'][:1]))}: {fault['msg']}" for fault in error.errors()[:3])
            return f"Invalid arguments ({faults}). {usage(self.tools[name])}"
        if isinstance(error, ToolException):
            return str(error)
        return None if name in BUILT_IN else f"{type(error).__name__}: {error}"

    def _call(self, tool: BaseTool, arguments: dict[str, Any], around: Surroundings) -> ToolCall:
        call_id = f"call_{uuid.uuid4().hex}"
        hidden = {} if tool.name in BUILT_IN else injected(tool, call_id, around, [*self.tools.values()])
        return {"type": "tool_call", "id": call_id, "name": tool.name, "args": {**arguments, **hidden}}

    def _within(self, scope: Sequence[str]) -> dict[str, BaseTool]:
        return {tool.name: tool for tool in corpus_tools(self._searcher, self._settings.tool_output_chars, scope)}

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
            raise ToolException(f"There is no such tool. The tools are: {', '.join(offered)}.")
        check_shape(self.tools[name], arguments)
        if own_words is not None and not self.is_trusted(name):
            check_own_words(self.tools[name], arguments, own_words)

    def _receipt(self, step: Step, reply: ToolMessage) -> Step:
        limit = self._settings.tool_output_chars
        text, artifact = str(reply.text), reply.artifact
        if reply.status == "error":
            raise ToolException(text)
        if step["tool"] in BUILT_IN and isinstance(artifact, int | float):
            return {**step, "output": text, "value": artifact}
        if step["tool"] in BUILT_IN and isinstance(artifact, list):
            return {**step, "output": text, "found": artifact}
        found = _as_evidence(step, storable(text[:limit]), artifact if isinstance(artifact, dict) else {})
        cut = f" Only the first {limit} of {len(text)} characters were kept." if len(text) > limit else ""
        return {**step, "output": f"{len(found)} passages returned.{cut}", "found": found}


def _is_for_langgraph(error: BaseException) -> bool:
    """Whether it pauses the run, or turns down the answer to a pause so that another can be given."""
    from langgraph.errors import GraphBubbleUp, is_invalid_resume

    return isinstance(error, GraphBubbleUp) or is_invalid_resume(error)


def _invoke(tool: BaseTool, call: ToolCall) -> ToolMessage:
    try:
        reply = tool.invoke(call)
    except NotImplementedError:  # MCP adapters make tools that are async only
        import asyncio

        reply = asyncio.run(tool.ainvoke(call))
    if not isinstance(reply, ToolMessage):  # such as a LangGraph `Command`
        raise ToolException(f"{tool.name} returned a {type(reply).__name__}. It must return text.")
    return reply


def _as_evidence(step: Step, text: str, provenance: dict[str, Any]) -> list[Evidence]:
    """A tool's text as passages. Its artifact may give a permanent `url` and a `title`."""
    # The arguments say what a terse result is about. A built-in tool takes any words, so its own are not shown.
    asked = "" if step["tool"] in BUILT_IN else ", ".join(str(value) for value in step["arguments"].values())
    title = storable(str(provenance.get("title") or asked))[:_LONGEST_TITLE]
    url = storable(str(provenance.get("url") or ""))
    passages = passages_from_text(text, step["tool"])
    for passage in passages:
        passage.update({"tool": True, "line": None, "title": title, "heading": title or None})
        if url.lower().startswith(("http://", "https://")):
            passage["url"] = url
    return [{"passage": passage, "scores": {}} for passage in passages]
