"""quoth as an agent's tool, and as LangGraph's server loads it."""

import asyncio
import inspect
import json
from importlib import import_module

import pytest
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode

from quoth import Threads, as_tool
from tests.server.serving import REFUND


@pytest.mark.parametrize("asynchronous", [False, True])
def test_an_agent_gets_sources_or_a_refusal_and_its_checkpoints_stay_its_own(make_graph, asynchronous):
    graph, saver = make_graph(), InMemorySaver()
    agent = StateGraph(MessagesState).add_node(ToolNode([as_tool(graph)])).add_edge(START, "tools").compile(saver)
    questions = [REFUND, "Who painted the Night Watch?"]
    calls = [{"name": "ask_documents", "args": {"question": question}, "id": question} for question in questions]
    given = {"messages": [AIMessage("", tool_calls=calls)]}, {"configurable": {"thread_id": "t", "owner": "ann"}}
    _, answer, refusal = (asyncio.run(agent.ainvoke(*given)) if asynchronous else agent.invoke(*given))["messages"]

    assert "30 days" in answer.content
    assert "[1] policies/refunds.md:5" in answer.content
    assert refusal.content.startswith(f"Refused ({refusal.artifact['reason']})")
    assert Threads(graph, "ann").show(answer.artifact["thread_id"]).title == REFUND
    assert {saved.config["configurable"]["checkpoint_ns"] for saved in saver.list(None)} == {""}


def test_the_tool_takes_a_question_alone_and_needs_no_checkpointer(make_graph):
    tool = as_tool(make_graph(checkpointer=None), name="handbook")
    assert (tool.name, list(tool.args)) == ("handbook", ["question"])
    assert "42" in tool.invoke("What is 6 * 7?")


def test_langgraph_json_names_a_factory_that_the_server_accepts(sample_corpus, monkeypatch):
    monkeypatch.setenv("QUOTH_CORPUS", str(sample_corpus))
    module, name = json.loads((sample_corpus.parent / "langgraph.json").read_text())["graphs"]["quoth"].split(":")
    factory = getattr(import_module(module), name)
    assert not inspect.signature(factory).parameters
    with factory() as graph:
        assert (graph.checkpointer, graph.store, factory()) == (None, None, graph)
        assert {"question", "messages"} <= set(graph.get_input_jsonschema()["properties"])
        assert "citations" in graph.get_output_jsonschema()["properties"]
        lent = graph.copy({"checkpointer": InMemorySaver()})
        config = {"configurable": {"thread_id": "t"}}
        turns = [asyncio.run(lent.ainvoke({"question": "What is 6 * 7?"}, config))["turn"] for _ in range(2)]
    assert turns == [1, 2]
