"""`Threads`, on SQLite and on PostgreSQL."""

import json
import shutil
from datetime import timedelta

import pytest
from markdown_it import MarkdownIt

from quoth import Result, Threads, build_graph
from quoth.errors import NotFoundError, QuothError
from tests.threads.asking import ATTACK, LOOP, REFUNDS, REPAIRS, SUM, ask, everything_stored, on, questions


def test_the_transcript_is_whole_after_a_restart_while_the_conversation_is_capped(make_graph, backend):
    asked = [f"What is {number} + 1?" for number in range(5)]
    first = make_graph(**backend, history_turns=2)
    records = [Result.model_validate(ask(first, question)) for question in asked]
    ask(first, SUM, "other")

    graph = make_graph(**backend)
    threads = Threads(graph)
    assert [(thread.thread_id, thread.turns, thread.title) for thread in threads.list()] == [
        ("other", 1, SUM),
        ("t", 5, asked[0]),
    ]
    assert len(threads.list(limit=1)) == 1
    assert [turn.result for turn in threads.show("t").transcript] == records
    assert [said["question"] for said in graph.get_state(on("t")).values["conversation"]] == asked[-2:]


def test_replay_shows_what_each_node_saw_and_changes_nothing(graph, threads):
    quoted = ask(graph, REFUNDS)
    ask(graph, SUM)
    before = everything_stored(graph)
    steps = threads.replay("t")
    assert everything_stored(graph) == before

    assert [(step.turn, step.node) for step in steps] == [
        *((1, node) for node in ("retrieve", "plan", "answer")),
        *((2, node) for node in LOOP),
    ]
    assert [(step.decision, step.seconds) for step in steps[:3]] == [
        (event["decision"], event["seconds"]) for event in quoted["trace"]
    ]
    assert steps[0].question == REFUNDS and steps[0].queries
    assert any(seen.source == "policies/refunds.md" and seen.scores for seen in steps[0].passages)
    [call] = [step.tool_call for step in steps if step.tool_call]
    assert call.tool == "calculator" and "1081" in call.output
    assert threads.replay("t", 1) == steps[:3]
    assert threads.path("t") == threads.path("t", 2) == LOOP


def test_a_fork_goes_on_from_its_turn_and_outlives_the_original(graph, threads):
    for question in ("What is 2 + 3?", "What is 100 + 1?"):
        ask(graph, question)
    original = threads.show("t")
    fork = threads.fork("t", 1)
    assert (fork.turns, fork.forked_from, fork.forked_at_turn) == (1, "t", 1)

    followed = ask(graph, "Multiply that by 3", fork.thread_id)
    assert (followed["turn"], followed["computed"][-1]["value"]) == (2, 15)
    assert threads.show("t") == original
    threads.delete("t")
    assert {turn.result.thread_id for turn in threads.show(fork.thread_id).transcript} == {fork.thread_id}
    assert threads.path(fork.thread_id, 1) == LOOP


def test_a_fork_never_overwrites_a_thread(graph, threads):
    ask(graph, SUM)
    assert threads.fork("t", new_id="copy").thread_id == "copy"
    with pytest.raises(QuothError, match="already a thread 'copy'"):
        threads.fork("t", new_id="copy")


def test_a_paused_turn_is_shown_and_resumed(graph, threads):
    graph.invoke({"question": SUM}, on("t"), interrupt_before=["act"])
    assert threads.show("t").unfinished
    assert [step.node for step in threads.replay("t", 1)] == ["retrieve", "plan"]
    assert threads.resume("t").computed[0].value == 1081
    assert threads.path("t") == LOOP and not threads.show("t").unfinished
    with pytest.raises(QuothError, match="no unfinished turn"):
        threads.resume("t")


def test_a_new_question_replaces_an_interrupted_turn(graph, threads):
    graph.invoke({"question": SUM, "options": {"length": "full"}}, on("t"), interrupt_before=["act"])
    graph.invoke({"question": "What is 2 + 2?"}, on("t"))
    assert questions(threads.show("t")) == ["What is 2 + 2?"]
    assert {(step.question, step.choices["length"]) for step in threads.replay("t")} == {("What is 2 + 2?", "auto")}


@pytest.mark.parametrize("stopped_before", ["retrieve", "act"])
def test_an_interrupted_turn_leaves_no_gap_and_no_steps_behind(make_graph, stopped_before):
    graph = make_graph()
    for question in ("What is 2 + 2?", ATTACK):
        graph.invoke({"question": SUM}, on("t"), interrupt_before=[stopped_before])
        ask(graph, question)
    threads = Threads(graph)
    assert [turn.turn for turn in threads.show("t").transcript] == [1, 2]
    assert {(step.turn, step.question) for step in threads.replay("t")} == {
        (1, "What is 2 + 2?"),
        (2, "[a blocked message]"),
    }
    assert threads.path("t", 2) == ["retrieve", "refuse"]


def test_rerun_shows_what_a_changed_document_changes(sample_corpus, tmp_path):
    corpus = shutil.copytree(sample_corpus / "policies", tmp_path / "corpus")
    with build_graph(corpus=corpus, home=tmp_path / "home") as graph:
        ask(graph, REFUNDS, options={"length": "brief"})
        ask(graph, ATTACK)
        ask(graph, SUM)
        (corpus / "refunds.md").write_text((corpus / "refunds.md").read_text().replace("30 days", "145 days"))
        threads = Threads(graph)
        original, rerun = threads.show("t"), threads.rerun("t")

        assert [(turn.turn, turn.changed) for turn in rerun.turns] == [(1, ["answer", "citations"]), (3, [])]
        assert "30 days" in rerun.turns[0].before.answer and "145 days" in rerun.turns[0].after.answer
        assert threads.replay(rerun.thread_id)[0].choices["length"] == "brief"
        assert threads.show("t") == original


def test_export_gives_json_and_markdown_in_which_text_stays_text(make_graph):
    graph, hostile = make_graph(), "<img src=x> ![a](http://example.org/a) **b** \x1b[31m refund?\n# c"
    ask(graph, REFUNDS)
    ask(graph, hostile)
    exported = json.loads(Threads(graph).export("t"))
    assert exported["format"] == 1 and exported["steps"][0]["node"] == "retrieve"
    assert [turn["question"] for turn in exported["transcript"]] == [REFUNDS, hostile]

    page = MarkdownIt().render(Threads(graph).export("t", "markdown"))
    assert "policies/refunds.md:5-6" in page and "**30 days**" in page
    assert not any(markup in page for markup in ("<img", "<strong>", "\x1b")) and page.count("<h1>") == 1


def test_delete_removes_the_text_and_the_episodes(graph, threads):
    ask(graph, SUM, "kept")
    for number in range(8):
        ask(graph, f"What is {number} + 987654321?", "gone")
        ask(graph, SUM, "kept")
    ask(graph, f"{REPAIRS} Zanzibar", "gone")
    assert "Zanzibar" in everything_stored(graph)
    threads.delete("gone")

    assert not any(text in everything_stored(graph) for text in ("Zanzibar", "987654321", "Fellside"))
    assert {episode.thread_id for episode in threads.memory().episodes} == {"kept"}
    assert threads.show("kept").turns == 9
    assert ask(graph, SUM, "gone")["turn"] == 1


def test_delete_gives_the_disk_back(make_graph, tmp_path):
    def used():
        return sum(path.stat().st_size for path in (tmp_path / "home").rglob("*") if path.is_file())

    graph = make_graph()
    for _ in range(20):
        ask(graph, SUM)
    graph.app.storage.close()
    full = used()
    Threads(graph).delete("t")
    assert used() < full / 4
    assert not list((tmp_path / "home" / "locks").iterdir())


def test_prune_deletes_only_this_owners_old_threads(graph, threads):
    for thread_id, owner in (("old", "local"), ("new", "local"), ("old", "ann")):
        ask(graph, SUM, thread_id, owner=owner)
    graph.app.storage.database.execute(
        "UPDATE quoth_threads SET updated_at = '2020-01-01T00:00:00+00:00' WHERE thread_id = 'old'"
    )
    assert [thread.thread_id for thread in threads.prune(timedelta(days=30), dry_run=True)] == ["old"]
    assert [thread.thread_id for thread in threads.prune(timedelta(days=30))] == ["old"]
    assert [thread.thread_id for thread in threads.list()] == ["new"]
    assert Threads(graph, "ann").show("old").turns == 1


def test_another_owners_thread_looks_like_an_unknown_one(graph):
    ask(graph, SUM, "shared-name", owner="ann")
    checkpoint_id = graph.get_state(on("shared-name", owner="ann")).config["configurable"]["checkpoint_id"]
    for other in ("bob", "Ann", "local"):
        threads = Threads(graph, other)
        assert threads.list() == [] and threads.memory().episodes == []
        for operation in ("show", "replay", "rerun", "path", "fork", "resume", "export", "delete"):
            with pytest.raises(NotFoundError, match="no thread 'shared-name'"):
                getattr(threads, operation)("shared-name")
        assert not graph.get_state(on("shared-name", owner=other)).values
        assert not list(graph.checkpointer.list({"configurable": {"owner": other}}))
        with pytest.raises(NotFoundError):
            ask(graph, SUM, "shared-name", owner=other, checkpoint_id=checkpoint_id)

    assert ask(graph, "What is 2 + 2?", "shared-name", owner="bob")["turn"] == 1
    Threads(graph, "bob").delete("shared-name")
    assert questions(Threads(graph, "ann").show("shared-name")) == [SUM]


def test_an_unknown_turn_is_named(graph, threads):
    ask(graph, SUM)
    for operation in (threads.replay, threads.fork, threads.path):
        with pytest.raises(NotFoundError, match=r"no turn 7\. Its last finished turn is 1"):
            operation("t", 7)


def test_a_preference_holds_in_every_thread_unless_the_turn_chooses(make_graph):
    graph = make_graph()
    Threads(graph).remember("length", "full")
    full, brief = ask(graph, REFUNDS, "one"), ask(graph, REFUNDS, "two", options={"length": "brief"})
    assert len(full["answer"]) > len(brief["answer"])
    assert Threads(graph).replay("one")[0].choices["length"] == "full"
    ask(graph, REFUNDS, owner="ann")
    assert Threads(graph, "ann").replay("t")[0].choices["length"] == "auto"
