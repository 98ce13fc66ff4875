"""From a series and a period to cells, and from cells to the text of an expression."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from quoth.tables.cells import Cell, Series, Table
from quoth.tables.matching import Match
from quoth.tables.periods import Period


class LackingError(Exception):
    """The table has what the question names, but not what it takes to answer. The message says what is missing."""


@dataclass(frozen=True)
class Formula:
    """An expression with a gap for each cell. The gaps are filled last, when all the units are known."""

    template: str
    cells: tuple[Cell, ...]

    def __str__(self) -> str:
        amounts = [cell.amount for cell in self.cells if cell.amount]
        units = {amount.unit.removesuffix("s") for amount in amounts} - {"", "%"}
        if len(units) > 1 or len({amount.currency for amount in amounts} - {""}) > 1:
            raise LackingError("the figures are in different units")
        smallest = min(amount.scale for amount in amounts)
        return self.template.format(*(_written(amount.value, amount.scale // smallest) for amount in amounts))


@dataclass
class Working:
    """One way to answer a question from one table."""

    why: str
    matches: Sequence[Match]
    cells: Sequence[Cell]
    formula: Formula | None = None
    doubt: float = 0.0  # in logits: what had to be assumed
    whole_column: bool = False  # no one row was asked for
    used: frozenset[str] = frozenset()  # words of the question that went into the formula


def combine(template: str, *parts: Formula) -> Formula:
    """Put formulas into the gaps of another, each in brackets unless it is one number."""
    texts = [part.template if part.template == "{}" else f"({part.template})" for part in parts]
    return Formula(template.format(*texts), tuple(cell for part in parts for cell in part.cells))


def figure(cell: Cell) -> Formula:
    """A cell as an operand."""
    if cell.amount is None:
        raise LackingError(f"'{cell.text}' is not a number")
    return Formula("{}", (cell,))


def added(parts: Sequence[Formula]) -> Formula:
    """The sum of some formulas."""
    return parts[0] if len(parts) == 1 else combine(" + ".join(["{}"] * len(parts)), *parts)


def averaged(parts: Sequence[Formula]) -> Formula:
    """The mean of some formulas."""
    return parts[0] if len(parts) == 1 else combine(f"{{}} / {len(parts)}", added(parts))


def change_between(old: Formula, new: Formula, relative: bool) -> Formula:
    """The change, or the percentage change. A swing from a loss to a gain is measured against the size of the loss."""
    if not relative:
        return combine("{} - {}", new, old)
    if not size(old):
        raise LackingError("a change from zero has no percentage")
    return combine("({} - {}) / abs({}) * 100" if size(old) < 0 <= size(new) else "({} - {}) / {} * 100", new, old, old)


def size(formula: Formula) -> Decimal:
    """The sum of a formula's cells, to tell a part from its whole and a loss from a gain."""
    return sum((cell.amount.value * cell.amount.scale for cell in formula.cells if cell.amount), Decimal(0))


def or_any(periods: Sequence[Period]) -> Sequence[Period | None]:
    """These periods; if there are none, None, which stands for any."""
    return periods or (None,)


def cells_in(table: Table, series: Series, period: Period | None) -> list[Cell]:
    """The cells of a series that fall in a period; all of them for None."""
    if period is None:
        return _once(table, series.cells)
    dated = [(cell.period, cell) for cell in series.cells if cell.period]
    inside = [cell for own, cell in dated if own == period] or [cell for own, cell in dated if period.holds(own)]
    if not inside and not table.is_records:
        # "At 31 December 2024" is the column headed 2024, and a year of 53 weeks ends in early January.
        inside = [cell for own, cell in dated if _names_the_year(period, own, table)]
    if not inside and not any(own.year for own, _ in dated):
        inside = [cell for cell in series.cells if _is_dated_by_text(period, cell, table)]
    return _once(table, inside)


def value_in(table: Table, series: Series, period: Period | None) -> Formula:
    """A series' one figure for a period. Entries in a list add up; of several balances, the last counts."""
    period = period or (series.periods[-1] if series.periods and not table.is_records else None)
    cells = cells_in(table, series, period)
    if not cells:
        raise LackingError(f"it has no figure for {period}")
    if len(cells) > 1 and table.is_partial:
        raise LackingError("it is too long to add up")
    if table.is_records or all(cell.period and cell.period.quarter for cell in cells):
        return added([figure(cell) for cell in cells])
    return figure(max(cells, key=lambda cell: cell.period.order if cell.period else (0, 0, 0)))


def _names_the_year(asked: Period, own: Period, table: Table) -> bool:
    if own == Period(asked.year):
        return bool(asked.day) or (bool(asked.month + asked.quarter) and _is_said(asked, table))
    return asked == Period(own.year - 1) and own.month == 1 and 0 < own.day <= 7


def _is_said(period: Period, table: Table) -> bool:
    return any(period.month == said.month and period.quarter == said.quarter for said in table.periods_around)


def _is_dated_by_text(asked: Period, cell: Cell, table: Table) -> bool:
    """A table without years is of the year that the text around it names."""
    in_the_year = not asked.year or any(said.year == asked.year for said in table.periods_around)
    if cell.period:
        return in_the_year and Period(0, asked.quarter, asked.month, asked.day).holds(cell.period)
    return in_the_year and (bool(asked.day) or asked == Period(asked.year) or _is_said(asked, table))


def _once(table: Table, cells: Sequence[Cell]) -> list[Cell]:
    """Outside a list of entries, a second cell with the same labels and period only repeats the first."""
    if table.is_records:
        return list(cells)
    return list({cell.period: cell for cell in reversed(cells)}.values())[::-1]


def _written(value: Decimal, scale: int) -> str:
    text = f"{value:f}" if scale == 1 else f"{value:f} * {scale}"
    return f"({text})" if value < 0 or scale > 1 else text
