"""The real OpenAI client against a stand-in server. tests/planners/chat/test_real_ollama.py has a real one."""

import pytest

from quoth.errors import QuothError
from quoth.models.chat import ChatFailure, PromptTooLong
from quoth.models.chat_choice import check_model
from quoth.settings import Settings
from tests.planners.chat.scripts import HELLO, WINDOW, ask, chat_with, choose
from tests.planners.chat.stand_in import StandInOllama, answers, calls, hangs, leans, says


@pytest.fixture
def chat(ollama):
    def replying(*replies, **settings):
        ollama.replies += replies
        return chat_with(openai_url=f"{ollama.url}/v1", **settings)

    return replying


def error(status, message):
    return answers(status, {"error": {"message": message}}, Content_Type="application/json")


def test_a_decision_is_held_to_the_schema_and_carries_the_settings(graph_with, ollama):
    ollama.replies.append(says(choose(WINDOW)))
    graph = graph_with("tiny", openai_url=f"{ollama.url}/v1", openai_key="ours", output_tokens=99, top_k=7)
    assert ask(graph).answer == f"{WINDOW} [1]"
    (request,) = ollama.chats
    assert (request["max_tokens"], request["temperature"], request["top_k"], ollama.keys) == (99, 0, 7, ["Bearer ours"])
    assert "anyOf" in request["response_format"]["json_schema"]["schema"]


def test_a_native_call(chat, ollama):
    tool = {"type": "function", "function": {"name": "news", "parameters": {"type": "object"}}}
    assert chat(calls("news", '{"day": 1}')).ask(HELLO, tools=[tool]).tool_calls == [("news", {"day": 1})]
    assert ollama.chats[0]["tools"] == [tool]


def test_odds_are_asked_for_until_the_server_rejects_them(chat, ollama):
    model = chat(leans(No=-0.2, Yes=-1.7), error(400, "logprobs is not supported"), says("Yes"), says("No"))
    assert model.ask(HELLO, one_word=True).openings == [("No", -0.2), ("Yes", -1.7)]
    assert [model.ask(HELLO, one_word=True).text for _ in range(2)] == ["Yes", "No"]
    assert ["logprobs" in request for request in ollama.chats] == [True, True, False, False]


@pytest.mark.parametrize(
    "cut", [{"ending": "length"}, {"ending": None}, {"ending": None, "Content_Length": "99999"}], ids=str
)
def test_a_cut_off_reply_is_known(chat, cut):
    assert chat(says("Half of it", **cut)).ask(HELLO).cut_off


@pytest.mark.parametrize(
    ("reply", "reason", "fix"),
    [
        (error(401, "Wrong key: hunter2"), "model_unavailable", "QUOTH_OPENAI_KEY"),
        (error(404, "not found"), "model_unavailable", "/v1"),
        (error(503, "Loading model"), "model_unavailable", "Loading model"),
        (error(400, "the request exceeds the available context size"), "budget", "context_tokens"),
        (answers(200, "<html>Hello</html>"), "model_unavailable", "--openai-url"),
    ],
)
def test_an_error_is_one_request_and_names_its_fix(chat, ollama, reply, reason, fix):
    with pytest.raises(ChatFailure, match=fix) as failure:
        chat(reply).ask(HELLO)
    assert (failure.value.reason, len(ollama.chats)) == (reason, 1) and "hunter2" not in str(failure.value)
    assert isinstance(failure.value, PromptTooLong) == (reason == "budget")


def test_a_hang_is_a_timeout(chat):
    with pytest.raises(ChatFailure, match="model_timeout"):
        chat(hangs, model_timeout=0.3).ask(HELLO)


def test_nothing_goes_to_another_host_and_no_other_hosts_key_is_sent(chat, ollama, monkeypatch):
    with StandInOllama() as elsewhere:
        for name in ("HTTP_PROXY", "http_proxy", "OPENAI_PROXY", "OPENAI_BASE_URL", "OPENAI_API_BASE"):
            monkeypatch.setenv(name, elsewhere.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("OPENAI_API_KEY", "theirs")
        with pytest.raises(ChatFailure):
            chat(answers(307, "", Location=f"{elsewhere.url}/v1/chat/completions")).ask(HELLO)
    assert (elsewhere.chats, ollama.keys) == ([], ["Bearer none"])


def test_doctor_says_what_the_server_lists_or_that_it_is_down():
    with StandInOllama() as server:
        server.describe = answers(200, {"data": [{"id": "other"}]}, Content_Type="application/json")
        settings = Settings(model="tiny", openai_url=f"{server.url}/v1")
        assert check_model(settings).endswith("deciding by JSON; the server lists only: other")
    with pytest.raises(QuothError, match="does not answer"):
        check_model(settings)
