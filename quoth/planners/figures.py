"""Answering from table cells, and picking the operands of a calculation."""

from quoth.models.protocols import Reader
from quoth.planners.contract import Situation
from quoth.planners.finding import Finding
from quoth.search.ranking import Searcher


def from_figures(query: str, situation: Situation, searcher: Searcher, reader: Reader | None) -> Finding | None:
    """None if the query is not one for figures."""
    return None
