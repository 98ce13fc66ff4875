"""Other processes, kills and damage."""

import random
import shutil
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from quoth.errors import QuothError
from quoth.index.back_ends import index_folder
from tests.index.parts import start, texts


def test_several_processes_edit_index_and_ask_at_once(corpus, settings, index):
    corpus.fill(2, 60)
    index.refresh()
    assert index.by_meaning("crate", 1)  # an open Chroma is the one that goes stale
    names = ("ann", "bob", "cyd")
    workers = [start(settings, f"edit_and_ask {name}") for name in names]
    assert [worker.wait() for worker in workers] == [0, 0, 0]
    report = index.refresh()
    assert (report.unchanged, report.embedded, report.rebuilt) == (5, 0, False)
    found = texts(index.by_meaning("worker", 200))
    assert len(found) == 123
    assert {f"Worker {name} wrote {name}word4." for name in names} <= set(found)


def test_several_threads_share_one_index(corpus, index):
    def work(name):
        for round_ in range(3):
            sentence = f"Thread {name} wrote word{round_}."
            corpus.write(f"{name}.md", sentence)
            assert not index.refresh().rebuilt
            assert texts(index.by_keywords(name, 5)) == [sentence]
            assert sentence in texts(index.by_meaning(sentence, 20))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, [f"t{number}" for number in range(8)]))


@pytest.mark.parametrize(("stage", "unread", "unembedded"), [("Reading", 4, 600), ("Embedding", 0, 88)])
def test_indexing_picks_up_where_it_was_killed(corpus, settings, index, stage, unread, unembedded):
    corpus.fill(10, 60)
    assert start(settings, f"die_while {stage}").wait() == -signal.SIGKILL
    report = index.refresh()
    assert (len(report.added), report.embedded, report.passages) == (unread, unembedded, 600)
    assert len(index.by_keywords("crate", 1000)) == 600
    assert texts(index.by_meaning("shelf9 crate c9x59 holds part p9x59", 1)) == ["Crate c9x59 holds part p9x59."]


def test_a_kill_inside_a_write_to_chroma_costs_no_embedding(corpus, local, open_index):
    corpus.fill(2, 60)
    assert start(local, "die_while Sealing").wait() == -signal.SIGKILL
    index = open_index(local)
    assert index.refresh().embedded == 0
    assert len(index.by_meaning("crate", 200)) == 120


def overwrite(path):
    path.write_bytes(random.Random(0).randbytes(path.stat().st_size))


def overwrite_the_rest(path):
    data = path.read_bytes()
    path.write_bytes(data[:8192] + random.Random(0).randbytes(len(data) - 8192))


def truncate(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def change_a_word(path):
    path.write_bytes(path.read_bytes().replace(b"holds part", b"holds junk"))


def drop_a_table(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("DROP TABLE terms")


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        *(("index.sqlite", harm) for harm in (overwrite, overwrite_the_rest, truncate, change_a_word, drop_a_table)),
        *(("chroma.sqlite3", harm) for harm in (overwrite, truncate, lambda path: path.unlink())),
        ("data_level0.bin", overwrite),
        ("header.bin", truncate),
        ("index_metadata.pickle", overwrite),
        ("chroma", shutil.rmtree),
    ],
)
def test_damage_is_noticed_and_mended(corpus, local, open_index, name, damage):
    corpus.fill(2, 60)
    first = open_index(local)
    first.refresh()
    first.close()
    (local.home / "threads").write_text("untouched")
    damage(next(index_folder(local).rglob(name)))

    index = open_index(local)
    warnings = index.refresh().warnings()
    assert texts(index.by_keywords("c1x7", 5)) == ["Crate c1x7 holds part p1x7."]
    assert len(index.by_meaning("crate", 200)) == 120
    warnings += index.refresh().warnings()
    assert [warning["code"] for warning in warnings] == ["index_rebuilt"]
    assert (local.home / "threads").read_text() == "untouched"


@pytest.mark.parametrize("passages", [3, 30, 60, 170])
def test_opening_again_is_never_taken_for_damage(corpus, local, open_index, passages):
    for files in (1, 1, 1, 2, 2, 2, 3, 3, 3):
        corpus.fill(files, passages)
        with closing(open_index(local)) as index:
            assert not index.refresh().rebuilt
            assert len(index.by_meaning("crate", 3)) == 3
            assert not index.refresh().rebuilt


def test_verifying_finds_damage_that_no_question_has_met(corpus, local, open_index):
    corpus.fill(2, 3)
    index = open_index(local)
    index.refresh()
    index.close()
    change_a_word(next(index_folder(local).rglob("index.sqlite")))
    assert not index.refresh().rebuilt
    index.verify()
    assert index.refresh().rebuilt


def test_an_index_deleted_while_in_use_comes_back(corpus, local, open_index):
    corpus.fill(2, 3)
    index = open_index(local)
    index.refresh()
    shutil.rmtree(local.home)
    assert index.refresh().embedded == 6
    assert len(index.by_meaning("crate", 10)) == 6


def test_an_index_from_a_later_release_is_left_alone(corpus, local, open_index):
    corpus.fill(1, 1)
    index = open_index(local)
    index.refresh()
    index.close()
    with closing(sqlite3.connect(next(index_folder(local).rglob("index.sqlite")))) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(QuothError, match="Upgrade quoth"):
        index.refresh()


@pytest.mark.parametrize("content", [b"CHROMA_API_IMPL=no.such.Module\nALLOW_RESET=\n", "A=1".encode("utf-16")])
def test_neither_a_dotenv_file_nor_the_environment_can_configure_chroma(corpus, local, tmp_path, monkeypatch, content):
    (tmp_path / ".env").write_bytes(content)
    monkeypatch.setenv("MIGRATIONS", "true")
    assert start(local, f"ask_from {tmp_path}").wait() == 0


def test_a_changed_byte_in_chromas_schema_is_mended(corpus, local, open_index):
    corpus.fill(1, 3)
    with closing(open_index(local)) as index:
        index.refresh()
    path = next(index_folder(local).rglob("chroma.sqlite3"))
    # SQLite's error then quotes a name that is not UTF-8, at which Chroma aborts the process.
    path.write_bytes(path.read_bytes().replace(b" ON embedding_metadata (", b" ON embedding_m\xe5tadata ("))
    assert start(local, "ask_after_damage").wait() == 0


def test_a_forked_child_gets_an_error_and_holds_no_lock(corpus, local):
    corpus.fill(1, 3)
    assert start(local, "ask_in_a_fork").wait(60) == 0
