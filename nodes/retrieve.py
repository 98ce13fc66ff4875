"""retrieve: start a turn, screen the input, and gather evidence."""

from pydantic import ValidationError

from quoth.nodes.deps import Deps
from quoth.nodes.state import State, Update
from quoth.nodes.turn import append_trace, blank_turn, history
from quoth.questions.guards import screen
from quoth.records import Reason
from quoth.retrieval.evidence import Evidence, best_score
from quoth.retrieval.gathering import gather
from quoth.retrieval.ranking import is_relevant
from quoth.settings import Options
from quoth.settings.model import explain


def retrieve(state: State, deps: Deps) -> Update:
    """Clear the scratchpad, then find what the question needs or say why there is nothing to plan."""
    owner = state.get("owner", deps.settings.owner)
    interrupted = "status" in state and state["status"] is None  # then this turn takes its place, and its number
    turn: Update = {**blank_turn(), "turn": state.get("turn", 0) + (not interrupted), "owner": owner}
    turn["thread_id"] = state.get("thread_id")
    if fault := _input_fault(state, deps):
        return _turned_away(turn, "invalid_input", fault)
    try:
        options = deps.settings.for_turn(deps.memory.preferences(owner) | (state.get("options") or {}))
    except ValidationError as error:
        return _turned_away(turn, "invalid_input", explain(error, Options, "option"))
    if (question := screen(state["question"])) is None:
        return _turned_away(turn, "blocked")

    warnings = deps.searcher.index.refresh().warnings()
    gathered = gather(question, history(state, deps), deps.searcher, search=options.retrieval == "prefix")
    turn.update(
        {
            "choices": options.model_dump(mode="json"),
            "queries": gathered.queries,
            "scope": gathered.scope,
            "evidence": gathered.evidence,
            "warnings": warnings,
        }
    )
    relevant = [item for item in gathered.evidence if gathered.scope or is_relevant(item)]
    detail = {"queries": gathered.queries, "passages": [_summary(item) for item in gathered.evidence]}
    other_ways = options.retrieval != "prefix" or any(map(deps.planner.can_use, deps.toolbox.added))
    if not (relevant or gathered.needs_no_evidence or other_ways):
        trace = append_trace(turn, "retrieve", "no relevant passage", **detail)
        return {**turn, "reason": "no_evidence", "message": gathered.advice, "trace": trace}
    decision = f"{len(relevant)} relevant of {len(gathered.evidence)} passages" if relevant else "needs no evidence"
    return {**turn, "evidence": relevant, "trace": append_trace(turn, "retrieve", decision, **detail)}


def _input_fault(state: State, deps: Deps) -> str | None:
    question, limit = state.get("question"), deps.settings.question_chars
    if not isinstance(question, str) or not any(map(str.isalnum, question[: limit + 1])):
        return "The question is empty. Ask it in words, as text."
    if len(question) > limit:
        return f"The question is over {limit} characters long. Shorten it, or raise question_chars."
    if not isinstance(state.get("options") or {}, dict):
        return 'The options must be an object, such as {"length": "brief"}.'
    return None


def _turned_away(turn: Update, reason: Reason, message: str = "") -> Update:
    return {**turn, "reason": reason, "message": message, "trace": append_trace(turn, "retrieve", message or reason)}


def _summary(item: Evidence) -> dict[str, object]:
    passage = item["passage"]
    return {"source": passage["source"], "line": passage["line"], "page": passage["page"], "score": best_score(item)}
