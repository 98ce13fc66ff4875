"""Marks on turns, searching and paging the list, and threads that were damaged or interrupted."""

import json
import stat

import pytest

from quoth import Threads, evaluate
from quoth.errors import NotFoundError, QuothError
from quoth.threads.export import write_private
from tests.threads.asking import ATTACK, SUM, ask, everything_stored, on
from tests.threads.worker import light_graph

KETTLES = "What do kettles boil?"
DOCUMENTS = {"a.md": "Kettles boil water on the stove.", "b.md": "Teapots are warmed before use. They hold six cups."}


@pytest.fixture
def graph(backend):
    with light_graph(backend, DOCUMENTS) as graph:
        yield graph


def test_a_mark_is_its_owners_and_goes_with_its_turn(graph, threads):
    ask(graph, SUM), ask(graph, SUM, owner="ann")
    threads.mark("t", 1, "wrong"), threads.mark("t", 1, "right")
    assert threads.marks("t")[1].verdict == "right"
    assert Threads(graph, "ann").marks("t") == threads.marks(threads.fork("t").thread_id) == {}
    assert Threads(graph, "ann").export_marks() == threads.export_marks("another corpus") == ""
    threads.mark("t", 1, None)
    assert threads.marks("t") == {}
    threads.mark("t", 1, "right"), threads.delete("t")
    assert graph.app.storage.database.execute("SELECT * FROM quoth_marks") == []


def test_a_mark_that_makes_no_sense_is_refused(graph, threads):
    ask(graph, SUM), ask(graph, ATTACK)
    for turn, verdict, nearest in [(1, "good", None), (1, "wrong", 1), (2, "right", None), (3, "right", None)]:
        with pytest.raises(QuothError):
            threads.mark("t", turn, verdict, nearest)
    assert threads.marks("t") == {}


def test_marks_become_cases_that_pass_and_fail_as_they_were_marked(graph, threads):
    asked = {"right": KETTLES, "sum": SUM, "wrong": KETTLES, "refused": "Who won the chess olympiad?"}
    for name, question in asked.items():
        ask(graph, question, name, {"strictness": 0.4, "length": "brief"})
        threads.mark(name, 1, "wrong" if name == "wrong" else "right")
    missed = ask(graph, "Which dishwasher programme suits teapots?", "missed")
    threads.mark("missed", 1, "wrong", 1 + [near["source"] for near in missed["nearest"]].index("b.md"))

    cases = [json.loads(line) for line in threads.export_marks().splitlines()]
    assert (cases[0]["options"], cases[1]["number"], cases[4]["sources"]) == ({"length": "brief"}, 1081, ["b.md"])
    report = evaluate(graph, cases)
    assert [case.verdict for case in report.cases] == ["pass", "pass", "known wrong answer", "pass", "refused"]
    assert f"strictness {report.best_strictness:g} (few cases" in str(report)


def test_a_case_asks_each_turn_with_the_options_that_it_had(graph, threads):
    ask(graph, KETTLES, options={"files": ["a.md"], "strictness": 0.1})
    threads.remember("length", "brief")
    ask(graph, "Tell me about teapots", options={"files": ["b.md"]})
    threads.mark("t", 2, "right")
    case = json.loads(threads.export_marks())
    assert case["history_options"] == [{"files": ["a.md"], "strictness": 0.1}]
    assert case["options"] == {"files": ["b.md"], "length": "brief"}

    # An older export has no `history_options`, and its `options` still hold for every turn.
    older = {"history": "What is 6 * 7?", "question": "Multiply that by 3", "answer": 126}
    turned_away = older | {"history_options": {"files": ["absent.md"]}}
    assert [each.passed for each in evaluate(graph, [older, turned_away]).cases] == [True, False]
    with pytest.raises(QuothError, match="an entry for each"):
        evaluate(graph, case | {"history": []})


def test_threads_are_searched_in_any_question_and_paged(graph, threads):
    for name, questions in {"a": [SUM, "Wie groß ist das ÖL-Fass?"], "b": ["What is 100% of 3?"], "c": [SUM]}.items():
        for question in questions:
            ask(graph, question, name)

    def found(*limit, **conditions):
        return "".join(summary.thread_id for summary in threads.list(*limit, **conditions))

    assert [found(query=query) for query in ("öl 47", "%", "what", "_", "\0")] == ["a", "b", "cba", "", ""]
    assert [found(2), found(2, offset=2), found(1, offset=1, query="47")] == ["cb", "a", "a"]


def test_an_interrupted_first_question_names_its_thread(graph, threads):
    graph.invoke({"question": f"{KETTLES} password=hunter2hunter2"}, on("t"), interrupt_before=["plan"])
    (summary,) = threads.list(query="kettles")
    assert summary.title == summary.open_question
    assert summary.title.startswith(KETTLES)
    assert "hunter2" not in everything_stored(graph)
    ask(graph, KETTLES)
    assert (threads.show("t").title, threads.show("t").open_question) == (KETTLES, None)


def test_a_thread_with_values_cut_off_is_listed_shown_and_deleted(graph, threads):
    ask(graph, SUM), ask(graph, KETTLES)
    database = graph.app.storage.database
    database.execute("UPDATE quoth_turns SET record = SUBSTR(record, 1, 40), finished_at = '20' WHERE turn = 1")
    database.execute("UPDATE quoth_threads SET updated_at = SUBSTR(updated_at, 1, 6)")
    assert [summary.turns for summary in threads.list()] == [2]
    assert [turn.result.status for turn in threads.show("t").transcript] == ["error", "answered"]
    assert "damaged" in threads.export("t", "markdown")
    threads.delete("t")
    with pytest.raises(NotFoundError):
        threads.show("t")


def test_an_export_is_private_and_has_no_direction_overrides(tmp_path):
    with light_graph({"home": tmp_path}, {"a.md": "Kettles boil \u202ewater\u2066 fast."}) as graph:
        ask(graph, KETTLES)
        write_private(tmp_path / "t.md", Threads(graph).export("t", "markdown"))
    assert (tmp_path / "t.md").read_text().count("Kettles boil water fast.") == 1
    assert stat.S_IMODE((tmp_path / "t.md").stat().st_mode) == 0o600
    with pytest.raises(QuothError, match="another file"):
        write_private(tmp_path / "t.md", "")
