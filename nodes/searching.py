"""What `retrieve` and `act` do with new evidence, so that planning needs no search."""

from typing import Any

from quoth.nodes.deps import Deps
from quoth.nodes.state import State
from quoth.nodes.turn import history
from quoth.planners.contract import Leads
from quoth.planners.skills import look_up
from quoth.questions.query import Query
from quoth.retrieval.evidence import Evidence
from quoth.retrieval.links import needed_links
from quoth.retrieval.ordering import candidates_for
from quoth.retrieval.timeline import timeline_of

KEPT_MENTIONS = 8


def find_leads(queries: list[Query], evidence: list[Evidence], state: State, deps: Deps) -> dict[str, dict[str, Any]]:
    """Each query's `Leads`, by its text, as the state holds them."""
    searcher, leads = deps.searcher, {}
    for query in queries:
        searches = state["choices"]["retrieval"] != "off"
        finding = look_up(query, evidence, history(state, deps), searcher.index) if searches else None
        best = [each.passage for each in candidates_for(query, evidence, searcher.index, bool(searcher.preferred))]
        held = [item["passage"] for item in evidence]
        links = needed_links(best[0], query, held, searcher.index) if best and not finding else []
        is_of_now = not (finding or query.across or query.about_the_past or query.sides)
        timeline = timeline_of(query, best, searcher.index) if is_of_now else []
        leads[query.text] = Leads(finding, links, timeline[:KEPT_MENTIONS]).as_json()
    return leads
