"""A parsed table. It holds places and no passages, so that a long one is cheap to keep."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Literal, NamedTuple

from quoth.tables.amounts import Amount, read_amount
from quoth.tables.labels import Label, terms_of
from quoth.tables.lazy import LazyList
from quoth.tables.names import Names
from quoth.tables.periods import Period

_NOT_ADDED = frozenset(terms_of("price rate ratio average age score rating temperature balance level per"))


def adds_up(column: Label) -> bool:
    """Whether several entries in a column make one figure, as quantities do and prices do not."""
    return not column.terms & _NOT_ADDED


class Row(NamedTuple):
    """Where a row, or a sentence with a figure, stands."""

    source: str
    position: int
    sentence: int = 0
    above: tuple[int, ...] = ()  # the positions of the section rows that must be quoted with it


class Cell(NamedTuple):
    """One value."""

    text: str
    amount: Amount | None  # None if it is not a figure
    period: Period | None
    row: Row
    column: int | None = None


@dataclass(eq=False)
class Column:
    """A column's texts. What is derived from them is worked out when it is first needed."""

    name: str
    label: Label
    holds: Literal["figures", "dates", "names"]
    texts: Sequence[str]
    rows: Sequence[Row]
    at: int | None = None
    period: Period | None = None  # the one in its header
    dates: Sequence[Period | None] = ()  # of each row
    decimal_mark: str = "."
    is_guessed: bool = False  # nothing shows how to read its 1.234 or 03/04/2025

    @cached_property
    def amounts(self) -> LazyList[Amount | None]:
        """Each row's figure, if it has one."""
        texts, mark = self.texts, self.decimal_mark
        if self.holds != "figures":
            return LazyList(len(texts), lambda _: None)
        # Accountants put the sign only on the first figure and the last.
        is_percent = "%" in texts[0] and "%" in texts[-1]

        @cache
        def read(text: str) -> Amount | None:
            amount = read_amount(text, mark)
            if not (amount and (amount.value or "0" in text)):  # a dash is no figure
                return None
            return amount._replace(unit="%") if is_percent and not amount.unit else amount

        return LazyList(len(texts), lambda at: read(texts[at]))

    @cached_property
    def cells(self) -> LazyList[Cell]:
        """A cell for each row."""
        texts, amounts, period, dates, rows, at = self.texts, self.amounts, self.period, self.dates, self.rows, self.at
        return LazyList(len(texts), lambda row: Cell(texts[row], amounts[row], period or dates[row], rows[row], at))

    @cached_property
    def names(self) -> Names:
        """Finds its values by their terms."""
        return Names(list(dict.fromkeys(self.texts)), self.label.sequence)

    def rows_with(self, values: Iterable[str]) -> frozenset[int]:
        """The rows that have one of these values."""
        wanted = set(values)
        return frozenset(at for at, text in enumerate(self.texts) if text in wanted)

    def may_have(self, terms: Sequence[str]) -> bool:
        """A quick test that spares a long column of identifiers from being searched for each term."""
        starts = (re.sub("^(?:un|non)(?=...)|(?<=..)[a-z]$", "", term)[:4] for term in terms)
        return not self._letters.isascii() or any(start in self._letters for start in starts)

    @cached_property
    def _letters(self) -> str:
        return " ".join([self.name, *self.texts]).lower().replace(",", "")


@dataclass(eq=False)
class Series:
    """The cells that have the same labels: a row across the years, or what passes some filters in a column."""

    name: Label
    section: Label
    column: Label
    cells: list[Cell] = field(default_factory=list)
    is_total: bool = False
    is_counted: bool = False  # its value is how many cells it has
    total: "Series | None" = field(default=None, repr=False)  # the row that it is added into

    @cached_property
    def above(self) -> frozenset[str]:
        """The terms of its section, and of the totals that it is part of."""
        return self.section.terms.union(*([self.total.name.terms - {"total"}, self.total.above] if self.total else []))

    @cached_property
    def terms(self) -> frozenset[str]:
        """The terms of all its labels."""
        return self.name.terms | self.above | self.column.terms

    @cached_property
    def pairs(self) -> frozenset[tuple[str, str]]:
        """The neighbouring terms of all its labels."""
        return self.name.pairs | self.section.pairs | self.column.pairs

    @cached_property
    def is_percent(self) -> bool:
        """Whether its figures are percentages already."""
        marked = any(cell.amount and cell.amount.unit == "%" for cell in self.cells[:20])
        return marked or "percent" in self.column.terms | self.name.terms

    @property
    def adds_up(self) -> bool:
        """Whether several of its cells make one figure."""
        return not self.is_percent and adds_up(self.column)

    @cached_property
    def periods(self) -> list[Period]:
        """The periods that it has a cell for, earliest first."""
        return sorted(filter(None, {cell.period for cell in self.cells}), key=lambda period: period.end)


@dataclass(eq=False)
class Table:
    """A table, the figures of some running text, or the labelled values of many files.

    A statement has `series`, each found by its labels. A list has `entries`, which are filtered. Some tables are both.
    """

    source: str
    kind: Literal["rows", "sentences", "files"]
    caption: Label  # what is said of all the cells: the title, headings and lead-in
    series: Sequence[Series] = ()
    columns: Sequence[Column] = ()
    entries: frozenset[int] = frozenset()  # the rows that are not totals
    nearby: frozenset[str] = frozenset()  # the terms of the text around it
    years_around: frozenset[int] = frozenset()
    place: str = ""  # "lines 2-171"
    is_partial: bool = False  # some rows were not read, so it can only be looked up

    @cached_property
    def terms(self) -> frozenset[str]:
        """The terms of all its labels."""
        return frozenset().union(*(each.terms for each in self.series), *(each.label.terms for each in self.columns))

    @cached_property
    def periods(self) -> set[Period]:
        """The periods that it has a cell for."""
        listed = {period for column in self.columns for period in (column.period, *set(column.dates))}
        return {period for series in self.series for period in series.periods}.union(filter(None, listed))

    @cached_property
    def years(self) -> set[int]:
        """The years that it has a cell for."""
        return {period.year for period in self.periods} - {0}

    @property
    def is_alone(self) -> bool:
        """Whether no text stands around it but a title or a lead-in, as in a spreadsheet."""
        return self.nearby <= self.caption.terms

    def dated(self, period: Period) -> Period:
        """A month or a quarter without a year is the latest such that the table has."""
        years = [own.year for own in self.periods if period.holds(own)] if not period.year else []
        return period._replace(year=max(years)) if years else period
