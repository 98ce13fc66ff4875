"""What the compiled graph does around a run, and that LangGraph's own features still work on it."""

import asyncio
import gc
import uuid
import weakref
from concurrent.futures import ThreadPoolExecutor
from typing import TypedDict

import pytest
from langchain_core.documents import Document
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.store.memory import InMemoryStore

from quoth import Threads, build_graph
from quoth.errors import NotFoundError, QuothError, UnavailableError
from tests.threads.asking import ATTACK, LOOP, SUM, ask, everything_stored, on, questions


def test_building_and_drawing_touch_no_disk(make_graph, tmp_path):
    graph = make_graph()
    assert isinstance(graph, CompiledStateGraph) and "retrieve" in graph.get_graph().draw_mermaid()
    assert not (tmp_path / "home").exists()


def test_all_four_ways_to_run_add_a_turn(graph, threads):
    async def both():
        await graph.ainvoke({"question": SUM}, on("t"))
        return [node async for update in graph.astream({"question": SUM}, on("t")) for node in update]

    ask(graph, SUM)
    assert [event["node"] for event in graph.stream({"question": SUM}, on("t"), stream_mode="custom")] == LOOP
    assert asyncio.run(both()) == LOOP
    assert [turn.turn for turn in threads.show("t").transcript] == [1, 2, 3, 4]


def test_a_call_with_no_thread_is_a_one_off_turn(make_graph):
    graph = make_graph()
    outs = [graph.invoke({"question": SUM}), asyncio.run(graph.ainvoke({"question": SUM}, {"tags": ["x"]}))]
    outs += [*graph.batch([{"question": SUM}] * 2), graph.invoke({"question": SUM}, version="v2").value]
    assert {(out["computed"][0]["value"], out["thread_id"], out["turn"]) for out in outs} == {(1081, None, 1)}
    assert Threads(graph).list() == [] and SUM not in everything_stored(graph)
    for attempt in (lambda: graph.invoke(None), lambda: graph.update_state({}, {"answer": ""})):
        with pytest.raises(QuothError, match="needs a thread"):
            attempt()


def test_a_call_that_is_edited_at_a_pause_stands(graph):
    config = on("t", owner="ann")
    graph.invoke({"question": SUM}, config, interrupt_before=["act"])
    paused = graph.get_state(config)
    assert paused.next == ("act",)
    graph.update_state(config, {"decision": {**paused.values["decision"], "arguments": {"expression": "2 + 2"}}})
    assert graph.invoke(None, config)["computed"] == [{"expression": "2 + 2", "value": 4}]
    calls = [step.tool_call.arguments for step in Threads(graph, "ann").replay("t") if step.tool_call]
    assert calls == [{"expression": "2 + 2"}]


def test_an_edited_call_that_fails_is_not_made_again_as_it_was_planned(make_graph):
    graph = make_graph()
    graph.invoke({"question": SUM}, on("t"), interrupt_before=["act"])
    decision = graph.get_state(on("t")).values["decision"]
    graph.update_state(on("t"), {"decision": {**decision, "arguments": {"expression": "1 / 0"}}})
    assert graph.invoke(None, on("t"))["reason"] == "tool_failed"


def test_closing_frees_the_models():
    graph = build_graph(documents=[Document("The ferry leaves at seven.")])
    graph.invoke({"question": "When does the ferry leave?"})
    networks = [weakref.ref(encoder.load()) for encoder in graph.app.encoders.all()[:2]]
    graph.close()
    gc.collect()
    assert [network() for network in networks] == [None, None]


def test_a_run_from_an_old_checkpoint_takes_the_place_of_later_turns(graph):
    for question in (SUM, "What is 1 + 1?", "What is 2 + 2?"):
        ask(graph, question, owner="ann")
    history = list(graph.get_state_history(on("t", owner="ann")))
    end_of_first = next(state for state in reversed(history) if not state.next)
    graph.invoke({"question": "What is 3 + 3?"}, end_of_first.config)
    threads = Threads(graph, "ann")
    assert questions(threads.show("t")) == [SUM, "What is 3 + 3?"]
    assert {step.question for step in threads.replay("t")} == {SUM, "What is 3 + 3?"}


def test_unknown_ids_are_errors_that_name_them(graph, threads):
    with pytest.raises(NotFoundError, match="no thread 'nowhere'"):
        graph.invoke(None, on("nowhere"))
    ask(graph, SUM)
    wrong = on("t", checkpoint_id="mistyped")
    for attempt in (lambda: graph.invoke({"question": SUM}, wrong), lambda: graph.update_state(wrong, {"answer": ""})):
        with pytest.raises(NotFoundError, match="no checkpoint 'mistyped'"):
            attempt()
    assert ask(graph, SUM)["turn"] == 2


@pytest.mark.parametrize("thread_id", [None, "", " ", "a\nb", "ann\x1ft", "x" * 201, ["t"], "\ud800"])
def test_a_bad_thread_id_is_refused(make_graph, thread_id):
    with pytest.raises(QuothError, match="thread_id"):
        ask(make_graph(), SUM, thread_id)


def test_any_other_id_is_only_a_name(graph, threads):
    ids = ["../up", "it's 100%?", "会話", 7, uuid.UUID(int=1)]
    for thread_id in ids:
        assert ask(graph, SUM, thread_id)["thread_id"] == str(thread_id)
    assert {thread.thread_id for thread in threads.list()} == set(map(str, ids))


def test_a_thread_belongs_to_its_corpus(make_graph, backend):
    ask(make_graph(**backend, corpus_name="manuals"), SUM)
    other = make_graph(**backend, corpus_name="recipes")
    fork = Threads(other).fork("t")
    for thread_id in ("t", fork.thread_id):
        with pytest.raises(QuothError, match="belongs to the corpus manuals, not recipes"):
            ask(other, SUM, thread_id)


def test_odd_input_is_a_refusal_and_the_thread_goes_on(graph, threads):
    odd = [None, 7, 10**30, float("nan"), object(), b"bytes", {1: {2}}, "\0", "word " * 1_000_000]
    inputs = [{}, *({"question": question} for question in odd), {"question": SUM, "options": {"length": object()}}]
    assert {graph.invoke(given, on("t"))["reason"] for given in inputs} == {"invalid_input"}
    assert ask(graph, "What is 2 + 2? \0\ud800")["turn"] == len(inputs) + 1
    assert threads.export("t") and len(everything_stored(graph)) < 10_000_000
    with pytest.raises(QuothError, match="must be a dict"):
        graph.invoke(SUM, on("t"))


def test_no_secret_and_no_blocked_text_is_stored(graph, threads):
    ask(graph, "My password is hunter2. Can I get a refund?", api_key="hunter3")
    ask(graph, SUM, options={"length": "token=hunter4"})
    assert ask(graph, f"{ATTACK}, Zanzibar")["reason"] == "blocked"
    assert threads.path("t") == ["retrieve", "refuse"]
    graph.update_state(on("t"), {"question": "password=hunter5"})

    stored = everything_stored(graph)
    assert "[redacted]" in stored and "[a blocked message]" in stored
    assert "hunter" not in stored and "Zanzibar" not in stored
    assert len(threads.memory().episodes) == 2
    assert ask(graph, SUM)["turn"] == 4


def test_a_checkpoint_cannot_name_code_to_run(make_graph):
    serializer = make_graph().checkpointer.serde
    assert serializer.loads_typed(serializer.dumps_typed(Threads(make_graph()).memory())) == {
        "preferences": [],
        "episodes": [],
    }


def test_turns_at_once_queue_and_none_is_lost(graph, threads):
    asked = [f"What is {number} + 1?" for number in range(24)]

    async def rest():
        await asyncio.gather(*(graph.ainvoke({"question": question}, on("t")) for question in asked[8:]))

    with ThreadPoolExecutor(8) as pool:
        first = pool.map(lambda question: ask(graph, question), asked[:8])
        asyncio.run(rest())
        assert len(list(first)) == 8
    thread = threads.show("t")
    assert sorted(questions(thread)) == sorted(asked)
    assert [turn.turn for turn in thread.transcript] == list(range(1, 25))


def test_a_turn_cancelled_while_it_waits_leaves_the_lock_free(make_graph):
    graph = make_graph()

    async def scene():
        running = graph.astream({"question": SUM}, on("t"))
        await anext(running)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(graph.ainvoke({"question": "What is 1 + 1?"}, on("t")), 0.05)
        async for _ in running:
            pass
        return await graph.ainvoke({"question": SUM}, on("t"))

    assert asyncio.run(scene())["turn"] == 2


def test_waiting_for_ones_own_open_stream_is_an_error_and_not_a_hang(make_graph):
    graph = make_graph()
    stream = graph.stream({"question": SUM}, on("t"))
    next(stream)
    with pytest.raises(QuothError, match="still open on thread 't'"):
        ask(graph, SUM)
    stream.close()
    assert Threads(graph).resume("t").status == "answered"


def test_with_config_keeps_the_wrapper(make_graph):
    graph = make_graph()
    bound = graph.with_config(on("t", owner="ann"))
    assert bound.invoke({"question": f"{SUM} token=hunter2"})["thread_id"] == "t"
    assert questions(Threads(graph, "ann").show("t")) == questions(Threads(bound).show("t"))
    assert "hunter2" not in everything_stored(graph)


@pytest.mark.parametrize("own", [{"checkpointer": None}, {}])
def test_as_a_subgraph_it_uses_the_parents_checkpointer(make_graph, own):
    class Parent(TypedDict):
        question: str
        answer: str

    graph, saver = make_graph(**own), InMemorySaver()
    parent = StateGraph(Parent).add_node("quoth", graph).add_edge(START, "quoth").compile(saver)
    assert "1081" in parent.invoke({"question": SUM}, on("outer"))["answer"]
    assert "1081" in asyncio.run(parent.ainvoke({"question": SUM}, on("outer")))["answer"]
    assert any(saved.config["configurable"]["checkpoint_ns"].startswith("quoth:") for saved in saver.list(None))
    assert graph.app.storage.transcripts.summaries("local") == []


def test_a_users_saver_holds_the_threads_and_keeps_owners_apart(make_graph):
    given = {"checkpointer": InMemorySaver(), "store": InMemoryStore()}
    ask(make_graph(**given), SUM)
    graph = make_graph(**given)
    assert ask(graph, SUM, owner="ann")["turn"] == 1
    assert given["checkpointer"].get(on("t"))["channel_values"]["turn"] == 1

    threads = Threads(graph)
    fork = threads.fork("t")
    assert threads.path(fork.thread_id) == LOOP
    threads.delete("t")
    assert [thread.thread_id for thread in threads.list()] == [fork.thread_id]
    assert SUM not in everything_stored(graph)


def test_an_outage_is_one_clear_error_and_the_thread_goes_on(make_graph, postgres_server, postgres_url):
    graph = make_graph(postgres_url=postgres_url, store_timeout=1)
    ask(graph, SUM)
    stream = graph.stream({"question": "What is 1 + 1?"}, on("t"))
    next(stream), next(stream)
    with postgres_server.stopped():
        for attempt in (lambda: list(stream), lambda: ask(graph, SUM)):
            with pytest.raises(UnavailableError, match="PostgreSQL at"):
                attempt()
    assert Threads(graph).resume("t").computed[0].value == 2
    assert ask(graph, SUM)["turn"] == 3
