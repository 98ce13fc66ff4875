"""`messages` in and out, alone and under a parent graph."""

import asyncio
import operator
from typing import Annotated, TypedDict

import pytest
from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage, SystemMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.graph.message import REMOVE_ALL_MESSAGES
from langgraph.types import Command
from pydantic import BaseModel

from quoth import QuothError, Result, Threads, as_tool
from quoth.nodes.answer import answer
from quoth.nodes.message_window import KEPT_MESSAGES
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


def two_sums(graph):
    say(graph, "What is 2 + 2?")
    return say(graph, "What is 5 + 5?")["messages"]


def held(graph):
    return graph.get_state(on("t")).values["messages"]


def removing(*messages):
    return [RemoveMessage(message.id) for message in messages]


@pytest.mark.parametrize("how", ["update", "async update", "input"])
def test_a_removed_turn_is_gone_from_the_messages_and_from_what_a_follow_up_means(make_graph, how):
    first, reply, *second = two_sums(graph := make_graph())
    removals = [*removing(*second), RemoveMessage("long since dropped")]
    if how == "update":
        graph.update_state(on("t"), {"messages": removals})
        assert held(graph) == [first, reply]
    elif how == "async update":
        asyncio.run(graph.aupdate_state(on("t"), {"messages": removals}))
    out = say(graph, *removals, TRIPLE) if how == "input" else say(graph, TRIPLE)
    assert (out["messages"][:2], len(out["messages"]), out["computed"][0]["value"]) == ([first, reply], 4, 12)
    assert len(Threads(graph).show("t").transcript) == len(Threads(graph).rerun("t").turns) == 3


def test_removing_all_starts_the_conversation_afresh_even_in_a_new_thread(make_graph):
    two_sums(graph := make_graph())
    for thread in ("t", "new"):
        out = say(graph, RemoveMessage(REMOVE_ALL_MESSAGES), TRIPLE, thread=thread)
        assert ([message.type for message in out["messages"]], out["computed"]) == (["human", "ai"], [])
    assert len(graph.invoke({"messages": [RemoveMessage("any"), SUM]})["messages"]) == 2


def test_an_edit_by_id_stays_in_place_and_is_redacted(make_graph):
    before = two_sums(graph := make_graph())
    edits = [before[3].model_copy(update={"content": "It is 7."}), HumanMessage("password=hunter2", id=before[0].id)]
    graph.update_state(on("t"), {"messages": edits})
    after = held(graph)
    assert [message.id for message in after] == [message.id for message in before] and after[1:3] == before[1:3]
    assert (after[3].text, after[3].response_metadata) == ("It is 7.", {}) and "hunter2" not in everything_stored(graph)
    assert say(graph, TRIPLE)["computed"][0]["value"] == 21


def test_a_question_sent_under_an_earlier_ones_id_is_asked_in_its_place(make_graph):
    before = two_sums(graph := make_graph())
    out = say(graph, HumanMessage(TRIPLE, id=before[2].id))
    assert (out["messages"][:2], len(out["messages"]), out["computed"][0]["value"]) == (before[:2], 4, 12)
    again = say(graph, *removing(out["messages"][-1]))  # with its reply removed, the question is open again
    assert (again["messages"][:3], again["computed"]) == (out["messages"][:3], out["computed"])


def test_a_command_can_remove_messages_from_a_paused_turn(make_graph):
    before = two_sums(graph := make_graph())
    graph.invoke({"messages": [SUM]}, on("t"), interrupt_before=["act"])
    out = graph.invoke(Command(update={"messages": removing(*before[:2])}), on("t"))
    assert out["messages"][:2] == before[2:] and len(out["messages"]) == 4 and "1081" in out["answer"]


def test_removals_and_edits_work_with_a_checkpointer_that_a_server_brings(make_graph):
    graph = make_graph(checkpointer=None).copy({"checkpointer": InMemorySaver()})
    before = two_sums(graph)
    graph.update_state(on("t"), {"messages": [*removing(before[0]), AIMessage("Four.", id=before[1].id)]})
    assert [message.text for message in held(graph)[:2]] == ["Four.", before[2].text]
    assert len(say(graph, RemoveMessage(REMOVE_ALL_MESSAGES), SUM)["messages"]) == 2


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
