"""Owners and thread ids, and the one key that storage makes of the two."""

import unicodedata
import uuid
from typing import TYPE_CHECKING, NamedTuple

from quoth.errors import NotFoundError, QuothError

if TYPE_CHECKING:
    from langchain_core.runnables import RunnableConfig

LONGEST_ID = 200
_SEPARATOR = "\x1f"  # no id may hold a control character, so two pairs never make one key
_PLAIN_OWNER = "local"


class ThreadKey(NamedTuple):
    """Which thread, and whose."""

    owner: str
    thread_id: str

    @classmethod
    def of(cls, owner: object, thread_id: object) -> "ThreadKey":
        """The key for ids as a caller gave them. Raises `QuothError` for one that is not valid."""
        return cls(checked_id(owner, "owner"), checked_id(thread_id, "thread_id"))

    @classmethod
    def from_stored(cls, stored: str) -> "ThreadKey":
        """The reverse of `stored`."""
        owner, _, thread_id = stored.rpartition(_SEPARATOR)
        return cls(owner or _PLAIN_OWNER, thread_id)

    @property
    def stored(self) -> str:
        """The thread id that LangGraph's savers see. For the owner "local" it is the id as typed."""
        return self.thread_id if self.owner == _PLAIN_OWNER else f"{self.owner}{_SEPARATOR}{self.thread_id}"

    def config(self, checkpoint_id: str | None = None) -> "RunnableConfig":
        """The LangGraph config that names the thread, or one of its checkpoints."""
        at = {"checkpoint_ns": "", "checkpoint_id": checkpoint_id} if checkpoint_id else {}
        return {"configurable": {**self._asdict(), **at}}

    def not_found(self) -> NotFoundError:
        """The same error whether the thread is unknown or another owner's."""
        return NotFoundError(f"There is no thread '{self.thread_id}'. `quoth threads list` shows yours.")


def checked_id(value: object, name: str) -> str:
    """An owner or thread id as text. LangGraph also takes numbers and UUIDs."""
    text = str(value) if isinstance(value, str | int | uuid.UUID) and not isinstance(value, bool) else ""
    if not text.strip() or len(text) > LONGEST_ID or any(unicodedata.category(c) in ("Cc", "Cs") for c in text):
        raise QuothError(f"The {name} is not valid. Give 1 to {LONGEST_ID} characters with no control characters.")
    return text


def new_thread_id() -> str:
    """A random id, short enough to type and long enough not to collide."""
    return uuid.uuid4().hex[:12]
