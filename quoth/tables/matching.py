"""What `planning` needs to know of a table: which of its cells the question names."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from quoth.tables.periods import Period
from quoth.tables.request import Phrase, TableRequest
from quoth.tables.table import Cell, Series, Table


class Match(NamedTuple):
    """A series that a phrase names."""

    series: Series
    phrase: Phrase
    found: frozenset[str] = frozenset()  # the phrase's terms that the series' own labels explain
    score: float = 0.0
    row_named: float = 1.0  # the share of the row's label that the question says


Sides = tuple[list[Match], list[Match]]


class Matcher(ABC):
    """One question against one table. `LabelMatcher` reads a statement, and `EntryMatcher` a list."""

    is_list = False

    def __init__(self, table: Table, request: TableRequest) -> None:
        self.table, self.request = table, request
        self.guesses: list[str] = []  # each is told, and marks the answer for review
        self.used: set[str] = set()  # terms of the question that were used, though no label has them
        last_years = sorted(table.years)[-request.last_years :] if request.last_years else []
        self.span = list(map(table.dated, request.phrase.span)) or list(map(Period, last_years))
        self.named = list(map(table.dated, request.phrase.periods))  # those of `span` that are said, in that order

    @abstractmethod
    def items(self, phrase: Phrase) -> list[Match]:
        """The things that a phrase lists; often one, and none if the table has nothing like it."""

    @abstractmethod
    def sides(self, connector: re.Pattern[str], surely_two: bool) -> Sides | None:
        """The question as two different things with a connecting word between them."""

    @abstractmethod
    def peers(self, match: Match) -> list[Series]:
        """What is compared or added up when the question picks no one row."""

    @abstractmethod
    def whole(self, part: Match) -> list[Series]:
        """What something is a share of."""

    def cells(self, series: Series, period: Period | None) -> list[Cell]:
        """The cells of a series that fall in a period; all of them for None."""
        inside = {own for own in series.periods if period.holds(own)} if period else None
        return series.cells if inside is None else [cell for cell in series.cells if cell.period in inside]

    def has_rival(self, match: Match, shown: Sequence[Cell]) -> bool:
        """Whether other cells fit the question just as well."""
        return False
