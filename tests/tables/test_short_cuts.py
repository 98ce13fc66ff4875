"""Each short cut for long tables gives what the long way gives."""

import random

import pytest

from quoth.tables import amounts
from quoth.tables.labels import terms_of
from quoth.tables.lazy import LazyList
from quoth.tables.names import NAME_WORDS, Names
from quoth.tables.periods import is_day_first, period_in, split_period, without_time

WORDS = """
    pony ponies dying skies sky possibility hoping organised organization quizzes R&D U.S.A. non-paid non Non IT A the
    per cent % $ € O'Brien Ada's don't José Jose\u0301 Søren Æther Straße İzmir ΟΔΟΣ Йошкар и\u0306од 東京都 서울 ﬁle
    Acme™ ＡＢ１ ½ fooBar HTTPServer APIs C++ 10gb 3rd 1,234 12'000 1.5 007 42 A10042 a.b@example.com bob's.com
    x_y
"""
FIGURES = [*"0012359", "000", "12", "345", ",", ".", ",", ".", " ", "'"]
BEFORE = ["", "", "", "$", "-", "(", "($", "USD ", "−", "+", ".", "-%(", "₂", "x"]
AFTER = ["", "", "", "%", ")", " €", " million", "m", " kg", "-", "*", "²", "₀", "e3", "e₂", "(1)", " (a)", "٣", "½"]
DAYS = "2021-12-04|2021-13-04|4/12/2021|12/25/21|4.12.21|4-Dec-21|Dec 4, 2021|4 Dec 2021|Dec 12|May 12|Q1|Q1 21|2021|12"
TIMES = ["9:05", "10:20", "20:21:19", "10:20:30.123", "10:20:30.2021", "10:12:11.123456", "01:02:03.123456789"]
ZONES = ["", "", "Z", " PM", "am", " UTC", "+01:00", "-0500", " +2000", " 2020", " Dec"]


def test_values_are_found_as_if_all_were_cut_into_terms():
    chance, words = random.Random(1), WORDS.split()
    joiners = [" ", " ", " ", "-", "/", "\n", ", ", ""]
    made = ["".join(word + chance.choice(joiners) for word in chance.sample(words, n)) for n in [2, 2, 3, 11] * 150]
    values = list(dict.fromkeys(words + made))
    named = {text: terms_of(text) for text in values if len(text.split()) <= NAME_WORDS}
    runs = {run for name in named.values() for run in (name, name[::-1], *zip(name)) if run}
    names = Names(values, ())
    for run in runs:
        assert names.called(run) == [text for text, name in named.items() if name == run]
        assert list(names.having(run)) == [text for text, name in named.items() if set(run) <= set(name)]
    assert len(runs) > 1_000


def test_in_a_yes_or_no_column_the_header_names_those_with_a_yes():
    names = Names(["Yes", "no", "", "✓"], ("paid", "late"))
    assert names.called(("paid", "late")) == list(names.having(("late",))) == ["Yes", "✓"]
    assert names.called(("paid",)) == list(names.having(("yes",))) == []


@pytest.mark.parametrize("mark", ".,")
def test_a_figure_is_read_by_its_spelling_as_it_is_in_full(mark):
    chance, figures = random.Random(2), 0
    for _ in range(10_000):
        digits = chance.choices(FIGURES, k=chance.choice([1, 2, 3, 4, 5, 6, 14]))
        text = "".join([chance.choice(BEFORE), *digits, chance.choice(AFTER)])
        quick, full = amounts.read_amount(text, mark), amounts._read_in_full(text, mark)
        assert quick == full, text
        if quick and quick.value:
            assert str(quick.value) == str(full.value)  # its zeros are shown in an expression
            figures += 1
    assert figures > 2_000


def test_the_time_of_day_changes_no_period():
    texts = [
        day + gap + time + zone
        for day in DAYS.split("|")
        for gap in (" ", "T", ", ")
        for time in TIMES
        for zone in ZONES
    ]
    shortened = [text for text in texts if without_time(text) != text]
    for text in shortened:
        assert period_in(without_time(text), False) == split_period(text, False)[1], text
    assert len(shortened) > 1_000


@pytest.mark.parametrize(
    ("text", "day_first"), [("on 13.1.25", True), ("1-13-2025 9:00", False), ("1/2/2025", None), ("2025-13-01", None)]
)
def test_one_date_among_many_shows_whether_the_day_is_first(text, day_first):
    assert is_day_first(["2025-01-13", "3/4/2025", text]) is day_first


def test_a_lazy_list_reads_like_a_list_and_makes_each_item_once():
    made = []
    squares = LazyList(5, lambda at: made.append(at) or at * at)
    assert (squares[-1], squares[1:3], list(squares.pick([4, 1])), len(squares)) == (16, [1, 4], [16, 1], 5)
    assert list(squares) == [0, 1, 4, 9, 16]
    assert made == [4, 1, 2, 0, 3]
    with pytest.raises(IndexError):
        squares[5]
