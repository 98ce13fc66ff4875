"""How `messages` changes: as under LangGraph's `add_messages`, but within a window."""

from collections.abc import Sequence
from typing import Any, cast

from langchain_core.messages import AnyMessage, BaseMessage, RemoveMessage, convert_to_messages
from langgraph.graph.message import REMOVE_ALL_MESSAGES, add_messages

KEPT_MESSAGES = 12  # every checkpoint holds them all, so with no limit a thread's size would be quadratic


def latest_messages(held: list[AnyMessage], new: list[AnyMessage]) -> list[AnyMessage]:
    """The reducer. A new question that comes with its own history takes the place of the thread's."""
    given = convert_to_messages(new)
    return merged([] if brings_history(held, given) else held, given)[-KEPT_MESSAGES:]


def brings_history(held: Sequence[BaseMessage], new: Sequence[BaseMessage]) -> bool:
    """Whether these are a conversation that ends in a new question, and not changes to the one that is held."""
    if not new or removals(new) or not any(message.type == "human" for message in new[:-1]):
        return False
    return new[-1].type == "human" and new[-1].id not in {message.id for message in held}


def merged(held: Sequence[BaseMessage], new: Sequence[BaseMessage]) -> list[AnyMessage]:
    """Append, replace by id and remove. To remove an unknown id is no error, since it may have left the window."""
    known = {REMOVE_ALL_MESSAGES, *(message.id for message in _spoken([*held, *new]))}
    changes: Any = [message for message in new if message.id in known]
    # LangGraph stores a thread's first update as it is, so even what is held may have a removal in it.
    return _spoken(add_messages(cast(Any, _spoken(held)), changes))


def removals(messages: Sequence[BaseMessage]) -> list[RemoveMessage]:
    """Those that ask for another to be removed."""
    return [message for message in messages if isinstance(message, RemoveMessage)]


def _spoken(messages: Any) -> list[AnyMessage]:
    return [message for message in messages if not isinstance(message, RemoveMessage)]
