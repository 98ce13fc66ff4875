"""From the judge's pointers to a short answer."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.models.pointing import pointed_words

TEXT = "Pay £5,000 (non-refundable) within thirty (30) days."


def pointed(text, first, last, none=0.0):
    """With a token for each run of letters and each sign."""
    offsets = [token.span() for token in re.finditer(r"\w+|\S", text)]
    odds = np.zeros((len(offsets), 2), dtype=np.float32)
    odds[first % len(offsets), 0] = odds[last % len(offsets), 1] = 5
    return pointed_words(text, offsets, odds, list(range(len(offsets))), none)


@pytest.mark.parametrize(
    ("first", "last", "words"), [(4, 4, "£5,000"), (8, 8, "non-refundable"), (11, 13, "thirty (30)"), (15, 16, "days")]
)
def test_no_cut_falls_inside_a_word_an_amount_or_brackets(first, last, words):
    assert pointed(TEXT, first, last) == words


def test_there_is_none_if_the_judge_points_at_nothing():
    assert (pointed(TEXT, 2, 4, none=11), pointed(TEXT, 5, 5)) == ("", "")


@given(st.text("ab1£,.-() ", min_size=1).filter(str.strip), st.integers(0, 99), st.integers(0, 99))
def test_the_words_always_stand_in_the_text(text, first, last):
    assert pointed(text, first, last) in text
