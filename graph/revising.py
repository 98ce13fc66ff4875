"""Messages that remove or edit a thread's earlier ones. What a follow-up goes by must change with them."""

from collections.abc import Sequence
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage, RemoveMessage
from langgraph.graph.message import REMOVE_ALL_MESSAGES

from quoth.graph.messages import Clean, as_messages, cleaned_messages, conversation_of, from_messages
from quoth.nodes.message_window import brings_history, merged, removals
from quoth.settings import Settings

Held = Sequence[BaseMessage] | None  # the thread's messages; None if they cannot be read, as on LangGraph's server


def message_input(given: Any, held: Held, clean: Clean, settings: Settings) -> dict[str, Any]:
    """The graph's input for these messages. A question under an earlier one's id takes the thread back to there."""
    new = as_messages(given)
    if not _revises(held, new):
        return from_messages(new, clean, settings)
    spoken = _revised(held, new)
    asked = [at for at, message in enumerate(spoken) if message.type == "human" and message.id in _ids(new)]
    if asked:
        spoken = spoken[: asked[-1] + 1]
    elif spoken and spoken[-1].type != "human":
        spoken.append(HumanMessage(""))  # nothing is asked, which `retrieve` will say
    values = from_messages(spoken, clean, settings)
    if held or REMOVE_ALL_MESSAGES in _ids(new):
        values.setdefault("conversation", [])
    return {**values, "messages": [*_clearing(held, new, clean), *values["messages"]]}


def message_update(given: Any, held: Held, clean: Clean, settings: Settings) -> dict[str, Any]:
    """The state update for these messages."""
    new = as_messages(given)
    if not _revises(held, new):
        return {"messages": cleaned_messages(new, clean, settings)}
    kept = cleaned_messages(_revised(held, new), clean, settings)
    values: dict[str, Any] = {"messages": [*_clearing(held, new, clean), *kept]}
    if held or REMOVE_ALL_MESSAGES in _ids(new):
        open_question = bool(kept) and kept[-1].type == "human"
        values["conversation"] = conversation_of(kept[:-1] if open_question else kept, settings)
    return values


def _revises(held: Held, new: Sequence[BaseMessage]) -> bool:
    edits = not _ids(new).isdisjoint(_ids(held or [])) and not brings_history(held or [], new)
    return edits or bool(removals(new))


def _revised(held: Held, new: Sequence[BaseMessage]) -> list[BaseMessage]:
    """A reply whose words were changed loses its metadata, since its citations are of the old words."""
    texts = {message.id: message.text for message in held or []}

    def as_edited(message: BaseMessage) -> BaseMessage:
        reworded = texts.get(message.id, message.text) != message.text
        return message.model_copy(update={"response_metadata": {}}) if reworded else message

    return [*merged(held or [], [*map(as_edited, new)])]


def _clearing(held: Held, new: Sequence[BaseMessage], clean: Clean) -> list[RemoveMessage]:
    """What makes way for the revised messages."""
    if held is None:
        return [RemoveMessage(clean(removal.id)) for removal in removals(new)]
    return [RemoveMessage(REMOVE_ALL_MESSAGES)] if held else []


def _ids(messages: Sequence[BaseMessage]) -> set[str | None]:
    return {message.id for message in messages}
