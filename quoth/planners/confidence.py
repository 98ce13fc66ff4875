"""From signals to the chance that an answer is right, and how much chance is enough."""

import math
from collections.abc import Mapping

SURE = 0.7  # below this, an answer is marked for review and a chat model, if there is one, is consulted


def chance(signals: Mapping[str, float], weights: Mapping[str, float]) -> float:
    """A logistic model. Each signal has a weight, and `weights` has a "bias" besides."""
    return logistic(weights["bias"] + sum(weights[name] * value for name, value in signals.items()))


def logistic(odds: float) -> float:
    """Log-odds as a probability."""
    return 1 / (1 + math.exp(-max(odds, -30)))


def threshold(strictness: float) -> float:
    """The least confidence that is answered: 0 at the most lenient, 0.5 by default and 0.9 at the strictest."""
    return min(strictness, 0.1 + 0.8 * strictness)
