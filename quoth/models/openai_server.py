"""A chat model on an OpenAI-compatible server, such as llama.cpp, LM Studio or vLLM."""

import logging
from typing import Any

import httpx2
import openai
from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import AIMessage
from langchain_core.runnables import Runnable

from quoth.deadline import Overdue, within
from quoth.errors import UnavailableError
from quoth.models.chat import ChatFailure, PromptTooLong, Request, one_line
from quoth.models.openai_client import open_client
from quoth.models.openai_parameters import complaint, parameters, rejected_by
from quoth.models.served import CHECK_SECONDS, ServedChat, remote_note, without_password
from quoth.settings import Settings
from quoth.tracing.spans import Tracer


class OpenAIChat(ServedChat):
    """The model named in the settings, at `openai_url`."""

    _broken_stream = (httpx2.RemoteProtocolError, httpx2.ReadError, openai.APIConnectionError)

    def __init__(self, settings: Settings, tracer: Tracer) -> None:
        self._openai = open_client(settings)
        super().__init__(self._openai, settings, tracer)
        self._rejected: set[str] = set()  # parameters that the server works only without

    def _has_tools(self) -> bool:
        return False  # the protocol cannot say, and most servers need a flag for them

    def _stream(self, request: Request, deadline: float) -> AIMessage:
        """Try again without whatever parameter an error names. That is remembered only if it helped."""
        rejected = set(self._rejected)
        while True:
            # Only a reasoning model rejects max_tokens, and the limit that it takes counts its thinking too.
            limit = self._limit(request, thinking="max_tokens" in rejected)
            sent = parameters(request, self._settings, limit, rejected)
            try:
                message = self._collect(self._bound(request, sent), request, deadline)
            except openai.APIStatusError as error:
                if _is_too_long(error) or not (named := rejected_by(error, sent)):
                    raise
                rejected |= named
            else:
                self._remember(rejected)
                return message

    def _bound(self, request: Request, sent: dict[str, Any]) -> Runnable[LanguageModelInput, AIMessage]:
        model = self._openai.model_copy(update={"extra_body": sent})
        return model.bind_tools(request.tools) if request.tools else model

    def _remember(self, rejected: set[str]) -> None:
        for name in sorted((rejected - self._rejected) & self._settings.model_fields_set):
            logging.getLogger("quoth").warning(
                "%s does not accept the setting %s, so it is left out.", self._name, name
            )
        self._rejected |= rejected
        self._thinks |= "max_tokens" in rejected

    def _is_cut_off(self, message: AIMessage) -> bool:
        return not message.response_metadata.get("finish_reason") or super()._is_cut_off(message)

    def _explained(self, error: Exception) -> ChatFailure:
        if isinstance(error, openai.APITimeoutError | httpx2.ReadTimeout):
            return self._late()
        if _is_too_long(error):
            return PromptTooLong()
        return ChatFailure("model_unavailable", _advice(error, self._settings))


def check_model(settings: Settings) -> str:
    """A line about the chat model, for `quoth doctor`. Raises `QuothError`, with the fix, if it cannot be used."""
    name, client = settings.model or "", open_client(settings).root_client
    try:
        listed = within(min(settings.model_timeout, CHECK_SECONDS), lambda: [each.id for each in client.models.list()])
    except (Overdue, openai.OpenAIError, AttributeError, TypeError, ValueError) as error:
        raise UnavailableError(_advice(error, settings)) from None
    channel = "native tool calls" if settings.tool_calls == "native" else "JSON"
    # No error, since a server with one model may answer to any name.
    unlisted = "" if {name, f"{name}:latest"} & {*listed} else f"the server lists only: {one_line(', '.join(listed))}"
    place = f"{name} at {without_password(settings.openai_url or '')}, deciding by {channel}"
    return "; ".join(filter(None, [place, unlisted, remote_note(name)]))


def _is_too_long(error: Exception) -> bool:
    if not isinstance(error, openai.BadRequestError | openai.UnprocessableEntityError):
        return False
    return error.code == "context_length_exceeded" or "context" in complaint(error).lower()


def _advice(error: Exception, settings: Settings) -> str:
    server = f"The server at {without_password(settings.openai_url or '')}"
    if isinstance(error, Overdue | openai.APIConnectionError):
        return f"{server} does not answer. Start it, or check --openai-url."
    if isinstance(error, openai.AuthenticationError):
        return f"{server} wants another API key. Set QUOTH_OPENAI_KEY."  # its own message may repeat the key
    if isinstance(error, openai.NotFoundError):
        return f"{server} has no model {settings.model}. Check --model, and that --openai-url ends in /v1."
    if not isinstance(error, openai.APIError):
        return f"{server} does not reply as OpenAI's API does. Check that --openai-url ends in /v1."
    key = settings.openai_key
    said = one_line(complaint(error).replace(key, "[redacted]") if key else complaint(error))
    if isinstance(error, openai.PermissionDeniedError):
        return f"{server} refused ({said}). Check that QUOTH_OPENAI_KEY is a key that may use {settings.model}."
    return f"{server} could not run {settings.model} ({said}). Try again, or see its log."
