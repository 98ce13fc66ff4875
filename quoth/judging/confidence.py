"""From signals to the chance that an answer is right, and how much chance is enough."""

import math
from collections.abc import Mapping

SURE = 0.75  # below this, an answer is marked for review and a chat model, if there is one, is consulted
NOT_QUITE_SURE = SURE - 0.001
PROBABLE = 0.45  # by default; a little under even, since hiding a likely answer is a failure too
STRICTEST = 0.93  # any higher, and most questions that have an answer are refused, for little gain in precision


def chance(signals: Mapping[str, float], weights: Mapping[str, float]) -> float:
    """A logistic model. `weights` has a "bias" besides the signals' weights, and a signal that has none is ignored."""
    return logistic(weights["bias"] + sum(weights.get(name, 0) * value for name, value in signals.items()))


def logistic(odds: float) -> float:
    """Log-odds as a probability."""
    return 1 / (1 + math.exp(-max(odds, -30)))


def threshold(strictness: float) -> float:
    """The least confidence that is answered: 0 at the most lenient, `PROBABLE` by default, and `STRICTEST` at 1."""
    return 2 * strictness * PROBABLE if strictness < 0.5 else PROBABLE + (2 * strictness - 1) * (STRICTEST - PROBABLE)
