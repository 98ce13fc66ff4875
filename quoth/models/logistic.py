"""A logistic model: weighted signals that add up to log-odds."""

import math
from collections.abc import Mapping

FURTHEST = 30.0  # log-odds beyond this are as good as certain


def weighted(signals: Mapping[str, float], weights: Mapping[str, float]) -> dict[str, float]:
    """The weights' "bias", and each signal times its weight. A signal that has no weight is left out."""
    terms = {name: weights[name] * value for name, value in signals.items() if name in weights}
    return {"bias": weights["bias"], **terms}


def chance(signals: Mapping[str, float], weights: Mapping[str, float]) -> float:
    """The probability that the model gives for these signals."""
    return logistic(sum(weighted(signals, weights).values()))


def logistic(odds: float) -> float:
    """Log-odds as a probability."""
    return 1 / (1 + math.exp(-max(odds, -FURTHEST)))


def log_odds(probability: float) -> float:
    """A probability as log-odds."""
    if probability <= 0 or probability >= 1:
        return math.copysign(FURTHEST, probability - 0.5)
    return math.log(probability / (1 - probability))
