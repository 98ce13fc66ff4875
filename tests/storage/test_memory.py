"""Preferences and episodes, on SQLite and on PostgreSQL."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from langgraph.store.memory import InMemoryStore

from quoth.errors import QuothError
from quoth.settings import Settings
from quoth.storage.backend import Storage

AN_INSTANT = 1e-12  # days


@pytest.fixture
def storage(backend, request):
    def storage(store=None, **settings):
        opened = Storage(Settings(**backend, **settings), store)
        request.addfinalizer(opened.close)
        return opened

    return storage


def note(memory, turn, owner="ann", thread_id="t", question="Why?"):
    memory.note_episode(owner, thread_id, turn, question, "answered", ["a.md", "a.md"])


def test_a_preference_survives_a_restart_and_can_be_erased(storage):
    kept = storage().memory.remember("ann", "length", " Brief ")
    assert kept.expires_at - kept.noted_at == timedelta(days=365)
    memory = storage().memory
    memory.remember("ann", "strictness", "0,8")
    assert memory.preferences("ann") == {"length": "brief", "strictness": 0.8}
    assert memory.forget("ann", "length") == 1
    assert memory.preferences("ann") == {"strictness": 0.8}


def test_owners_with_similar_names_share_nothing(storage):
    memory = storage().memory
    memory.remember("ann", "length", "brief")
    note(memory, 1)
    for other in ("Ann", "an", "ann.b", "a%", "a_n", "*"):
        assert memory.show(other).model_dump() == {"preferences": [], "episodes": []}
        assert memory.forget(other) == 0
    assert memory.forget("ann") == 2


def test_episodes_are_capped_and_noting_one_twice_keeps_one(storage):
    memory = storage(max_episodes=3).memory
    for turn in (1, 2, 3, 4, 5, 5):
        note(memory, turn)
    episodes = storage().memory.show("ann").episodes
    assert [(episode.turn, episode.sources) for episode in episodes] == [(turn, ["a.md"]) for turn in (5, 4, 3)]


def test_episodes_noted_at_once_are_all_kept(storage):
    memories = [storage().memory, storage().memory]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda turn: note(memories[turn % 2], turn), range(20)))
    assert len(memories[0].show("ann").episodes) == 20


def test_what_has_expired_is_erased_and_not_only_hidden(storage):
    lasting = storage().memory
    lasting.remember("ann", "length", "brief")
    note(lasting, 1)
    assert storage(episode_days=AN_INSTANT).memory.show("ann").episodes == []
    assert lasting.show("ann").episodes == [] and lasting.preferences("ann")
    assert storage(preference_days=AN_INSTANT).memory.preferences("ann") == {}
    assert lasting.preferences("ann") == {}


def test_an_episode_holds_no_secret(storage):
    memory = storage().memory
    note(memory, 1, question="Why does password=hunter2 fail?\0")
    assert memory.show("ann").episodes[0].question == "Why does password=[redacted] fail?\ufffd"


def test_the_store_has_async_methods(storage):
    store = storage().store
    asyncio.run(store.aput(("mine",), "key", {"value": 1}))
    assert store.get(("mine",), "key").value == {"value": 1}


def test_a_store_that_the_user_brings_keeps_memory_off_the_disk(tmp_path):
    store = InMemoryStore()
    memory = Storage(Settings(home=tmp_path / "home"), store).memory
    memory.remember("ann", "length", "full")
    assert len(store.search(("quoth",))) == 1
    assert memory.forget("ann") == 1
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("lenght", "brief", "Did you mean 'length'"),
        ("length", "tiny", "'brief'"),
        ("home", "/", "Unknown preference"),
        ("files", "a.md", "cannot be remembered"),
    ],
)
def test_only_a_valid_option_is_remembered(name, value, message):
    with pytest.raises(QuothError, match=message):
        Storage(Settings(), InMemoryStore()).memory.remember("ann", name, value)
