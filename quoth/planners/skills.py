"""The built-in planner's skills, by what a query wants."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from quoth.index.protocol import SearchIndex
from quoth.planners.across import attended, mentions
from quoth.planners.contract import Situation
from quoth.planners.structure_skills import continue_last_answer, from_table, named_section, release
from quoth.planners.time_skills import news, who_was_there
from quoth.planners.tool_skills import calculate, list_corpus
from quoth.questions.conversation import Exchange
from quoth.questions.query import Query, Wants
from quoth.retrieval.evidence import Evidence, relevance
from quoth.retrieval.look_up import Request
from quoth.selecting.finding import Call, Finding


class Skill(NamedTuple):
    """How one kind of question is answered. Where neither part gives anything, the best passages are quoted."""

    look_ups: tuple[Callable[[Request], Finding | None], ...] = ()  # they search, so `retrieve` and `act` run them
    move: Callable[[Query, Situation], Finding | Call | None] | None = None


_PROSE = Skill((release, news, from_table))
_PROSE_OR_SECTION = Skill((release, news, from_table, named_section))
SKILLS: dict[Wants, Skill] = {
    "fact": _PROSE,
    "yes-no": _PROSE,
    "explanation": _PROSE,
    "procedure": _PROSE,
    "comparison": _PROSE,
    "list": _PROSE_OR_SECTION,
    "look-up": _PROSE_OR_SECTION,
    "overview": Skill((release, named_section)),
    "mentions": Skill((mentions,)),
    "attendance": Skill((attended,)),
    "attendees": Skill((who_was_there,)),
    "more": Skill((continue_last_answer,)),
    "example": Skill((continue_last_answer,)),
    "claim": Skill(),
    "documents": Skill(move=list_corpus),
    "calculation": Skill(move=calculate),
}


def look_up(
    query: Query, evidence: Sequence[Evidence], conversation: Sequence[Exchange], index: SearchIndex
) -> Finding | None:
    """What the first of the query's look-ups that applies finds, by the documents' structure and with no model."""
    if query.across and query.needs_search and query.wants != "attendees":
        return None  # each document is asked by itself
    items = [item for item in evidence if not item["passage"].get("tool") and query.allows(item["passage"])]
    items.sort(key=lambda item: -relevance(item, query.text) if query.text in item["scores"] else 0.0)
    request = Request(query, [item["passage"] for item in items], conversation, index)
    return next(filter(None, (each(request) for each in SKILLS[query.wants].look_ups)), None)
