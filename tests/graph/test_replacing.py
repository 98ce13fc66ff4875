"""`nodes=`: a user's node in place of a built-in one."""

import pytest

from quoth import QuothError, Threads
from quoth.graph.diagram import draw
from quoth.graph.edges import NODES
from quoth.nodes.answer import answer
from quoth.testing import make_evidence
from tests.threads.asking import LOOP, SUM, ask, on


def signed(state, deps):
    update = answer(state, deps)
    return {**update, "answer": update["answer"] + " (the help desk)"}


def from_scratch(state, deps):
    return {"answer": "Ask the help desk."}


def whole_state(state, deps):
    return {**state, "answer": "Ask the help desk."}


@pytest.mark.parametrize("node", [signed, from_scratch, whole_state])
def test_threads_replay_and_the_diagram_work_with_another_answer_node(make_graph, node):
    graph = make_graph(nodes={"answer": node})
    ask(graph, SUM)
    out = graph.invoke({"messages": [SUM]}, on("t"))
    assert (out["status"], out["turn"]) == ("answered", 2)
    assert "the help desk" in out["answer"] and "the help desk" in out["messages"][-1].content
    threads = Threads(graph)
    thread = threads.show(threads.fork("t").thread_id)
    assert not thread.unfinished and [turn.result.answer for turn in thread.transcript] == [out["answer"]] * 2
    assert threads.path("t") == LOOP and "plan ==> answer" in draw(graph, path=threads.path("t"))


def test_every_node_can_be_wrapped(make_graph):
    seen = []

    def watched(name):
        return lambda state, deps: seen.append(name) or NODES[name](state, deps)

    graph = make_graph(nodes={name: watched(name) for name in NODES})
    graph.invoke({"question": "What is 1 + 1?"}, on("t"), interrupt_before=["act"])
    seen.clear()
    assert [ask(graph, question)["turn"] for question in (SUM, "")] == [1, 2]
    assert seen == [step.node for step in Threads(graph).replay("t")] == [*LOOP, "retrieve", "refuse"]


def test_a_wrapper_may_turn_an_answer_into_a_refusal(make_graph):
    def withheld(state, deps):
        return {**answer(state, deps), "reason": "not_answered", "message": "Ask a person."}

    graph = make_graph(nodes={"answer": withheld})
    out = graph.invoke({"messages": [SUM]}, on("t"))
    assert (out["status"], out["answer"], out["computed"], len(out["messages"])) == ("refused", "Ask a person.", [], 2)
    assert [turn.question for turn in Threads(graph).show("t").transcript] == [SUM]


def test_a_retrieve_node_need_only_give_evidence(make_graph):
    found = make_evidence("The ferry leaves the harbour at seven in the morning.", "ferry.md")
    graph = make_graph(nodes={"retrieve": lambda state, deps: {"evidence": found}})
    outs = [ask(graph, "When does the ferry leave the harbour?") for _ in range(2)]
    assert [(out["turn"], out["citations"][0]["source"]) for out in outs] == [(1, "ferry.md"), (2, "ferry.md")]
    assert Threads(graph).path("t") == ["retrieve", "plan", "answer"]


async def awaited(state, deps):
    return {}


@pytest.mark.parametrize(
    ("nodes", "said"),
    [
        ({"anser": signed}, "no node 'anser'"),
        ({"answer": "signed"}, "function of"),
        ({"answer": lambda state: {}}, "function of"),
        ({"answer": awaited}, "plain function"),
        ({"answer": lambda state, deps: None}, "returned NoneType"),
    ],
)
def test_what_cannot_be_a_node_is_an_error(make_graph, nodes, said):
    with pytest.raises(QuothError, match=said):
        ask(make_graph(nodes=nodes), SUM)
