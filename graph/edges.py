"""The six nodes and every edge between them."""

from collections.abc import Mapping
from typing import Literal

from langgraph.graph import END, START, StateGraph

from quoth.graph.binding import bound
from quoth.graph.replacing import with_replacements
from quoth.nodes.act import act
from quoth.nodes.answer import answer
from quoth.nodes.deps import Deps, Node
from quoth.nodes.observe import observe
from quoth.nodes.plan import plan
from quoth.nodes.refuse import refuse
from quoth.nodes.retrieve import retrieve
from quoth.nodes.state import Input, Output, State
from quoth.records import NodeName

NODES: dict[NodeName, Node] = {
    "retrieve": retrieve,
    "refuse": refuse,
    "plan": plan,
    "act": act,
    "observe": observe,
    "answer": answer,
}


def wire(deps: Deps, replacements: Mapping[str, Node] | None = None) -> StateGraph[State, None, Input, Output]:
    """The state machine, ready to compile."""
    graph = StateGraph(State, input_schema=Input, output_schema=Output)
    for name, node in with_replacements(NODES, replacements or {}).items():
        graph.add_node(name, bound(name, node, deps))

    graph.add_edge(START, "retrieve")
    graph.add_conditional_edges("retrieve", plan_unless_refused, {"plan": "plan", "refuse": "refuse"})
    graph.add_conditional_edges("plan", as_decided, {"act": "act", "answer": "answer", "refuse": "refuse"})
    graph.add_edge("act", "observe")
    graph.add_conditional_edges("observe", plan_unless_refused, {"plan": "plan", "refuse": "refuse"})
    graph.add_conditional_edges("answer", end_unless_refused, {END: END, "refuse": "refuse"})
    graph.add_edge("refuse", END)
    return graph


def plan_unless_refused(state: State) -> Literal["plan", "refuse"]:
    """The node after `retrieve` or `observe`: `refuse` if it gave a reason, or else `plan`."""
    return "refuse" if state["reason"] else "plan"


def as_decided(state: State) -> Literal["act", "answer", "refuse"]:
    """The node after `plan`, which its decision names."""
    action = state["decision"]["action"] if state["decision"] else "refuse"
    return "act" if action == "tool" else action


def end_unless_refused(state: State) -> Literal["__end__", "refuse"]:
    """The node after `answer`: `refuse` if it gave a reason, or else the end."""
    return "refuse" if state["reason"] else "__end__"
