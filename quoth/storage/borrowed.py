"""A saver that the user brought. It gets the same owner keys, and none of its text is copied to the home."""

from contextlib import nullcontext
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver

from quoth.settings import Settings
from quoth.storage.checkpointer import Checkpointer
from quoth.storage.ids import ThreadKey
from quoth.storage.sqlite import SqliteDatabase
from quoth.storage.transcripts import MIGRATIONS, Transcripts


class BorrowedCheckpointer(Checkpointer):
    """Stands in front of the user's saver. The transcript is kept in memory, and read back from the checkpoints."""

    def __init__(self, saver: BaseCheckpointSaver[Any], settings: Settings) -> None:
        transcripts = Transcripts(SqliteDatabase(None, MIGRATIONS))
        super().__init__(lambda writing=None: nullcontext(saver), transcripts, settings)
        self._versions = saver

    def corpus_of(self, key: ThreadKey) -> str | None:
        """The corpus that the thread was started on; None if there is no such thread."""
        head = self.get_tuple(key.config())
        return str(head.metadata.get("corpus", self._corpus)) if head else None

    def catch_up(self, owner: str, thread_id: str | None = None) -> None:
        """Read one thread's transcript, or all of the owner's, back from the saver."""
        named = {"thread_id": thread_id} if thread_id else {}
        found = self.list({"configurable": {"owner": owner, **named}})
        with self.transcripts.database.transaction():
            for saved in sorted(found, key=lambda saved: saved.checkpoint["id"]):
                if not saved.config["configurable"]["checkpoint_ns"] and "corpus" in saved.metadata:
                    self.transcripts.note(self.key(saved.config), str(saved.metadata.get("corpus")), saved.checkpoint)
