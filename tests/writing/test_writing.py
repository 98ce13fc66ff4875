"""The written style: what passes the checks, and what stands in for the rest."""

import asyncio

import pytest
from langchain_core.messages import AIMessage

from quoth.testing import make_deps
from quoth.writing.checks import fault_in
from tests.planners.chat.scripts import QUESTION, THREAD, WINDOW, ask, codes, scripted, shown
from tests.planners.chat.stand_in import says

GOOD = "You can get a refund for 30 days after delivery."
BAD = "You can get a refund for 90 days after delivery."
WARRANTY = (
    "The Wren has a warranty of two years. The Heron has a warranty of five years. "
    "Repairs are carried out by Fellside for £1,200. Gift cards cannot be refunded."
)


@pytest.mark.parametrize(
    "sentence",
    [
        "The Wren comes with a warranty of 2 years.",
        "The Heron's warranty lasts five years.",
        "Fellside carries out repairs for £1200.",
        "You can't get a refund for gift cards.",
    ],
)
def test_a_faithful_sentence_passes(sentence):
    assert fault_in(sentence, [WARRANTY], "How long is the warranty?") is None


@pytest.mark.parametrize(
    ("sentence", "fault"),
    [
        ("The Wren has a warranty of three years.", "number 3"),
        ("The Wren has a warranty of twenty-five years.", "number 25"),
        ("The Wren has a warranty of five years.", "another number"),
        ("Repairs are carried out by Acme.", "name Acme"),
        ("Acme carries out repairs.", "name Acme"),
        ("Repairs are carried out by Fellside for $1,200.", '"$"'),
        ("Repairs are carried out by Fellside for £1,200 million.", "million"),
        ("Gift cards can be refunded.", "not"),
        ("The Wren has no warranty.", "not"),
        ("Repairs are carried out by Fellside, see evil.example.", "evil.example"),
        ("Repairs are carried out after two years.", "after"),
        ("Repairs are free.", "too little"),
    ],
)
def test_an_unfaithful_sentence_fails(sentence, fault):
    assert fault in fault_in(sentence, [WARRANTY], "Are repairs by Acme free?")


@pytest.mark.parametrize(
    "draft", [f"{GOOD} [1]", f"{GOOD[:-1]} [1].", f"[1] {GOOD}", GOOD, f"<think>90?</think>- {GOOD}[1]"]
)
def test_prose_is_cited_wherever_the_model_put_the_mark(graph_with, draft):
    result = ask(graph_with(scripted(draft), consult="unsure"), style="write")
    assert (result.answer, result.style, result.model_calls, codes(result)) == (f"{GOOD} [1]", "written", 1, [])
    assert "**30 days**" in result.citations[0].quote


def test_one_revision_is_told_the_fault(graph_with):
    model = scripted(f"{BAD} [1]", f"{GOOD} [1]")
    result = ask(graph_with(model, consult="unsure"), style="write")
    assert (result.answer, result.model_calls, codes(result)) == (f"{GOOD} [1]", 2, [])
    assert "number 90" in shown(model.prompts[1])


@pytest.mark.parametrize(
    "draft", [BAD, f"{GOOD} [7]", "", AIMessage(GOOD, response_metadata={"stop_reason": "max_tokens"})]
)
def test_what_fails_twice_is_replaced_by_the_quote(graph_with, draft):
    result = ask(graph_with(scripted(draft, draft), consult="unsure"), style="write")
    assert result.answer.startswith(WINDOW)
    assert (result.style, result.model_calls, codes(result)) == ("quoted", 2, ["writing_replaced"])


def test_only_the_sentence_that_fails_is_replaced_and_the_sum_is_kept():
    draft = "Steel costs 45 pounds. [1] Copper costs 71 pounds. [2]"
    quotes = {1: "The steel kettle costs 45 pounds.", 2: "The copper kettle costs 70 pounds."}
    prose = make_deps(model=scripted(draft, TimeoutError())).writer.write("How much?", quotes, ["70 - 45 = 25"])
    assert prose.text == "70 - 45 = 25\nSteel costs 45 pounds. [1]\nThe copper kettle costs 70 pounds. [2]"
    assert [warning["code"] for warning in prose.warnings] == ["writing_replaced"]


@pytest.mark.parametrize("draft", ["[1] Red is hot. [2] Blue is cold.", "Red is hot. [1] Blue is cold. [2]"])
def test_a_mark_belongs_to_its_own_sentence(draft):
    prose = make_deps(model=scripted(draft)).writer.write("Which?", {1: "Red is very hot.", 2: "Blue is cold."}, [])
    assert prose.text == "Red is hot. [1] Blue is cold. [2]"


def test_quotes_too_long_for_the_window_stand_as_they_are():
    prose = make_deps(model=scripted(), context_tokens=512).writer.write("Why?", {1: "Because. " * 400}, [])
    assert (prose.text, prose.calls, prose.warnings[0]["code"]) == ("", [], "context_full")


def test_a_writer_that_is_down_is_a_refusal(graph_with):
    result = ask(graph_with(scripted(ConnectionError()), consult="unsure"), style="write")
    assert (result.reason, result.model_calls, result.nearest[0].source) == ("model_unavailable", 1, "refunds.md")


def test_without_a_model_the_answer_is_quoted_and_says_so(graph_with):
    result = ask(graph_with(), style="write")
    assert (result.style, codes(result)) == ("quoted", ["no_chat_model"])


def test_unchecked_text_is_in_no_stream(graph_with, ollama):
    ollama.replies += [says("Refunds are paid in doubloons. [1]"), says(f"{GOOD} [1]")] * 2
    graph = graph_with("tiny", ollama_url=ollama.url, consult="unsure", style="write")

    async def events():
        return [event async for event in graph.astream_events({"question": QUESTION}, THREAD)]

    modes = ["messages", "custom", "updates", "values", "debug"]
    for streamed in (
        str(list(graph.stream({"question": QUESTION}, THREAD, stream_mode=modes))),
        str(asyncio.run(events())),
    ):
        assert GOOD in streamed and "doubloons" not in streamed
