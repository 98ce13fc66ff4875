"""States, evidence and `deps` for calling a node by itself."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from langchain_core.language_models import BaseChatModel
from langchain_core.tools import BaseTool
from langgraph.store.memory import InMemoryStore

from quoth.nodes.deps import Deps
from quoth.nodes.state import State
from quoth.nodes.turn import blank_turn
from quoth.planners.choose import planner_and_writer
from quoth.retrieval.evidence import Evidence
from quoth.retrieval.ranking import Searcher
from quoth.settings import Options, Settings
from quoth.storage.memory import Memory
from quoth.testing.in_memory import MemoryIndex, OverlapEncoders
from quoth.tools.registry import Toolbox
from quoth.tracing.spans import Tracer


def make_state(question: str = "How long is the refund window?", **values: Any) -> State:
    """The state of a first turn as `retrieve` leaves it, with `values` on top."""
    turn = {"question": question, "queries": [question], "choices": Options().model_dump(mode="json")}
    thread = {"owner": "local", "thread_id": "test", "turn": 1, "conversation": []}
    return cast(State, {**blank_turn(), **turn, **thread, **values})


def make_evidence(text: str, source: str = "notes.md") -> list[Evidence]:
    """The passages of a document, as evidence."""
    return [{"passage": passage, "scores": {}} for passage in MemoryIndex({source: text}).passages(source)]


def make_deps(
    documents: Mapping[str, str] | None = None,
    *,
    model: BaseChatModel | None = None,
    tools: Sequence[BaseTool] = (),
    **settings: Any,
) -> Deps:
    """The real planners and tools over `documents`, texts by file name. Word overlap stands in for the encoders."""
    chosen = Settings(**settings)
    index, encoders, tracer = MemoryIndex(documents or {}), OverlapEncoders(), Tracer(chosen)
    searcher = Searcher(index, encoders, chosen.passages)
    planner, writer = planner_and_writer(chosen, searcher, encoders, tracer, model)
    toolbox, memory = Toolbox(searcher, chosen, tools), Memory(InMemoryStore(), chosen)
    return Deps(chosen, searcher, planner, writer, toolbox, memory, tracer)
