"""What is done to a run's input before LangGraph sees it, since LangGraph saves it before any node runs."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from langgraph.types import Command
from pydantic import BaseModel

from quoth.errors import QuothError
from quoth.graph.messages import Clean
from quoth.graph.revising import Held, message_input, message_update
from quoth.questions.guards import screen
from quoth.settings import Settings
from quoth.storable import storable
from quoth.tracing.redact import redact

_DEEPEST = 8
_MOST_ITEMS = 100
_KEPT_PAST_LIMIT = 20_000  # characters of an oversized question; `retrieve` refuses it whatever the rest says


def cleaned_input(given: Any, settings: Settings, held: Held = None, *, in_parent: bool = False) -> Any:
    """The input without secrets, and of bounded size. What is wrong with a question is for `retrieve` to say."""
    if given is None:
        return None
    if isinstance(given, Command):
        return replace(given, update=cleaned_update(given.update, settings, held))
    if isinstance(given, BaseModel):  # a parent's state may be one
        given = dict(given)
    if not isinstance(given, Mapping):
        raise QuothError(f"""The input must be a dict, not {type(given).__name__}. Give {{"question": "..."}}.""")
    # These keys are always written, or those of an interrupted turn would stand in for them.
    clean = _cleaner(settings)
    values = {"question": clean(given.get("question", "")), "options": clean(given.get("options", {}))}
    values["as_claim"] = clean(given["as_claim"]) if isinstance(given.get("as_claim"), Mapping) else None
    if given.get("messages") is not None and not values["question"]:
        values |= message_input(given["messages"], held, clean, settings)
        if in_parent:
            values["messages"] = []  # whatever it holds at the end is added to the parent's
    return values


def cleaned_update(values: Any, settings: Settings, held: Held) -> Any:
    """A state update, with the same done to any input that it holds."""
    if not isinstance(values, Mapping):
        return values
    clean = _cleaner(settings)
    cleaned = {name: clean(value) if name in ("question", "options") else value for name, value in values.items()}
    if values.get("messages") is None:
        return cleaned
    update = message_update(values["messages"], held, clean, settings)
    return {**update, **cleaned, "messages": update["messages"]}


def has_messages(cleaned: Any) -> bool:
    """Whether this input has messages, whose meaning depends on those that the thread holds."""
    values = cleaned.update if isinstance(cleaned, Command) else cleaned
    return isinstance(values, Mapping) and values.get("messages") is not None


def is_blocked(given: Any, question_chars: int) -> bool:
    """Whether `retrieve` is going to block this input."""
    question = given.get("question") if isinstance(given, dict) and not given.get("as_claim") else None
    return isinstance(question, str) and len(question) <= question_chars and screen(question) is None


def _cleaner(settings: Settings) -> Clean:
    return lambda value: _plain(value, settings.question_chars, _DEEPEST)


def _plain(value: Any, limit: int, depth: int) -> Any:
    if isinstance(value, str):
        value = str(value)  # a message's text is a subclass
        if len(value) > limit + _KEPT_PAST_LIMIT:
            return storable(redact(value[: limit + _KEPT_PAST_LIMIT])).strip().ljust(limit + _KEPT_PAST_LIMIT, "…")
        return storable(redact(value))
    if isinstance(value, Mapping) and depth:
        items = list(value.items())[:_MOST_ITEMS]
        return {_plain(str(name), limit, 0): _plain(item, limit, depth - 1) for name, item in items}
    if isinstance(value, list | tuple) and depth:
        return [_plain(item, limit, depth - 1) for item in value[:_MOST_ITEMS]]
    if isinstance(value, float) and math.isfinite(value):
        return float(value)
    if value is None or (isinstance(value, int) and abs(value) < 2**63):
        return value
    return [type(value).__name__]  # storable, and valid neither as a question nor as an option
