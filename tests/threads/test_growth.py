"""What a turn costs in storage, however long its thread is."""

from tests.threads.asking import REFUNDS, REPAIRS, SUM, ask
from tests.threads.worker import light_graph

LARGEST_TURN = 150_000  # bytes, on average: docs/threads.md promises "under 150 KB on the sample corpus"


def stored_bytes(graph):
    [(pages, size)] = graph.app.storage.database.execute("SELECT * FROM pragma_page_count, pragma_page_size")
    return pages * size


def test_turn_200_costs_what_turn_20_does(sample_corpus, tmp_path):
    documents = {path.name: path.read_text() for path in (sample_corpus / "policies").glob("*.md")}
    instructions = []  # SQLite's, in tens: a measure of time that does not depend on the machine

    def cost_of_ten_turns():
        instructions.clear()
        before = stored_bytes(graph)
        for _ in range(10):
            ask(graph, REFUNDS)
        return stored_bytes(graph) - before, len(instructions)

    # Episodes are capped too, but by default they are still filling up at turn 20.
    with light_graph({"home": tmp_path, "max_episodes": 10}, documents) as graph:
        with graph.app.storage.database.connection() as connection:
            connection.set_progress_handler(lambda: instructions.append(1), 10)
        _, (early_bytes, early_work), *_, (late_bytes, late_work) = (cost_of_ten_turns() for _ in range(20))
    # docs/threads.md: "a late turn stores what an early one does". The tenth is for SQLite, which grows by pages.
    assert 0 < late_bytes < 1.1 * early_bytes
    assert 0 < late_work < 1.1 * early_work


def test_a_turn_with_real_evidence_and_a_full_history_is_small(make_graph):
    graph = make_graph(history_turns=6)
    asked = [REFUNDS, REPAIRS, SUM]
    for question in asked * 2:
        ask(graph, question)
    before = stored_bytes(graph)
    for question in asked:
        ask(graph, question)
    assert (stored_bytes(graph) - before) / len(asked) < LARGEST_TURN
