"""How much a chat model's word counts, and the warnings for when it does not."""

from quoth.judging.confidence import SURE, Grounds, confidence
from quoth.planners.contract import Decision
from quoth.records import notice

STRONGEST = 6.0  # log-odds beyond this say no more


def with_vote(grounds: Grounds, odds: float) -> Grounds:
    """The grounds with a model's log-odds among them, unless they are sure without."""
    return grounds if confidence(grounds) >= SURE else grounds.plus(chat_model=min(max(odds, -STRONGEST), STRONGEST))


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
