"""The written style: how prose is cited, and what stands in for a sentence that fails."""

import asyncio

import pytest
from langchain_core.messages import AIMessage

from quoth.models.chat import Chat
from quoth.questions.query import Query
from quoth.questions.wants import with_wants
from quoth.testing import make_deps
from quoth.writing.contract import Asked
from quoth.writing.writer import ChatWriter
from tests.planners.chat.scripts import QUESTION, THREAD, WINDOW, ask, codes, scripted, shown
from tests.planners.chat.stand_in import says

GOOD = "You can get a refund for 30 days after delivery."
BAD = "You can get a refund for 90 days after delivery."


@pytest.fixture
def write(shop):
    def prose(question, quotes, *drafts, computed=(), **settings):
        deps = make_deps(**settings)
        chat = Chat(scripted(*drafts), deps.settings, deps.tracer)
        asked = Asked(question, with_wants(Query(question)).wants == "yes-no")
        return ChatWriter(chat, shop[1]).write(asked, dict(enumerate(quotes, 1)), computed)

    return prose


@pytest.mark.parametrize(
    ("question", "draft", "opening"),
    [
        ("Can gift cards be refunded?", "No, gift cards are not refundable. [1]", "No. "),
        ("Can gift cards be refunded?", "**No.** Gift cards are not refundable [1].", "No. "),
        ("Can gift cards be refunded?", "Yes. Gift cards are not refundable. [1]", ""),
        ("Can gift cards be posted abroad?", "No. Gift cards are not refundable. [1]", ""),
        ("Which cards can be refunded?", "No. Gift cards are not refundable. [1]", ""),
    ],
)
def test_yes_or_no_opens_only_an_answer_that_plainly_says_so(write, question, draft, opening):
    prose = write(question, ["Gift cards cannot be refunded."], draft)
    assert (prose.text, prose.warnings) == (f"{opening}Gift cards are not refundable. [1]", [])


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


def test_only_the_sentence_that_fails_is_replaced_and_the_sum_is_kept(write):
    draft = "A steel kettle costs 45 pounds. [1] A copper kettle costs 71 pounds. [2]"
    quotes = ["The steel kettle costs 45 pounds.", "The copper kettle costs 70 pounds."]
    prose = write("How much?", quotes, draft, TimeoutError(), computed=["70 - 45 = 25"])
    assert prose.text == "70 - 45 = 25\nA steel kettle costs 45 pounds. [1]\nThe copper kettle costs 70 pounds. [2]"
    assert [warning["code"] for warning in prose.warnings] == ["writing_replaced"]


@pytest.mark.parametrize("draft", ["[1] Red is hot. [2] Blue is cold.", "Red is hot. [1] Blue is cold. [2]"])
def test_a_mark_belongs_to_its_own_sentence(write, draft):
    assert write("Which?", ["Red is very hot.", "Blue is cold."], draft).text == "Red is hot. [1] Blue is cold. [2]"


def test_quotes_too_long_for_the_window_stand_as_they_are(write):
    prose = write("Why?", ["Because. " * 400], context_tokens=512)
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
