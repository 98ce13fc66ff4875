"""What one of the built-in planner's skills comes back with, for one part of a question."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

from quoth.documents.passage import Passage
from quoth.judging.confidence import Grounds, confidence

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

    def under(self, label: str) -> "Quote":
        """With one more label, before any that it has."""
        return replace(self, label=", ".join(filter(None, [label, self.label])))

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
    grounds: Grounds
    quotes: Sequence[Quote] = ()
    expression: str | None = None
    figure: int | float | None = None  # the one cell that was asked for, since its row shows others too
    note: str = ""  # a line of ours under the quotes, such as how many rows were counted
    advice: str = ""  # for a refusal, when there is something more exact to say than "nothing answers"
    warnings: Sequence[dict[str, str]] = ()
    computed: tuple[str, int | float] | None = None  # a result too long for the calculator: what it is, and its value
    short: str = ""  # the few words of the quotes that answer, if a few do

    @classmethod
    def nothing(cls, why: str, advice: str = "") -> "Finding":
        """No answer at all."""
        return cls(why, Grounds("nothing"), advice=advice)

    @property
    def confidence(self) -> float:
        """The chance that it is right."""
        return confidence(self.grounds)

    def as_json(self) -> dict[str, Any]:
        """For the state."""
        quotes = [{**vars(quote), "sentences": [*quote.sentences], "cells": [*quote.cells]} for quote in self.quotes]
        lists = {"quotes": quotes, "warnings": [*self.warnings], "computed": [*(self.computed or ())]}
        return {**vars(self), **lists, "grounds": asdict(self.grounds)}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Finding":
        """The reverse of `as_json`."""
        parts = {"grounds": Grounds(**stored["grounds"]), "quotes": [Quote(**quote) for quote in stored["quotes"]]}
        return cls(**{**stored, **parts, "computed": tuple(stored["computed"]) or None})


@dataclass(frozen=True)
class Call:
    """A tool call that must come first."""

    why: str
    tool: str
    arguments: dict[str, Any]
