"""What a table comes to once it is read: cells, gathered into series that differ only in their period."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from quoth.selecting.finding import Quote
from quoth.tables.amounts import Amount
from quoth.tables.labels import Label, terms_of
from quoth.tables.periods import Period

_NOT_ADDED = frozenset(terms_of("price rate ratio average age score rating temperature balance level per"))


@dataclass(frozen=True, eq=False)
class Cell:
    """One value, and what must be quoted to show it."""

    text: str
    amount: Amount | None  # None if it is words
    period: Period | None
    row: int
    quotes: Sequence[Quote]  # its row, after the section row that dates it
    unsure: bool = False  # nothing shows whether its 1.234 is about one or about a thousand


@dataclass(eq=False)
class Series:
    """The cells that have the same labels: a row across the years or, with years down the side, a column."""

    names: tuple[Label, ...]  # one for each cell that names the row
    section: Label
    column: Label
    is_total: bool = False
    cells: list[Cell] = field(default_factory=list)
    section_quote: Quote | None = None

    @cached_property
    def row_terms(self) -> frozenset[str]:
        """The terms of all the row's names."""
        return frozenset().union(*(name.terms for name in self.names))

    @cached_property
    def terms(self) -> frozenset[str]:
        """The terms of all its labels."""
        return self.row_terms | self.section.terms | self.column.terms

    @cached_property
    def pairs(self) -> frozenset[tuple[str, str]]:
        """The neighbouring terms of all its labels."""
        return self.column.pairs.union(self.section.pairs, *(name.pairs for name in self.names))

    @cached_property
    def is_numeric(self) -> bool:
        """Whether there is anything to calculate with."""
        return any(cell.amount for cell in self.cells)

    @cached_property
    def is_percent(self) -> bool:
        """Whether its figures are percentages already."""
        marked = any(cell.amount and cell.amount.unit == "%" for cell in self.cells)
        return marked or "percent" in self.column.terms | self.row_terms

    @cached_property
    def adds_up(self) -> bool:
        """Whether several entries make one figure, as quantities do and prices do not."""
        return not (self.is_percent or self.column.terms & _NOT_ADDED)

    @cached_property
    def periods(self) -> list[Period]:
        """The periods that it has a cell for, earliest first."""
        return sorted({cell.period for cell in self.cells if cell.period}, key=lambda period: period.order)


@dataclass(eq=False)
class Table:
    """A table, or the figures of some running text set out like one."""

    source: str
    series: list[Series]
    caption: Label  # what is said of all the cells: the title, headings, lead-in and corner
    nearby: frozenset[str] = frozenset()  # the terms of the text around it
    periods_around: frozenset[Period] = frozenset()  # those that the caption and that text name
    groups: frozenset[str] = frozenset()  # the terms of columns such as "Region", whose values come again and again
    is_records: bool = False  # its rows are entries in a list, and several may add up to one figure
    is_partial: bool = False  # too long to read whole, so only the rows that a search found are here
    is_prose: bool = False

    @cached_property
    def terms(self) -> frozenset[str]:
        """The terms of all its labels."""
        return frozenset().union(*(series.terms for series in self.series))

    @cached_property
    def periods(self) -> set[Period]:
        """The periods that it has a cell for."""
        return {period for series in self.series for period in series.periods}

    def dated(self, period: Period) -> Period:
        """A month or a quarter without a year is the latest such that the table has."""
        years = [own.year for own in self.periods if period.holds(own)] if not period.year else []
        return replace(period, year=max(years)) if years else period

    @cached_property
    def years(self) -> set[int]:
        """The years that it has a cell for."""
        return {period.year for period in self.periods} - {0}
