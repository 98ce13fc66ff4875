"""A user's nodes in place of the built-in ones. The bookkeeping that threads and replay rest on is done for them."""

import inspect
from collections.abc import Mapping

from quoth.errors import QuothError
from quoth.nodes.deps import Deps, Node
from quoth.nodes.state import State, Update
from quoth.nodes.turn import append_trace, finish_turn, start_turn
from quoth.records import NodeName


def with_replacements(built_in: Mapping[NodeName, Node], replacements: Mapping[str, Node]) -> dict[NodeName, Node]:
    """The nodes by name. Raises `QuothError` for an unknown name, or for a function that cannot be a node."""
    for name, node in replacements.items():
        if name not in built_in:
            raise QuothError(f"There is no node {name!r} to replace. Choose from: {', '.join(built_in)}.")
        if not _is_node(node):
            raise QuothError(f"nodes[{name!r}] cannot be a node. Give a plain function of (state, deps).")
    return {
        name: _with_bookkeeping(name, replacements[name]) if name in replacements else built_in[name]
        for name in built_in
    }


def _is_node(node: Node) -> bool:
    try:
        inspect.signature(node).bind("state", "deps")
    except (TypeError, ValueError):
        return False
    return not inspect.iscoroutinefunction(node)


def _with_bookkeeping(name: NodeName, node: Node) -> Node:
    """The node, followed by whatever it left out: opening the turn, its trace event, and ending the turn."""

    def run(state: State, deps: Deps) -> Update:
        update = node(state, deps)
        if not isinstance(update, dict):
            raise QuothError(f"nodes[{name!r}] returned {type(update).__name__}. Return a dict of the keys to change.")
        # A node may hand back the whole state. What it did not change is not an update.
        update = {key: value for key, value in update.items() if not _is_unchanged(key, value, state)}  # type: ignore[assignment]
        if name == "retrieve" and "turn" not in update:
            update = _new_turn(state, deps) | update
        if not update.get("trace"):
            so_far = update if name == "retrieve" else state
            update["trace"] = append_trace(so_far, name, getattr(node, "__name__", type(node).__name__))
        return _finished(name, state, update, deps) if name in ("answer", "refuse") else update

    return run


def _is_unchanged(key: str, value: object, state: State) -> bool:
    return key in ("trace", "conversation", "messages") and value is state.get(key)


def _new_turn(state: State, deps: Deps) -> Update:
    options = deps.settings.for_turn(deps.memory.preferences(state["owner"]) | (state.get("options") or {}))
    return {**start_turn(state, deps), "choices": options.model_dump(mode="json"), "queries": [state["question"]]}


def _finished(name: NodeName, state: State, update: Update, deps: Deps) -> Update:
    if name == "answer" and update.get("reason"):
        # The edge leads on to `refuse`, so of a record that the built-in node had finished nothing may stand.
        return {"reason": update["reason"], "message": update.get("message", ""), "trace": update["trace"]}
    if "conversation" in update:
        return update
    record: Update = {
        "answer": "",
        **update,
        "status": update.get("status") or ("answered" if name == "answer" else "refused"),
    }
    return finish_turn(state, record, deps)
