"""A real Ollama and a real, tiny model. Whatever it says, the product's promises must hold."""

import os

import pytest
from langchain_core.messages import HumanMessage

from quoth.models.chat import PromptTooLong
from quoth.models.chat_choice import check_model
from quoth.planners.chat.calls import Calls
from quoth.planners.chat.reliability import Reliability
from quoth.planners.chat.yes_no import yes_no_prompt
from quoth.settings import Settings
from tests.planners.chat.scripts import DOCUMENTS, QUESTION, WINDOW, ask, chat_with

URL, MODEL = os.environ.get("TEST_OLLAMA_URL"), os.environ.get("TEST_OLLAMA_MODEL")
pytestmark = pytest.mark.skipif(not (URL and MODEL), reason="no real Ollama; run under scripts/with-ollama")
SETTINGS = {"ollama_url": URL, "model_timeout": 240, "output_tokens": 96, "context_tokens": 1024, "max_steps": 1}
either_protocol = pytest.mark.parametrize("protocol", [{}, {"openai_url": f"{URL}/v1"}], ids=["ollama", "openai"])


@either_protocol
def test_the_model_gives_a_valid_decision_and_the_quote_is_the_files_own(graph_with, protocol):
    result = ask(graph_with(MODEL, **SETTINGS, **protocol))
    assert result.status == "answered" and result.model_calls >= 1
    assert "30 days" in result.answer
    assert all(citation.quote in DOCUMENTS[citation.source] for citation in result.citations)


def test_written_prose_keeps_the_fact_and_its_mark(graph_with):
    result = ask(graph_with(MODEL, consult="unsure", **SETTINGS), style="write")
    assert result.model_calls in (1, 2)
    assert "30" in result.answer and "[1]" in result.answer


def test_the_server_rejects_a_long_prompt_rather_than_cutting_it():
    with pytest.raises(PromptTooLong):
        chat_with(MODEL, **SETTINGS).ask([HumanMessage("7 " * 3_000)])


@either_protocol
def test_one_word_comes_with_its_odds(protocol):
    reply = chat_with(MODEL, **SETTINGS, **protocol).ask(yes_no_prompt(QUESTION, WINDOW), one_word=True)
    assert len(reply.text.split()) <= 3 and len(reply.openings) == 10
    assert reply.text.startswith(max(reply.openings, key=lambda opening: opening[1])[0].strip())


@pytest.mark.skipif("135m" not in (MODEL or ""), reason="a larger model may pass")
def test_the_tiny_model_is_found_out():
    assert not Reliability(trusted=False).passes(Calls(chat_with(MODEL, **SETTINGS)))


@either_protocol
def test_a_missing_model_is_named_with_the_fix(graph_with, protocol):
    result = ask(graph_with("no-such-model", **SETTINGS, **protocol))
    assert result.reason == "model_unavailable"
    assert ("Check --model" if protocol else "ollama pull no-such-model") in result.answer


@either_protocol
def test_doctor_finds_the_model(protocol):
    line = check_model(Settings(model=MODEL, **SETTINGS, **protocol))
    assert line.startswith(f"{MODEL} at {URL}") and "lists only" not in line
