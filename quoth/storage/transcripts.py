"""The list of threads and their transcripts, one row a turn. Reading them needs no LangGraph."""

import json
from collections import defaultdict
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel, Field

from quoth.records import Result
from quoth.storable import storable
from quoth.storage.database import Database, Migrations, SqlRow
from quoth.storage.ids import ThreadKey
from quoth.storage.marks import Marks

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
    [
        "ALTER TABLE quoth_threads ADD COLUMN open_question TEXT",
        """CREATE TABLE quoth_marks (
            owner TEXT NOT NULL, thread_id TEXT NOT NULL, turn INTEGER NOT NULL, verdict TEXT NOT NULL, nearest INTEGER,
            PRIMARY KEY (owner, thread_id, turn))""",
    ],
]

_ITS_TURNS = "FROM quoth_turns u WHERE u.owner = t.owner AND u.thread_id = t.thread_id"
_SUMMARIES = f"""
    SELECT thread_id, COALESCE((SELECT question {_ITS_TURNS} ORDER BY turn LIMIT 1), open_question, ''),
        (SELECT COUNT(*) {_ITS_TURNS}), unfinished, corpus, created_at, updated_at, forked_from, forked_at_turn,
        open_question
    FROM quoth_threads t WHERE owner = ?"""
_ONE_THREAD = "owner = ? AND thread_id = ?"
_DAMAGED = Result(status="error", answer="This reply was damaged on disk and cannot be read. Ask the question again.")
_UNKNOWN_TIME = datetime.fromtimestamp(0, UTC)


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
    open_question: str | None = Field(None, description="The question of the unfinished turn.")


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
    """Threads and turns. The checkpointer writes them in the transaction of the checkpoint that they describe."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.marks = Marks(database)

    def note(self, key: ThreadKey, corpus: str, checkpoint: Mapping[str, Any]) -> None:
        """Bring the thread's rows in line with its newest checkpoint."""
        state, when = checkpoint["channel_values"], _stamp(datetime.fromisoformat(checkpoint["ts"]))
        finished = is_finished(state)
        self.database.execute(
            "INSERT INTO quoth_threads (owner, thread_id, corpus, created_at, updated_at, unfinished, open_question) "
            "VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (owner, thread_id) DO UPDATE SET "
            "updated_at = excluded.updated_at, unfinished = excluded.unfinished, "
            "open_question = excluded.open_question",
            [*key, storable(corpus), when, when, int(not finished), None if finished else _open_question(state)],
        )
        if finished:
            # A run from an old checkpoint takes the place of the turns after it, as it does in the state.
            self._delete_turns(key, state["turn"])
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

    def summaries(
        self, owner: str, limit: int | None = None, *, offset: int = 0, query: str = "", corpus: str | None = None
    ) -> list[ThreadSummary]:
        """The owner's threads, last used first. With `query`, those whose questions have all of its words."""
        sql, given = (_SUMMARIES, [owner]) if corpus is None else (f"{_SUMMARIES} AND corpus = ?", [owner, corpus])
        sql += " ORDER BY updated_at DESC, thread_id"
        start, most = min(max(offset, 0), 2**31), 2**31 if limit is None else min(max(limit, 0), 2**31)
        if not query.strip():
            return [_summary(row) for row in self.database.execute(f"{sql} LIMIT ? OFFSET ?", [*given, most, start])]
        matching = self._matching(owner, query)
        return [_summary(row) for row in self.database.execute(sql, given) if row[0] in matching][start : start + most]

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
        return [
            Turn(
                turn=turn, checkpoint_id=checkpoint, finished_at=_time(when), question=question, result=_result(record)
            )
            for turn, checkpoint, when, question, record in rows
        ]

    def recent_questions(self, owner: str, limit: int) -> list[str]:
        """The owner's latest questions in any thread, newest first."""
        sql = "SELECT question FROM quoth_turns WHERE owner = ? ORDER BY finished_at DESC LIMIT ?"
        return [question for (question,) in self.database.execute(sql, [owner, limit])]

    def delete(self, key: ThreadKey) -> None:
        """Remove the thread, with its turns and their marks."""
        self._delete_turns(key, 0)
        self.database.execute(f"DELETE FROM quoth_threads WHERE {_ONE_THREAD}", key)

    def _delete_turns(self, key: ThreadKey, first: int) -> None:
        for table in ("quoth_turns", "quoth_marks"):
            self.database.execute(f"DELETE FROM {table} WHERE {_ONE_THREAD} AND turn >= ?", [*key, first])

    def _matching(self, owner: str, query: str) -> set[str]:
        """Compared here and not in SQL, since SQLite folds the case of ASCII letters only."""
        rows = self.database.execute(
            "SELECT thread_id, question FROM quoth_turns WHERE owner = ? "
            "UNION ALL SELECT thread_id, COALESCE(open_question, '') FROM quoth_threads WHERE owner = ?",
            [owner, owner],
        )
        asked: dict[str, list[str]] = defaultdict(list)
        for thread_id, question in rows:
            asked[thread_id].append(question.casefold())
        words = set(query.casefold().split())
        return {name for name, texts in asked.items() if all(any(word in text for text in texts) for word in words)}


def is_finished(state: Mapping[str, Any]) -> bool:
    """Whether a checkpoint's values are the end of a turn: there is a status, and no node waits to run."""
    waiting = any(name == "__start__" or name.startswith("branch:to:") for name in state)
    return not waiting and all(state.get(name) for name in ("status", "turn", "conversation"))


def _open_question(state: Mapping[str, Any]) -> str | None:
    question = state.get("__start__", state).get("question")
    return storable(question) if question and isinstance(question, str) else None


def _summary(row: SqlRow) -> ThreadSummary:
    fields = dict(zip(ThreadSummary.model_fields, row, strict=True))
    return ThreadSummary(**fields | {name: _time(fields[name]) for name in ("created_at", "updated_at")})


def _result(record: str) -> Result:
    """One damaged record must not hide the other turns, or stop the thread from being deleted."""
    try:
        return Result.model_validate(json.loads(record))
    except ValueError:
        return _DAMAGED


def _time(stamp: str) -> datetime:
    try:
        return datetime.fromisoformat(stamp).replace(tzinfo=UTC)
    except ValueError:
        return _UNKNOWN_TIME


def _stamp(moment: datetime) -> str:
    """Of fixed width, so that it sorts as text."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds")
