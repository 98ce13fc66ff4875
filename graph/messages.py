"""LangChain messages in and out: the question and the conversation that they hold, and the reply."""

import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, cast

from langchain_core.messages import AIMessage, AnyMessage, BaseMessage, HumanMessage, convert_to_messages

from quoth.errors import QuothError
from quoth.graph.replies import as_chat_text
from quoth.nodes.message_window import KEPT_MESSAGES
from quoth.nodes.state import State
from quoth.nodes.turn import BLOCKED_PLACEHOLDER, REMEMBERED_CHARS
from quoth.questions.conversation import Exchange
from quoth.questions.guards import screen
from quoth.records import Result
from quoth.settings import Settings
from quoth.tables.amounts import only_figure

Clean = Callable[[Any], Any]  # gives plain JSON of bounded size, with no secret in it

_CARRIED = {"status", "reason", "citations", "computed", "warnings", "confidence", "needs_human_review"}
_EXCHANGE = "exchange"  # in a reply's metadata: what a follow-up needs, should the reply come back as history
_EXCHANGE_TYPES = {"query": str, "answer": str, "status": str, "sources": list, "value": int | float | None}


def from_messages(given: Sequence[BaseMessage], clean: Clean, settings: Settings) -> dict[str, Any]:
    """The graph's input for these messages: the last human one is the question, and those before are its history."""
    spoken = [*given]
    while spoken and not isinstance(spoken[-1], HumanMessage):
        spoken.pop()
    most_turns = max(settings.history_turns, KEPT_MESSAGES // 2)
    turns = [*_turns(spoken[:-1])][-most_turns:]
    earlier = [(_human(asked, clean, settings), reply and _reply(reply, clean)) for asked, reply in turns]
    question = spoken[-1] if spoken else HumanMessage("")
    history = [message for turn in earlier for message in turn if message]
    messages = [*history, _human(question, clean, settings)]
    values = {"question": clean(question.text), "messages": messages[-KEPT_MESSAGES:]}
    if history:
        values["conversation"] = conversation_of(history, settings)
    return values


def conversation_of(messages: Sequence[BaseMessage], settings: Settings) -> list[Exchange]:
    """The latest turns in these cleaned messages, as a follow-up reads them."""
    return [_exchange(*turn) for turn in _turns(messages)][-max(settings.history_turns, 1) :]


def cleaned_messages(given: Sequence[BaseMessage], clean: Clean, settings: Settings) -> list[AnyMessage]:
    """The latest human messages and replies, fit to be stored."""
    spoken = [message for message in given if isinstance(message, HumanMessage | AIMessage)]
    return [
        _human(message, clean, settings) if isinstance(message, HumanMessage) else _reply(message, clean)
        for message in spoken[-KEPT_MESSAGES:]
    ]


def closing_messages(state: State) -> list[AnyMessage]:
    """What a finished turn adds to `messages`: its reply, after its question if that did not come as a message."""
    result, exchange = Result.model_validate(state), state["conversation"][-1]
    metadata = result.model_dump(mode="json", include=_CARRIED)
    metadata[_EXCHANGE] = {name: value for name, value in exchange.items() if name != "question"}
    reply = AIMessage(as_chat_text(result), id=_new_id(), response_metadata=metadata)
    held = state["messages"]
    return [HumanMessage(exchange["question"], id=_new_id()), reply] if held and held[-1].type == "ai" else [reply]


def as_messages(given: Any) -> list[BaseMessage]:
    """Messages written in any of LangChain's ways, each with an id. The caller's own are left as they are."""
    try:
        messages = convert_to_messages(given if isinstance(given, list) else [given])
    except (ValueError, TypeError, KeyError, NotImplementedError):
        raise QuothError("""The messages cannot be read. Give a list, such as [("user", "...")].""") from None
    return [message if message.id else message.model_copy(update={"id": _new_id()}) for message in messages]


def _turns(messages: Sequence[BaseMessage]) -> Iterator[tuple[BaseMessage, BaseMessage | None]]:
    """Each human message with the last reply to it. System and tool messages are the caller's own business."""
    asked: BaseMessage | None = None
    reply: BaseMessage | None = None
    for message in messages:
        if isinstance(message, HumanMessage):
            if asked:
                yield asked, reply
            asked, reply = message, None
        elif isinstance(message, AIMessage) and message.text:
            reply = message
    if asked:
        yield asked, reply


def _human(message: BaseMessage, clean: Clean, settings: Settings) -> HumanMessage:
    text = clean(message.text)[: settings.question_chars]
    return HumanMessage(BLOCKED_PLACEHOLDER if screen(text) is None else text, id=clean(message.id) or _new_id())


def _reply(message: BaseMessage, clean: Clean) -> AIMessage:
    ours = message.response_metadata if _EXCHANGE in message.response_metadata else {}
    return AIMessage(clean(message.text), id=clean(message.id) or _new_id(), response_metadata=clean(ours))


def _exchange(asked: BaseMessage, reply: BaseMessage | None) -> Exchange:
    question, carried = str(asked.text), reply.response_metadata.get(_EXCHANGE) if reply else None
    if isinstance(carried, Mapping) and all(
        isinstance(carried.get(key, ()), kind) for key, kind in _EXCHANGE_TYPES.items()
    ):
        return cast(Exchange, {**carried, "question": question})
    answer = reply.text[:REMEMBERED_CHARS] if reply else ""
    return {
        "question": question,
        "query": "" if question == BLOCKED_PLACEHOLDER else question,
        "answer": answer,
        "status": "answered" if reply else "refused",
        "sources": [],
        "value": only_figure(answer),
    }


def _new_id() -> str:
    return str(uuid.uuid4())
