import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.evals.cases import Case
from quoth.evals.checks import Originals, verdict
from quoth.evals.matching import holds
from quoth.records import Result

FILE = "policies/refunds.md"
QUOTE = {"source": FILE, "quote": "Refunds are possible for **30 days**\nafter delivery.", "lines": (5, 6)}
ANSWER = {"status": "answered", "answer": "Refunds are possible for 30 days after delivery. [1]", "citations": [QUOTE]}
REFUSAL = {"status": "refused", "reason": "no_evidence", "citations": []}
SUM = {"answer": "47 * 23 = 1081", "citations": [], "computed": [{"expression": "47 * 23", "value": 1081}]}
SHARE = {"computed": [{"expression": "-1 / 8", "value": -0.125}]}


@pytest.fixture(scope="module")
def originals(sample_graph, sample_corpus):
    return Originals(sample_corpus, sample_graph.app.index)


@pytest.mark.parametrize(
    ("labels", "reply", "expected"),
    [
        ({"sources": [["other.md", FILE]], "within": "policies/", "phrases": "30 days after"}, {}, "pass"),
        ({"sources": [FILE, "overview.md"]}, {}, "source missing"),
        ({"within": "guides/"}, {}, "stray source"),
        ({"phrases": ["30 days", "postage"]}, {}, "phrase missing"),
        ({"phrases": "30 days after", "match": "contains"}, {}, "phrase missing"),
        ({"gist": "A refund is possible for 30 days"}, {}, "pass"),
        ({"gist": "Refunds go back to the card within five working days"}, {}, "gist missing"),
        ({"number": 30}, {}, "wrong number"),
        ({"number": 12.5}, SHARE, "pass"),
        ({"number": 12.6}, SHARE, "wrong number"),
        ({"answer": 30}, {}, "pass"),
        ({"answer": 1}, {}, "answer missing"),
        ({"answer": 1081}, SUM, "pass"),
        ({"answer": 47}, SUM, "answer missing"),
        ({"answer": 1081, "tool": "calculator"}, SUM, "tool not called"),
        ({}, {"citations": [{**QUOTE, "quote": "after delivery.", "lines": (6, 6)}]}, "too short"),
        ({}, {"answer": "Whales sing at night. [1]"}, "answer differs from its quotes"),
        ({}, {"citations": [QUOTE] * 32}, "too long"),
        ({}, {"citations": [{**QUOTE, "lines": (5, 7)}]}, "false quote"),
        ({}, {"citations": [{**QUOTE, "lines": (6, 7)}]}, "false quote"),
        ({}, {"citations": [{**QUOTE, "source": "../corpus/" + FILE}]}, "false quote"),
        ({}, {"citations": [{**QUOTE, "lines": None}]}, "pass"),
        ({}, {"citations": [{**QUOTE, "lines": None, "quote": "for 90 days"}]}, "false quote"),
        ({}, REFUSAL, "refused"),
        ({"expect": "refuse"}, {}, "answered"),
        ({"expect": "refuse"}, REFUSAL, "pass"),
        ({"expect": "refuse"}, {**REFUSAL, "reason": "timeout"}, "broke down: timeout"),
        ({"expect": "refuse"}, {**REFUSAL, "needs_human_review": False}, "malformed refusal"),
        ({"expect": "refuse"}, {**REFUSAL, "nearest": [{**QUOTE, "quote": "Never."}]}, "false quote"),
    ],
)
def test_verdict(originals, labels, reply, expected):
    assert verdict(Case(question="?", **labels), Result(**ANSWER | reply), originals) == expected


@pytest.mark.parametrize(
    ("text", "wanted", "contains", "normalised", "numeric"),
    [
        ("It is 1081.", "1081", True, True, True),
        ("It is 11081.", "1081", False, False, False),
        ("It costs £1,081", "1081", False, True, True),
        ("It is 1081.5", "1081", True, True, False),
        ("It is 1081.00", "1081", True, True, True),
        ("From -40 °C", "40", True, True, False),
        ("From −40 °C", "-40", False, True, True),
        ("In 2019-2020", "2020", True, True, True),
        ("About 3.14159", "3.14", False, False, True),
        ("Version 3.11.4", "3.11", True, True, False),
        ("The [ROOST](roost.md) hub", "roost hub", False, True, False),
        ("The rooster", "roost", True, False, False),
        ("首都是北京市", "北京", True, True, False),
    ],
)
def test_matchers(text, wanted, contains, normalised, numeric):
    assert [holds(text, wanted, m) for m in ("contains", "normalised", "numeric")] == [contains, normalised, numeric]


@given(st.integers(0, 10**9), st.integers(1, 9), st.sampled_from(["contains", "normalised", "numeric"]))
def test_no_matcher_takes_a_longer_number(number, digit, matcher):
    assert holds(f"It is {number}.", str(number), matcher)
    assert not holds(f"It is {digit}{number} or {number}{digit}.", str(number), matcher)
