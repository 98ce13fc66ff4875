"""When the model is consulted and whose answer stands, for each opinion that the encoders may hold."""

import pytest

from quoth.judging.confidence import SURE, threshold
from quoth.models.chat import Chat
from quoth.planners.chat.planner import ChatPlanner
from quoth.planners.contract import Situation
from quoth.settings import Options
from quoth.testing import make_deps, make_evidence
from tests.planners.chat.scripts import REFUSE, choose, scripted

RED, BLUE = "Red kettles boil water fast.", "Blue kettles boil water. They whistle. They rust."
EVIDENCE = make_evidence(RED, "red.md") + make_evidence(BLUE, "blue.md")


class Opinion:
    """A first planner with a set confidence in each passage, since real encoders cannot be told what to think."""

    def __init__(self, **confidence):
        self._confidence = confidence

    def decide(self, situation):
        held = [self._confidence[item["passage"]["text"].split()[0].lower()] for item in situation.evidence]
        decision = {"by": "built-in", "why": "", "confidence": max(held)}
        if max(held) < threshold(situation.options.strictness):
            return {**decision, "action": "refuse", "reason": "not_answered"}
        return {**decision, "action": "answer", "picks": [{"evidence": held.index(max(held)), "sentences": [0]}]}


def decide(red, blue, reply, queries=("Which kettles boil water?",), **options):
    deps = make_deps()
    planner = ChatPlanner(Chat(scripted(reply), deps.settings, deps.tracer), Opinion(red=red, blue=blue), deps.searcher)
    decision = planner.decide(Situation(" ".join(queries), queries, Options(**options), evidence=EVIDENCE))
    chosen = ["red", "blue"][decision["picks"][0]["evidence"]] if decision["action"] == "answer" else None
    return (chosen, decision["by"], len(decision.get("calls", []))), decision


@pytest.mark.parametrize(
    ("red", "blue", "reply", "outcome"),
    [
        (0.95, 0.9, choose("Blue"), ("red", "built-in", 0)),  # sure: not asked
        (0.1, 0.05, choose("Blue"), (None, "built-in", 0)),  # hopeless: not asked
        (0.6, 0.55, choose("Blue"), ("blue", "chat-model", 1)),  # a close call is the model's
        (0.6, 0.2, choose("Blue"), ("red", "built-in", 1)),  # a clear lead is not
        (0.6, 0.2, REFUSE, (None, "chat-model", 1)),  # it may veto an unsure answer
        (0.45, 0.4, choose("Blue"), ("blue", "chat-model", 1)),  # and lift a near miss
        (0.45, 0.1, choose("Blue"), (None, "chat-model", 1)),  # but not a far one
        (0.45, 0.4, {"action": "answer", "ids": [1, 2, 3, 4]}, (None, "built-in", 1)),  # choosing all is no vote
    ],
)
def test_by_default_the_model_only_tips_the_balance(red, blue, reply, outcome):
    assert decide(red, blue, reply)[0] == outcome


def test_a_vote_alone_never_makes_an_answer_sure():
    assert 0.65 < decide(0.65, 0.65, choose("Blue"))[1]["confidence"] < SURE


def test_consulted_always_a_relevant_choice_is_answered_but_never_as_sure():
    outcome, decision = decide(0.1, 0.05, choose("Blue"), consult="always")
    assert (outcome, decision["confidence"]) == (("blue", "chat-model", 1), threshold(0.5))
    assert decide(0.1, 0.05, choose("Blue"), consult="always", strictness=0.8)[0][0] is None


def test_a_part_that_the_choice_does_not_touch_is_named():
    queries = ("Which kettles boil water?", "Who founded Rome?")
    _, decision = decide(0.1, 0.05, choose("Blue"), queries, consult="always")
    (warning,) = decision["warnings"]
    assert warning["code"] == "part_unanswered" and "Rome" in warning["message"]
