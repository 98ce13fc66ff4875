"""Calling a chat model: one call with a deadline, and every way it can fail as a reason."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.runnables.config import var_child_runnable_config

from quoth.deadline import Overdue, within
from quoth.records import Reason
from quoth.settings import Settings
from quoth.storable import storable
from quoth.tracing.redact import redact
from quoth.tracing.spans import Tracer

T = TypeVar("T")
Schema = dict[str, Any]

_OUT_OF_TOKENS = ("length", "max_tokens", "max_output_tokens")
_LONGEST_REPLY = 50_000
_END_OF_THINKING = re.compile(r"</think(?:ing)?>")


class ChatFailure(Exception):
    """A call that gave no reply. The message says what to do about it."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class PromptTooLong(ChatFailure):
    """The prompt does not fit the context window."""

    def __init__(self) -> None:
        advice = "This does not fit the chat model's context window. Raise context_tokens, or ask a shorter question."
        super().__init__("budget", advice)


@dataclass(frozen=True)
class Request:
    """What is asked of a model. The reply is text unless it is held to a `schema` or calls one of `tools`."""

    messages: Sequence[BaseMessage]
    schema: Schema | None = None
    tools: Sequence[Schema] = ()
    one_word: bool = False  # only a first yes or no is wanted, with the odds of its alternatives
    may_think: bool = False  # it gets the room that a model which thinks would


@dataclass(frozen=True)
class Reply:
    """What a model said, without its thinking."""

    text: str
    tool_calls: list[tuple[str, Any]] = field(default_factory=list)  # name and arguments
    cut_off: bool = False
    malformed: bool = False  # it made a tool call that could not be parsed
    openings: list[tuple[str, float]] = field(default_factory=list)  # likely first tokens, with log-probabilities

    def __str__(self) -> str:
        return "\n".join(filter(None, [self.text, *(ascii(call)[:2_000] for call in self.tool_calls)]))


class Chat:
    """Any LangChain chat model. Its sampling is its own affair; the deadline is ours."""

    def __init__(self, model: BaseChatModel, settings: Settings, tracer: Tracer) -> None:
        self._model = model
        self._settings = settings
        self._tracer = tracer
        self._name = str(getattr(model, "model", None) or getattr(model, "model_name", None) or type(model).__name__)
        self.trusted = (model.metadata or {}).get("trusted") is True  # the user vouches for its judgement

    @property
    def prompt_tokens(self) -> int:
        """The part of the context window that a prompt may take."""
        return self._settings.context_tokens - self._reply_tokens()

    def calls_tools(self) -> bool:
        """Whether to ask for native tool calls rather than JSON."""
        if self._settings.tool_calls != "auto":
            return self._settings.tool_calls == "native"
        return self._in_time(self._has_tools)

    def ask(
        self,
        messages: Sequence[BaseMessage],
        schema: Schema | None = None,
        tools: Sequence[Schema] = (),
        one_word: bool = False,
    ) -> Reply:
        """One reply to a `Request`. Raises `ChatFailure` if none comes in time."""
        with self._tracer.model(self._name) as span:
            message = self._in_time(lambda: self._send(Request(messages, schema, tools, one_word)))
            if usage := message.usage_metadata:
                span.set({f"gen_ai.usage.{count}": usage.get(count) for count in ("input_tokens", "output_tokens")})
        return self._read(message)

    def _read(self, message: AIMessage) -> Reply:
        text, malformed = storable(str(message.text)), bool(message.invalid_tool_calls)
        return Reply(
            _without_thinking(text[:_LONGEST_REPLY]),
            [(call["name"], call["args"]) for call in message.tool_calls],
            cut_off=not malformed and (self._is_cut_off(message) or len(text) > _LONGEST_REPLY),
            malformed=malformed,
            openings=[] if has_thinking(message) else _openings(message),  # those would be of its first thought
        )

    def _reply_tokens(self) -> int:
        return min(self._settings.output_tokens, self._settings.context_tokens // 2)

    def _has_tools(self) -> bool:
        return type(self._model).bind_tools is not BaseChatModel.bind_tools

    def _send(self, request: Request) -> AIMessage:
        if request.tools and not self._has_tools():
            raise ChatFailure("model_unavailable", f"{self._name} cannot call tools. Set tool_calls to json.")
        return (self._model.bind_tools(request.tools) if request.tools else self._model).invoke(list(request.messages))

    def _is_cut_off(self, message: AIMessage) -> bool:
        endings = (message.response_metadata.get(key) for key in ("finish_reason", "stop_reason", "done_reason"))
        return any(str(ending).lower() in _OUT_OF_TOKENS for ending in endings)

    def _explained(self, error: Exception) -> ChatFailure:
        if "timeout" in type(error).__name__.lower():  # each provider's client has a class of its own
            return self._late()
        cause = f"{type(error).__name__}: {one_line(error)}"
        return ChatFailure("model_unavailable", f"The chat model {self._name} failed ({cause}). Check its set-up.")

    def _late(self) -> ChatFailure:
        late = f"The chat model {self._name} did not finish its reply in {self._settings.model_timeout:g} seconds."
        return ChatFailure("timeout", f"{late} Try again, use a smaller model, or raise model_timeout.")

    def _in_time(self, call: Callable[[], T]) -> T:
        def unobserved() -> T:
            # With the run's callbacks, `stream` and `astream_events` would show text before it is checked.
            var_child_runnable_config.set(None)
            return call()

        try:
            return within(self._settings.model_timeout, unobserved)
        except Overdue:
            raise self._late() from None
        except ChatFailure:
            raise
        except Exception as error:
            raise self._explained(error) from error


def one_line(error: object) -> str:
    """Another program's error, fit to be shown and stored."""
    return storable(redact(" ".join(str(error)[:2_000].split())))[:200]


def yes_or_no(text: str) -> str:
    """Which of the two words the text opens with; empty if neither."""
    word = re.match(r"\W*(yes|no)\b", text, re.IGNORECASE)
    return word[1].lower() if word else ""


def has_thinking(message: AIMessage) -> bool:
    """Whether the reply comes after thinking that is part of its text."""
    return bool(_END_OF_THINKING.search(message.text))


def _openings(message: AIMessage) -> list[tuple[str, float]]:
    logprobs = message.response_metadata.get("logprobs") or []
    try:
        tokens = logprobs["content"] if isinstance(logprobs, dict) else logprobs  # OpenAI's shape, or Ollama's
        first = next(token for token in tokens if token["token"].strip())
        return [(str(each["token"]), float(each["logprob"])) for each in first["top_logprobs"]]
    except (StopIteration, LookupError, TypeError, ValueError):
        return []


def _without_thinking(text: str) -> str:
    # Some templates put the opening tag in the prompt, so the reply has only the closing one.
    after = _END_OF_THINKING.split(text)[-1]
    return re.split(r"<think(?:ing)?>", after)[0].strip()
