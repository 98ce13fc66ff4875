"""observe: turn a tool's result into evidence, and keep the budget."""

from quoth.documents.passage import passage_key
from quoth.nodes.deps import Deps
from quoth.nodes.state import State, Update
from quoth.nodes.turn import append_trace
from quoth.planners.tool_skills import position_of
from quoth.records import Reason
from quoth.retrieval.evidence import Evidence, merge
from quoth.tools.step import Step

TRIES = 2  # a tool that fails this often in one turn has failed for good


def observe(state: State, deps: Deps) -> Update:
    """Number what the last call found. When the loop must stop, withdraw the tools, or refuse if there is nothing."""
    step = state["steps"][-1].copy()
    found = step.pop("found", [])
    evidence = _fitting(state["evidence"], found, deps.settings.scratchpad_chars)
    positions = {passage_key(item["passage"]): position for position, item in enumerate(evidence)}
    step["evidence"] = [positions[key] for item in found if (key := passage_key(item["passage"])) in positions]
    if left_out := len(found) - len(step["evidence"]):
        step["output"] += f" {left_out} did not fit in the scratchpad."
    steps = [*state["steps"][:-1], step]
    update: Update = {"steps": steps, "evidence": evidence}

    stopped = _must_stop(steps, deps.settings.max_steps)
    if stopped is None:
        added = len(evidence) - len(state["evidence"])
        return {**update, "trace": append_trace(state, "observe", f"go on, with {added} new passages")}
    if evidence or any("value" in step for step in steps):
        return {
            **update,
            "stopped": stopped,
            "trace": append_trace(state, "observe", f"{stopped}: decide without tools"),
        }
    named = stopped == "tool_failed" and step["tool"] in deps.toolbox.tools  # any other name is a model's own text
    message = f"{step['tool']} failed: {step['output']}" if named else ""
    trace = append_trace(state, "observe", f"{stopped}: nothing to show")
    return {**update, "stopped": stopped, "reason": stopped, "message": message, "trace": trace}


def _fitting(held: list[Evidence], found: list[Evidence], room: int) -> list[Evidence]:
    evidence = merge(held, found)
    while len(evidence) > len(held) and sum(len(item["passage"]["text"]) for item in evidence) > room:
        evidence.pop()
    return evidence


def _must_stop(steps: list[Step], budget: int) -> Reason | None:
    *earlier, last = steps
    if position_of(last["tool"], last["arguments"], earlier) is not None:
        return "repeated_call"
    if last["failed"] and sum(step["failed"] and step["tool"] == last["tool"] for step in steps) >= TRIES:
        return "tool_failed"
    return "budget" if len(steps) >= budget else None
