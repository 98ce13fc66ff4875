"""`Threads`: one owner's threads and memory, and the two operations on them that run the graph."""

from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from quoth.errors import QuothError
from quoth.records import Result
from quoth.storage.borrowed import BorrowedCheckpointer
from quoth.storage.checkpointer import Checkpointer
from quoth.storage.ids import ThreadKey, new_thread_id
from quoth.storage.memory import Memory
from quoth.storage.transcripts import Transcripts
from quoth.threads.archive import Archive

if TYPE_CHECKING:
    from quoth.graph.compiled import QuothGraph

_COMPARED = ("status", "reason", "answer", "citations", "computed")


class RerunTurn(BaseModel):
    """One question, then and now."""

    turn: int
    question: str
    before: Result
    after: Result
    changed: list[str] = Field(description=f"Which of these differ: {', '.join(_COMPARED)}.")


class Rerun(BaseModel):
    """A thread's questions, asked again in a new thread."""

    thread_id: str
    rerun_of: str
    turns: list[RerunTurn]


class Threads(Archive):
    """List, show, replay, rerun, fork, resume, export, delete and prune threads; see and erase memory."""

    def __init__(self, graph: "QuothGraph", owner: str | None = None) -> None:
        """The owner defaults to the graph's own, which is "local" unless it was set."""
        if not isinstance(graph.checkpointer, Checkpointer):
            raise QuothError("This graph keeps no threads of its own. Build it without checkpointer=None.")
        default = (graph.config or {}).get("configurable", {}).get("owner", graph.app.settings.owner)
        super().__init__(graph.app.storage, default if owner is None else owner)
        self._graph = graph
        self._saver = graph.checkpointer

    def resume(self, thread_id: str) -> Result:
        """Finish a turn that a crash, Ctrl-C or an interrupt stopped. Nodes that had finished do not run again."""
        key, summary = self._find(thread_id)
        if not summary.unfinished:
            raise QuothError(f"Thread '{key.thread_id}' has no unfinished turn. Ask a question to go on with it.")
        return Result.model_validate(self._graph.invoke(None, key.config()))

    def rerun(self, thread_id: str) -> Rerun:
        """Ask the same questions with today's documents and settings. A blocked one was not kept, and is skipped."""
        thread = self.show(thread_id)
        runs = {run.turn: run for run in self._runs(thread_id)}
        asked = [turn for turn in thread.transcript if turn.result.reason != "blocked" and turn.turn in runs]
        if not asked:
            raise QuothError(f"Thread '{thread.thread_id}' has no question to ask again. Choose another thread.")
        fresh, turns = ThreadKey(self.owner, new_thread_id()), []
        for turn in asked:
            run = runs[turn.turn]
            output = self._graph.invoke({"question": run.question, "options": run.options}, fresh.config())
            before, after = turn.result, Result.model_validate(output)
            changed = [name for name in _COMPARED if getattr(before, name) != getattr(after, name)]
            turns.append(RerunTurn(turn=turn.turn, question=turn.question, before=before, after=after, changed=changed))
        return Rerun(thread_id=fresh.thread_id, rerun_of=thread.thread_id, turns=turns)

    @property
    def _checkpointer(self) -> Checkpointer:
        return self._saver

    @property
    def _memory(self) -> Memory:
        return self._graph.app.deps.memory

    def _transcripts(self, key: ThreadKey | None = None) -> Transcripts:
        if isinstance(self._saver, BorrowedCheckpointer):
            self._saver.catch_up(self.owner, key.thread_id if key else None)
        return self._saver.transcripts
