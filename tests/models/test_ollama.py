"""The real Ollama client against a stand-in server that misbehaves on request."""

from typing import Literal

import pytest
from langchain_core.tools import tool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langchain_ollama import ChatOllama

from quoth.errors import QuothError
from quoth.models.chat import ChatFailure
from quoth.models.chat_choice import check_model, open_chat
from quoth.settings import Settings
from quoth.tracing.spans import Tracer
from tests.planners.chat.scripts import HELLO, WINDOW, ask, chat_with, choose, line_of, shown
from tests.planners.chat.stand_in import StandInOllama, answers, calls, crashes, describes, drips, hangs, leans, says

ANSWER = f"{WINDOW} [1]"
NO_MODEL = answers(404, {"error": "model 'tiny' not found"})
TOO_LONG = answers(400, {"error": "the input length exceeds the context length"})
CHOOSES_NATIVELY = calls("quoth_answer", lambda messages: {"ids": [line_of(WINDOW, messages)]})


@pytest.fixture
def served(graph_with, ollama):
    def result(*replies, **settings):
        ollama.replies += replies
        return ask(graph_with("tiny", ollama_url=ollama.url, **settings))

    return result


def test_the_request_carries_the_settings_and_forbids_truncation(served, ollama):
    settings = {"temperature": 0.2, "top_k": 7, "top_p": 0.5, "output_tokens": 99, "context_tokens": 2048}
    assert served(says(choose(WINDOW)), **settings).answer == ANSWER
    (request,) = ollama.chats
    assert request["options"] == {"temperature": 0.2, "top_k": 7, "top_p": 0.5, "num_predict": 99, "num_ctx": 2048}
    assert (request["truncate"], request["shift"], request["think"]) == (False, False, False)
    assert "anyOf" in request["format"] and not request.get("tools")


def test_native_tool_calls_where_the_model_has_them(served, ollama):
    ollama.describe = describes("completion", "tools")
    result = served(calls("search_documents", {"query": "refund days"}), CHOOSES_NATIVELY, retrieval="tool")
    assert (result.answer, result.model_calls) == (ANSWER, 2)
    offered = {tool["function"]["name"] for tool in ollama.chats[1]["tools"]}
    assert {"quoth_answer", "quoth_refuse", "calculator"} <= offered and not ollama.chats[1].get("format")


@pytest.mark.parametrize(("forced", "capability"), [("json", "tools"), ("native", "completion")])
def test_a_setting_forces_either_channel(served, ollama, forced, capability):
    ollama.describe = describes(capability)
    assert served(says(choose(WINDOW)), tool_calls=forced).answer == ANSWER
    assert bool(ollama.chats[0].get("tools")) == (forced == "native")


def test_prose_in_place_of_a_tool_call_is_retried_under_the_schema(served, ollama):
    ollama.describe = describes("completion", "tools")
    assert served(says("It is thirty days."), says(choose(WINDOW))).answer == ANSWER
    assert [bool(request.get("format")) for request in ollama.chats] == [False, True]


def test_a_hang_is_a_timeout(served):
    result = served(hangs, model_timeout=0.5)
    assert result.reason == "timeout" and "model_timeout" in result.answer and result.nearest


def test_a_hang_before_the_first_call_is_one_too(served, ollama):
    ollama.describe = hangs
    assert served(model_timeout=0.5).reason == "timeout"


@pytest.mark.parametrize("protocol", ["ollama", "openai"])
def test_a_drip_is_a_timeout_and_the_connection_is_closed(ollama, protocol):
    address = {"ollama_url": ollama.url} if protocol == "ollama" else {"openai_url": f"{ollama.url}/v1"}
    ollama.replies.append(drips)
    with pytest.raises(ChatFailure, match="model_timeout"):
        chat_with(model_timeout=1.5, **address).ask(HELLO)
    # However busy the machine, the request does arrive, and the server then finds that nobody is listening.
    assert ollama.client_left.wait(60) and len(ollama.chats) == 1


@pytest.mark.parametrize(
    "error",
    ["error parsing tool call: raw='{\"ids\": [1', err=unexpected end", "invalid character ']' after object key"],
)
def test_a_malformed_call_that_the_server_reports_gets_the_corrective_retry(served, ollama, error):
    ollama.describe = describes("completion", "tools")
    result = served(answers(500, {"error": error}), says(choose(WINDOW)))
    assert (result.answer, result.model_calls) == (ANSWER, 2)
    assert "was not valid JSON" in shown(ollama.chats[1]["messages"])


def test_optional_arguments_keep_their_schema(ollama):
    @tool
    def weather(city: str | None = None, unit: Literal["C", "F"] | None = None, day: int | str = 1) -> str:
        """The weather."""

    ollama.replies.append(says("Hello"))
    chat_with(ollama_url=ollama.url).ask(HELLO, tools=[convert_to_openai_tool(weather)])
    sent = ollama.chats[0]["tools"][0]["function"]["parameters"]["properties"]
    assert (sent["city"], sent["unit"]) == ({"type": "string"}, {"type": "string", "enum": ["C", "F"]})
    assert sent["day"]["type"] == ["integer", "string"] and '"default": 1' in sent["day"]["description"]


def test_one_word_comes_with_its_odds(ollama):
    ollama.replies.append(leans(Yes=-0.1, No=-2.6))
    assert chat_with(ollama_url=ollama.url).ask(HELLO, one_word=True).openings == [("Yes", -0.1), ("No", -2.6)]
    assert ollama.chats[0]["logprobs"] and ollama.chats[0]["options"]["num_predict"] == 3


@pytest.mark.parametrize("thinking", ["", "<think>Let me see"])
def test_a_model_that_turns_out_to_think_gets_room_from_then_on(ollama, thinking):
    ollama.replies += [says(thinking, ending="length"), says("<think>Hm.</think>Yes"), says("No")]
    chat = chat_with(ollama_url=ollama.url)
    assert [chat.ask(HELLO, one_word=True).text for _ in range(2)] == ["Yes", "No"]
    assert [request["options"]["num_predict"] for request in ollama.chats] == [3, 2048, 2048]
    assert chat.prompt_tokens == 2048


@pytest.mark.parametrize("path", ["ollama_url", "openai_url"])
def test_thinking_with_no_opening_tag_is_not_taken_for_the_answer(ollama, path):
    ollama.replies += [says("Okay, the", ending="length"), says("Okay, the text says so.</think>Yes"), says("No")]
    chat = chat_with(**{path: ollama.url + ("/v1" if path == "openai_url" else "")})
    assert [chat.ask(HELLO, one_word=True).text for _ in range(2)] == ["Yes", "No"]
    assert [each.get("max_tokens") or each["options"]["num_predict"] for each in ollama.chats] == [3, 2048, 2048]


def test_nor_is_it_taken_for_a_move(ollama):
    ollama.replies += [says("Okay, the", ending="length"), says("Okay, then.</think>{}")]
    assert chat_with(ollama_url=ollama.url).ask(HELLO, schema={"type": "object"}).text == "{}"


def test_the_odds_of_a_thoughts_first_word_are_not_those_of_the_answer(ollama):
    def thinks(handler):
        handler.begin()
        first = {"token": "No", "logprob": -0.1}
        handler.part("No doubt it does.</think>Yes", logprobs=[{**first, "top_logprobs": [first]}])
        handler.part(done_reason="stop")

    ollama.replies.append(thinks)
    reply = chat_with(ollama_url=ollama.url).ask(HELLO, one_word=True)
    assert (reply.text, reply.openings) == ("Yes", [])


def test_a_model_that_is_only_wordy_is_given_room_once_and_one_that_answers_never(ollama):
    cut = [says(text, ending="length") for text in ("Yes, the", "The text is", "The text is")]
    ollama.replies += [*cut[:2], says("The text is about that."), cut[2]]
    chat = chat_with(ollama_url=ollama.url)
    for _ in range(3):
        chat.ask(HELLO, one_word=True)
    assert [each["options"]["num_predict"] for each in ollama.chats] == [3, 3, 2048, 3]


def test_a_model_known_to_think_has_room_at_once(served, ollama):
    ollama.describe = describes("completion", "thinking")
    assert served(says(choose(WINDOW))).answer == ANSWER
    assert (ollama.chats[0]["options"]["num_predict"], ollama.chats[0]["think"]) == (2048, False)


@pytest.mark.parametrize(("name", "warnings"), [("big:cloud", 1), ("big:120b-cloud", 1), ("cloud-watcher", 0)])
def test_a_cloud_name_is_warned_of_once(ollama, caplog, name, warnings):
    ollama.replies += [says("Hello")] * 2
    chat = chat_with(name, ollama_url=ollama.url)
    assert chat.ask(HELLO) == chat.ask(HELLO)
    assert caplog.text.count("passages are sent there") == warnings
    assert check_model(Settings(model=name, ollama_url=ollama.url)).count("passages are sent there") == warnings


def test_a_users_own_chat_ollama_is_described_at_an_ollama_host_without_a_scheme(ollama, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", ollama.url.removeprefix("http://"))
    ollama.describe = describes("completion", "tools")
    assert open_chat(Settings(), Tracer(Settings()), ChatOllama(model="tiny")).calls_tools()


@pytest.mark.parametrize(
    "cut", [{"ending": "length"}, {"ending": None}, {"ending": None, "Content_Length": "99999"}], ids=str
)
def test_a_cut_off_reply_is_invalid_though_it_parses(served, cut):
    result = served(*[says(choose(WINDOW), **cut)] * 2)
    assert (result.reason, result.model_calls) == ("invalid_output", 2)


@pytest.mark.parametrize(
    ("reply", "fix"),
    [
        (NO_MODEL, "ollama pull tiny"),
        (answers(503, {"error": "server busy"}), "ollama ps"),
        (answers(500, {"error": "out of memory"}), "ollama run tiny"),
        (answers(400, {"error": "tiny does not support tools"}), "tool_calls"),
        (answers(200, "<html>Hello</html>"), "--ollama-url"),
        (crashes, "the runner stopped"),
    ],
)
def test_an_error_names_its_fix(served, ollama, reply, fix):
    ollama.describe = NO_MODEL
    result = served(reply)
    assert (result.reason, result.model_calls) == ("model_unavailable", 1)
    assert fix in result.answer and "\n" not in result.answer


def test_a_server_that_is_down(graph_with):
    with StandInOllama() as stopped:
        url = stopped.url.replace("//", "//me:hunter2@")
    result = ask(graph_with("tiny", ollama_url=url))
    assert result.reason == "model_unavailable" and "ollama serve" in result.answer and "hunter2" not in result.answer
    with pytest.raises(QuothError, match="ollama serve"):
        check_model(Settings(model="tiny", ollama_url=url))


def test_passages_follow_no_redirect_and_no_proxy(served, monkeypatch):
    with StandInOllama() as elsewhere:
        for name in ("HTTP_PROXY", "http_proxy"):
            monkeypatch.setenv(name, elsewhere.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        assert served(answers(307, "", Location=f"{elsewhere.url}/api/chat")).reason == "model_unavailable"
    assert elsewhere.chats == []


def test_a_prompt_that_the_server_finds_too_long_is_tried_once_more(served, ollama):
    assert served(TOO_LONG, says(choose(WINDOW))).answer == ANSWER
    assert "context_tokens" in served(TOO_LONG, TOO_LONG).answer
    assert WINDOW in shown(ollama.chats[1]["messages"])


def test_a_users_own_chat_ollama_keeps_its_settings(graph_with, ollama):
    ollama.replies.append(says(choose(WINDOW)))
    model = ChatOllama(model="tiny", base_url=ollama.url, temperature=0.9, client_kwargs={"trust_env": False})
    assert ask(graph_with(model)).answer == ANSWER
    assert ollama.chats[0]["options"] == {"temperature": 0.9, "num_ctx": 4096, "num_predict": 384}
    assert ollama.chats[0]["format"] and model.num_ctx is None


def test_doctor_says_how_the_model_decides_and_where_it_runs(ollama):
    settings = Settings(model="tiny", ollama_url=ollama.url)
    assert check_model(settings).endswith("deciding by JSON")
    ollama.describe = describes("completion", "tools", remote_host="https://cloud.example")
    assert "native tool calls; runs at https://cloud.example" in check_model(settings)
    for ollama.describe, fix in [(NO_MODEL, "ollama pull tiny"), (describes("embedding"), "not a chat model")]:
        with pytest.raises(QuothError, match=fix):
            check_model(settings)
