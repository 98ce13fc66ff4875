"""The six nodes and every edge between them."""

import time
from collections.abc import Callable
from typing import Any, Literal

from langchain_core.runnables import RunnableConfig
from langgraph.config import get_stream_writer
from langgraph.graph import END, START, StateGraph

from quoth.nodes.act import act
from quoth.nodes.answer import answer
from quoth.nodes.deps import Deps
from quoth.nodes.observe import observe
from quoth.nodes.plan import plan
from quoth.nodes.refuse import refuse
from quoth.nodes.retrieve import retrieve
from quoth.nodes.state import Input, Output, State, Update


def wire(deps: Deps) -> StateGraph[State, None, Input, Output]:
    """The state machine, ready to compile."""
    graph = StateGraph(State, input_schema=Input, output_schema=Output)
    for node in (retrieve, refuse, plan, act, observe, answer):
        graph.add_node(node.__name__, _bound(node, deps))

    graph.add_edge(START, "retrieve")
    graph.add_conditional_edges("retrieve", plan_unless_refused, {"plan": "plan", "refuse": "refuse"})
    graph.add_conditional_edges("plan", as_decided, {"act": "act", "answer": "answer", "refuse": "refuse"})
    graph.add_edge("act", "observe")
    graph.add_conditional_edges("observe", plan_unless_refused, {"plan": "plan", "refuse": "refuse"})
    graph.add_conditional_edges("answer", end_unless_refused, {END: END, "refuse": "refuse"})
    graph.add_edge("refuse", END)
    return graph


def plan_unless_refused(state: State) -> Literal["plan", "refuse"]:
    """After `retrieve` and after `observe`."""
    return "refuse" if state["reason"] else "plan"


def as_decided(state: State) -> Literal["act", "answer", "refuse"]:
    """After `plan`."""
    action = state["decision"]["action"] if state["decision"] else "refuse"
    return "act" if action == "tool" else action


def end_unless_refused(state: State) -> Literal["__end__", "refuse"]:
    """After `answer`."""
    return "refuse" if state["reason"] else "__end__"


def _bound(node: Callable[[State, Deps], Update], deps: Deps) -> Callable[..., Any]:
    """The node as LangGraph calls it: told whose thread this is, timed, and its trace event streamed."""

    def run(state: State, config: RunnableConfig) -> Update:
        chosen = config.get("configurable", {})
        thread_id = chosen.get("thread_id")
        whose: State = {
            "owner": chosen.get("owner", deps.settings.owner),
            "thread_id": None if thread_id is None else str(thread_id),
        }
        started = time.perf_counter()
        with deps.tracer.node(node.__name__) as span:
            update = node(state | whose, deps)
            event = update["trace"][-1]
            span.set({"quoth.decision": event["decision"]})
            span.set({f"quoth.{name}": update.get(name) for name in ("status", "reason")})
        event["seconds"] = round(time.perf_counter() - started, 4)
        get_stream_writer()(event)
        return {**update, "seconds": round(sum(event["seconds"] for event in update["trace"]), 4)}

    return run
