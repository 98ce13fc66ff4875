"""From a question and the conversation to queries that stand alone, and the evidence for them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from quoth.planners.arithmetic import as_expression
from quoth.planners.contract import Exchange
from quoth.planners.questions import asks_for_listing, asks_for_summary, named_files, split_parts, tidy
from quoth.search.evidence import Evidence, merge
from quoth.search.ranking import Searcher


@dataclass
class Gathered:
    """What `retrieve` hands to a planner."""

    queries: list[str] = field(default_factory=list)
    scope: list[str] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)
    needs_no_evidence: bool = False


def gather(question: str, conversation: Sequence[Exchange], searcher: Searcher, search: bool) -> Gathered:
    """Resolve each part of the question and, if `search`, look for it."""
    rest, scope = named_files(tidy(question), searcher.index.sources())
    gathered = Gathered(scope=scope)
    earlier_value = conversation[-1]["value"] if conversation else None
    for part in split_parts(rest):
        expression = as_expression(part, earlier_value)
        if expression or asks_for_listing(part) or (scope and asks_for_summary(part)):
            gathered.queries.append(expression or part)
            gathered.needs_no_evidence = True
            continue
        gathered.queries.append(part)
        if search:
            gathered.evidence = merge(gathered.evidence, searcher.search(part, scope))
    return gathered
