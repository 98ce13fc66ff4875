"""What a written sentence may say, with the real checker and without one."""

import pytest

from quoth.writing.checks import fault_in
from tests.writing.planted import HELD_OUT

# The promise in docs/chat-models.md, "The written style". A false sentence that passes is shown with a citation, and a
# true one that fails costs another call to the model.
PROMISED_SHARE = 0.9
WARRANTY = (
    "The Wren has a warranty of two years. The Heron has a warranty of five years. "
    "Repairs are carried out by Fellside for £1,200. Gift cards cannot be refunded."
)


@pytest.fixture(params=["checker", "words"])
def checker(request, shop):
    return shop[1].checker if request.param == "checker" else None


@pytest.mark.parametrize(
    "sentence",
    [
        "The Wren comes with a warranty of 2 years.",
        "The Heron's warranty lasts five years.",
        "Fellside carries out repairs for £1200.",
        "You can't get a refund for gift cards.",
    ],
)
def test_a_faithful_sentence_passes(sentence, checker):
    assert fault_in(sentence, [WARRANTY], checker) is None


@pytest.mark.parametrize(
    ("sentence", "fault"),
    [
        ("The Wren has a warranty of three years.", "number three years"),
        ("The Wren has a warranty of twenty-five years.", "number twenty-five years"),
        ("The Wren has a warranty of five years.", "five years, but two years"),
        ("Repairs are carried out by Acme.", "name Acme"),
        ("Repairs are carried out by Fellside for $1,200.", "$1,200, but £1,200"),
        ("Repairs are carried out by Fellside for £1,200 million.", "million"),
        ("Repairs are carried out by Fellside, see evil.example.", "evil.example"),
    ],
)
def test_numbers_names_signs_and_addresses_are_compared_exactly(sentence, fault, checker):
    assert fault in fault_in(sentence, [WARRANTY], checker)


@pytest.mark.parametrize(
    "sentence",
    ["Acme carries out repairs.", "Gift cards can be refunded.", "The Wren has no warranty.", "Repairs are free."],
)
def test_a_sentence_that_does_not_follow_fails(sentence, checker):
    assert fault_in(sentence, [WARRANTY], checker)


def test_the_checker_stops_nine_in_ten_false_sentences_and_keeps_nine_in_ten_true_ones(shop):
    def passed(column, checker):
        return sum(not fault_in(sentence, [row[0]], checker) for row in HELD_OUT for sentence in row[column])

    true, false = passed(1, shop[1].checker), passed(2, shop[1].checker)
    print(
        f"Of 24 each, the checker passes {true} true and {false} false; words, {passed(1, None)} and {passed(2, None)}"
    )
    all_true, all_false = (sum(len(row[column]) for row in HELD_OUT) for column in (1, 2))
    assert (all_false - false) / all_false >= PROMISED_SHARE
    assert true / all_true >= PROMISED_SHARE
