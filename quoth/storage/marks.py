"""What an owner said of a turn: that its reply was right or wrong. A mark goes when its turn does."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from quoth.storage.database import Database
from quoth.storage.ids import ThreadKey

_ONE_TURN = "owner = ? AND thread_id = ? AND turn = ?"


class Mark(BaseModel):
    """An owner's verdict on one reply."""

    model_config = ConfigDict(extra="forbid")

    verdict: Literal["right", "wrong"]
    nearest: int | None = Field(
        None, ge=1, description="For a wrong refusal: which of its nearest passages was the answer, from 1."
    )


class Marks:
    """The table of marks. `Transcripts` creates it, and deletes from it along with the turns."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, key: ThreadKey, turn: int, mark: Mark) -> None:
        """Set a turn's mark. Nothing is stored if the turn has just been deleted."""
        self._database.execute(
            "INSERT INTO quoth_marks SELECT owner, thread_id, turn, ?, CAST(? AS INTEGER) "
            f"FROM quoth_turns WHERE {_ONE_TURN} "
            "ON CONFLICT (owner, thread_id, turn) DO UPDATE SET verdict = excluded.verdict, nearest = excluded.nearest",
            [mark.verdict, mark.nearest, *key, turn],
        )

    def remove(self, key: ThreadKey, turn: int) -> None:
        """Take a turn's mark away, if it has one."""
        self._database.execute(f"DELETE FROM quoth_marks WHERE {_ONE_TURN}", [*key, turn])

    def in_thread(self, key: ThreadKey) -> dict[int, Mark]:
        """A thread's marks, by turn."""
        rows = self._database.execute(
            "SELECT turn, verdict, nearest FROM quoth_marks "
            "WHERE owner = ? AND thread_id = ? AND verdict IN ('right', 'wrong')",
            key,
        )
        return {turn: Mark(verdict=verdict, nearest=nearest) for turn, verdict, nearest in rows}

    def marked_threads(self, owner: str) -> set[str]:
        """The ids of the owner's threads that have a mark."""
        rows = self._database.execute("SELECT DISTINCT thread_id FROM quoth_marks WHERE owner = ?", [owner])
        return {thread_id for (thread_id,) in rows}
