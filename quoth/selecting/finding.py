"""What one of the built-in planner's skills comes back with, for one part of a question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from quoth.documents.passage import Passage

FOUND = 0.9  # the confidence in what was found by its exact name, where there is nothing to judge

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"


@dataclass(frozen=True)
class Quote:
    """Sentences of a passage, by position. A table row brings its header by itself."""

    passage: Passage
    sentences: Sequence[int]
    cells: Sequence[int] = ()  # of a row, those that the answer shows; all if empty
    label: str = ""  # shown before it: a side of a comparison, a file or a heading

    @classmethod
    def whole(cls, passage: Passage) -> "Quote":
        """Every sentence of a passage."""
        return cls(passage, range(len(passage["sentences"])))

    @property
    def plain(self) -> str:
        """How it reads."""
        return " ".join(self.passage["sentences"][position]["plain"] for position in self.sentences)

    @property
    def words(self) -> int:
        """How long it is. The parts of a name in code or of an address each count, as does a Chinese character."""
        return len(re.findall(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+", self.plain))


class Selection(NamedTuple):
    """Quotes that go together, and a line about what was left out."""

    quotes: Sequence[Quote]
    note: str = ""


@dataclass(frozen=True)
class Finding:
    """An answer on offer. With an `expression`, the quotes are its operands and the calculator is called."""

    why: str
    confidence: float
    quotes: Sequence[Quote] = ()
    expression: str | None = None
    signals: dict[str, float] = field(default_factory=dict)
    figure: int | float | None = None  # the one cell that was asked for, since its row shows others too
    note: str = ""  # a line of ours under the quotes, such as how many rows were counted
    advice: str = ""  # for a refusal, when there is something more exact to say than "nothing answers"
    warnings: Sequence[dict[str, str]] = ()
    computed: tuple[str, int | float] | None = None  # a result too long for the calculator: what it is, and its value


@dataclass(frozen=True)
class Call:
    """A tool call that must come first."""

    why: str
    tool: str
    arguments: dict[str, Any]
