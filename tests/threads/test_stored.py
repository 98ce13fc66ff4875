"""Threads that earlier releases stored. If one of these fails, add a migration; never make the file again."""

import gzip
import json

import pytest

from quoth import Threads
from quoth.errors import QuothError
from quoth.storage.backend import DATABASE_FILE
from quoth.storage.transcripts import MIGRATIONS
from tests.threads.asking import LOOP, ask
from tests.threads.stored.make import CORPUS_NAME, HERE

A_CENTURY = 36_500  # days, or the memories would expire


@pytest.fixture(params=range(1, len(MIGRATIONS) + 1), ids="format-{}".format)
def graph(request, make_graph, tmp_path):
    stored = (HERE / f"format-{request.param}.sqlite.gz").read_bytes()
    (tmp_path / DATABASE_FILE).write_bytes(gzip.decompress(stored))
    return make_graph(home=tmp_path, corpus_name=CORPUS_NAME, preference_days=A_CENTURY, episode_days=A_CENTURY)


def test_they_can_be_read(graph, threads):
    assert {thread.thread_id: thread.turns for thread in threads.list()} == {"finished": 4, "forked": 1, "paused": 0}
    results = [turn.result for turn in threads.show("finished").transcript]
    assert [result.reason for result in results] == [None, "no_evidence", "blocked", None]
    assert "30 days" in results[0].citations[0].quote
    assert "policies/refunds.md" in {seen.source for seen in threads.replay("forked")[0].passages}
    assert threads.path("finished") == LOOP
    assert len(json.loads(threads.export("finished"))["steps"]) == 3 + 2 + 2 + len(LOOP)
    remembered = Threads(graph, "ann").memory()
    assert [preference.value for preference in remembered.preferences] == ["brief"]
    assert [episode.question for episode in remembered.episodes] == ["What is 2 + 3?"]


def test_they_can_be_resumed_forked_and_continued(graph, threads):
    assert threads.resume("paused").computed[0].value == 1081
    assert ask(graph, "Multiply that by 2", threads.fork("finished").thread_id)["computed"][-1]["value"] == 2162
    assert ask(graph, "Multiply that by 2", "finished", owner="ann")["computed"][-1]["value"] == 10


def test_a_later_format_is_refused_and_left_alone(graph, threads, tmp_path):
    graph.app.storage.database.execute(f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
    graph.app.storage.close()
    before = (tmp_path / DATABASE_FILE).read_bytes()
    with pytest.raises(QuothError, match="Upgrade quoth"):
        threads.list()
    assert (tmp_path / DATABASE_FILE).read_bytes() == before
