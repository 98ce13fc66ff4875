"""Running an operation: its expression or its value, and the cells that it rests on."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

from quoth.tables.amounts import Amount
from quoth.tables.operations import Arithmetic, Count, Extreme, Formula, LackingError, LookUp, Operation
from quoth.tables.table import Cell

MOST_OPERANDS = 12  # with more, a result is given without its expression

_KINDS: dict[str, tuple[str, Callable[[Decimal, Decimal], Decimal]]] = {
    "difference": ("{0} - {1}", lambda one, other: one - other),
    "product": ("{0} * {1}", lambda one, other: one * other),
    "quotient": ("{0} / {1}", lambda one, other: one / other),
    "percentage": ("{0} / {1} * 100", lambda one, other: one / other * 100),
    "growth": ("({0} - {1}) / {1} * 100", lambda new, old: (new - old) / old * 100),
    # From a loss to a gain, growth is measured against the size of the loss.
    "swing": ("({0} - {1}) / abs({1}) * 100", lambda new, old: (new - old) / -old * 100),
}


class Outcome(NamedTuple):
    """The cells of an answer, with an expression for the calculator, or a value, or neither."""

    cells: Sequence[Cell]
    expression: str | None = None
    value: int | float | None = None


def run(operation: Operation) -> Outcome:
    """The result of an operation. Raises `LackingError` if the cells cannot be calculated with."""
    if isinstance(operation, LookUp):
        return Outcome(operation.cells)
    formulas = operation.options if isinstance(operation, Extreme) else [operation]
    figures, values = _cells_of(formulas, counted=False), _values(formulas)
    kinds = {cell.amount[1:] for cell in figures if cell.amount}
    units, currencies = {unit.removesuffix("s") for unit, _, _ in kinds}, {currency for _, _, currency in kinds}
    if len(units - {"", "%"}) > 1 or len(currencies - {""}) > 1:
        raise LackingError("the figures are in different units")
    if isinstance(operation, Extreme):
        best = (max if operation.way > 0 else min)(values)
        winners = [each for each, value in zip(formulas, values, strict=True) if value == best]
        return Outcome(_cells_of(winners), value=Amount(best).number)
    cells = figures or _cells_of(formulas)
    if 0 < len(figures) <= MOST_OPERANDS:
        return Outcome(cells, _written(operation, min(scale for _, scale, _ in kinds), bare=True))
    return Outcome(cells, value=Amount(values[0]).number)


def value_of(formula: Formula) -> Decimal:
    """The exact value of a formula."""
    if isinstance(formula, Cell):
        if formula.amount is None:
            raise LackingError(f"'{formula.text[:40]}' is not a number")
        return formula.amount.size
    if not isinstance(formula, Arithmetic):
        return Decimal(len(formula.cells) if isinstance(formula, Count) else formula)
    values = _values(formula.parts)
    try:
        return sum(values, Decimal(0)) if formula.kind == "sum" else _KINDS[_kind(formula)][1](*values)
    except ArithmeticError:
        raise LackingError("that would divide by zero") from None


def _values(formulas: Sequence[Formula]) -> list[Decimal]:
    # A call for each cell of a long column would be slow.
    return [
        one.value * one.scale if type(each) is Cell and (one := each.amount) else value_of(each) for each in formulas
    ]


def _kind(formula: Arithmetic) -> str:
    is_swing = formula.kind == "growth" and value_of(formula.parts[1]) < 0 <= value_of(formula.parts[0])
    return "swing" if is_swing else formula.kind


def _written(formula: Formula, scale: int, bare: bool = False) -> str:
    """A formula as an expression, in units of `scale`."""
    match formula:
        case Cell(amount=Amount(value=value, scale=own)):
            text = f"{value:f}" if own == scale else f"{value:f} * {own // scale}"
            bare |= own == scale and value >= 0
        case Arithmetic("sum", parts):
            text = " + ".join(_written(part, scale, getattr(part, "kind", "") == "product") for part in parts)
        case Arithmetic(_, parts):
            text = _KINDS[_kind(formula)][0].format(*(_written(part, scale) for part in parts))
        case _:
            return str(value_of(formula))
    return text if bare else f"({text})"


def _cells_of(formulas: Sequence[Formula], counted: bool = True) -> list[Cell]:
    cells: list[Cell] = []
    for formula in formulas:
        if isinstance(formula, Cell):
            cells.append(formula)
        elif isinstance(formula, Arithmetic):
            cells += _cells_of(formula.parts, counted)
        elif isinstance(formula, Count) and counted:
            cells += formula.cells
    return cells
