"""A chat model served by Ollama: what it can do, a prompt that is never cut unseen, and errors with their fix."""

import json
import os
from collections.abc import Mapping
from typing import Any

import httpx
from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import AIMessage
from langchain_core.runnables import Runnable
from langchain_ollama import ChatOllama
from ollama import ResponseError

from quoth.deadline import Overdue, within
from quoth.errors import QuothError, UnavailableError
from quoth.models.chat import ChatFailure, PromptTooLong, Request, Schema, one_line
from quoth.models.served import ALTERNATIVES, CHECK_SECONDS, ServedChat, connection, remote_note, without_password
from quoth.settings import Settings
from quoth.tracing.spans import Tracer

_KEPT_BY_THE_CLIENT = ("type", "items", "description", "enum")  # of an argument's schema


class OllamaChat(ServedChat):
    """The model named in the settings, or the user's own `ChatOllama`."""

    _broken_stream = (httpx.RemoteProtocolError, httpx.ReadError, json.JSONDecodeError)

    def __init__(self, settings: Settings, tracer: Tracer, given: ChatOllama | None = None) -> None:
        if given:
            settings = settings.model_copy(update={"context_tokens": given.num_ctx or settings.context_tokens})
            unset = {name: value for name, value in _options(settings).items() if getattr(given, name) is None}
            self._ollama = given.model_copy(update=unset)
        else:
            client = {**connection(settings.ollama_url), "timeout": settings.model_timeout, "auth": _never_truncated}
            name, url = settings.model or "", settings.ollama_url
            self._ollama = ChatOllama(model=name, base_url=url, client_kwargs=client, **_options(settings))
        super().__init__(self._ollama, settings, tracer)
        self._url = _address(self._ollama.base_url or os.environ.get("OLLAMA_HOST") or "127.0.0.1")
        self._description: dict[str, Any] = {}

    def _has_tools(self) -> bool:
        return "tools" in (self._described().get("capabilities") or ())

    def _remote_host(self) -> object:
        return self._described().get("remote_host")

    def _described(self) -> dict[str, Any]:
        if not self._description:
            try:
                self._description = _describe(self._url, self._name, self._settings.model_timeout)
            except httpx.TimeoutException:
                raise
            except (httpx.HTTPError, httpx.InvalidURL, ResponseError, ValueError):
                return {}  # every model can give JSON, and the call that follows reports what is wrong
            # It is told not to think, but some cannot help it, and one that can just stops early.
            self._thinks |= "thinking" in (self._description.get("capabilities") or ())
        return self._description

    def _stream(self, request: Request, deadline: float) -> AIMessage:
        return self._collect(self._bound(request), request, deadline)

    def _bound(self, request: Request) -> Runnable[LanguageModelInput, AIMessage]:
        limit = self._limit(request) if request.one_word else self._ollama.num_predict or self._limit(request)
        odds = {"logprobs": True, "top_logprobs": ALTERNATIVES} if request.one_word else {}
        model = self._ollama.model_copy(update={"num_predict": limit, **odds})
        return (
            model.bind_tools([*map(_flat_tool, request.tools)]) if request.tools else model.bind(format=request.schema)
        )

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
    name, url, seconds = settings.model or "", settings.ollama_url, min(settings.model_timeout, CHECK_SECONDS)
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
    remote = remote_note(name, description.get("remote_host"))
    return "; ".join(filter(None, [f"{name} at {without_password(url)}, deciding by {channel}", remote]))


def _options(settings: Settings) -> dict[str, Any]:
    sampling = {"temperature": settings.temperature, "top_k": settings.top_k, "top_p": settings.top_p}
    return {**sampling, "num_ctx": settings.context_tokens, "reasoning": False}  # a change of size reloads the model


def _address(host: str) -> str:
    """Where Ollama's client goes for a host that may lack its scheme and port."""
    if "://" in host:
        return host.rstrip("/")
    return f"http://{host}" if host.rpartition(":")[2].isdigit() else f"http://{host}:11434"


def _flat_tool(tool: Schema) -> Schema:
    parameters = tool["function"].get("parameters", {})
    arguments = {name: _flat_argument(schema) for name, schema in parameters.get("properties", {}).items()}
    return {**tool, "function": {**tool["function"], "parameters": {**parameters, "properties": arguments}}}


def _flat_argument(schema: Mapping[str, Any]) -> Schema:
    """An argument in the few keys that Ollama's client sends: `anyOf` as types, and the rest in the description."""
    options = [option for option in schema.get("anyOf", []) if option.get("type") != "null"]
    flat = {**(options[0] if len(options) == 1 else {}), **schema}
    if len(options) == 1:
        del flat["anyOf"]
    elif types := [option["type"] for option in options if isinstance(option.get("type"), str)]:
        flat["type"] = list(dict.fromkeys(types))
    dropped = {
        key: each for key, each in flat.items() if key not in (*_KEPT_BY_THE_CLIENT, "title") and each is not None
    }
    return {**flat, "description": f"{flat.get('description', '')} {json.dumps(dropped)}".strip()} if dropped else flat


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
    response = httpx.post(f"{url}/api/show", json={"model": name}, headers=headers, timeout=seconds, **connection(url))
    if not response.is_success:
        raise ResponseError(response.text, response.status_code)
    if not isinstance(description := response.json(), dict):
        raise ValueError("not a model's description")
    return description


def _advice(error: Exception, url: str, name: str) -> str:
    if isinstance(error, Overdue | httpx.TransportError | ConnectionError):
        return f"Ollama does not answer at {without_password(url)}. Check --ollama-url, or start it with: ollama serve"
    if not isinstance(error, ResponseError):
        return f"The server at {without_password(url)} does not reply as Ollama does. Check --ollama-url."
    said = one_line(error.error)
    if error.status_code == 404:
        return f"Ollama at {without_password(url)} has no model {name}. Get it with: ollama pull {name}"
    if "does not support tools" in said:
        return f"{name} cannot call tools. Set tool_calls to json or auto."
    if error.status_code in (429, 503):
        return f"Ollama is busy ({said}). Try again, or see what it is running with: ollama ps"
    return f"Ollama could not run {name} ({said or error.status_code}). Try it by itself with: ollama run {name}"
