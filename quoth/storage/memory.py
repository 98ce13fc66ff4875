"""What is remembered across threads, on any LangGraph store: preferences and a capped list of episodes."""

import hashlib
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ValidationError

from quoth.errors import QuothError
from quoth.settings import Options, Settings
from quoth.settings.model import explain
from quoth.storable import storable
from quoth.storage.ids import checked_id
from quoth.tracing.redact import redact

if TYPE_CHECKING:
    from langgraph.store.base import BaseStore

_FORMAT = "v1"  # in the namespace, since a store that the user brought has no other place for it
_QUESTION_CHARS = 300
_EVERYTHING = 10_000  # a store's search must be given a limit
_LONGEST_DAYS = 36_500


class Preference(BaseModel):
    """An option that applies to each of the owner's turns, unless the turn chooses otherwise."""

    name: str
    value: str | float
    noted_at: datetime
    expires_at: datetime


class Episode(BaseModel):
    """A past turn in brief. The answer is not kept."""

    thread_id: str
    turn: int
    question: str
    status: str
    sources: list[str]
    noted_at: datetime
    expires_at: datetime


class Remembered(BaseModel):
    """All that is remembered about one owner."""

    preferences: list[Preference]
    episodes: list[Episode]


class Memory:
    """Each owner's preferences and episodes. An entry is an item of its own, so two turns never overwrite one."""

    def __init__(self, store: "BaseStore", settings: Settings, wipe: Callable[[], None] | None = None) -> None:
        """`wipe` is called after the user erases something, to clear it from the disk as well."""
        self.store = store
        self._wipe = wipe
        self._days = {"preferences": settings.preference_days, "episodes": settings.episode_days}
        self._most = {"preferences": _EVERYTHING, "episodes": settings.max_episodes}

    def preferences(self, owner: str) -> dict[str, Any]:
        """The owner's preferences, as values for `Options`."""
        kept = self._current(owner, "preferences")
        return {name: entry["value"] for name, entry in kept.items() if name in Options.model_fields}

    def remember(self, owner: str, name: str, value: Any) -> Preference:
        """Keep a preference, such as `length` = `brief`."""
        if name == "files":  # a preference holds on every corpus, and other corpora have other files
            raise QuothError("The choice of files cannot be remembered. Give --file, or set 'files' in quoth.toml.")
        try:
            value = getattr(Options.model_validate({name: value}), name)
        except ValidationError as error:
            raise QuothError(explain(error, Options, "preference")) from None
        entry = self._put(owner, "preferences", name, {"name": name, "value": value})
        return Preference(**self._dated("preferences", entry))

    def note_episode(
        self, owner: str, thread_id: str | None, turn: int, question: str, status: str, sources: Iterable[str]
    ) -> None:
        """Keep a finished turn in brief. Noting the same turn again replaces it."""
        if thread_id is None:
            return
        if self._most["episodes"]:
            entry = {
                "thread_id": str(thread_id),
                "turn": turn,
                "question": storable(redact(question))[:_QUESTION_CHARS],
                "status": status,
                "sources": [storable(source) for source in dict.fromkeys(sources)],
            }
            self._put(owner, "episodes", f"{thread_id}#{turn}", entry)
        self._current(owner, "episodes")

    def show(self, owner: str) -> Remembered:
        """Everything remembered about the owner, newest first."""
        return Remembered.model_validate(
            {kind: [self._dated(kind, entry) for entry in self._current(owner, kind).values()] for kind in self._days}
        )

    def forget(self, owner: str, what: str = "all") -> int:
        """Erase one preference by its name, or "preferences", "episodes" or "all". Returns how many entries went."""
        choices = ["all", *self._days, *Options.model_fields]
        if what not in choices:
            raise QuothError(f"Cannot forget {what!r}. Name one of: {', '.join(choices)}.")
        erased = 0
        for kind in self._days:
            keys = [key for key in self._current(owner, kind) if what in ("all", kind, key)]
            erased += self._erase(owner, kind, keys)
        if self._wipe:
            self._wipe()
        return erased

    def forget_thread(self, owner: str, thread_id: str) -> None:
        """Erase the episodes of one thread."""
        episodes = self._current(owner, "episodes")
        self._erase(owner, "episodes", [key for key, entry in episodes.items() if entry["thread_id"] == thread_id])

    def _current(self, owner: str, kind: str) -> dict[str, dict[str, Any]]:
        """The entries by key, newest first. Any that are past their time or the cap are erased on the way."""
        items = self.store.search(_namespace(owner, kind), limit=_EVERYTHING)
        items.sort(key=lambda item: item.value["noted_at"], reverse=True)
        oldest = (datetime.now(UTC) - self._lifetime(kind)).isoformat(timespec="microseconds")
        kept = {item.key: item.value for item in items[: self._most[kind]] if item.value["noted_at"] > oldest}
        self._erase(owner, kind, [item.key for item in items if item.key not in kept])
        return kept

    def _put(self, owner: str, kind: str, key: str, entry: dict[str, Any]) -> dict[str, Any]:
        entry = {**entry, "noted_at": datetime.now(UTC).isoformat(timespec="microseconds")}
        self.store.put(_namespace(owner, kind), key, entry, index=False)
        return entry

    def _erase(self, owner: str, kind: str, keys: list[str]) -> int:
        for key in keys:
            self.store.delete(_namespace(owner, kind), key)
        return len(keys)

    def _lifetime(self, kind: str) -> timedelta:
        return timedelta(days=min(self._days[kind], _LONGEST_DAYS))

    def _dated(self, kind: str, entry: dict[str, Any]) -> dict[str, Any]:
        return {**entry, "expires_at": datetime.fromisoformat(entry["noted_at"]) + self._lifetime(kind)}


def _namespace(owner: str, kind: str) -> tuple[str, ...]:
    # A digest, since a label may hold no dot, and some stores match a prefix without regard to case.
    return ("quoth", _FORMAT, hashlib.sha256(checked_id(owner, "owner").encode()).hexdigest()[:32], kind)
