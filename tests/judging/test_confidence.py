"""The one function that says how sure an answer is."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.judging.confidence import (
    AT_MOST,
    PROBABLE,
    STRICTEST,
    SURE,
    Grounds,
    confidence,
    confidence_terms,
    threshold,
)
from quoth.judging.weights import CONFIDENCE
from quoth.models.logistic import logistic


@st.composite
def any_grounds(draw):
    kind = draw(st.sampled_from(sorted(CONFIDENCE)))
    names = sorted({*CONFIDENCE[kind], *AT_MOST} - {"bias"})
    return Grounds(kind, draw(st.dictionaries(st.sampled_from(names), st.floats(-8, 8))))


@given(any_grounds())
def test_the_terms_in_the_trace_add_up_to_the_confidence(grounds):
    assert confidence(grounds) == pytest.approx(logistic(sum(confidence_terms(grounds).values())), abs=1e-6)


@given(any_grounds(), st.sampled_from(sorted(AT_MOST)))
def test_no_evidence_lifts_an_answer_over_its_limit(grounds, limit):
    assert confidence(grounds.plus(**{limit: 1})) <= AT_MOST[limit] + 1e-3


def test_a_limit_that_changes_nothing_is_not_in_the_trace():
    doubted, convincing = (Grounds("judged", {"judge": odds}).plus(two_passages=True) for odds in (-9, 20))
    assert "two_passages_limit" not in confidence_terms(doubted)
    assert confidence_terms(convincing)["two_passages_limit"] < 0 and PROBABLE < confidence(convincing) < SURE


@given(st.floats(0.01, 0.99))
def test_a_carried_confidence_is_the_earlier_one(earlier):
    assert confidence(Grounds.carried(earlier)) == pytest.approx(earlier, abs=1e-6)


@given(st.floats(0, 1), st.floats(0, 1))
def test_more_strictness_never_answers_more(one, other):
    assert threshold(min(one, other)) <= threshold(max(one, other))


def test_strictness_runs_from_everything_to_the_strictest():
    assert [threshold(each) for each in (0, 0.5, 1)] == pytest.approx([0, PROBABLE, STRICTEST])
