"""Several machines on PostgreSQL and a Chroma server."""

import shutil
import socket

import pytest

from quoth.errors import QuothError, UnavailableError
from tests.index.parts import texts


@pytest.mark.parametrize("mounted_but_empty", [False, True])
def test_a_replica_without_the_files_answers_and_deletes_nothing(
    corpus, shared, open_index, tmp_path, mounted_but_empty
):
    path = corpus.write("a.md", "Kettles boil.")
    if mounted_but_empty:
        (tmp_path / "nothing").mkdir()
    replica = open_index(shared, changes={"corpus": tmp_path / "nothing"})
    with pytest.raises(QuothError, match="where the documents are"):
        replica.refresh()
    writer = open_index(shared)
    for sentence in ("Kettles boil.", "Kettles whistle."):
        corpus.write("a.md", sentence)
        writer.refresh()
        assert replica.refresh().warnings() == []
        assert texts(replica.by_keywords("kettles", 5)) == texts(replica.by_meaning("kettles", 5)) == [sentence]
        assert replica.text("a.md") == path.read_text()
    with pytest.raises(QuothError):
        replica.rebuild()
    assert writer.refresh().unchanged == 1
    assert not shared.home.exists()


def test_replicas_with_copies_of_the_files_do_not_fight(corpus, shared, open_index, tmp_path, monkeypatch):
    monkeypatch.setattr("quoth.index.freshness.SETTLING_NS", 0)
    corpus.fill(3, 2)
    copy = shutil.copytree(corpus.folder, tmp_path / "elsewhere", copy_function=shutil.copy)
    one, other = open_index(shared), open_index(shared, changes={"corpus": copy})
    one.refresh()
    generation = one.generation
    for replica in (other, one, other, one):
        report = replica.refresh()
        assert (report.unchanged, report.embedded, replica.generation) == (3, 0, generation)


@pytest.mark.parametrize("server", ["postgres_server", "chroma_server"])
def test_a_store_that_is_down_is_an_error_until_it_is_back(corpus, shared, open_index, request, server):
    corpus.fill(1, 3)
    index = open_index(shared, changes={"store_timeout": 2.0})
    index.refresh()
    with request.getfixturevalue(server).stopped():
        corpus.write("new.md", "Kettles boil.")
        with pytest.raises(UnavailableError):
            index.by_meaning("crate", 5)
        with pytest.raises(UnavailableError):
            index.refresh()
    assert not index.refresh().rebuilt
    assert len(index.by_meaning("crate", 5)) == 4


def test_a_chroma_server_that_never_answers_meets_the_deadline(corpus, local, open_index):
    corpus.fill(1, 1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://user:secret@127.0.0.1:{silent.getsockname()[1]}"
        index = open_index(local, changes={"chroma_url": url, "store_timeout": 0.2})
        with pytest.raises(UnavailableError, match="QUOTH_CHROMA_URL") as raised:
            index.refresh()
    assert "secret" not in str(raised.value)


def test_a_collection_lost_by_the_server_is_refilled_without_the_files(corpus, shared, open_index, tmp_path):
    corpus.fill(1, 4)
    writer = open_index(shared)
    writer.refresh()
    writer._upkeep._store.drop(writer._upkeep.table.space().collection)
    replica = open_index(shared, changes={"corpus": tmp_path / "absent"})
    assert len(replica.by_meaning("crate", 10)) == len(writer.by_meaning("crate", 10)) == 4
    assert replica._upkeep.table._model.seen == []


def test_an_index_moves_to_a_chroma_server_without_embedding_again(corpus, local, open_index, chroma_url):
    corpus.fill(1, 4)
    open_index(local).refresh()
    moved = open_index(local, changes={"chroma_url": chroma_url})
    assert moved.refresh().embedded == 0
    assert len(moved.by_meaning("crate", 10)) == 4
    assert moved._upkeep.table._model.seen == []
