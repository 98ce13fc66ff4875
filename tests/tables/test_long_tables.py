"""Tables too long to quote, or to parse for every question."""

import gc
from collections import Counter

import pytest

from quoth import build_graph
from quoth.questions.query import Query
from quoth.tables import cache, labels, names, table
from quoth.tables.amounts import read_amount
from quoth.tables.skill import cells_asked, table_request
from quoth.testing.in_memory import MemoryIndex


def inventory(rows):
    lines = [f"P-{1000 + n},Shelf {n % 7},Keeper{n},{3 * n + 1},{n}.25\n" for n in range(1, rows + 1)]
    return "Part,Location,Owner,Stock,Price\n" + "".join(lines)


class Watched(MemoryIndex):
    """Counts the rows that are read by place."""

    def __init__(self, documents):
        super().__init__(documents)
        self.read = Counter()

    def block(self, source, block):
        self.read["rows"] += len(rows := super().block(source, block))
        return rows


def test_a_long_sum_takes_in_every_row_and_cites_the_range(ask):
    reply = ask({"parts.csv": inventory(600)}, "What is the total stock on Shelf 3?")
    assert reply.value == sum(3 * n + 1 for n in range(3, 601, 7))
    assert reply.shown == ["P-1003", "Shelf 3", "10", "P-1598", "Shelf 3", "1795"]
    assert reply.note.startswith("86 of 600 rows counted (Location is Shelf 3), lines 2-601.")


def test_a_look_up_does_not_load_the_table_and_a_count_loads_it_once(ask):
    index = Watched({"parts.csv": inventory(601)})
    assert ask(index, "What is the price of P-1550?").shown == ["P-1550", "550.25"]
    assert index.read["rows"] == 0
    assert ask(index, "How many parts are there?").value == 601
    assert ask(index, "Which part has the highest price?").shown == ["P-1601", "601.25"]
    assert index.read["rows"] == 601


def test_a_filtered_sum_reads_only_the_names_and_figures_that_it_needs(ask, monkeypatch):
    named, figures = [], []
    monkeypatch.setattr(names, "terms_of", lambda text: named.append(text) or labels.terms_of(text))
    monkeypatch.setattr(table, "read_amount", lambda text, mark: figures.append(text) or read_amount(text, mark))
    assert ask({"parts.csv": inventory(603)}, "What is the total stock of Keeper577 and Keeper578?").value == 3467
    assert {text for text in named if text.startswith(("Keeper", "P-"))} == {"Keeper577", "Keeper578"}
    assert sorted(figures) == ["1732", "1735"]


@pytest.mark.parametrize("is_on", [True, False])
def test_the_garbage_collector_is_left_as_it_was_even_after_a_fault(ask, is_on):
    index = MemoryIndex({"parts.csv": inventory(33)})
    index.block = lambda *_: 1 / 0
    (gc.enable if is_on else gc.disable)()
    try:
        with pytest.raises(ZeroDivisionError):
            ask(index, "How many parts are there?")
        assert gc.isenabled() is is_on
    finally:
        gc.enable()


def test_a_look_up_of_many_rows_says_how_many_there_are(ask):
    reply = ask({"parts.csv": inventory(602)}, "Which parts are on Shelf 2?")
    assert reply.note.startswith("86 of 602 rows")
    assert reply.note.endswith("12 quoted.")


def test_a_changed_file_is_parsed_again(ask):
    assert ask({"parts.csv": inventory(5)}, "How many parts are there?").value == 5
    assert ask({"parts.csv": inventory(6)}, "How many parts are there?").value == 6


def test_the_cache_is_bounded(ask, monkeypatch):
    monkeypatch.setattr(cache, "CACHED_CELLS", 700)
    first, second = Watched({"parts.csv": inventory(31)}), Watched({"parts.csv": inventory(32)})
    for index in (first, second, first):
        ask(index, "How many parts are there?")
    assert first.read["rows"] == 2 * 31


@pytest.mark.parametrize(("question", "wanted"), [("How many parts are there?", True), ("Why count parts?", False)])
def test_a_question_for_words_is_not_put_to_tables(question, wanted):
    assert (table_request(Query(question)) is not None) is wanted


def test_of_a_wordy_row_only_the_cells_asked_for_are_shown():
    notes = "Read the chapter and bring your answers to the seminar. " * 5
    index = MemoryIndex({"plan.csv": f"Week,Topic,Room,Homework\nOne,Tides,B12,{notes}\nTwo,Winds,C3,None\n"})
    long, short = index.passages("plan.csv")
    assert cells_asked(Query("In which room is the class on tides?"), long) == [0, 1, 2]
    assert cells_asked(Query("What is the homework for tides?"), long) == [0, 1, 3]
    assert not cells_asked(Query("In which room is the class on winds?"), short)


def test_through_the_graph(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "parts.csv").write_text(inventory(200))
    questions = [
        "Who is the owner of part P-1180?",
        "What is the difference in stock between P-1180 and P-1020?",
        "How many parts are on Shelf 4?",
    ]
    with build_graph(corpus=tmp_path / "docs", home=tmp_path / "home") as graph:
        found, worked, counted = (
            graph.invoke({"question": question}, {"configurable": {"thread_id": f"t{at}"}})
            for at, question in enumerate(questions)
        )
    assert [citation["lines"] for citation in found["citations"]] == [[1, 1], [181, 181]]
    assert "Owner: Keeper180" in found["answer"]
    assert worked["computed"] == [{"expression": "541 - 61", "value": 480}]
    assert [citation["lines"] for citation in worked["citations"]] == [[1, 1], [21, 21], [181, 181]]
    assert counted["computed"][-1]["value"] == 29
    assert "29 of 200 rows counted" in counted["answer"]
