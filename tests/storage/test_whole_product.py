"""The real graph with everything stored in PostgreSQL, reached directly and through PgBouncer in transaction mode."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from quoth import Threads, grid
from quoth.grids.run import GridRun
from quoth.storage.grids import CellMark
from tests.planners.chat.scripts import QUESTION, WINDOW, choose, scripted
from tests.threads.asking import ask, questions

DOCUMENTS = {
    "shop.md": f"# Refunds\n\n{WINDOW}\n",
    "outlet.md": "# Refunds\n\nRefunds are possible for 7 days after delivery.\n",
}


@pytest.fixture
def corpus(tmp_path):
    (folder := tmp_path / "docs").mkdir()
    for name, text in DOCUMENTS.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture(params=["direct", "pooled"])
def replica(request, make_graph, corpus, postgres_url):
    """Each call is another replica. The pool has one session, so anything that needs two at once would hang."""
    url = request.getfixturevalue("pgbouncer").url("single") if request.param == "pooled" else postgres_url
    return lambda **given: make_graph(corpus=corpus, postgres_url=url, **given)


def test_file_limits_marks_and_a_chat_model_hold_across_replicas(replica, corpus, monkeypatch):
    monkeypatch.setattr("quoth.documents.limits.TEXT_BYTES", 500)
    (corpus / "huge.md").write_text("Refunds are possible for 99 days after delivery. " * 20)
    model = scripted(choose("7 days"))
    chatting, plain = replica(model=model, consult="always"), replica()

    first = ask(chatting, QUESTION, options={"files": ["outlet.md"]})
    assert (first["decided_by"], first["only_in"]) == ("chat-model", ["outlet.md"])
    assert [each["source"] for each in first["citations"]] == ["outlet.md"]
    assert WINDOW not in model.prompts[0][-1].text
    second = ask(plain, QUESTION, options={"files": ["shop.md"]})
    assert (second["turn"], second["answer"]) == (2, f"{WINDOW} [1]")
    assert "Split it" in plain.app.folder_index.refresh().skipped["huge.md"]

    Threads(plain).mark("t", 1, "right"), Threads(chatting).mark("t", 2, "wrong")
    assert {turn: mark.verdict for turn, mark in Threads(plain).marks("t").items()} == {1: "right", 2: "wrong"}
    assert "outlet.md" in Threads(chatting).export_marks()
    Threads(chatting).delete("t")
    assert Threads(plain).list() == [] and Threads(plain).export_marks() == ""


def test_replicas_that_start_together_over_a_small_pool_lose_no_turn_and_no_cell(
    pgbouncer, make_graph, corpus, chroma_url
):
    shared = {"corpus": corpus, "postgres_url": pgbouncer.url("transaction"), "chroma_url": chroma_url}
    graphs = [make_graph(**shared, store_timeout=30) for _ in range(3)]
    starting_line = threading.Barrier(6)

    def client(number):
        graph = graphs[number % 3]
        starting_line.wait()
        assert "days" in ask(graph, QUESTION, f"own{number}")["answer"]
        ask(graph, f"What is {number} + 1?", "shared")
        return grid(graph, QUESTION).grid_id

    with ThreadPoolExecutor(6) as pool:
        (grid_id,) = set(pool.map(client, range(6)))

    thread = Threads(graphs[0]).show("shared")
    assert [turn.turn for turn in thread.transcript] == [1, 2, 3, 4, 5, 6] and len({*questions(thread)}) == 6
    GridRun.saved(graphs[1].app, grid_id).mark("shop.md", QUESTION, CellMark(verdict="right"))
    outlet, shop = (row.cells[0] for row in GridRun.saved(graphs[2].app, grid_id).record().rows)
    assert "7 days" in outlet.answer and "30 days" in shop.answer and shop.mark.verdict == "right"
    graphs[0].app.storage.grids.delete("local", grid_id)
    assert graphs[1].app.storage.grids.summaries("local") == []
