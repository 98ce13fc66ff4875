"""What becomes of a chat model's decisions, through the compiled graph."""

import pytest
from langchain_core.messages import AIMessage
from langchain_core.tools import tool

from quoth import Threads
from quoth.errors import QuothError
from quoth.testing import ScriptedChatModel
from tests.planners.chat.scripts import (
    QUESTION,
    REFUSE,
    WINDOW,
    ask,
    call,
    choose,
    codes,
    line_of,
    path,
    scripted,
    shown,
)

DIFFERENCE = "How much more does the copper kettle cost than the steel kettle?"


def test_the_model_chooses_and_code_copies(graph_with):
    model = scripted(choose(WINDOW))
    result = ask(graph := graph_with(model))
    assert (result.answer, result.decided_by, result.model_calls) == (f"{WINDOW} [1]", "chat-model", 1)
    assert result.citations[0].quote == "Refunds are possible for **30 days**\nafter delivery."
    assert (result.citations[0].lines, result.needs_human_review) == ((3, 4), False)
    assert shown(model.prompts[0]).count(QUESTION) == 1
    (recorded,) = Threads(graph).replay("t")[1].calls
    assert WINDOW in recorded["saw"][1] and "answer" in recorded["said"]


def test_by_default_a_sure_answer_and_arithmetic_cost_no_call(graph_with):
    graph = graph_with(scripted(), consult="unsure")
    for question in (QUESTION, "What is 47 * 23?"):
        result = ask(graph, question)
        assert (result.status, result.decided_by, result.model_calls) == ("answered", "built-in", 0)


def test_consulted_always_it_may_reword_a_query_that_found_nothing(graph_with):
    model = scripted("How much does the steel kettle cost?\nI hope that helps.", choose("steel"))
    result = ask(graph_with(model), "Whaddya want for yon inox thingummy?")
    assert (result.answer, result.needs_human_review) == ("The steel kettle costs 45 pounds. [1]", True)
    assert (path(result), result.model_calls) == ("retrieve plan act observe plan answer", 2)


def test_a_corrected_reply_counts(graph_with):
    result = ask(graph_with(scripted("Thirty days!", choose(WINDOW))))
    assert (result.answer, result.model_calls) == (f"{WINDOW} [1]", 2)


def test_an_id_that_was_never_shown_is_stripped_and_flagged(graph_with):
    graph = graph_with(scripted(choose(WINDOW), choose(WINDOW, also=[99, -1, "secrets.md"])), history_turns=0)
    clean, result = ask(graph), ask(graph)
    assert (result.answer, result.citations) == (clean.answer, clean.citations)
    assert (codes(result), result.needs_human_review) == (["stripped_citation"], True)
    assert result.confidence < clean.confidence


def test_when_nothing_chosen_survives_the_answer_node_refuses(graph_with):
    model = scripted({"action": "answer", "ids": [99]})
    result = ask(graph_with(model), "In refunds.md, which bank pays?", strictness=1)
    assert (result.reason, path(result)) == ("not_answered", "retrieve plan answer refuse")


@pytest.mark.parametrize("retyped", [{"ids": ["refunds are possible for 90 days after delivery"]}, {"text": "30 days"}])
def test_retyped_text_snaps_to_the_source(graph_with, retyped):
    result = ask(graph_with(scripted({"action": "answer", **retyped})))
    assert (result.answer, result.decided_by, codes(result)) == (f"{WINDOW} [1]", "chat-model", [])


@pytest.mark.parametrize("reply", [choose("Parrots"), REFUSE, {"action": "answer", "ids": [99]}])
def test_a_model_cannot_overrule_encoders_that_are_sure(graph_with, reply):
    result = ask(graph_with(scripted(reply)))
    assert WINDOW in result.answer
    assert (result.decided_by, codes(result), result.needs_human_review) == ("built-in", ["model_overruled"], True)


def test_the_wrong_row_gets_no_credit_for_its_table(graph_with):
    result = ask(graph_with(scripted(choose("Mugs"))), "What was the stock of teapots in 2025?")
    assert "420" in result.answer and codes(result) == ["model_overruled"]


def test_an_irrelevant_choice_is_not_passed_on(graph_with):
    model = scripted(call("read_document", source="kettles.md"), choose("steel"))
    result = ask(graph_with(model, retrieval="tool"), "Who won the Battle of Lepanto?")
    assert result.reason == "not_answered"


def test_every_operand_of_a_calculation_is_cited(graph_with):
    result = ask(graph_with(scripted(call("calculator", expression="70 - 45"), choose("= 25"))), DIFFERENCE)
    assert [(sum_.expression, sum_.value) for sum_ in result.computed] == [("70 - 45", 25)]
    assert {"The steel kettle costs 45 pounds.", "The copper kettle costs 70 pounds."} == {
        citation.quote for citation in result.citations
    }


def test_a_calculation_on_a_number_from_nowhere_is_not_shown(graph_with):
    result = ask(graph_with(scripted(call("calculator", expression="99 - 45"), choose("= 54"))), DIFFERENCE)
    assert result.computed == [] and "54" not in result.answer


def test_a_wrong_call_is_told_the_valid_options_and_may_be_put_right(graph_with):
    model = scripted(call("google", q="refunds"), call("search_documents", query="refund days"), choose(WINDOW))
    result = ask(graph_with(model, consult="unsure"), retrieval="tool")
    assert "The tools are: calculator, search_documents" in shown(model.prompts[1])
    assert (result.answer, result.model_calls) == (f"{WINDOW} [1]", 3)
    assert WINDOW not in shown(model.prompts[0])


def test_a_users_tool_answers_what_the_corpus_cannot(graph_with):
    @tool
    def weather(city: str) -> str:
        """Today's weather."""
        return "14 degrees"

    weather.metadata = {"read_only": True}
    model = scripted(call("weather", city="Oslo"), choose("14 degrees"))
    result = ask(graph_with(model, [weather], consult="unsure"), "How warm is Oslo?")
    assert (result.answer, codes(result)) == ("14 degrees [1]", ["outside_source"])
    assert (result.citations[0].kind, result.citations[0].source) == ("tool", "weather")


@pytest.mark.parametrize("retrieval", ["off", "tool"])
@pytest.mark.parametrize("reply", ["Lima.", {"action": "answer", "text": "Lima."}])
def test_an_answer_that_rests_on_nothing_is_flagged(graph_with, retrieval, reply):
    model = scripted(reply)
    result = ask(graph_with(model, consult="unsure"), "What is the capital of Peru?", retrieval=retrieval)
    assert (result.answer, result.citations, codes(result)) == ("Lima.", [], ["unsourced"])
    assert result.needs_human_review
    assert ("search_documents" in shown(model.prompts[0])) == (retrieval == "tool")


@pytest.mark.parametrize("turns", [0, 1])
def test_the_model_sees_the_conversation_but_no_earlier_scratchpad(graph_with, turns):
    model = scripted(choose(WINDOW), choose("steel"))
    graph = graph_with(model, history_turns=turns)
    ask(graph)
    ask(graph, "How much does the steel kettle cost?")
    assert (f"User: {QUESTION}\nAssistant: {WINDOW}" in shown(model.prompts[1])) == bool(turns)
    assert "Parrots" not in shown(model.prompts[1])


class ToolCalling(ScriptedChatModel):
    def bind_tools(self, tools, **kwargs):
        return self.bind(tools=tools)


def test_any_model_that_binds_tools_decides_by_calling_one(graph_with):
    def reply(messages):
        return AIMessage(
            "", tool_calls=[{"name": "quoth_answer", "args": {"ids": [line_of(WINDOW, messages)]}, "id": "1"}]
        )

    model = ToolCalling(replies=[reply])
    assert ask(graph_with(model)).answer == f"{WINDOW} [1]"
    assert "tool call" in shown(model.prompts[0]) and "JSON" not in shown(model.prompts[0])


def test_forcing_tool_calls_on_a_model_without_them_names_the_setting(graph_with):
    result = ask(graph_with(scripted(), tool_calls="native"))
    assert result.reason == "model_unavailable" and "tool_calls" in result.answer


def test_something_that_is_no_chat_model_is_refused_at_build(graph_with):
    with pytest.raises(QuothError, match="LangChain chat model"):
        graph_with(object())
