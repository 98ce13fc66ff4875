"""retrieve: start a turn, screen the input, and gather evidence."""

from pydantic import ValidationError

from quoth.nodes.claims import retrieve_for_claim
from quoth.nodes.deps import Deps
from quoth.nodes.searching import find_leads
from quoth.nodes.state import State, Update
from quoth.nodes.turn import append_trace, history, start_turn
from quoth.questions.files import files_under
from quoth.questions.guards import screen
from quoth.questions.parse import parse
from quoth.records import Reason
from quoth.retrieval.evidence import Evidence, best_score, is_relevant
from quoth.retrieval.gathering import gather
from quoth.retrieval.look_up import has_term
from quoth.scope.wording import cautions, limit_of
from quoth.settings import Options
from quoth.settings.model import explain

MOST_UNREAD = 1_000
PATHS = "Give its path from the corpus folder."


def retrieve(state: State, deps: Deps) -> Update:
    """Clear the scratchpad, then find what the question needs or say why there is nothing to plan."""
    turn = start_turn(state, deps)
    if fault := _input_fault(state, deps):
        return _turned_away(turn, "invalid_input", fault)
    try:
        options = deps.settings.for_turn(deps.memory.preferences(turn["owner"]) | (state.get("options") or {}))
    except ValidationError as error:
        return _turned_away(turn, "invalid_input", explain(error, Options, "option"))
    # A claim is only ever compared, so an order in it is text like any other.
    if (question := state["question"] if state.get("as_claim") else screen(state["question"])) is None:
        return _turned_away(turn, "blocked")

    report = deps.searcher.index.refresh()
    index, earlier = deps.searcher.index, history(state, deps)
    chosen = {name: files_under(name, index.sources()) for name in options.files}
    if unknown := [name for name, files in chosen.items() if not files]:
        return _turned_away(turn, "invalid_input", f"No indexed file or folder is called '{unknown[0]}'. {PATHS}")
    files = list(dict.fromkeys(file for files in chosen.values() for file in files))
    turn.update({"choices": options.model_dump(mode="json"), "unread": report.unread[:MOST_UNREAD]})
    if state.get("as_claim"):
        return retrieve_for_claim(state, {**turn, "warnings": report.warnings()}, files, deps)
    typed = parse(question, index, files, earlier[-1]["value"] if earlier else None)
    queries, found, elsewhere = gather(typed, earlier, deps.searcher, files, search=options.retrieval == "prefix")
    searched = [query for query in queries if query.wants != "calculation"]
    scope = [file for query in searched for file in query.files] if all(query.files for query in searched) else []
    only_in, limit = limit_of(queries, options.files, len(index.sources()) if scope else 0)
    terms = [query.subject for query in queries if query.wants == "look-up"]
    evidence = [
        item for item in found if scope or is_relevant(item) or any(has_term(item["passage"], term) for term in terms)
    ]
    turn.update(
        {
            "queries": [query.text for query in queries],
            "parsed": [query.as_json() for query in queries],
            "scope": list(dict.fromkeys(scope)),
            "only_in": only_in,
            "limit": limit,
            "elsewhere": [item for item in elsewhere if is_relevant(item)],
            "evidence": evidence,
            "warnings": [*report.warnings(), *(warning for query in queries[:1] for warning in cautions(query))],
        }
    )
    turn["leads"] = find_leads(queries, evidence, {**state, **turn}, deps)
    detail = {"queries": turn["queries"], "passages": [_summary(item) for item in found]}
    other_ways = options.retrieval != "prefix" or any(map(deps.planner.can_use, deps.toolbox.added))
    other_ways |= options.consult == "always" and deps.writer is not None  # the chat model may reword the query
    other_ways |= any(turn["leads"][query.text]["finding"] or not query.needs_search for query in queries)
    if not (evidence or other_ways):
        return {
            **turn,
            "reason": "no_evidence",
            "trace": append_trace(turn, "retrieve", "no relevant passage", **detail),
        }
    decision = f"{len(evidence)} relevant of {len(found)} passages" if evidence else "needs no evidence"
    return {**turn, "trace": append_trace(turn, "retrieve", decision, **detail)}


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
