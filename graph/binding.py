"""From `node(state, deps)` to the function that LangGraph calls."""

import time
from collections.abc import Callable
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.config import get_stream_writer

from quoth.graph.messages import closing_messages
from quoth.nodes.deps import Deps, Node
from quoth.nodes.state import State, Update
from quoth.records import NodeName


def bound(name: NodeName, node: Node, deps: Deps) -> Callable[..., Any]:
    """The node, told whose thread this is, timed, and with its trace event streamed."""

    def run(state: State, config: RunnableConfig) -> Update:
        chosen = config.get("configurable", {})
        thread_id = chosen.get("thread_id")
        whose: State = {
            "owner": chosen.get("owner", deps.settings.owner),
            "thread_id": None if thread_id is None else str(thread_id),
        }
        started = time.perf_counter()
        with deps.tracer.node(name) as span:
            update = node(state | whose, deps)
            event = update["trace"][-1]
            span.set({"quoth.decision": event["decision"]})
            span.set({f"quoth.{key}": update.get(key) for key in ("status", "reason")})
        event["seconds"] = round(time.perf_counter() - started, 4)
        get_stream_writer()(event)
        update = {**update, "seconds": round(sum(event["seconds"] for event in update["trace"]), 4)}
        # Here, and not in `answer`, so that the reply says what a user's wrapper made of the record.
        if update.get("status") and "messages" in state and "messages" not in update:
            update["messages"] = closing_messages(state | update)
        return update

    return run
