"""When the model is consulted and whose decision stands, for each opinion that the built-in planner may hold."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.judging.confidence import SURE, Grounds, confidence, threshold
from quoth.models.chat import Chat, Reply
from quoth.planners.builtin import BuiltinPlanner
from quoth.planners.chat.planner import ChatPlanner
from quoth.planners.chat.reliability import TESTS
from quoth.planners.chat.votes import with_vote
from quoth.planners.chat.yes_no import odds_of_yes
from quoth.planners.contract import Situation
from quoth.planners.quoting import Quoter
from quoth.questions.query import Query
from quoth.selecting.finding import Finding, Quote
from quoth.settings import Options
from quoth.testing import ScriptedChatModel, make_deps, make_evidence
from quoth.testing.in_memory import OverlapEncoders
from tests.planners.chat.scripts import REFUSE, ask, call, choose, codes, scripted, shown
from tests.planners.chat.stand_in import leans

RED, BLUE = "Red kettles boil water fast.", "Blue kettles boil water. They whistle. They rust."
EVIDENCE = make_evidence(RED, "red.md") + make_evidence(BLUE, "blue.md")
QUESTION = "Which kettles boil water?"
RIGHT = ["Yes" if answers else "No" for *_, answers in TESTS]


class Opinionated(BuiltinPlanner):
    """Has a set confidence in each passage, since real encoders cannot be told what to think."""

    def __init__(self, searcher, **confidence):
        super().__init__(Quoter(searcher.index, OverlapEncoders()))
        self._confidence = confidence

    def _consider(self, query, situation):
        passages = [item["passage"] for item in situation.evidence]
        offers = [
            Finding("", Grounds.carried(self._confidence[each["source"][:-3]]), [Quote(each, [0])]) for each in passages
        ]
        return max(offers, key=lambda finding: finding.confidence)


def planner(model, red, blue=0.0, **settings):
    deps = make_deps(**settings)
    chat = Chat(model, deps.settings, deps.tracer)
    return ChatPlanner(chat, Opinionated(deps.searcher, red=red, blue=blue), deps.searcher)


def untested(*replies):
    return ScriptedChatModel(replies=replies, metadata={})


def decide(planner, questions=(QUESTION,), **options):
    queries, tools = [*map(Query, questions)], make_deps().toolbox.tools
    return planner.decide(Situation(" ".join(questions), queries, Options(**options), evidence=EVIDENCE, tools=tools))


def outcome(decision):
    chosen = ["red", "blue"][decision["picks"][0]["evidence"]] if decision["action"] == "answer" else None
    return chosen, decision["by"], len(decision.get("calls", []))


def warned(decision):
    return [warning["code"] for warning in decision.get("warnings", [])]


@pytest.mark.parametrize(
    ("confidence", "reply", "expected"),
    [
        (0.95, "No", ("red", "built-in", 0)),  # sure: not asked
        (0.01, "Yes", (None, "built-in", 0)),  # beyond any vote: not asked
        (SURE - 0.02, "No.", (None, "chat-model", 1)),
        (SURE - 0.02, "Yes", ("red", "chat-model", 1)),
        (0.2, "**Yes**, it does", ("red", "chat-model", 1)),
        (0.2, "no", (None, "chat-model", 1)),
        (0.08, "Yes", (None, "built-in", 1)),  # a bare word does not lift it that far
        (0.6, "Nobody knows", ("red", "built-in", 1)),
        (0.6, REFUSE, (None, "chat-model", 1)),
        (0.4, {"action": "answer", "ids": [1]}, ("red", "chat-model", 1)),
    ],
)
def test_by_default_one_word_can_change_an_unsure_outcome_either_way(confidence, reply, expected):
    assert outcome(decide(planner(scripted(reply), confidence))) == expected


def test_it_is_shown_the_question_and_the_quotes_on_offer_and_no_more():
    decide(planner(model := scripted("Yes"), 0.6))
    prompt = shown(model.prompts[0])
    assert QUESTION in prompt and RED in prompt and "Blue" not in prompt and "calculator" not in prompt


@pytest.mark.parametrize(("second", "action"), [("Yes", "answer"), ("No", "refuse")])
def test_it_sees_all_of_a_long_answer_before_it_may_take_it_away(monkeypatch, second, action):
    long = make_evidence("Kettles " + "boil " * 90 + "water.")[0]["passage"]
    offer = Finding("", Grounds.carried(0.6), [Quote.whole(long), Quote.whole(EVIDENCE[1]["passage"])])
    monkeypatch.setattr(Opinionated, "_consider", lambda *_: offer)
    assert decide(planner(model := scripted("No", second), 0.6))["action"] == action
    assert ["whistle" in shown(prompt) for prompt in model.prompts] == [False, True]


def test_a_scripted_tool_call_is_made():
    decision = decide(planner(scripted(call("calculator", expression="1 + 1")), 0.6))
    assert (decision["action"], decision["tool"]) == ("tool", "calculator")


def test_each_part_has_its_own_vote():
    decision = decide(planner(scripted("Yes", "No"), 0.6), (QUESTION, "Which rust?"))
    (warning,) = decision["warnings"]
    assert warning["code"] == "part_unanswered" and "rust" in warning["message"]


def test_quotes_too_long_for_the_window_leave_the_built_in_decision():
    decision = decide(planner(scripted(), 0.6, context_tokens=512), ["Which " + "7 " * 300])
    assert (outcome(decision), warned(decision)) == (("red", "built-in", 0), ["context_full"])


def test_a_model_that_is_down_is_no_quiet_fallback():
    assert decide(planner(scripted(ConnectionError()), 0.6))["reason"] == "model_unavailable"


def test_a_model_is_tested_once_and_only_when_it_would_change_an_outcome():
    chat_planner = planner(untested("Yes", "No", *RIGHT, "No"), 0.6)
    outcomes = [outcome(decide(chat_planner)) for _ in range(3)]
    assert outcomes == [("red", "chat-model", 1), (None, "chat-model", 1 + len(TESTS)), (None, "chat-model", 1)]


@pytest.mark.parametrize(("word", "confidence", "chosen"), [("Yes", 0.4, None), ("No", 0.6, "red")])
def test_a_model_that_always_says_the_same_changes_nothing_and_is_not_asked_again(word, confidence, chosen):
    chat_planner = planner(untested(*[word] * 3), confidence)
    first, second = decide(chat_planner), decide(chat_planner)
    assert outcome(first)[:2] == (chosen, "built-in") and outcome(second) == (chosen, "built-in", 0)
    assert warned(first) == warned(second) == ["model_unreliable"] and first["confidence"] == confidence


@pytest.mark.parametrize(
    ("red", "blue", "replies", "expected"),
    [
        (0.6, 0.1, [choose("Blue"), *RIGHT], ("blue", "chat-model", 5)),  # an unsure answer gives way
        (0.6, 0.1, [choose("Blue"), "Yes"], ("red", "built-in", 2)),  # but not to a model that guesses
        (0.6, 0.1, [REFUSE, "Yes"], ("red", "built-in", 2)),
        (0.3, 0.1, [choose("Blue"), "Yes"], (None, "built-in", 2)),
        (0.6, 0.1, [choose("Red")], ("red", "chat-model", 1)),
        (0.9, 0.5, [choose("Blue")], ("red", "built-in", 1)),  # a sure one stands
    ],
)
def test_consulted_always_it_chooses_the_lines(red, blue, replies, expected):
    assert outcome(decide(planner(untested(*replies), red, blue), consult="always")) == expected


def test_consulted_always_a_relevant_choice_is_answered_but_never_as_sure():
    decision = decide(planner(scripted(choose("Blue")), 0.1, 0.05), consult="always")
    assert (outcome(decision), decision["confidence"]) == (("blue", "chat-model", 1), threshold(0.5))
    assert decide(planner(scripted(choose("Blue")), 0.1, 0.05), consult="always", strictness=0.8)["action"] == "refuse"


def test_a_part_that_the_choice_does_not_touch_is_named():
    decision = decide(planner(scripted(choose("Blue")), 0.1, 0.05), (QUESTION, "Who founded Rome?"), consult="always")
    (warning,) = decision["warnings"]
    assert warning["code"] == "part_unanswered" and "Rome" in warning["message"]


@given(before=st.floats(0.001, SURE - 0.001), odds=st.floats(allow_nan=False))
def test_a_vote_moves_the_confidence_its_own_way_and_never_makes_it_sure(before, odds):
    voted = confidence(with_vote(Grounds.carried(before), odds))
    assert 0 < voted < SURE and (voted >= before - 1e-9 if odds >= 0 else voted <= before + 1e-9)


@pytest.mark.parametrize(
    ("text", "openings", "odds"),
    [
        ("Yes", [("Yes", -0.5), ("No", -2.0), ("The", -3.0)], 1.5),
        ("No", [("No", -0.1), ("Not", -5.1)], -5.0),  # "yes" is at most as likely as the last one listed
        ("No", [("No", 0.0)], -4.0),
        ("Yes", [("<think>", 0.0), ("No", -9.0)], 4.0),
        ("The text", [("The", -0.5), ("Yes", -1.0)], 0.0),
    ],
)
def test_the_odds_of_a_word(text, openings, odds):
    assert odds_of_yes(Reply(text, openings=openings)) == pytest.approx(odds)


def test_through_the_graph_a_firm_yes_lifts_a_refusal_and_a_faint_one_does_not(graph_with, ollama):
    graph = graph_with("tiny", ollama_url=ollama.url, consult="unsure", history_turns=0)
    question = "When is it too late to get my money back?"
    offer = ask(graph_with(), question, strictness=0)
    assert offer.confidence < SURE - 0.1
    ollama.replies += [leans(Yes=-0.69, No=-0.7), leans(Yes=0, No=-9), *(leans(**{word: 0}) for word in RIGHT)]
    strictness = next(step / 20 for step in range(21) if threshold(step / 20) > offer.confidence + 0.02)
    faint, firm = (ask(graph, question, strictness=strictness) for _ in range(2))
    assert (faint.reason, faint.decided_by, faint.model_calls) == ("not_answered", "built-in", 1)
    assert (firm.citations, firm.decided_by, firm.needs_human_review) == (offer.citations, "chat-model", True)
    assert codes(firm) == []
