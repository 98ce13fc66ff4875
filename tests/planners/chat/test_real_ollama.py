"""A real Ollama and a real, tiny model. Whatever it says, the product's promises must hold."""

import os

import pytest
from langchain_core.messages import HumanMessage

from quoth.models.chat import PromptTooLong
from quoth.models.ollama import OllamaChat, check_model
from quoth.settings import Settings
from quoth.tracing.spans import Tracer
from tests.planners.chat.scripts import DOCUMENTS, ask

URL, MODEL = os.environ.get("TEST_OLLAMA_URL"), os.environ.get("TEST_OLLAMA_MODEL")
pytestmark = pytest.mark.skipif(not (URL and MODEL), reason="no real Ollama; run under scripts/with-ollama")
SETTINGS = {"ollama_url": URL, "model_timeout": 240, "output_tokens": 96, "context_tokens": 1024, "max_steps": 1}


def test_the_model_gives_a_valid_decision_and_the_quote_is_the_files_own(graph_with):
    result = ask(graph_with(MODEL, **SETTINGS))
    assert result.status == "answered" and result.model_calls >= 1
    assert "30 days" in result.answer
    assert all(citation.quote in DOCUMENTS[citation.source] for citation in result.citations)


def test_written_prose_keeps_the_fact_and_its_mark(graph_with):
    result = ask(graph_with(MODEL, consult="unsure", **SETTINGS), style="write")
    assert result.model_calls in (1, 2)
    assert "30" in result.answer and "[1]" in result.answer


def test_the_server_rejects_a_long_prompt_rather_than_cutting_it():
    settings = Settings(model=MODEL, **SETTINGS)
    with pytest.raises(PromptTooLong):
        OllamaChat(settings, Tracer(settings)).ask([HumanMessage("7 " * 3_000)])


def test_a_missing_model_names_the_command_that_fetches_it(graph_with):
    result = ask(graph_with("no-such-model", **SETTINGS))
    assert result.reason == "model_unavailable" and "ollama pull no-such-model" in result.answer


def test_doctor_finds_the_model():
    assert check_model(Settings(model=MODEL, **SETTINGS)).startswith(f"{MODEL} at ")
