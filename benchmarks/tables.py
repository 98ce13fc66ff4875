"""Results as Markdown."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any, NamedTuple, Self

from quoth.evals.results import Tally


class ResultRow(NamedTuple):
    """One measure, against its target."""

    measure: str
    quoth: str
    beside: str
    ratio: str
    target: str
    met: bool | None  # None if there is nothing to hold it against

    @classmethod
    def alone(cls, measure: str, taken: float) -> Self:
        return cls(measure, seconds(taken), "", "", "", None)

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
        return cls(measure, seconds(grown), beside, f"{ratio:.2f}×", f"at most {target:g}×", ratio <= target)

    @property
    def cells(self) -> tuple[str, ...]:
        return *self[:5], {True: "yes", False: "no", None: ""}[self.met]


class ResultTable(NamedTuple):
    """Rows under a heading."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]

    def __str__(self) -> str:
        lines = (line(cells) for cells in [self.columns, ["---"] * len(self.columns), *self.rows])
        return "\n".join([f"## {self.title}", "", *lines])


Findings = Iterator[
    ResultRow | ResultTable | str
]  # what a measure yields: rows of the main table, its own tables, and notes
Replies = Sequence[dict[str, Any]]


def stages(title: str, replies: Replies) -> ResultTable:
    """Where the time of a question goes. These are means, since they add up and medians do not."""
    fresh = [reply for reply in replies if not reply["repeated"]]
    names = {name for reply in fresh for name in reply["stages"]}
    means = {name: fmean(reply["stages"].get(name, 0) for reply in fresh) for name in names}
    whole = sum(means.values())
    ranked = [*sorted(means.items(), key=lambda pair: -pair[1]), ("all", whole)]
    return ResultTable(
        title, ("stage", "mean", "share"), [(name, seconds(s), f"{s / whole:.0%}") for name, s in ranked]
    )


def pass_rates(title: str, ours: Replies, theirs: Replies) -> ResultTable:
    """How often quoth and Haystack are right, by the kind of case, and how much they quote."""

    def tallies(kinds: Sequence[str]) -> list[str]:
        return [str(Tally.count_true(r["passed"] for r in replies if r["kind"] in kinds)) for replies in (ours, theirs)]

    kinds = list(dict.fromkeys(reply["kind"] for reply in ours))
    lengths = ([reply["words"] for reply in replies if reply["words"] is not None] for replies in (ours, theirs))
    rows = [*((kind, *tallies([kind])) for kind in kinds), ("all", *tallies(kinds))]
    rows.append(("words quoted, mean", *(f"{fmean(counts):.0f}" if counts else "" for counts in lengths)))
    return ResultTable(title, ("kind", "quoth", "Haystack"), rows)


def line(cells: Sequence[str]) -> str:
    return "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells) + " |"


def seconds(value: float) -> str:
    if value < 1:
        return f"{value * 1000:.1f} ms" if value < 0.01 else f"{value * 1000:.0f} ms"
    return f"{value:.2f} s" if value < 10 else f"{value:.0f} s"


def megabytes(count: int) -> str:
    return f"{count / 1e6:,.0f} MB"
