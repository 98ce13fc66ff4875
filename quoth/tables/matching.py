"""What `planning` needs to know of a table: which of its cells the question names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from quoth.tables.periods import Period
from quoth.tables.request import Phrase, Request
from quoth.tables.table import Cell, Series, Table


@dataclass(frozen=True)
class Match:
    """A series that a phrase names."""

    series: Series
    phrase: Phrase
    found: frozenset[str]  # the phrase's terms that the series' own labels explain
    score: float = 0.0
    row_named: float = 1.0  # the share of the row's label that the question says


Sides = tuple[list[Match], str, list[Match]]  # two things, and the word between them


@dataclass
class Doubts:
    """What had to be assumed on the way to an answer."""

    guesses: list[str] = field(default_factory=list)  # each is told, and marks the answer for review
    used: set[str] = field(default_factory=set)  # terms of the question that were used, though no label has them


class Matcher(Protocol):
    """One question against one table. `LabelMatcher` reads a statement, and `EntryMatcher` a list."""

    table: Table
    request: Request
    doubts: Doubts
    is_list: bool

    def items(self, phrase: Phrase) -> list[Match]:
        """The things that a phrase lists; often one, and none if the table has nothing like it."""

    def sides(self, connector: re.Pattern[str], surely_two: bool) -> Sides | None:
        """The question as two different things with a connecting word between them."""

    def peers(self, match: Match) -> list[Series]:
        """What is compared or added up when the question picks no one row."""

    def whole(self, part: Match) -> list[Series]:
        """What something is a share of."""

    def periods(self, named: Sequence[Period]) -> list[Period]:
        """Those of the periods that still have to choose among a series' cells."""

    def cells(self, series: Series, period: Period | None) -> list[Cell]:
        """The cells of a series that fall in a period; all of them for None."""

    def has_rival(self, match: Match, shown: Sequence[Cell]) -> bool:
        """Whether other cells fit the question just as well."""
