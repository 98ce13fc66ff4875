"""Turning the encoders' signals into the chance that an answer is right, and deciding on it."""

import math

SURE = 0.7  # below this, an answer is marked for review and a chat model, if there is one, is consulted


def threshold(strictness: float) -> float:
    """The least confidence that is answered."""
    return 0.1 + 0.8 * strictness


def logistic(value: float) -> float:
    """A logit as a probability."""
    return 1 / (1 + math.exp(-max(value, -30)))
