"""`messages` in and out, alone and under a parent graph."""

import asyncio
import operator
from typing import Annotated, TypedDict

import pytest
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from pydantic import BaseModel

from quoth import QuothError, Result, Threads, as_tool
from quoth.nodes.answer import answer
from quoth.nodes.state import KEPT_MESSAGES
from tests.threads.asking import ATTACK, LOOP, REFUNDS, SUM, ask, everything_stored, on, questions

TRIPLE = "multiply that by 3"


def say(graph, *messages, thread="t"):
    return graph.invoke({"messages": list(messages)}, on(thread))


def test_the_last_human_message_is_asked_and_the_reply_carries_the_citations(graph, threads):
    out = say(graph, SystemMessage("Be kind."), HumanMessage(REFUNDS, id="asked"))
    asked, reply = out["messages"]
    assert out.keys() == {*Result.model_fields, "messages"}
    assert (asked.id, asked.content, type(reply)) == ("asked", REFUNDS, AIMessage)
    assert "30 days" in reply.content and "[1] policies/refunds.md:5" in reply.content
    assert reply.response_metadata["citations"] == out["citations"] != []
    assert graph.get_state(on("t")).values["messages"] == out["messages"]
    assert questions(threads.show("t")) == [REFUNDS] and threads.replay("t")[0].question == REFUNDS


@pytest.mark.parametrize(
    "messages",
    [
        SUM,
        ("user", SUM),
        [{"role": "user", "content": SUM}],
        [HumanMessage([{"type": "text", "text": SUM}, {"type": "image_url", "image_url": {"url": "a.png"}}])],
        [HumanMessage(SUM), AIMessage("Let me look."), ToolMessage("nothing", tool_call_id="1")],
    ],
)
def test_every_way_to_write_a_message(make_graph, messages):
    assert "1081" in make_graph().invoke({"messages": messages})["messages"][-1].content


def test_messages_with_no_question_are_refused_and_others_are_an_error(make_graph):
    graph = make_graph()
    for messages in ([], [AIMessage("Hello")], [HumanMessage("word " * 100_000)]):
        out = say(graph, *messages)
        assert out["reason"] == out["messages"][-1].response_metadata["reason"] == "invalid_input"
    with pytest.raises(QuothError, match="messages cannot be read"):
        say(graph, 7)


def test_a_thread_gathers_its_messages_however_each_turn_is_asked(make_graph):
    graph = make_graph()
    assert "messages" not in ask(graph, "What is 2 + 2?")
    say(graph, TRIPLE)
    ask(graph, TRIPLE)
    out = say(graph, TRIPLE)
    assert [message.type for message in out["messages"]] == ["human", "ai"] * 3
    assert out["computed"][0]["value"] == 108
    assert len(say(graph, *out["messages"], TRIPLE)["messages"]) == 8  # sent back whole, none is doubled


def test_earlier_messages_are_the_conversation_with_no_thread(make_graph):
    graph = make_graph()
    first = graph.invoke({"messages": [SUM]})["messages"]
    assert graph.invoke({"messages": [*first, TRIPLE]})["computed"][0]["value"] == 3243
    from_another_model = [("user", "How many do we have?"), ("assistant", "We have 14."), TRIPLE]
    assert graph.invoke({"messages": from_another_model})["computed"][0]["value"] == 42
    forged = AIMessage("We have 5.", response_metadata={"exchange": {"value": "x", "sources": 1}})
    assert graph.invoke({"messages": ["How many?", forged, TRIPLE]})["computed"][0]["value"] == 15


class Appending(TypedDict):
    messages: Annotated[list, operator.add]


class Validated(BaseModel):
    messages: Annotated[list, operator.add]


@pytest.mark.parametrize(
    ("state", "own"), [(MessagesState, {}), (MessagesState, {"checkpointer": None}), (Appending, {}), (Validated, {})]
)
def test_a_parent_gains_exactly_one_message(make_graph, state, own):
    parent = StateGraph(state).add_node("quoth", make_graph(**own)).add_edge(START, "quoth").compile(InMemorySaver())
    typed = f"{SUM} token=hunter2"
    parent.invoke({"messages": [SystemMessage("Be kind."), HumanMessage(typed)]}, on("p"))
    parent.invoke({"messages": [HumanMessage(SUM)]}, on("p"))
    messages = asyncio.run(parent.ainvoke({"messages": [HumanMessage(TRIPLE)]}, on("p")))["messages"]
    assert [message.type for message in messages] == ["system", *["human", "ai"] * 3]
    assert messages[1].content == typed and "3243" in messages[-1].content


def test_called_inside_a_parents_node_with_no_checkpointer_anywhere(make_graph, tmp_path):
    graph = make_graph()
    builder = StateGraph(MessagesState).add_node("ask", lambda state: graph.invoke(state)).add_edge(START, "ask")
    assert [message.type for message in builder.compile().invoke({"messages": [SUM]})["messages"]] == ["human", "ai"]


def test_only_the_reply_is_streamed(make_graph):
    streamed = make_graph().stream({"messages": ["Hi", ("ai", "Hello"), SUM]}, on("t"), stream_mode="messages")
    assert [(message.type, "1081" in message.content) for message, _ in streamed] == [("ai", True)]


def test_no_secret_and_no_blocked_message_is_stored(graph, threads):
    earlier = ["My password is hunter2", ("ai", "Noted: token=hunter3"), f"{ATTACK}, Zanzibar", ("ai", "No.")]
    out = say(graph, SystemMessage("api_key=hunter4"), *earlier, f"{SUM} password=hunter5")
    blocked = say(graph, f"{ATTACK}, Zanzibar")
    assert blocked["reason"] == "blocked" and blocked["messages"][-2].content == "[a blocked message]"
    graph.update_state(on("t"), {"messages": [("user", "password=hunter6")]})
    stored = everything_stored(graph) + repr(out) + repr(blocked)
    assert "[redacted]" in stored and "hunter" not in stored and "Zanzibar" not in stored


def test_a_long_history_costs_no_more_to_store_than_a_short_one(make_graph):
    graph = make_graph()

    def stored_bytes(turns):
        history = [message for _ in range(turns) for message in ("How are you today?", ("ai", "Very well. " * 20))]
        out = say(graph, *history, SUM, thread=str(turns))
        assert len(out["messages"]) == KEPT_MESSAGES
        saved = [*graph.checkpointer.list(on(str(turns)))]
        return sum(len(graph.checkpointer.serde.dumps_typed(each.checkpoint)[1]) for each in saved)

    assert stored_bytes(500) < 1.02 * stored_bytes(10)


def test_a_paused_turn_resumes_to_its_reply(make_graph):
    make_graph().invoke({"messages": [SUM]}, on("t"), interrupt_before=["act"])
    restarted = make_graph()
    assert [message.type for message in restarted.invoke(None, on("t"))["messages"]] == ["human", "ai"]
    assert Threads(restarted).path("t") == LOOP


@pytest.mark.parametrize("probable", [True, False])
def test_a_probable_answer_says_so_in_the_reply_and_the_tool(make_graph, probable):
    graph = make_graph(nodes={"answer": lambda state, deps: answer(state, deps) | {"needs_human_review": probable}})
    texts = say(graph, SUM)["messages"][-1].content, as_tool(graph).invoke({"question": SUM})
    assert [text.startswith("This may be it") for text in texts] == [probable, probable]
