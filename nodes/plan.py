"""plan: ask the planner for one decision."""

from quoth.nodes.deps import Deps
from quoth.nodes.searching import find_leads
from quoth.nodes.state import State, Update
from quoth.nodes.turn import append_trace, history, offered_tools, queries_of
from quoth.planners.contract import Decision, Leads, Situation
from quoth.questions.guards import screen
from quoth.settings import Options

NOTHING_FOUND = ("no_evidence", "not_answered")


def plan(state: State, deps: Deps) -> Update:
    """Choose a tool call, an answer or a refusal."""
    queries, evidence, leads = queries_of(state, deps), state["evidence"], state.get("leads", {})
    if any(query.text not in leads for query in queries):  # the state is a test's, or comes from a node of the user's
        evidence = deps.searcher.with_scores(queries, evidence)
        leads = find_leads(queries, evidence, state, deps)
    situation = Situation(
        question=screen(state["question"]) or "",
        queries=queries,
        options=Options.model_validate(state["choices"]),
        conversation=history(state, deps),
        evidence=evidence,
        steps=state["steps"],
        tools=offered_tools(state, deps),
        leads={text: Leads.from_json(each) for text, each in leads.items()},
    )
    decision = deps.planner.decide(situation)
    if decision["action"] == "tool" and not situation.tools:
        why = f"it wants {decision['tool']}, but the tools are withdrawn"
        reason, calls = state["stopped"] or "budget", decision.get("calls", [])
        decision = {"action": "refuse", "by": decision["by"], "why": why, "reason": reason, "calls": calls}
    refusal = decision if decision["action"] == "refuse" else None
    if refusal and state["stopped"] and refusal["by"] == "chat-model" and refusal["reason"] in NOTHING_FOUND:
        refusal["reason"] = state["stopped"]  # it might have found an answer, had it been let go on
    return {
        "decision": decision,
        "evidence": [*evidence, *(decision.pop("neighbours", []) if decision["action"] == "answer" else [])],
        "decided_by": decision["by"],
        "reason": refusal["reason"] if refusal else None,
        "message": refusal.get("message", "") if refusal else "",
        "model_calls": state["model_calls"] + len(decision.get("calls", [])),
        "trace": append_trace(state, "plan", f"{decision['action']}: {decision['why']}", **_facts(decision)),
    }


def _facts(decision: Decision) -> dict[str, object]:
    shown = ("action", "by", "tool", "arguments", "picks", "confidence", "weights", "signals", "terms", "verdict")
    return {key: value for key, value in decision.items() if key in shown}
