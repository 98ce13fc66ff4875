"""The arguments that LangGraph gives a tool, and no model sees: its `ToolRuntime`, the state and the store.

`ToolNode` would fill them in too, but it runs a tool on a thread that a hung one would keep the process waiting for.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, get_args, get_origin, get_type_hints

from langchain_core.runnables import ensure_config
from langchain_core.tools import BaseTool
from langchain_core.tools.base import get_all_basemodel_annotations

if TYPE_CHECKING:
    from langgraph.prebuilt import ToolRuntime
    from langgraph.store.base import BaseStore


class Surroundings(NamedTuple):
    """What a call is made in."""

    state: Mapping[str, Any]
    store: "BaseStore | None" = None  # unless the run has one, from a parent or a server


def injected(tool: BaseTool, call_id: str, around: Surroundings, tools: Sequence[BaseTool]) -> dict[str, Any]:
    """A value for each such argument that the tool takes."""
    hidden = {name: hint for name, hint in _hints(tool).items() if name not in tool.args}
    if not hidden:
        return {}
    from langgraph.prebuilt import InjectedState, InjectedStore, ToolRuntime

    runtime, values = _runtime(call_id, around, tools), dict[str, Any]()
    for name, hint in hidden.items():
        for mark in _marks(hint):
            if mark is ToolRuntime:
                values[name] = runtime
            elif mark is InjectedStore or isinstance(mark, InjectedStore):
                values[name] = runtime.store
            elif mark is InjectedState or (isinstance(mark, InjectedState) and not mark.field):
                values[name] = runtime.state
            elif isinstance(mark, InjectedState) and mark.field in runtime.state:
                values[name] = runtime.state[mark.field]
    return values


def _hints(tool: BaseTool) -> dict[str, Any]:
    """A tool with a schema of its own may name these arguments only in its function."""
    function = getattr(tool, "func", None) or getattr(tool, "coroutine", None)
    try:
        hints = get_type_hints(function, include_extras=True)
    except (NameError, TypeError):  # no plain function, or hints that only a type checker can resolve
        hints = {}
    hints.pop("return", None)
    return (
        hints if isinstance(tool.args_schema, dict) else hints | get_all_basemodel_annotations(tool.get_input_schema())
    )


def _marks(hint: Any) -> list[Any]:
    """A type without its parameters, and all that it is annotated or united with."""
    return [get_origin(hint) or hint, *(mark for part in get_args(hint) for mark in _marks(part))]


def _runtime(call_id: str, around: Surroundings, tools: Sequence[BaseTool]) -> "ToolRuntime[Any, Any]":
    from langgraph.prebuilt import ToolRuntime
    from langgraph.runtime import Runtime, get_runtime

    try:
        run: Runtime[Any] = get_runtime() or Runtime()
    except RuntimeError:  # a node that is tested by itself is in no run
        run = Runtime()
    return ToolRuntime(
        state=dict(around.state),
        context=run.context,
        config=ensure_config(),
        stream_writer=run.stream_writer,
        tool_call_id=call_id,
        store=around.store if run.store is None else run.store,
        tools=[*tools],
        execution_info=run.execution_info,
        server_info=run.server_info,
    )
