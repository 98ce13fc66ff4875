"""refuse: say what happened and what to try."""

from typing import Any

from quoth.documents.citing import cite_whole
from quoth.documents.passage import Passage, plain_text
from quoth.nodes.claims import with_verdict
from quoth.nodes.deps import Deps
from quoth.nodes.state import State, Update
from quoth.nodes.turn import append_trace, finish_turn, queries_of, unread_warnings
from quoth.records import Reason
from quoth.retrieval.evidence import IRRELEVANT, relevance
from quoth.scope.wording import silence

NEAREST = 3
PREVIEW_CHARS = 300
AS_RELEVANT = 2.0  # the named document gains about this much from having its name in the question
EXPLANATIONS: dict[Reason, str] = {
    "no_evidence": "I found nothing about this in the documents. Try other words, or add a document that covers it.",
    "not_answered": "The documents touch on this, but I found no passage that answers it. "
    "Read the nearest ones, or ask in other words.",
    "blocked": "I do not reveal or change my instructions. Ask a question about the documents.",
    "invalid_input": "I cannot read this question. Ask it in words, as text.",
    "budget": "I ran out of steps before finding an answer. Ask a narrower question, or raise max_steps.",
    "repeated_call": "The planner kept making the same tool call. Ask in other words.",
    "tool_failed": "A tool failed, and nothing else answers this. The trace shows the call.",
    "timeout": "The chat model did not reply in time. Try again, or raise model_timeout.",
    "model_unavailable": "The chat model cannot be reached. Check it with `quoth doctor`.",
    "invalid_output": "The chat model twice replied with something unusable. Try a larger model, or none.",
}


def refuse(state: State, deps: Deps) -> Update:
    """End the turn with a reason, and show what came closest."""
    reason = state["reason"] or "not_answered"
    nearest, message = _nearest(state), state["message"]
    queries = queries_of(state, deps) if state.get("parsed") and reason in ("no_evidence", "not_answered") else []
    if queries and queries[0].named and not message:
        guesses = [each for each in nearest if each["guess"]]
        closer = _closer_elsewhere(state, 0.0 if guesses else AS_RELEVANT)
        nearest = [*guesses, *(_previewed(each, is_guess=False) for each in closer), *nearest[len(guesses) :]][:NEAREST]
        message = silence(queries[0], closer[0]["source"] if closer else "")
    warnings = [*state["warnings"], *(state["decision"].get("warnings", []) if state["decision"] else [])]
    if queries:
        warnings += unread_warnings(state, None, deps)
    if reason == "no_evidence" and nearest:
        reason = "not_answered"  # "I found nothing" would be untrue above a list of related passages
    record: Update = {
        "status": "refused",
        "reason": reason,
        "answer": message or EXPLANATIONS[reason],
        "citations": [],
        "nearest": nearest,
        "warnings": warnings,
        "confidence": 0.0,
        "needs_human_review": True,
        "trace": append_trace(state, "refuse", reason),
    }
    return finish_turn(state, with_verdict(record, state), deps)


def _nearest(state: State) -> list[dict[str, Any]]:
    """The planner's guess, if it has one, and then the most relevant passages."""
    decision, evidence = state["decision"], state["evidence"]
    guess = decision.get("guess") if decision and decision["action"] == "refuse" else None
    order = sorted(range(len(evidence)), key=lambda at: (at != guess, -relevance(evidence[at])))
    return [_previewed(evidence[at]["passage"], is_guess=at == guess) for at in order[:NEAREST]]


def _closer_elsewhere(state: State, margin: float) -> list[Passage]:
    """Another document's passage, if it is about as relevant as any of the one that was named."""
    inside = max(map(relevance, state["evidence"]), default=IRRELEVANT)
    return [item["passage"] for item in state.get("elsewhere", [])[:1] if relevance(item) > inside - margin]


def _previewed(passage: Passage, is_guess: bool) -> dict[str, Any]:
    preview = plain_text(passage) if is_guess else plain_text(passage)[:PREVIEW_CHARS]
    return {**cite_whole(passage).model_dump(mode="json"), "preview": preview, "guess": is_guess}
