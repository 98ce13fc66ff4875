"""What Ollama and OpenAI-compatible servers have in common: a streamed reply of limited length, from one host."""

import logging
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from typing import Any, cast
from urllib.parse import urlsplit

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.messages.tool import invalid_tool_call
from langchain_core.runnables import Runnable

from quoth.deadline import Overdue
from quoth.models.chat import Chat, Request, has_thinking, one_line, yes_or_no
from quoth.settings import Settings
from quoth.settings.files import is_loopback
from quoth.tracing.spans import Tracer

ALTERNATIVES = 10  # first tokens whose log-probabilities are asked for
CHECK_SECONDS = 10.0  # that `quoth doctor` waits
_WORD_TOKENS = 3  # a word may follow a line break or a mark of emphasis
# A server parses the model's tool calls, and reports one that it cannot as an error of its own.
_MALFORMED_CALL = re.compile(
    r"pars\w{1,3} tool.call|tool.call pars|invalid character '|unexpected end of JSON|XML syntax error|not valid JSON"
)


class ServedChat(Chat, ABC):
    """A model whose replies we can limit, hold to a schema and break off."""

    _broken_stream: tuple[type[Exception], ...]  # what the client raises when a reply stops halfway

    def __init__(self, model: BaseChatModel, settings: Settings, tracer: Tracer) -> None:
        super().__init__(model, settings, tracer)
        self._thinks = self._used = False
        self._wordy = False  # given room to think, it only talked

    @abstractmethod
    def _stream(self, request: Request, deadline: float) -> AIMessage:
        """Set the model up for one request, and `_collect` its reply."""

    def _remote_host(self) -> object:
        return None

    def _reply_tokens(self) -> int:
        return self._limit(Request([]))

    def _limit(self, request: Request, thinking: bool = False) -> int:
        if thinking or request.may_think or self._thinks:
            return self._settings.context_tokens // 2
        return _WORD_TOKENS if request.one_word else super()._reply_tokens()

    def _send(self, request: Request) -> AIMessage:
        deadline = time.monotonic() + self._settings.model_timeout
        if (note := remote_note(self._name, self._remote_host())) and not self._used:
            logging.getLogger("quoth").warning("%s %s.", self._name, note)
        self._used = True
        reply = self._read(message := self._stream(request, deadline))
        if self._thinks or not reply.cut_off or reply.tool_calls:
            return message
        if not reply.text:
            self._thinks = True  # it spent all its tokens on something that we are not shown
            return self._stream(request, deadline)
        if self._wordy or _opens_as_asked(reply.text, request):
            return message
        # Where the template holds the opening tag, thinking looks like any other text until it ends.
        longer = self._stream(replace(request, may_think=True), deadline)
        self._thinks |= has_thinking(longer)
        self._wordy = not self._thinks
        return message if self._wordy and request.one_word else longer

    def _collect(self, model: Runnable[LanguageModelInput, AIMessage], request: Request, deadline: float) -> AIMessage:
        """Streamed, so that the connection can be closed at the deadline, which stops the server's work too."""
        whole: AIMessageChunk | None = None
        with closing(cast(Generator[AIMessageChunk], model.stream(list(request.messages)))) as chunks:
            try:
                for chunk in chunks:
                    whole = whole + chunk if whole else chunk
                    if time.monotonic() > deadline:
                        raise Overdue
            except Exception as error:
                if _MALFORMED_CALL.search(str(error)):
                    return AIMessage("", invalid_tool_calls=[invalid_tool_call(error=one_line(error))])
                if whole is None or not isinstance(error, self._broken_stream):
                    raise
        return whole or AIMessage("")


def _opens_as_asked(text: str, request: Request) -> bool:
    if request.one_word:
        return bool(yes_or_no(text))
    return text.startswith(("{", "`")) or not (request.schema or request.tools)


def connection(url: str) -> dict[str, Any]:
    """Options for an HTTP client, so that passages go to the server named: by no proxy if it is local, or redirect."""
    return {"trust_env": not is_loopback(urlsplit(url).hostname), "follow_redirects": False}


def remote_note(name: str, host: object = None) -> str:
    """What to tell the user of a model that the server passes on to another host; empty for any other."""
    if not (host or name.lower().endswith((":cloud", "-cloud"))):
        return ""
    where = f"at {one_line(host)}" if host else "in Ollama's cloud"
    return f"runs {where}, so questions and passages are sent there"


def without_password(url: str) -> str:
    """The address without a user name and password."""
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
