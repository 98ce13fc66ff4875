"""The chat-model calls of one decision, kept for the trace."""

from collections.abc import Sequence
from typing import Any

from langchain_core.messages import BaseMessage

from quoth.models.chat import Chat, Reply


class Calls:
    """Asks a model, and notes what it saw and said, whether or not the call ends well."""

    def __init__(self, chat: Chat) -> None:
        self.chat = chat
        self.made: list[dict[str, Any]] = []

    def ask(self, messages: Sequence[BaseMessage], **options: Any) -> Reply:
        """As `Chat.ask`."""
        self.made.append({"saw": [str(message.text) for message in messages]})
        reply = self.chat.ask(messages, **options)
        self.made[-1]["said"] = str(reply)
        return reply
