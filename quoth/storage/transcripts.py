"""The list of threads and their transcripts, one row a turn. Reading them needs no LangGraph."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel, Field

from quoth.records import Result
from quoth.storage.database import Database, Migrations, Row
from quoth.storage.ids import ThreadKey
from quoth.tracing.redact import storable

# The format covers the checkpoints and the memory too. The statements suit both SQLite and PostgreSQL.
MIGRATIONS: Migrations = [
    [
        """CREATE TABLE quoth_threads (
            owner TEXT NOT NULL, thread_id TEXT NOT NULL, corpus TEXT NOT NULL,
            created_at TEXT NOT NULL, updated_at TEXT NOT NULL, unfinished INTEGER NOT NULL,
            forked_from TEXT, forked_at_turn INTEGER,
            PRIMARY KEY (owner, thread_id))""",
        """CREATE TABLE quoth_turns (
            owner TEXT NOT NULL, thread_id TEXT NOT NULL, turn INTEGER NOT NULL, checkpoint_id TEXT NOT NULL,
            finished_at TEXT NOT NULL, question TEXT NOT NULL, record TEXT NOT NULL,
            PRIMARY KEY (owner, thread_id, turn))""",
    ],
]

_ITS_TURNS = "FROM quoth_turns u WHERE u.owner = t.owner AND u.thread_id = t.thread_id"
_SUMMARIES = f"""
    SELECT thread_id, COALESCE((SELECT question {_ITS_TURNS} ORDER BY turn LIMIT 1), ''),
        (SELECT COUNT(*) {_ITS_TURNS}), unfinished, corpus, created_at, updated_at, forked_from, forked_at_turn
    FROM quoth_threads t WHERE owner = ?"""
_ONE_THREAD = "owner = ? AND thread_id = ?"


class ThreadSummary(BaseModel):
    """One line of the list of threads."""

    thread_id: str
    title: str = Field(description="The first question.")
    turns: int = Field(description="How many turns have finished.")
    unfinished: bool = Field(description="Whether a turn is running, paused or interrupted.")
    corpus: str
    created_at: datetime
    updated_at: datetime
    forked_from: str | None = None
    forked_at_turn: int | None = None


class Turn(BaseModel):
    """A finished turn: what was asked, and its record."""

    turn: int
    checkpoint_id: str
    finished_at: datetime
    question: str
    result: Result


class Thread(ThreadSummary):
    """A thread with its whole transcript."""

    transcript: list[Turn]


class Transcripts:
    """The two tables. The checkpointer writes them in the transaction of the checkpoint that they describe."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def note(self, key: ThreadKey, corpus: str, checkpoint: Mapping[str, Any]) -> None:
        """Bring the thread's rows in line with its newest checkpoint."""
        state, when = checkpoint["channel_values"], _stamp(datetime.fromisoformat(checkpoint["ts"]))
        finished = is_finished(state)
        self.database.execute(
            "INSERT INTO quoth_threads (owner, thread_id, corpus, created_at, updated_at, unfinished) "
            "VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (owner, thread_id) "
            "DO UPDATE SET updated_at = excluded.updated_at, unfinished = excluded.unfinished",
            [*key, storable(corpus), when, when, int(not finished)],
        )
        if finished:
            # A run from an old checkpoint takes the place of the turns after it, as it does in the state.
            self.database.execute(f"DELETE FROM quoth_turns WHERE {_ONE_THREAD} AND turn >= ?", [*key, state["turn"]])
            record = json.dumps({name: state[name] for name in Result.model_fields if name in state})
            self.database.execute(
                "INSERT INTO quoth_turns VALUES (?, ?, ?, ?, ?, ?, ?)",
                [*key, state["turn"], checkpoint["id"], when, storable(state["conversation"][-1]["question"]), record],
            )

    def note_fork(self, key: ThreadKey, source: str, turn: int) -> None:
        """Record where a thread came from, and date it from now."""
        now = _stamp(datetime.now(UTC))
        self.database.execute(
            "UPDATE quoth_threads SET forked_from = ?, forked_at_turn = ?, created_at = ?, updated_at = ? "
            f"WHERE {_ONE_THREAD}",
            [source, turn, now, now, *key],
        )

    def corpus_of(self, key: ThreadKey) -> str | None:
        """The corpus that the thread was started on; None if there is no such thread."""
        rows = self.database.execute(f"SELECT corpus FROM quoth_threads WHERE {_ONE_THREAD}", key)
        return rows[0][0] if rows else None

    def summaries(self, owner: str, limit: int | None = None) -> list[ThreadSummary]:
        """The owner's threads, last used first."""
        most = 2**31 if limit is None else min(max(limit, 0), 2**31)
        rows = self.database.execute(f"{_SUMMARIES} ORDER BY updated_at DESC LIMIT ?", [owner, most])
        return [_summary(row) for row in rows]

    def summary(self, key: ThreadKey) -> ThreadSummary | None:
        """One thread, if it exists."""
        rows = self.database.execute(f"{_SUMMARIES} AND thread_id = ?", key)
        return _summary(rows[0]) if rows else None

    def turns(self, key: ThreadKey) -> list[Turn]:
        """Every finished turn, in order."""
        rows = self.database.execute(
            "SELECT turn, checkpoint_id, finished_at, question, record "
            f"FROM quoth_turns WHERE {_ONE_THREAD} ORDER BY turn",
            key,
        )
        return [Turn(**dict(zip(Turn.model_fields, [*row[:-1], json.loads(row[-1])], strict=True))) for row in rows]

    def recent_questions(self, owner: str, limit: int) -> list[str]:
        """The owner's latest questions in any thread, newest first."""
        sql = "SELECT question FROM quoth_turns WHERE owner = ? ORDER BY finished_at DESC LIMIT ?"
        return [question for (question,) in self.database.execute(sql, [owner, limit])]

    def delete(self, key: ThreadKey) -> None:
        """Remove the thread's rows."""
        for table in ("quoth_turns", "quoth_threads"):
            self.database.execute(f"DELETE FROM {table} WHERE {_ONE_THREAD}", key)


def is_finished(state: Mapping[str, Any]) -> bool:
    """Whether a checkpoint's values are the end of a turn: there is a status, and no node waits to run."""
    waiting = any(name == "__start__" or name.startswith("branch:to:") for name in state)
    return not waiting and all(state.get(name) for name in ("status", "turn", "conversation"))


def _summary(row: Row) -> ThreadSummary:
    return ThreadSummary(**dict(zip(ThreadSummary.model_fields, row, strict=True)))


def _stamp(moment: datetime) -> str:
    """Of fixed width, so that it sorts as text."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds")
