"""A user's tool may use what LangGraph gives tools: `interrupt()`, `ToolRuntime`, and injected state and store."""

import asyncio
import json
from typing import Annotated, Any

import pytest
from langchain_core.tools import InjectedToolCallId, tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import InjectedState, InjectedStore, ToolRuntime
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command, interrupt
from pydantic import BaseModel, ValidationError

from quoth import QuothError, Threads, as_tool
from quoth.evals.asking import Sandbox
from quoth.testing import make_deps
from tests.planners.chat.scripts import call, scripted
from tests.server.serving import served
from tests.threads.asking import ask, on

QUESTION = "Where is order 4417?"
FIRST_LINE = {"action": "answer", "ids": [1]}


def reading(function):
    made = tool("order", description="Where an order is.")(function)
    made.metadata = {"read_only": True}
    return made


@pytest.fixture
def calling(make_graph):
    def calling(function, **given):
        model = scripted(call("order", number="4417"), FIRST_LINE)
        return make_graph(tools=[reading(function)], model=model, retrieval="off", **given)

    return calling


def asks(number: str) -> str:
    return f"Order {number} is in {interrupt('Which depot?')}."


async def asks_async(number: str) -> str:
    return asks(number)


@pytest.mark.parametrize("function", [asks, asks_async])
def test_interrupt_pauses_the_turn_until_it_is_answered_even_after_a_restart(calling, make_graph, function, tmp_path):
    graph = calling(function, trace_file=tmp_path / "spans.jsonl")
    paused = ask(graph, QUESTION)
    assert [each.value for each in paused["__interrupt__"]] == ["Which depot?"] and paused["status"] is None
    assert graph.get_state(on("t")).next == ("act",) and Threads(graph).show("t").unfinished
    graph.close()
    spans = (tmp_path / "spans.jsonl").read_text()
    assert "execute_tool" in spans and "GraphInterrupt" not in spans  # a pause is no error

    restarted = make_graph(tools=[reading(function)], model=scripted(FIRST_LINE), retrieval="off")
    out = asyncio.run(restarted.ainvoke(Command(resume="Leeds"), on("t")))
    assert out["answer"] == "Order 4417 is in Leeds. [1]"
    assert Threads(restarted).path("t").count("act") == 1


def test_interrupt_pauses_a_parent_too(calling):
    builder = StateGraph(MessagesState).add_node("quoth", calling(asks)).add_edge(START, "quoth")
    parent = builder.compile(InMemorySaver())
    assert parent.invoke({"messages": [QUESTION]}, on("p"))["__interrupt__"]
    assert "Leeds" in parent.invoke(Command(resume="Leeds"), on("p"))["messages"][-1].text


def test_an_answer_of_the_wrong_shape_can_be_given_again(calling):
    class Depot(BaseModel):
        town: str

    def order(number: str) -> str:
        return f"Order {number} is in {interrupt('Which depot?', response_schema=Depot).town}."

    ask(graph := calling(order), QUESTION)
    with pytest.raises(ValidationError):
        graph.invoke(Command(resume={"city": "Leeds"}), on("t"))
    assert "Leeds" in graph.invoke(Command(resume={"town": "Leeds"}), on("t"))["answer"]


def test_a_caller_that_cannot_answer_a_pause_is_told_how_to(calling):
    with pytest.raises(QuothError, match=r"paused .*Command\(resume="):
        as_tool(calling(asks)).invoke({"question": QUESTION})
    ask(graph := calling(asks), QUESTION)
    with pytest.raises(QuothError, match=r"paused .*Command\(resume="):
        Threads(graph).resume("t")


def test_a_tool_is_given_its_runtime_and_the_model_is_not_shown_it(calling):
    seen = {}

    def order(
        number: str,
        runtime: ToolRuntime[dict, dict],
        asked: Annotated[str, InjectedState("question")],
        state: Annotated[dict, InjectedState],
        store: Annotated[Any, InjectedStore()],
        call_id: Annotated[str, InjectedToolCallId],
        absent: Annotated[str, InjectedState("absent")] = "default",
    ) -> str:
        seen.update(runtime=runtime, rest=(asked, state["owner"], store, call_id, absent))
        runtime.stream_writer("looking")
        return f"Order {number} is in {runtime.context['depot']}."

    graph = calling(order, store=(store := InMemoryStore()))
    streamed = [
        *graph.stream({"question": QUESTION}, on("t", owner="ann"), context={"depot": "Hull"}, stream_mode="custom")
    ]
    assert "looking" in streamed and Threads(graph, "ann").show("t").transcript[0].result.answer.endswith("Hull. [1]")
    runtime = seen["runtime"]
    assert seen["rest"] == (QUESTION, "ann", store, runtime.tool_call_id, "default")
    assert (runtime.state["question"], runtime.config["configurable"]["thread_id"]) == (QUESTION, "t")
    assert runtime.store is store and "runtime" not in json.dumps(streamed)


def test_injected_arguments_cannot_be_forged_and_the_others_are_still_checked():
    def order(number: str, runtime: ToolRuntime) -> str:
        return f"Order {number} has left."

    toolbox = make_deps(tools=[reading(order)]).toolbox
    outputs = [
        toolbox.run("order", arguments, toolbox.tools, QUESTION)["output"]
        for arguments in ({"number": "4417"}, {"number": "9"}, {"number": "4417", "runtime": {}})
    ]
    assert "1 passages" in outputs[0] and "user typed" in outputs[1] and "unknown argument" in outputs[2]


def test_a_pause_in_an_evaluation_is_an_error_that_says_so(calling):
    with pytest.raises(QuothError, match="paused"):
        Sandbox(calling(asks).app).ask([QUESTION], {})


def test_what_a_tool_writes_to_the_stream_does_not_break_a_turn_over_http(calling):
    def reports(number: str, runtime: ToolRuntime) -> str:
        runtime.stream_writer("Looking it up")
        return f"Order {number} is in Leeds."

    with served(calling(reports)) as client:
        assert "Leeds" in client.post("/ask", json={"question": QUESTION}).json()["answer"]
