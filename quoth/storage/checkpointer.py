"""A LangGraph saver, keyed by owner, with async methods and a transcript written along with each checkpoint."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from typing import Any, Protocol

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

from quoth.errors import NotFoundError, QuothError
from quoth.settings import Settings
from quoth.storable import storable
from quoth.storage.ids import ThreadKey
from quoth.storage.transcripts import Transcripts


class OpenSaver(Protocol):
    """Lends a saver for a block. With `writing`, the name of a thread's lock, the block is one transaction."""

    def __call__(self, writing: str | None = None) -> AbstractContextManager[BaseCheckpointSaver[Any]]: ...


def strict_serializer() -> JsonPlusSerializer:
    """A serializer that, unlike the default, does not import and call whatever a database names."""
    return JsonPlusSerializer(allowed_msgpack_modules=None)


class Checkpointer(BaseCheckpointSaver[Any]):
    """Stands in front of LangGraph's SQLite or PostgreSQL saver, which does the storing."""

    def __init__(self, open_saver: OpenSaver, transcripts: Transcripts, settings: Settings) -> None:
        super().__init__(serde=strict_serializer())
        self.open_saver = open_saver
        self.transcripts = transcripts
        self._owner, self._corpus = settings.owner, settings.corpus_key
        self._versions: BaseCheckpointSaver[Any] = InMemorySaver()  # numbers them as the database savers do

    def key(self, config: RunnableConfig) -> ThreadKey:
        """The thread that a config names."""
        given = config.get("configurable", {})
        return ThreadKey.of(given.get("owner", self._owner), given.get("thread_id"))

    def corpus_of(self, key: ThreadKey) -> str | None:
        """The corpus that the thread was started on; None if there is no such thread."""
        return self.transcripts.corpus_of(key)

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        """The checkpoint that the config names, or else the thread's newest."""
        key, given = self.key(config), config["configurable"]
        wanted = given.get("checkpoint_id")
        with _naming_damage(key), self.open_saver() as saver:
            found = saver.get_tuple(_inward(config, key, checkpoint_id=wanted and storable(str(wanted))))
        if found is None and wanted and not given.get("checkpoint_ns"):
            # Given None, LangGraph would start from an empty state and make that the thread's head.
            raise NotFoundError(
                f"Thread '{key.thread_id}' has no checkpoint {wanted!r}. get_state_history lists the ones it has."
            )
        return found and _outward_tuple(found)

    def list(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> Iterator[CheckpointTuple]:
        """A thread's checkpoints, newest first; with no thread named, all of the owner's."""
        given = (config or {}).get("configurable", {})
        key = self.key(config) if config and "thread_id" in given else None
        with _naming_damage(key), self.open_saver() as saver:  # read to the end here, or the saver stays locked
            if config and key:
                found = [*saver.list(_inward(config, key), filter=filter, before=before, limit=limit)]
            else:
                found = [*saver.list(None, filter=filter, before=before)]
        owner = str(given.get("owner", self._owner))
        return islice((c for c in map(_outward_tuple, found) if c.config["configurable"]["owner"] == owner), limit)

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        """Store a checkpoint and its transcript row in one transaction."""
        key, checkpoint = self.key(config), checkpoint.copy()
        checkpoint["channel_values"] = {  # PostgreSQL's saver keeps plain strings in JSONB
            name: storable(value) if isinstance(value, str) else value
            for name, value in checkpoint["channel_values"].items()
        }
        corpus = str(metadata.get("corpus", self._corpus))
        labelled: Any = {**metadata, "corpus": storable(corpus)}
        with self.open_saver(writing=key.stored) as saver:
            stored = saver.put(_inward(config, key), checkpoint, labelled, new_versions)
            if not config["configurable"].get("checkpoint_ns"):
                self.transcripts.note(key, corpus, checkpoint)
        return _outward(stored)

    def put_copies(self, key: ThreadKey, oldest_first: Iterable[CheckpointTuple]) -> None:
        """Store another thread's line of checkpoints as the start of this one."""
        config: RunnableConfig = {"configurable": {**key._asdict(), "checkpoint_ns": ""}}
        versions: ChannelVersions = {}
        for saved in oldest_first:
            checkpoint = saved.checkpoint.copy()
            if "thread_id" in checkpoint["channel_values"]:
                checkpoint["channel_values"] = {**checkpoint["channel_values"], "thread_id": key.thread_id}
            changed = {name: new for name, new in checkpoint["channel_versions"].items() if versions.get(name) != new}
            config, versions = self.put(config, checkpoint, saved.metadata, changed), checkpoint["channel_versions"]

    def put_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        """Store what one node returned, ahead of the checkpoint that will hold it."""
        key = self.key(config)
        with self.open_saver(writing=key.stored) as saver:
            saver.put_writes(_inward(config, key), writes, task_id, task_path)

    def delete_thread(self, thread_id: str, owner: str | None = None) -> None:
        """Remove a thread's checkpoints and transcript. `Threads.delete` also wipes the disk and the episodes."""
        key = ThreadKey.of(owner or self._owner, thread_id)
        with self.open_saver(writing=key.stored) as saver:
            saver.delete_thread(key.stored)
            self.transcripts.delete(key)

    def get_next_version(self, current: Any, channel: None) -> Any:
        """The next version of a channel."""
        return self._versions.get_next_version(current, channel)

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await asyncio.to_thread(self.get_tuple, config)

    async def alist(self, config: RunnableConfig | None, **conditions: Any) -> AsyncIterator[CheckpointTuple]:
        for found in await asyncio.to_thread(self.list, config, **conditions):
            yield found

    async def aput(self, *args: Any, **kwargs: Any) -> RunnableConfig:
        return await asyncio.to_thread(self.put, *args, **kwargs)

    async def aput_writes(self, *args: Any, **kwargs: Any) -> None:
        await asyncio.to_thread(self.put_writes, *args, **kwargs)

    async def adelete_thread(self, thread_id: str, owner: str | None = None) -> None:
        await asyncio.to_thread(self.delete_thread, thread_id, owner)


@contextmanager
def _naming_damage(key: ThreadKey | None) -> Iterator[None]:
    """Turn a stored value that cannot be decoded into an error that says what to do."""
    try:
        yield
    except (ValueError, NotImplementedError) as error:  # the second is for a value whose type's name is damaged
        thread, name = (f"Thread '{key.thread_id}'", key.thread_id) if key else ("A thread", "THREAD")
        raise QuothError(
            f"{thread} has a damaged checkpoint, so it cannot be continued or replayed. "
            f"Use another thread, and remove this one with: quoth threads delete {name}"
        ) from error


def _inward(config: RunnableConfig, key: ThreadKey, **changes: Any) -> RunnableConfig:
    """Only the coordinates are passed on: a saver would copy any other string, a key too, into the metadata."""
    given = {**config["configurable"], **changes}
    coordinates = {name: given[name] for name in ("checkpoint_ns", "checkpoint_id") if given.get(name) is not None}
    return {"configurable": {"thread_id": key.stored, **coordinates}, "metadata": config.get("metadata", {})}


def _outward(config: RunnableConfig) -> RunnableConfig:
    stored = config["configurable"]
    return {"configurable": {"checkpoint_ns": "", **stored, **ThreadKey.from_stored(stored["thread_id"])._asdict()}}


def _outward_tuple(found: CheckpointTuple) -> CheckpointTuple:
    parent = _outward(found.parent_config) if found.parent_config else None
    return found._replace(config=_outward(found.config), parent_config=parent)
