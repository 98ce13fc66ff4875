"""The real OpenAI client against a stand-in server. tests/planners/chat/test_real_ollama.py has a real one."""

import httpx2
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


def error(status, message, **more):
    return answers(status, {"error": {"message": message, **more}}, Content_Type="application/json")


def invalid(field, given):
    """As a server that validates with pydantic, and repeats what it was given."""
    fault = {"loc": ["body", field], "msg": "Extra inputs are not permitted", "input": given}
    return answers(422, {"detail": [fault]}, Content_Type="application/json")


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


@pytest.mark.parametrize(
    "rejection",
    [
        error(400, "logprobs is not supported"),
        error(400, "Not with this model.", param="top_logprobs"),
        error(403, "You are not allowed to request logprobs from this model"),
        invalid("logprobs", True),
    ],
)
def test_odds_are_asked_for_until_the_server_rejects_them(chat, ollama, rejection):
    model = chat(leans(No=-0.2, Yes=-1.7), rejection, says("Yes"), says("No"))
    assert model.ask(HELLO, one_word=True).openings == [("No", -0.2), ("Yes", -1.7)]
    assert [model.ask(HELLO, one_word=True).text for _ in range(2)] == ["Yes", "No"]
    for name in ("logprobs", "top_logprobs"):
        assert [name in request for request in ollama.chats] == [True, True, False, False]
    assert all("temperature" in request and "max_tokens" in request for request in ollama.chats)


def test_a_reasoning_model_gets_its_own_limit_with_room_to_think_and_no_sampling(chat, ollama, caplog):
    model = chat(
        error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.", param="max_tokens"),
        error(400, "Unsupported value: 'temperature' does not support 0 with this model.", param="temperature"),
        error(400, "Unsupported parameter: 'top_p' is not supported with this model.", param="top_p"),
        says("Yes"),
        says("No"),
        top_p=0.5,
    )
    assert [model.ask(HELLO, one_word=True).text for _ in range(2)] == ["Yes", "No"]
    *_, accepted, later = ollama.chats
    assert accepted == later and later["max_completion_tokens"] == 2048 and later["logprobs"]
    assert not later.keys() & {"max_tokens", "temperature", "top_p"}
    assert [message for message in caplog.messages if "top_p" in message] == caplog.messages != []


@pytest.mark.parametrize(
    ("rejection", "said"),
    [
        (error(400, "Conversation roles must alternate"), "roles must alternate"),
        (error(400, "max_tokens is too large"), "too large"),
        (error(403, "Your region is not served, hunter2"), "region is not served"),
        (invalid("messages", {"logprobs": True, "temperature": 0}), "Extra inputs"),
        (error(500, "The logprobs buffer is full"), "buffer is full"),
    ],
)
def test_an_error_about_something_else_is_shown_and_changes_nothing(chat, ollama, rejection, said):
    model = chat(rejection, says("Yes"), openai_key="hunter2")
    with pytest.raises(ChatFailure, match=said) as failure:
        model.ask(HELLO, one_word=True)
    assert len(ollama.chats) == 1 and "hunter2" not in str(failure.value)
    model.ask(HELLO, one_word=True)
    assert ollama.chats[0] == ollama.chats[1]


def test_a_parameter_is_given_up_only_if_that_helped(chat, ollama):
    model = chat(*[error(400, "No json_schema: the model is being replaced")] * 2, says("{}"))
    with pytest.raises(ChatFailure, match="being replaced"):
        model.ask(HELLO, schema={"type": "object"})
    model.ask(HELLO, schema={"type": "object"})
    assert ["response_format" in request for request in ollama.chats] == [True, False, True]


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


@pytest.fixture
def openai_account(monkeypatch):
    for name in ("OPENAI_ORG_ID", "OPENAI_ORGANIZATION", "OPENAI_PROJECT_ID", "OPENAI_API_KEY", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, "theirs")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: theirs\nUser-Agent: theirs\nauthorization: Bearer theirs")


def test_another_server_is_told_nothing_of_an_openai_account(chat, ollama, openai_account):
    chat(says("Hello"), openai_key="ours").ask(HELLO)
    ollama.describe = answers(200, {"data": []}, Content_Type="application/json")
    check_model(Settings(model="tiny", openai_url=f"{ollama.url}/v1", openai_key="ours"))
    assert [headers["Authorization"] for headers in ollama.headers_seen] == ["Bearer ours"] * 2
    assert not any("theirs" in str(headers) for headers in ollama.headers_seen)


@pytest.mark.parametrize(
    ("url", "told"),
    [
        ("https://api.openai.com/v1", True),
        ("https://eu.api.openai.com/v1", True),
        ("http://api.openai.com/v1", False),
        ("https://api.openai.com.example/v1", False),
        ("https://api.openai.com@models.example/v1", False),
    ],
)
def test_only_openai_is_told_of_its_account(url, told, openai_account, monkeypatch):
    sent = []
    transport = httpx2.MockTransport(lambda request: sent.append(request) or httpx2.Response(200, json={"data": []}))
    monkeypatch.setattr(
        "quoth.models.openai_client.connection", lambda url: {"transport": transport, "trust_env": False}
    )
    check_model(Settings(model="tiny", openai_url=url))
    found = [sent[0].headers.get(name) for name in ("OpenAI-Organization", "OpenAI-Project", "X-Team")]
    assert found == ["theirs" if told else None] * 3


def test_doctor_says_what_the_server_lists_or_that_it_is_down():
    with StandInOllama() as server:
        server.describe = answers(200, {"data": [{"id": "other"}]}, Content_Type="application/json")
        settings = Settings(model="tiny", openai_url=f"{server.url}/v1")
        assert check_model(settings).endswith("deciding by JSON; the server lists only: other")
    with pytest.raises(QuothError, match="does not answer"):
        check_model(settings)
