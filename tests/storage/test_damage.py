"""What happens to threads.sqlite from outside: another program reads it, or a value in it is cut off."""

import sqlite3
from contextlib import closing

import pytest

from quoth import Threads
from quoth.errors import NotWipedError, QuothError
from quoth.storage.backend import DATABASE_FILE
from quoth.storage.ids import ThreadKey

QUESTION = "What is 4711 + 815?"


@pytest.fixture
def graph(make_graph):
    graph = make_graph()
    for thread in ("harmed", "spared"):
        graph.invoke({"question": QUESTION if thread == "harmed" else "What is 1 + 1?"}, config(thread))
    return graph


@pytest.fixture
def outsider(graph):
    with closing(sqlite3.connect(graph.app.settings.home / DATABASE_FILE, isolation_level=None)) as connection:
        yield connection


def config(thread):
    return ThreadKey("local", thread).config()


def test_a_delete_says_when_a_reader_keeps_the_text_on_disk(graph, outsider, monkeypatch):
    def on_disk():
        return any(QUESTION.encode() in path.read_bytes() for path in graph.app.settings.home.glob("threads.*"))

    monkeypatch.setattr("quoth.storage.sqlite.READERS_SECONDS", 0)
    outsider.execute("BEGIN")
    outsider.execute("SELECT * FROM quoth_turns").fetchall()
    with pytest.raises(NotWipedError, match="still on disk, because another program is reading"):
        Threads(graph).delete("harmed")
    assert on_disk()
    assert [thread.thread_id for thread in Threads(graph).list()] == ["spared"]
    outsider.execute("COMMIT")
    graph.app.storage.reclaim()
    assert not on_disk()


@pytest.mark.parametrize("column", ["checkpoint", "metadata", "type"])
def test_a_cut_off_checkpoint_is_named_and_can_be_deleted(graph, outsider, column):
    outsider.execute(
        f"UPDATE checkpoints SET {column} = substr({column}, 1, length({column}) / 2) WHERE thread_id = 'harmed'"
    )
    threads = Threads(graph)
    for use in (lambda: graph.invoke({"question": QUESTION}, config("harmed")), lambda: threads.replay("harmed")):
        with pytest.raises(QuothError, match=r"damaged checkpoint.*quoth threads delete harmed"):
            use()
    assert threads.show("harmed").transcript[0].question == QUESTION
    threads.delete("harmed")
    assert graph.invoke({"question": "Double that"}, config("spared"))["turn"] == 2


def test_a_cut_off_memory_is_erased_and_the_rest_kept(graph, outsider, caplog):
    outsider.execute("UPDATE store SET value = substr(value, 1, 20) WHERE key LIKE 'harmed%'")
    assert [episode.thread_id for episode in Threads(graph).memory().episodes] == ["spared"]
    assert "damaged preference or episode" in caplog.text


def test_a_question_cut_inside_a_letter_is_still_listed(graph, outsider):
    outsider.execute("UPDATE quoth_turns SET question = CAST(x'436166c3' AS TEXT) WHERE thread_id = 'harmed'")
    assert "Caf\ufffd" in {thread.title for thread in Threads(graph).list()}


def test_a_running_turn_is_told_from_an_interrupted_one(graph):
    storage, key = graph.app.storage, ThreadKey("local", "spared")
    with storage.lock(key):
        assert storage.is_locked(key)
    assert not storage.is_locked(key)
