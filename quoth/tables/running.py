"""Running an operation: its expression or its value, and the cells that it rests on."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from quoth.tables.amounts import Amount
from quoth.tables.operations import (
    Arithmetic,
    Count,
    Extreme,
    Formula,
    LackingError,
    LookUp,
    Operation,
    Sum,
    WithinBounds,
)
from quoth.tables.table import Cell

MOST_OPERANDS = 12  # with more, a result is given without its expression

_TEMPLATES = {
    "difference": "{0} - {1}",
    "growth": "({0} - {1}) / {1} * 100",
    "quotient": "{0} / {1}",
    "percentage": "{0} / {1} * 100",
    "product": "{0} * {1}",
}


class Outcome(NamedTuple):
    """The cells of an answer, with an expression for the calculator, or a value, or neither."""

    cells: Sequence[Cell]
    expression: str | None = None
    value: int | float | None = None


def run(operation: Operation) -> Outcome:
    """Raises `LackingError` if the cells cannot be calculated with."""
    match operation:
        case LookUp(cells):
            return Outcome(cells)
        case WithinBounds(cells, bounds, unit):
            sign = _sign(cells) if bounds[0].limit.value > 0 else 1
            passing = [cell for cell in cells if all(bound.admits(sign * value_of(cell), unit) for bound in bounds)]
            return Outcome(passing or cells, value=len(passing))  # when none passes, the figures show that
        case Extreme(options, way):
            _smallest_scale(options)
            values = list(map(value_of, options))
            best = (max if way * _sign(options) > 0 else min)(values)
            winners = [option for option, value in zip(options, values, strict=True) if value == best]
            return Outcome(_cells_of(winners), value=Amount(best).number)
    cells, scale = _cells_of([operation]), _smallest_scale([operation])
    value = value_of(operation)
    if len(cells) > MOST_OPERANDS or len(_cells_of([operation], counted=False)) < len(cells) or not cells:
        return Outcome(cells, value=Amount(value).number)
    return Outcome(cells, _written(operation, scale, bare=True))


def value_of(formula: Formula) -> Decimal:
    """The exact value of a formula."""
    match formula:
        case Cell(amount=amount):
            if amount is None:
                raise LackingError(f"'{formula.text[:40]}' is not a number")
            return amount.size
        case int():
            return Decimal(formula)
        case Count(cells):
            return Decimal(len(cells))
        case Sum(parts):
            return sum(map(value_of, parts), Decimal(0))
    left, right = value_of(formula.left), value_of(formula.right)
    if formula.kind in ("difference", "product"):
        return left - right if formula.kind == "difference" else left * right
    if not right:
        raise LackingError("that would divide by zero")
    if formula.kind == "growth":
        return (left - right) / (abs(right) if left >= 0 else right) * 100
    return left / right * (100 if formula.kind == "percentage" else 1)


def _written(formula: Formula, scale: int, bare: bool = False) -> str:
    """A formula as an expression, in units of `scale`."""
    match formula:
        case Cell(amount=Amount(value=value, scale=own)):
            text = f"{value:f}" if own == scale else f"{value:f} * {own // scale}"
            bare |= own == scale and value >= 0
        case Sum(parts):
            text = " + ".join(_written(part, scale, getattr(part, "kind", "") == "product") for part in parts)
        case Arithmetic(kind, left, right):
            # A swing from a loss to a gain is measured against the size of the loss.
            is_swing = kind == "growth" and value_of(right) < 0 <= value_of(left)
            template = "({0} - {1}) / abs({1}) * 100" if is_swing else _TEMPLATES[kind]
            text = template.format(_written(left, scale), _written(right, scale))
        case _:
            return str(value_of(formula))
    return text if bare else f"({text})"


def _cells_of(formulas: Sequence[Formula], counted: bool = True) -> list[Cell]:
    cells: list[Cell] = []
    for formula in formulas:
        if isinstance(formula, Cell):
            cells.append(formula)
        elif isinstance(formula, Count):
            cells += formula.cells if counted else []
        elif not isinstance(formula, int):
            cells += _cells_of(formula.parts if isinstance(formula, Sum) else [formula.left, formula.right], counted)
    return cells


def _smallest_scale(formulas: Sequence[Formula]) -> int:
    """The scale in which to write the figures. Raises `LackingError` if they are in different units."""
    kinds = {cell.amount[1:] for cell in _cells_of(formulas, counted=False) if cell.amount}
    units = {unit.removesuffix("s") for unit, _, _ in kinds} - {"", "%"}
    if len(units) > 1 or len({currency for _, _, currency in kinds} - {""}) > 1:
        raise LackingError("the figures are in different units")
    return min((scale for _, scale, _ in kinds), default=1)


def _sign(figures: Sequence[Formula]) -> int:
    """Accounts show costs in brackets, and the largest cost is then the lowest number."""
    return -1 if all(isinstance(each, Cell) and ("(" in each.text or not value_of(each)) for each in figures) else 1
