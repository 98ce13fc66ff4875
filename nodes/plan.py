"""plan: ask the planner for one decision."""

from quoth.nodes.deps import Deps
from quoth.nodes.state import State, Update
from quoth.nodes.turn import append_trace, history, offered_tools
from quoth.planners.contract import Decision, Situation
from quoth.questions.guards import screen
from quoth.settings import Options

NOTHING_FOUND = ("no_evidence", "not_answered")


def plan(state: State, deps: Deps) -> Update:
    """Choose a tool call, an answer or a refusal."""
    situation = Situation(
        question=screen(state["question"]) or "",
        queries=state["queries"],
        options=Options.model_validate(state["choices"]),
        scope=state["scope"],
        conversation=history(state, deps),
        evidence=state["evidence"],
        steps=state["steps"],
        tools=offered_tools(state, deps),
    )
    decision = deps.planner.decide(situation)
    if decision["action"] == "tool" and not situation.tools:
        why = f"it wants {decision['tool']}, but the tools are withdrawn"
        decision = {**decision, "action": "refuse", "reason": state["stopped"] or "budget", "why": why}
    elif state["stopped"] and decision["by"] == "chat-model" and decision.get("reason") in NOTHING_FOUND:
        decision["reason"] = state["stopped"]  # it might have found an answer, had it been let go on
    evidence = [*state["evidence"], *decision.pop("neighbours", [])]
    return {
        "decision": decision,
        "evidence": evidence,
        "decided_by": decision["by"],
        "reason": decision.get("reason"),
        "message": decision.get("message", ""),
        "model_calls": state["model_calls"] + len(decision.get("calls", [])),
        "trace": append_trace(state, "plan", f"{decision['action']}: {decision['why']}", **_facts(decision)),
    }


def _facts(decision: Decision) -> dict[str, object]:
    shown = ("action", "by", "tool", "arguments", "picks", "confidence", "signals")
    return {key: value for key, value in decision.items() if key in shown}
