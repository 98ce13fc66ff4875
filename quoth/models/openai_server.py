"""A chat model on an OpenAI-compatible server, such as llama.cpp, LM Studio or vLLM."""

from typing import Any

import httpx2
import openai
from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import AIMessage
from langchain_core.runnables import Runnable
from langchain_openai.chat_models.base import BaseChatOpenAI
from pydantic import SecretStr

from quoth.deadline import Overdue, within
from quoth.errors import UnavailableError
from quoth.models.chat import ChatFailure, PromptTooLong, Request, one_line
from quoth.models.served import ALTERNATIVES, CHECK_SECONDS, ServedChat, connection, remote_note, without_password
from quoth.settings import Settings
from quoth.tracing.spans import Tracer


class OpenAIChat(ServedChat):
    """The model named in the settings, at `openai_url`."""

    _broken_stream = (httpx2.RemoteProtocolError, httpx2.ReadError, openai.APIConnectionError)

    def __init__(self, settings: Settings, tracer: Tracer) -> None:
        self._openai = _client(settings)
        super().__init__(self._openai, settings, tracer)
        self._unsupported: set[str] = set()  # parameters that the server has rejected

    def _has_tools(self) -> bool:
        return False  # the protocol cannot say, and most servers need a flag for them

    def _bound(self, request: Request) -> Runnable[LanguageModelInput, AIMessage]:
        extras = {name: value for name, value in _extras(request).items() if name not in self._unsupported}
        extras |= {"top_k": self._settings.top_k} if self._settings.top_k else {}
        model = self._openai.model_copy(update={"max_tokens": self._limit(request), "extra_body": extras})
        return model.bind_tools(request.tools) if request.tools else model

    def _stream(self, request: Request, deadline: float) -> AIMessage:
        try:
            return super()._stream(request, deadline)
        except openai.BadRequestError as error:
            if _is_too_long(error) or not (sent := _extras(request).keys() - self._unsupported):
                raise
        self._unsupported |= sent
        return super()._stream(request, deadline)

    def _is_cut_off(self, message: AIMessage) -> bool:
        return not message.response_metadata.get("finish_reason") or super()._is_cut_off(message)

    def _explained(self, error: Exception) -> ChatFailure:
        if isinstance(error, openai.APITimeoutError | httpx2.ReadTimeout):
            return self._late()
        if isinstance(error, openai.BadRequestError) and _is_too_long(error):
            return PromptTooLong()
        return ChatFailure("model_unavailable", _advice(error, self._settings))


def check_model(settings: Settings) -> str:
    """A line about the chat model, for `quoth doctor`. Raises `QuothError`, with the fix, if it cannot be used."""
    name, client = settings.model or "", _client(settings).root_client
    try:
        listed = within(min(settings.model_timeout, CHECK_SECONDS), lambda: [each.id for each in client.models.list()])
    except (Overdue, openai.OpenAIError, AttributeError, TypeError, ValueError) as error:
        raise UnavailableError(_advice(error, settings)) from None
    channel = "native tool calls" if settings.tool_calls == "native" else "JSON"
    # No error, since a server with one model may answer to any name.
    unlisted = "" if {name, f"{name}:latest"} & {*listed} else f"the server lists only: {one_line(', '.join(listed))}"
    place = f"{name} at {without_password(settings.openai_url or '')}, deciding by {channel}"
    return "; ".join(filter(None, [place, unlisted, remote_note(name)]))


def _client(settings: Settings) -> BaseChatOpenAI:
    """Not `ChatOpenAI`, which renames `max_tokens` to something that other servers ignore."""
    url = settings.openai_url or ""
    return BaseChatOpenAI(
        model=settings.model or "",
        base_url=url,
        api_key=SecretStr(settings.openai_key or "none"),  # never OPENAI_API_KEY, which is another host's
        temperature=settings.temperature,
        top_p=settings.top_p,
        timeout=settings.model_timeout,
        max_retries=0,
        stream_usage=True,
        use_responses_api=False,
        openai_proxy=None,
        http_client=openai.DefaultHttpxClient(**connection(url)),
        http_socket_options=(),
    )


def _extras(request: Request) -> dict[str, Any]:
    """Parameters that help, but that a server may lack."""
    if request.one_word:
        return {"logprobs": True, "top_logprobs": ALTERNATIVES}
    held = {"type": "json_schema", "json_schema": {"name": "reply", "schema": request.schema}}
    return {"response_format": held} if request.schema else {}


def _is_too_long(error: openai.BadRequestError) -> bool:
    return "context" in error.message.lower()


def _advice(error: Exception, settings: Settings) -> str:
    server = f"The server at {without_password(settings.openai_url or '')}"
    if isinstance(error, Overdue | openai.APIConnectionError):
        return f"{server} does not answer. Start it, or check --openai-url."
    if isinstance(error, openai.AuthenticationError | openai.PermissionDeniedError):
        return f"{server} wants another API key. Set QUOTH_OPENAI_KEY."  # its own message may repeat the key
    if isinstance(error, openai.NotFoundError):
        return f"{server} has no model {settings.model}. Check --model, and that --openai-url ends in /v1."
    if isinstance(error, openai.APIError):
        return f"{server} could not run {settings.model} ({one_line(error.message)}). Try again, or see its log."
    return f"{server} does not reply as OpenAI's API does. Check that --openai-url ends in /v1."
