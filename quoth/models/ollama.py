"""A chat model served by Ollama: what it can do, a prompt that is never cut unseen, and errors with their fix."""

import json
import logging
import os
import time
from collections.abc import Generator, Sequence
from contextlib import closing
from typing import Any, cast
from urllib.parse import urlsplit

import httpx
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage
from langchain_ollama import ChatOllama
from ollama import ResponseError

from quoth.deadline import Overdue, within
from quoth.errors import QuothError, UnavailableError
from quoth.models.chat import Chat, ChatFailure, PromptTooLong, Schema, one_line, reply_tokens
from quoth.settings import Settings
from quoth.settings.sources import is_loopback
from quoth.tracing.spans import Tracer

_CHECK_SECONDS = 10.0


class OllamaChat(Chat):
    """The model named in the settings, or the user's own `ChatOllama`."""

    def __init__(self, settings: Settings, tracer: Tracer, given: ChatOllama | None = None) -> None:
        if given:
            settings = settings.model_copy(update={"context_tokens": given.num_ctx or settings.context_tokens})
            unset = {name: value for name, value in _options(settings).items() if getattr(given, name) is None}
            model = given.model_copy(update=unset)
        else:
            client = {**_connection(settings.ollama_url), "timeout": settings.model_timeout, "auth": _never_truncated}
            name, url = settings.model or "", settings.ollama_url
            model = ChatOllama(model=name, base_url=url, client_kwargs=client, **_options(settings))
        super().__init__(model, settings, tracer)
        self._url = model.base_url or os.environ.get("OLLAMA_HOST") or "http://127.0.0.1:11434"
        self._description: dict[str, Any] = {}

    def _has_tools(self) -> bool:
        return "tools" in (self._described().get("capabilities") or ())

    def _described(self) -> dict[str, Any]:
        if not self._description:
            try:
                self._description = _describe(self._url, self._name, self._settings.model_timeout)
            except httpx.TimeoutException:
                raise
            except (httpx.HTTPError, httpx.InvalidURL, ResponseError, ValueError):
                return {}  # every model can give JSON, and the call that follows reports what is wrong
            if remote := _remote_note(self._description):
                logging.getLogger("quoth").warning("%s %s.", self._name, remote)
        return self._description

    def _send(self, messages: list[BaseMessage], schema: Schema | None, tools: Sequence[Schema]) -> AIMessage:
        """Streamed, so that the connection can be closed at the deadline, which stops the server's work too."""
        deadline = time.monotonic() + self._settings.model_timeout
        self._described()
        model = self._model.bind_tools(tools) if tools else self._model.bind(format=schema)
        whole: AIMessageChunk | None = None
        with closing(cast(Generator[AIMessageChunk], model.stream(messages))) as chunks:
            try:
                for chunk in chunks:
                    whole = whole + chunk if whole else chunk
                    if time.monotonic() > deadline:
                        raise Overdue
            except (httpx.RemoteProtocolError, httpx.ReadError, json.JSONDecodeError):
                if whole is None:
                    raise
        return whole or AIMessage("")

    def _is_cut_off(self, message: AIMessage) -> bool:
        # A stream that ends without its last record looks like success.
        ending = message.response_metadata
        return not ending.get("done") or ending.get("done_reason") not in ("stop", None)

    def _explained(self, error: Exception) -> ChatFailure:
        if isinstance(error, httpx.TimeoutException) and not isinstance(error, httpx.ConnectTimeout):
            return self._late()
        if isinstance(error, ResponseError) and error.status_code == 400 and "context" in str(error.error):
            return PromptTooLong()
        return ChatFailure("model_unavailable", _advice(error, self._url, self._name))


def check_model(settings: Settings) -> str:
    """A line about the chat model, for `quoth doctor`. Raises `QuothError`, with the fix, if it cannot be used."""
    name, url, seconds = settings.model or "", settings.ollama_url, min(settings.model_timeout, _CHECK_SECONDS)
    try:
        description = within(seconds, lambda: _describe(url, name, seconds))
    except (Overdue, httpx.HTTPError, ResponseError, ValueError) as error:
        raise UnavailableError(_advice(error, url, name)) from None
    capabilities = description.get("capabilities") or ["completion"]
    if "completion" not in capabilities:
        raise QuothError(f"{name} is not a chat model. Choose one that is, such as llama3.2.")
    if settings.tool_calls == "native" and "tools" not in capabilities:
        raise QuothError(f"{name} cannot call tools. Set tool_calls to json or auto.")
    channel = "native tool calls" if "tools" in capabilities and settings.tool_calls != "json" else "JSON"
    return "; ".join(filter(None, [f"{name} at {_shown(url)}, deciding by {channel}", _remote_note(description)]))


def _options(settings: Settings) -> dict[str, Any]:
    # One context size for every call, since a change reloads the model.
    sizes = {"num_ctx": settings.context_tokens, "num_predict": reply_tokens(settings)}
    sampling = {"temperature": settings.temperature, "top_k": settings.top_k, "top_p": settings.top_p}
    return {**sizes, **sampling, "reasoning": False}


def _connection(url: str) -> dict[str, Any]:
    """Passages go to the server that was named: through no proxy if it is local, and after no redirect."""
    return {"trust_env": not is_loopback(urlsplit(url).hostname), "follow_redirects": False}


def _never_truncated(request: httpx.Request) -> httpx.Request:
    """Have the server reject a prompt that it would otherwise cut in silence.

    The client has no parameter for this, and `auth` is the one hook of httpx that may replace a request.
    """
    body = {**json.loads(request.content), "truncate": False, "shift": False}
    headers = {name: value for name, value in request.headers.items() if name != "content-length"}
    return httpx.Request(request.method, request.url, headers=headers, json=body, extensions=request.extensions)


def _describe(url: str, name: str, seconds: float) -> dict[str, Any]:
    key = os.environ.get("OLLAMA_API_KEY")  # as the Ollama client does
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    response = httpx.post(f"{url}/api/show", json={"model": name}, headers=headers, timeout=seconds, **_connection(url))
    if not response.is_success:
        raise ResponseError(response.text, response.status_code)
    if not isinstance(description := response.json(), dict):
        raise ValueError("not a model's description")
    return description


def _remote_note(description: dict[str, Any]) -> str:
    host = description.get("remote_host")
    return f"runs at {one_line(host)}, so questions and passages are sent there" if host else ""


def _advice(error: Exception, url: str, name: str) -> str:
    if isinstance(error, Overdue | httpx.TransportError | ConnectionError):
        return f"Ollama does not answer at {_shown(url)}. Check --ollama-url, or start it with: ollama serve"
    if not isinstance(error, ResponseError):
        return f"The server at {_shown(url)} does not reply as Ollama does. Check --ollama-url."
    said = one_line(error.error)
    if error.status_code == 404:
        return f"Ollama at {_shown(url)} has no model {name}. Get it with: ollama pull {name}"
    if "does not support tools" in said:
        return f"{name} cannot call tools. Set tool_calls to json or auto."
    if error.status_code in (429, 503):
        return f"Ollama is busy ({said}). Try again, or see what it is running with: ollama ps"
    return f"Ollama could not run {name} ({said or error.status_code}). Try it by itself with: ollama run {name}"


def _shown(url: str) -> str:
    """The address without a user name and password."""
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
