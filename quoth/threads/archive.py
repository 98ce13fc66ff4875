"""One owner's stored threads: all that can be done with them without running the graph."""

import builtins
import json
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Literal

from quoth.errors import NotFoundError, QuothError
from quoth.storable import storable
from quoth.storage.backend import Storage
from quoth.storage.ids import ThreadKey, checked_id, new_thread_id
from quoth.storage.marks import Mark
from quoth.storage.memory import Memory, Preference, Remembered
from quoth.storage.transcripts import Thread, ThreadSummary, Transcripts, Turn
from quoth.threads.export import as_json, as_markdown
from quoth.threads.marked_cases import case_of
from quoth.threads.replay import ReplayStep, TurnRun, lineage, runs_of

if TYPE_CHECKING:
    from quoth.storage.checkpointer import Checkpointer


class Archive:
    """One owner's threads and memory. An unknown id and another owner's give the same `NotFoundError`."""

    def __init__(self, storage: Storage, owner: str) -> None:
        self.owner = checked_id(owner, "owner")
        self._storage = storage

    def list(
        self, limit: int | None = None, *, offset: int = 0, query: str = "", corpus: str | None = None
    ) -> builtins.list[ThreadSummary]:
        """The threads, last used first. With `query`, those whose questions have all of its words."""
        return self._transcripts().summaries(self.owner, limit, offset=offset, query=query, corpus=corpus)

    def show(self, thread_id: str) -> Thread:
        """A thread with every finished turn."""
        key, summary = self._find(thread_id)
        return Thread(**dict(summary), transcript=self._transcripts(key).turns(key))

    def replay(self, thread_id: str, turn: int | None = None) -> builtins.list[ReplayStep]:
        """What each node saw and decided, in one turn or in all. An interrupted last turn is shown as far as it got."""
        return [step for run in self._runs(thread_id, turn) for step in run.steps]

    def path(self, thread_id: str, turn: int | None = None) -> builtins.list[str]:
        """The nodes that a turn went through; by default, the last finished turn."""
        if turn is None:
            turn = _turn_of(self.show(thread_id), None).turn
        return [step.node for step in self.replay(thread_id, turn)]

    def fork(self, thread_id: str, turn: int | None = None, new_id: str | None = None) -> ThreadSummary:
        """Copy a thread up to the end of a turn, by default its last. The two are independent from then on."""
        thread = self.show(thread_id)
        last = _turn_of(thread, turn)
        target = ThreadKey.of(self.owner, new_thread_id() if new_id is None else new_id)
        kept = [*lineage(self._checkpointer, ThreadKey(self.owner, thread.thread_id).config(last.checkpoint_id))]
        with self._storage.lock(target):
            if self._checkpointer.corpus_of(target) is not None:
                raise QuothError(f"There is already a thread '{target.thread_id}'. Choose another id.")
            with self._checkpointer.open_saver(writing=target.stored):
                self._checkpointer.put_copies(target, reversed(kept))
                self._checkpointer.transcripts.note_fork(target, thread.thread_id, last.turn)
        return self._find(target.thread_id)[1]

    def export(self, thread_id: str, format: Literal["json", "markdown"] = "json") -> str:
        """The thread as text. JSON has the replay as well as the transcript."""
        if format not in ("json", "markdown"):
            raise QuothError(f"Cannot export as {format!r}. Choose json or markdown.")
        thread = self.show(thread_id)
        return as_json(thread, self.replay(thread_id)) if format == "json" else as_markdown(thread)

    def mark(self, thread_id: str, turn: int, verdict: str | None, nearest: int | None = None) -> None:
        """Mark a reply "right" or "wrong"; None takes the mark away.

        For a wrong refusal, `nearest` says which of its nearest passages was the answer, from 1.
        """
        thread = self.show(thread_id)
        key, result = ThreadKey(self.owner, thread.thread_id), _turn_of(thread, turn).result
        if verdict is None:
            return self._transcripts(key).marks.remove(key, turn)
        if verdict not in ("right", "wrong"):
            raise QuothError(f"Cannot mark a reply {verdict!r}. Choose right or wrong.")
        if result.status == "error" or result.verdict or result.reason in ("blocked", "invalid_input"):
            raise QuothError(f"Turn {turn} has no question and reply to mark. Choose another turn.")
        if nearest is not None and not (verdict == "wrong" and 1 <= nearest <= len(result.nearest)):
            raise QuothError(f"Turn {turn} has {len(result.nearest)} nearest passages. Name one, with the mark wrong.")
        return self._transcripts(key).marks.put(
            key, turn, Mark.model_validate({"verdict": verdict, "nearest": nearest})
        )

    def marks(self, thread_id: str) -> dict[int, Mark]:
        """A thread's marks, by turn."""
        key, _ = self._find(thread_id)
        return self._transcripts(key).marks.in_thread(key)

    def export_marks(self, corpus: str | None = None) -> str:
        """The marked turns as JSON lines for `quoth eval`: those on one corpus, by default the settings' own."""
        marked, cases = self._transcripts().marks.marked_threads(self.owner), []
        on_corpus = self.list(corpus=storable(corpus or self._storage.settings.corpus_key))
        for thread_id in (summary.thread_id for summary in reversed(on_corpus) if summary.thread_id in marked):
            turns, marks = self.show(thread_id).transcript, self.marks(thread_id)
            runs = {run.turn: run for run in self._runs(thread_id)}
            cases += [
                case_of(thread_id, turns[:count], marks[turn.turn], runs)
                for count, turn in enumerate(turns, 1)
                if turn.turn in marks and turn.result.status != "error"
            ]
        return "".join(json.dumps(case) + "\n" for case in cases)

    def delete(self, thread_id: str) -> None:
        """Remove a thread's checkpoints, transcript, marks and episodes, after any turn that is running on it."""
        key, _ = self._find(thread_id)
        with self._storage.lock(key):
            self._remove(key)
        self._storage.reclaim()

    def prune(self, older_than: timedelta, *, dry_run: bool = False) -> builtins.list[ThreadSummary]:
        """Delete the threads that have not been used for this long, and return them."""
        if older_than < timedelta(0):
            raise QuothError("older_than cannot be negative. Give an age, such as timedelta(days=30).")
        now = datetime.now(UTC)
        stale = [summary for summary in self.list() if now - summary.updated_at > older_than]
        if dry_run:
            return stale
        removed = []
        for summary in stale:
            key = ThreadKey(self.owner, summary.thread_id)
            with self._storage.lock(key):
                if self._transcripts(key).summary(key) == summary:  # or else it was used while we waited
                    self._remove(key)
                    removed.append(summary)
        self.memory()  # reading it erases what has expired
        self._storage.reclaim()
        return removed

    def memory(self) -> Remembered:
        """The owner's preferences and episodes."""
        return self._memory.show(self.owner)

    def remember(self, name: str, value: str | float) -> Preference:
        """Keep a preference for every thread, such as `remember("length", "brief")`."""
        return self._memory.remember(self.owner, name, value)

    def forget(self, what: str = "all") -> int:
        """Erase one preference by its name, or "preferences", "episodes" or "all". Returns how many entries went."""
        return self._memory.forget(self.owner, what)

    @property
    def _checkpointer(self) -> "Checkpointer":
        return self._storage.checkpointer

    @property
    def _memory(self) -> Memory:
        return self._storage.memory

    def _transcripts(self, key: ThreadKey | None = None) -> Transcripts:
        """The transcripts, up to date for this thread or for all of the owner's."""
        return self._storage.transcripts

    def _find(self, thread_id: str) -> tuple[ThreadKey, ThreadSummary]:
        key = ThreadKey.of(self.owner, thread_id)
        if summary := self._transcripts(key).summary(key):
            return key, summary
        raise key.not_found()

    def _runs(self, thread_id: str, turn: int | None = None) -> builtins.list[TurnRun]:
        key, _ = self._find(thread_id)
        if turn is None:
            return runs_of([*lineage(self._checkpointer, key.config())][::-1])
        thread = self.show(thread_id)
        end = next((done.checkpoint_id for done in thread.transcript if done.turn == turn), None)
        checkpoints = []
        for saved in lineage(self._checkpointer, key.config(end)):
            checkpoints.append(saved)
            if saved.metadata.get("source") == "input":
                break
        if runs := [run for run in runs_of(checkpoints[::-1]) if run.turn == turn]:
            return runs
        raise _no_such_turn(thread, turn)

    def _remove(self, key: ThreadKey) -> None:
        self._memory.forget_thread(*key)  # first, so that a crash leaves a thread to delete again
        self._checkpointer.delete_thread(key.thread_id, key.owner)


def _turn_of(thread: Thread, number: int | None) -> Turn:
    for turn in reversed(thread.transcript):
        if number in (None, turn.turn):
            return turn
    raise _no_such_turn(thread, number)


def _no_such_turn(thread: Thread, number: int | None) -> NotFoundError:
    if not thread.transcript:
        return NotFoundError(f"Thread '{thread.thread_id}' has no finished turn. Resume it, or ask a question in it.")
    last = thread.transcript[-1].turn
    return NotFoundError(f"Thread '{thread.thread_id}' has no turn {number}. Its last finished turn is {last}.")
