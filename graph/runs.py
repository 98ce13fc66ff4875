"""One call of the graph: whose thread it is on, the lock that it holds, and when its steps are stored."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from langchain_core.runnables import RunnableConfig, ensure_config
from langgraph.types import Command
from langsmith import get_tracing_context, tracing_context

from quoth.errors import QuothError
from quoth.graph.intake import cleaned_input, has_messages, is_blocked
from quoth.storable import storable
from quoth.storage.checkpointer import Checkpointer
from quoth.storage.ids import ThreadKey, checked_id
from quoth.tracing.spans import TraceSpan

if TYPE_CHECKING:
    from quoth.graph.compiled import QuothGraph


class Address(NamedTuple):
    """Where a call's checkpoints go."""

    config: RunnableConfig  # with the owner filled in
    key: ThreadKey | None  # None if they are not ours to keep, or the call names no thread
    in_parent: bool


class GraphRun:
    """A call's cleaned input and config, and the graph to run them on."""

    def __init__(self, graph: "QuothGraph", input: Any, config: RunnableConfig | None) -> None:
        self._given = input
        self._asking = input is not None and not isinstance(input, Command)
        self.config, self._key, in_parent = address(graph, config, needs_thread=not self._asking)
        self.input = cleaned_input(input, graph.app.settings, in_parent=in_parent)
        self._blocked = is_blocked(self.input, graph.app.settings.question_chars)
        one_off = self._key is None and not in_parent and isinstance(graph.checkpointer, Checkpointer)
        self.graph = graph.copy({"checkpointer": None}) if one_off else graph

    @contextmanager
    def started(self) -> Iterator[TraceSpan]:
        """Open the turn's span, and wait for the thread."""
        key = self._key
        with (
            self.graph.app.tracer.turn(key and key.thread_id) as span,
            locked_thread(self.graph, key, not self._asking),
        ):
            if key and has_messages(self.input):  # only under the lock can the thread's own be read
                held = self.graph.get_state(self.config).values.get("messages") or []
                self.input = cleaned_input(self._given, self.graph.app.settings, held)
            if span.exported and self._asking and not self._blocked:
                span.set({"quoth.question": self.input["question"]})
            yield span

    def with_durability(self, options: dict[str, Any]) -> dict[str, Any]:
        """Store each step before the next starts. Of a blocked turn store only the end, which has none of its text."""
        if self._key is None:
            return options
        return {**options, "durability": "exit" if self._blocked else options.get("durability") or "sync"}


def address(graph: "QuothGraph", config: RunnableConfig | None, *, needs_thread: bool) -> Address:
    """Read the config as LangGraph will. Raises `QuothError` for an id that is not valid."""
    given = _configurable(graph.config) | _configurable(config)
    if "thread_id" not in given:  # called inside a parent's node, it inherits that node's config
        given = ensure_config()["configurable"] | given
    ids = {"owner": checked_id(given.get("owner", graph.app.settings.owner), "owner")}
    in_parent, key = bool(given.get("checkpoint_ns")), None
    if isinstance(graph.checkpointer, Checkpointer) and not in_parent:
        if "thread_id" in given:
            key = ThreadKey.of(ids["owner"], given["thread_id"])
            ids = key._asdict()
        elif needs_thread:
            raise QuothError("""This needs a thread. Give the config {"configurable": {"thread_id": "t1"}}.""")
    config = config or {}
    return Address({**config, "configurable": {**config.get("configurable", {}), **ids}}, key, in_parent)


@contextmanager
def locked_thread(graph: "QuothGraph", key: ThreadKey | None, must_exist: bool = False) -> Iterator[None]:
    """Hold the thread's lock, having checked that the thread is this corpus's."""
    if key is None:
        yield
        return
    ours = graph.app.settings.corpus_key
    with graph.app.storage.lock(key):
        corpus = cast(Checkpointer, graph.checkpointer).corpus_of(key)
        if corpus is None and must_exist:
            raise key.not_found()
        if corpus not in (None, storable(ours)):
            raise QuothError(
                f"Thread '{key.thread_id}' belongs to the corpus {corpus}, not {ours}. "
                "Use that corpus, or start a new thread."
            )
        yield


@contextmanager
def traced(span: TraceSpan) -> Iterator[None]:
    """Make the span current. Enter it for one step at a time, or it leaks to the caller between a stream's chunks."""
    # LangSmith's variables may have been set for another program. Only `tracing_context` switches it on here.
    with span.current(), tracing_context(enabled=get_tracing_context()["enabled"] or False):
        yield


def _configurable(config: RunnableConfig | None) -> dict[str, Any]:
    """What this config alone says. LangChain also takes `{"thread_id": ...}` with no "configurable" around it."""
    return ensure_config({"configurable": {}, **(config or {})})["configurable"]
