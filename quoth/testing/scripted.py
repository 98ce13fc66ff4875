"""A chat model that says what it is told to."""

import json
from collections.abc import Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from pydantic import Field


class ScriptedChatModel(BaseChatModel):
    """Gives its `replies` in order and keeps what it was shown in `prompts`.

    A reply is text, a dict (sent as JSON), an `AIMessage`, an exception to raise, or a function from
    the messages to any of these.
    """

    replies: Sequence[Any]
    prompts: list[list[BaseMessage]] = Field(default_factory=list)
    metadata: dict[str, Any] | None = Field(
        default_factory=lambda: {"trusted": True}
    )  # so it is asked no test questions

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def _generate(self, messages: list[BaseMessage], *args: Any, **kwargs: Any) -> ChatResult:
        self.prompts.append(messages)
        if len(self.prompts) > len(self.replies):
            raise AssertionError(f"The chat model was called {len(self.prompts)} times, more than was scripted.")
        reply = self.replies[len(self.prompts) - 1]
        if callable(reply):
            reply = reply(messages)
        if isinstance(reply, BaseException):
            raise reply
        if not isinstance(reply, AIMessage):
            reply = AIMessage(reply if isinstance(reply, str) else json.dumps(reply))
        return ChatResult(generations=[ChatGeneration(message=reply)])
