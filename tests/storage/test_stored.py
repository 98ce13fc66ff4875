"""A home and a PostgreSQL database that an earlier release really wrote open whole."""

import tarfile
from contextlib import closing

import pytest

from quoth import Threads
from quoth.index import vectors
from quoth.index.index import Index
from quoth.models.outside_embedder import OutsideEmbedder
from quoth.settings import Settings
from tests.index.parts import WordEmbedder, texts
from tests.storage.stored.make import COMMON, DOCUMENTS, HERE, QUESTION, embeddings


@pytest.fixture
def stored(backend, tmp_path):
    """The settings that the release ran with."""
    with tarfile.open(HERE / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    if url := backend.get("postgres_url"):
        import psycopg

        dump = [line for line in (tmp_path / "postgres.sql").read_text().splitlines() if not line.startswith("\\")]
        with psycopg.connect(url) as connection:
            connection.execute("\n".join(dump))
    return {**backend, **COMMON, "corpus": tmp_path / "corpus"}


def open_index(stored, embedder=None):
    settings = Settings(**stored)
    return closing(Index(settings, embedder or OutsideEmbedder(settings, embeddings())))


def test_threads_memory_and_unfinished_turns_are_all_there(stored, make_graph):
    graph = make_graph(**stored)
    threads = Threads(graph)
    assert {thread.thread_id: thread.unfinished for thread in threads.list()} == {"finished": False, "paused": True}
    [turn] = threads.show("finished").transcript
    assert (turn.question, turn.result.citations[0].quote) == (QUESTION, "The museum closes at five on weekdays.")
    assert threads.path("finished") == ["retrieve", "plan", "answer"]
    assert threads.resume("paused").computed[0].value == 1081
    remembered = Threads(graph, "ann").memory()
    assert [preference.value for preference in remembered.preferences] == ["brief"]
    assert [episode.question for episode in remembered.episodes] == ["What is 2 + 3?"]
    config = {"configurable": {"thread_id": "finished", "owner": "ann"}}
    assert graph.invoke({"question": "Multiply that by 2"}, config)["computed"][-1]["value"] == 10


def test_the_index_answers_as_it_is_and_is_read_again_once_with_its_vectors(stored):
    with open_index(stored) as index:
        assert {source: index.text(source) for source in index.sources()} == DOCUMENTS
        assert index.by_keywords("cellar", 1)[0]["header"]["cells"] == ["room", "seats"]
        assert len(index.by_meaning("museum", 5)) == 3
        report = index.refresh()
        assert (report.changed, report.embedded, report.warnings()) == (list(DOCUMENTS), 0, [])
    with open_index(stored) as index:
        index.verify()
        report = index.refresh()
        assert (report.unchanged, report.warnings(), len(index.by_meaning("museum", 5))) == (2, [], 3)


def test_under_a_new_name_the_vectors_are_made_again_and_the_old_ones_go(stored, monkeypatch):
    collections = set(stored["home"].glob("indexes/*/data/chroma/*"))
    with open_index(stored, WordEmbedder()) as index:
        assert index.refresh().embedded == 3
        assert texts(index.by_meaning("museum closes", 1)) == ["The museum closes at five on weekdays."]
        later = vectors._today() + vectors.KEPT_DAYS + 1
        monkeypatch.setattr(vectors, "_today", lambda: later)
        index.refresh()
        assert index._upkeep._database.execute("SELECT DISTINCT embedder FROM vectors") == [("words",)]
    assert len(collections - set(stored["home"].glob("indexes/*/data/chroma/*"))) == 1
