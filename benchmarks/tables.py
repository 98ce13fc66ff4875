"""Results as Markdown."""

from collections.abc import Sequence
from typing import NamedTuple, Self


class Row(NamedTuple):
    """One measure, against its target."""

    measure: str
    quoth: str
    beside: str
    ratio: str
    target: str
    met: bool

    @classmethod
    def faster(cls, measure: str, mine: float, other: float, name: str, target: float) -> Self:
        ratio, beside = other / mine, f"{name}: {seconds(other)}"
        return cls(measure, seconds(mine), beside, f"{ratio:.1f}× faster", f"{target:g}× faster", ratio >= target)

    @classmethod
    def share(cls, measure: str, part: float, whole: float, name: str, target: float) -> Self:
        ratio, beside = part / whole, f"{name}: {seconds(whole)}"
        return cls(measure, seconds(part), beside, f"{ratio:.1%}", f"at most {target:.0%}", ratio <= target)

    @classmethod
    def growth(cls, measure: str, grown: float, base: float, name: str, target: float) -> Self:
        ratio, beside = grown / base, f"{name}: {seconds(base)}"
        return cls(measure, seconds(grown), beside, f"{ratio:.1f}×", f"at most {target:g}×", ratio <= target)

    @property
    def cells(self) -> tuple[str, ...]:
        return self.measure, self.quoth, self.beside, self.ratio, self.target, "yes" if self.met else "no"


class Table(NamedTuple):
    """Rows under a heading."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]

    def __str__(self) -> str:
        lines = (line(cells) for cells in [self.columns, ["---"] * len(self.columns), *self.rows])
        return "\n".join([f"## {self.title}", "", *lines])


def line(cells: Sequence[str]) -> str:
    return "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells) + " |"


def seconds(value: float) -> str:
    if value < 1:
        return f"{value * 1000:.1f} ms" if value < 0.01 else f"{value * 1000:.0f} ms"
    return f"{value:.2f} s" if value < 10 else f"{value:.0f} s"


def megabytes(count: int) -> str:
    return f"{count / 1e6:,.0f} MB"
