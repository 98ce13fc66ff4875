"""Whether confidence means anything. Each function takes the answers given, as (confidence, passed)."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

BINS = 10

Answers = Sequence[tuple[float, bool]]


class Cutoff(NamedTuple):
    """What would be left if answers below this confidence were refused."""

    confidence: float
    answers: int
    precision: float


def expected_calibration_error(answers: Answers) -> float | None:
    """The gap between confidence and the share that pass, in bins of equal width, weighted by their sizes."""
    gaps: dict[int, float] = defaultdict(float)
    for confidence, passed in answers:
        gaps[min(int(confidence * BINS), BINS - 1)] += confidence - passed
    return sum(map(abs, gaps.values())) / len(answers) if answers else None


def cuts(answers: Answers) -> list[Cutoff]:
    """One for each confidence that occurs, from the highest down."""
    found, given, right = [], 0, 0
    for confidence, tied in groupby(sorted(answers, reverse=True), key=lambda answer: answer[0]):
        for _, passed in tied:
            given, right = given + 1, right + passed
        found.append(Cutoff(confidence, given, right / given))
    return found
