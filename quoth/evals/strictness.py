"""Which strictness suits a corpus, judged by asking its cases at each level."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from quoth.evals.results import CaseOutcome, Reply

LEVELS = (0.0, 0.25, 0.5, 0.75, 1.0)


class Level(NamedTuple):
    """How the cases fared at one strictness."""

    strictness: float
    right: int
    wrong: int
    refused: int


def replies_by_level(ask: Callable[[float], Reply]) -> dict[float, Reply]:
    """One case's reply at each level. What one level refuses, the stricter ones are taken to refuse."""
    replies: dict[float, Reply] = {}
    for strictness in LEVELS:
        replies[strictness] = "refused" if "refused" in replies.values() else ask(strictness)
    return replies


def levels(cases: Sequence[CaseOutcome]) -> list[Level]:
    """The counts at each level; none if the cases were not asked at them."""
    if not any(case.by_strictness for case in cases):
        return []
    counts = {strictness: Counter(case.by_strictness.get(strictness) for case in cases) for strictness in LEVELS}
    return [Level(strictness, n["right"], n["wrong"], n["refused"]) for strictness, n in counts.items()]


def best_level(found: Sequence[Level]) -> Level:
    """The most right answers less wrong ones. Of equals, the one nearest the default, and then the stricter."""
    return max(found, key=lambda level: (level.right - level.wrong, -abs(level.strictness - 0.5), level.strictness))
