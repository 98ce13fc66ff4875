"""Asking questions so that nothing of them is kept."""

import secrets
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple, cast

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore

from quoth.app import App
from quoth.documents.passage import Passage
from quoth.graph.compiled import compile_app
from quoth.records import Result
from quoth.retrieval.evidence import relevance
from quoth.storage.memory import Memory


class Attempt(NamedTuple):
    """The last turn of a case."""

    result: Result
    retrieved: list[Passage]  # what `retrieve` handed on, best first
    evidence: list[Passage]  # all that the turn came to hold
    stopped: str | None  # why the loop was cut short


class Sandbox:
    """The same nodes, index, models and tools, with threads and memory that live in this process only.

    So even a killed run leaves no thread, no episode of the user's is pushed out, and no preference sways a score.
    """

    def __init__(self, app: App) -> None:
        self._graph = compile_app(app.with_deps(memory=Memory(InMemoryStore(), app.settings)), InMemorySaver())

    def ask(
        self, questions: Sequence[str], options: Mapping[str, Any], first_options: Sequence[Mapping[str, Any]] = ()
    ) -> Attempt:
        """Ask them in order, in a fresh thread. The first ones may each have their own options."""
        config: RunnableConfig = {"configurable": {"thread_id": f"eval-{secrets.token_hex(4)}"}}
        state: dict[str, Any] = {}
        retrieved = []
        for question, chosen in zip_longest(questions, first_options, fillvalue=options):
            for step in self._graph.stream({"question": question, "options": chosen}, config, stream_mode="updates"):
                for node, update in step.items():
                    state |= step if node == "__interrupt__" else update  # for which `Result` has an error
                    if node == "retrieve":
                        retrieved = sorted(update["evidence"], key=relevance, reverse=True)
        cast(Any, self._graph.checkpointer).delete_thread(config["configurable"]["thread_id"])
        return Attempt(
            Result.model_validate(state),
            [item["passage"] for item in retrieved],
            [item["passage"] for item in state["evidence"]],
            state["stopped"],
        )
