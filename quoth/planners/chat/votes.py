"""How much a chat model's word counts, and the warnings for when it does not."""

import math

from quoth.judging.confidence import NOT_QUITE_SURE, logistic
from quoth.planners.contract import Decision
from quoth.records import notice

WEIGHT = 0.5  # of the model's log-odds, since it reads the same text as the judge and is surer than it should be
STRONGEST = 6.0  # log-odds beyond this say no more


def with_vote(confidence: float, odds: float) -> float:
    """The built-in planner's confidence, moved by a model's log-odds. A vote never makes an answer sure."""
    held = min(max(confidence, 1e-6), 1 - 1e-6)
    voted = logistic(math.log(held / (1 - held)) + WEIGHT * min(max(odds, -STRONGEST), STRONGEST))
    return min(voted, max(confidence, NOT_QUITE_SURE))


def overruled(own: Decision, what_the_model_did: str) -> Decision:
    """The built-in planner's answer, saying that the model did not agree."""
    decision = _warned(own, "model_overruled", f"{what_the_model_did} This is the built-in planner's answer.")
    decision["why"] += "; the model is overruled"
    return decision


def unreliable(own: Decision) -> Decision:
    """The built-in planner's decision, saying why the model had no part in it."""
    message = "The chat model got a simple test question wrong, so its opinion is not used. Try a larger model."
    return _warned(own, "model_unreliable", message)


def context_full(decision: Decision) -> Decision:
    """A decision, saying that the model could not be shown everything."""
    message = "Some of the evidence did not fit the chat model's context window. Raise context_tokens."
    return _warned(decision, "context_full", message)


def _warned(decision: Decision, code: str, message: str) -> Decision:
    warned = decision.copy()
    warned["warnings"] = [*decision.get("warnings", []), notice(code, message)]
    return warned
