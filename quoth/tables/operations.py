"""What can be asked of a table: the operations that `planning` makes and `running` runs."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from quoth.tables.table import Cell


class LackingError(Exception):
    """The table has what the question names, but not what it takes to answer. The message says what is missing."""


class Arithmetic(NamedTuple):
    """A sum of any number of figures, or an operation on two. "growth" is from the second to the first, in percent."""

    kind: Literal["sum", "difference", "growth", "quotient", "percentage", "product"]
    parts: Sequence["Formula"]


class Count(NamedTuple):
    """How many cells there are."""

    cells: Sequence[Cell]


class LookUp(NamedTuple):
    """Cells, as they stand."""

    cells: Sequence[Cell]


class Extreme(NamedTuple):
    """The highest of some figures or, if `way` is -1, the lowest."""

    options: Sequence["Formula"]
    way: int


Formula = Cell | int | Arithmetic | Count
Operation = Formula | LookUp | Extreme


def total(parts: Sequence[Formula]) -> Formula:
    """The sum of some figures."""
    return Arithmetic("sum", parts) if parts[1:] else parts[0]


def average(parts: Sequence[Formula]) -> Formula:
    """The mean of some figures."""
    return Arithmetic("quotient", [total(parts), len(parts)]) if parts[1:] else parts[0]
