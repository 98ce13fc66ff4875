"""What can be asked of a table: the operations that `planning` makes and `running` runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from quoth.tables.request import Bound
from quoth.tables.table import Cell


class LackingError(Exception):
    """The table has what the question names, but not what it takes to answer. The message says what is missing."""


@dataclass(frozen=True)
class Sum:
    """Its parts added up."""

    parts: Sequence["Formula"]


@dataclass(frozen=True)
class Arithmetic:
    """An operation on two figures. "growth" is the percentage change from the right one to the left."""

    kind: Literal["difference", "growth", "quotient", "percentage", "product"]
    left: "Formula"
    right: "Formula"


@dataclass(frozen=True)
class Count:
    """How many cells there are."""

    cells: Sequence[Cell]


Formula = Cell | int | Sum | Arithmetic | Count


@dataclass(frozen=True)
class LookUp:
    """Cells, as they stand."""

    cells: Sequence[Cell]


@dataclass(frozen=True)
class Extreme:
    """The highest of some figures or, if `way` is -1, the lowest."""

    options: Sequence[Formula]
    way: int


@dataclass(frozen=True)
class WithinBounds:
    """Those of some cells that pass every bound, and how many they are."""

    cells: Sequence[Cell]
    bounds: Sequence[Bound]
    unit: int  # 1,000 in a table of thousands


Operation = Formula | LookUp | Extreme | WithinBounds


def total(parts: Sequence[Formula]) -> Formula:
    """The sum of some figures."""
    return parts[0] if len(parts) == 1 else Sum(parts)


def average(parts: Sequence[Formula]) -> Formula:
    """The mean of some figures."""
    return parts[0] if len(parts) == 1 else Arithmetic("quotient", Sum(parts), len(parts))
