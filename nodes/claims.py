"""What the nodes do differently when the turn holds a claim against the documents, and asks no question."""

from collections.abc import Sequence

from quoth.claims.gathering import gather_for_claim
from quoth.judging.confidence import SURE, Grounds
from quoth.nodes.deps import Deps
from quoth.nodes.state import State, Update
from quoth.nodes.turn import append_trace
from quoth.planners.contract import Leads
from quoth.questions.query import Query
from quoth.scope.wording import limit_of
from quoth.selecting.finding import Finding

OPENINGS = {"supported": "The documents support this:", "contradicted": "The documents contradict this:"}


def retrieve_for_claim(state: State, turn: Update, files: Sequence[str], deps: Deps) -> Update:
    """The rest of `retrieve`. `files` are those that an option limits the turn to."""
    given = state["as_claim"] or {}
    claim, not_in = " ".join(state["question"].split()), tuple(given.get("not_in", ()))
    typed = Query(claim, topic=given.get("topic", ""), files=tuple(files), not_in=not_in, wants="claim")
    query, passages, to_check = gather_for_claim(typed, given.get("before", ()), deps.searcher)
    only_in, limit = limit_of([query], turn["choices"]["files"], len(deps.searcher.index.sources()))
    leads = Leads(to_check=[Finding("it is close to the claim", Grounds("nothing"), quotes) for quotes in to_check])
    read = [
        {"source": quote.passage["source"], "line": quote.passage["line"], "page": quote.passage["page"], "score": 0.0}
        for quotes in to_check
        for quote in quotes
    ]
    return {
        **turn,
        "queries": [query.text],
        "parsed": [query.as_json()],
        "scope": list(query.files),
        "only_in": only_in,
        "limit": limit,
        "evidence": [{"passage": passage, "scores": {}} for passage in passages],
        "leads": {query.text: leads.as_json()},
        "trace": append_trace(turn, "retrieve", f"{len(read)} passages to read", queries=[query.text], passages=read),
    }


def with_verdict(record: Update, state: State) -> Update:
    """The record of `answer` or `refuse`, with the verdict if the planner gave one."""
    decision = state["decision"]
    if not decision or "verdict" not in decision:
        return record
    confidence = round(decision.get("confidence", 0.0), 3)
    return {
        **record,
        "answer": "\n".join(filter(None, [OPENINGS.get(decision["verdict"]), record["answer"]])),
        "verdict": decision["verdict"],
        "differences": decision.get("differences", []),
        "confidence": confidence,
        "needs_human_review": confidence < SURE,
    }
