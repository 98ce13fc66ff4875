"""What the nodes work with, bound when the graph is built."""

from collections.abc import Callable
from dataclasses import dataclass

from quoth.nodes.state import State, Update
from quoth.planners.contract import Planner
from quoth.retrieval.ranking import Searcher
from quoth.settings import Settings
from quoth.storage.memory import Memory
from quoth.tools.registry import Toolbox
from quoth.tracing.spans import Tracer
from quoth.writing.contract import Writer


@dataclass(frozen=True)
class Deps:
    """Collaborators, kept apart from the state: they are never checkpointed."""

    settings: Settings
    searcher: Searcher
    planner: Planner
    writer: Writer | None  # there is none without a chat model
    toolbox: Toolbox
    memory: Memory
    tracer: Tracer


Node = Callable[[State, Deps], Update]
