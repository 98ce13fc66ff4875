"""act: run one read-only tool."""

from typing import Any

from quoth.documents.passage import passage_key
from quoth.nodes.deps import Deps
from quoth.nodes.searching import find_leads
from quoth.nodes.state import State, Update
from quoth.nodes.turn import append_trace, history, offered_tools, queries_of
from quoth.planners.tool_skills import position_of
from quoth.retrieval.evidence import merge
from quoth.tools.injected import Surroundings
from quoth.tools.step import Step


def act(state: State, deps: Deps) -> Update:
    """Make the chosen call, unless it has been made already. An error is a result too.

    What it brings is reranked here, so that `plan` has only to choose.
    """
    decision = state["decision"]
    assert decision is not None and decision["action"] == "tool"
    tool, arguments = decision["tool"], decision["arguments"]
    step: Step
    if position_of(tool, arguments, state["steps"]) is not None:
        step = {"tool": tool, "arguments": arguments, "output": "This call was already made.", "failed": True}
    else:
        offered, around = offered_tools(state, deps), Surroundings(state, deps.memory.store)
        with deps.tracer.tool(tool, arguments):
            step = deps.toolbox.run(tool, arguments, offered, _own_words(state, deps), state["scope"], around)
    step["by"] = decision["by"]
    if (planned := _planned(state)) not in (None, {"tool": tool, "arguments": arguments}):
        step["planned"] = planned or {}  # so that the planner takes this result, and does not make its own call too
    receipt = {key: step[key] for key in ("tool", "arguments", "output", "failed")}
    update: Update = {}
    if found := step.get("found"):
        queries, keys = queries_of(state, deps), [passage_key(item["passage"]) for item in found]
        evidence = deps.searcher.with_scores(queries, merge(state["evidence"], found))
        scored = {passage_key(item["passage"]): item for item in evidence}
        step["found"] = [scored[key] for key in keys]
        update["leads"] = find_leads(queries, evidence, state, deps)
    return {
        **update,
        "steps": [*state["steps"], step],
        "trace": append_trace(state, "act", f"{tool}: {step['output']}", **receipt),
    }


def _planned(state: State) -> dict[str, Any] | None:
    """The call as the planner chose it, before anyone could edit it at an interrupt."""
    detail = state["trace"][-1]["detail"] if state["trace"] and state["trace"][-1]["node"] == "plan" else {}
    return {"tool": detail["tool"], "arguments": detail["arguments"]} if "tool" in detail else None


def _own_words(state: State, deps: Deps) -> str | None:
    """What the user typed; None while the planner has seen no document, not even in an earlier answer."""
    earlier = history(state, deps)
    if not state["evidence"] and not state["steps"] and not earlier:
        return None
    return " ".join([state["question"], *(exchange["question"] for exchange in earlier)])
