"""What a writer is shown and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from quoth.records import Reason


class Asked(NamedTuple):
    """The user's message, and whether it is one question that a yes or a no would answer."""

    text: str
    yes_or_no: bool = False


@dataclass(frozen=True)
class Prose:
    """What a writer made of the quotes."""

    text: str | None  # checked, with [n] marks; empty if nothing passed, and None if the chat model failed
    calls: list[dict[str, Any]]
    warnings: list[dict[str, str]] = field(default_factory=list)
    reason: Reason | None = None  # why it failed
    message: str = ""


class Writer(Protocol):
    """Writes prose over quotes, for the written style."""

    def write(self, question: Asked, quotes: Mapping[int, str], computed: Sequence[str]) -> Prose:
        """`quotes` holds plain text by citation number; `computed` holds lines such as "47 * 23 = 1081"."""
        ...
