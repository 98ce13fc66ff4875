"""Putting many questions through the graph, each within one document, with nothing kept in threads or memory."""

import copy
from collections.abc import Callable, Generator, Iterable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Any, TypeVar

from langgraph.store.memory import InMemoryStore

from quoth.app import App
from quoth.graph.compiled import compile_app
from quoth.index.protocol import Refreshed, SearchIndex
from quoth.records import Result
from quoth.storage.memory import Memory

T = TypeVar("T")
Done = TypeVar("Done")


class CellAsker:
    """The app's own nodes, index and models, compiled with no checkpointer."""

    def __init__(self, app: App, report: Refreshed, owner: str) -> None:
        searcher = copy.copy(app.searcher)
        searcher.index = _RefreshedOnce(app.index, report)
        self._graph = compile_app(app.with_deps(searcher=searcher, memory=Memory(InMemoryStore(), app.settings)), None)
        self._owner = owner
        # With one cell more than cores, the models always have work while another cell runs Python.
        # A chat model's server would only queue the calls, and their time limit would run meanwhile.
        self._at_once = app.encoders.cores + 1 if app.deps.writer is None else 1
        app.encoders.load()

    def ask(self, question: str, source: str, options: Mapping[str, Any]) -> Result:
        """The record that `ask --file` would give."""
        given: Any = {"question": question, "options": {**options, "files": [source]}}
        return Result.model_validate(self._graph.invoke(given, {"configurable": {"owner": self._owner}}))

    def side_by_side(self, work: Callable[[T], Done], tasks: Iterable[T]) -> Generator[Done, None, None]:
        """Each result as soon as it is ready. Closing the generator lets those under way finish, and starts no more."""
        waiting, running = iter(tasks), set[Future[Done]]()
        with ThreadPoolExecutor(self._at_once, thread_name_prefix="quoth-grid") as pool:
            while running := running | {
                pool.submit(work, each) for each in islice(waiting, self._at_once - len(running))
            }:
                finished, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (each.result() for each in finished)


class _RefreshedOnce:
    """An index that does not look through the folder again for every cell."""

    def __init__(self, index: SearchIndex, report: Refreshed) -> None:
        self._index, self._report = index, report

    def refresh(self) -> Refreshed:
        return self._report

    def __getattr__(self, name: str) -> Any:
        return getattr(self._index, name)
