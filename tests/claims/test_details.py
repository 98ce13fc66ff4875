"""What code compares exactly, with no model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.claims.details import stands_in, unmet_details
from quoth.claims.figures import figures_in, numbers_in
from quoth.number_words import NUMBER_WORDS

ORDINARY = {"The", "It", "Notice", "Rent", "Tenant", "Sales", "A"}


def unmet(claim, evidence):
    found = unmet_details(claim, evidence, lambda word: word not in ORDINARY)
    assert all(claim[each.start :].startswith(each.claimed) for each in found)
    return [(each.kind, each.claimed, each.found) for each in found]


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("Notice is 30 days.", "Notice is thirty (30) days."),
        ("Notice is thirty (30) days.", "A 30-day notice is needed."),
        ("It lasts two weeks.", "It lasts 14 days."),
        ("It lasts 12 months.", "It lasts a year."),
        ("It takes 48 hours.", "It takes two days."),
        ("It cost $4.9 million.", "It cost USD 4,900,000."),
        ("It cost £2.5m.", "It cost two million five hundred thousand pounds."),
        ("It cost 40,000 dollars.", "It cost $40k."),
        ("It holds 120 people.", "It holds a hundred and twenty people."),
        ("Sales fell 5 per cent.", "Sales: -5%"),
        ("It cost £18.", "Cost (£): 18.00"),
        ("It opens at 2pm.", "It opens at 14:00."),
        ("It opens at nine.", "It opens at 9.00 am."),
        ("It seats about 500.", "It seats 480."),
        ("It is one of the largest.", "It is very large."),
        ("It ends on March 3, 2025.", "It ends on 3rd March 2025."),
        ("It ends on 3 April 2025.", "It ends on 03/04/2025."),
        ("It ended in March 2025.", "It ended on 2025-03-31."),
        ("It starts on 3 May 2024.", "It runs from 3 to 5 May. Minutes of 2024."),
        ("It may end soon.", "It can end soon."),
        ("It is Canadian.", "It comes from Canada."),
        ("It is sold in the UK.", "It is sold in the United Kingdom."),
        ("It is sold in the United Kingdom.", "It is sold in the U.K."),
        ("It is Renée Osei's.", "It belongs to RENEE OSEI."),
        ("The Tenant pays.", "The lessee pays."),
        ('It is "a fair price... for all".', "We call it a fair price, and good for all."),
        ("It isn't the tenants' and it isn't ours.", "It is not theirs."),
    ],
)
def test_a_detail_agrees_however_it_is_spelt(claim, evidence):
    assert unmet(claim, evidence) == []


@pytest.mark.parametrize(
    ("claim", "evidence", "expected"),
    [
        ("Notice is 60 days.", "Notice is thirty (30) days.", ("number", "60 days", "thirty (30) days")),
        ("It lasts six weeks.", "It lasts six months.", ("number", "six weeks", "six months")),
        ("It cost $1,200.", "It cost £1,200.", ("number", "$1,200", "£1,200")),
        ("It cost £12 million.", "It cost £12.", ("number", "£12 million", "£12")),
        ("It works at 40 °C.", "It works at -40 °C.", ("number", "40 °C", "-40 °C")),
        ("It opens at 9:30.", "It opens at 9:00.", ("number", "9:30", "9:00")),
        ("It opens at 9pm.", "It opens at 9am.", ("number", "9pm", "9am")),
        ("It seats about 500.", "It seats 300.", ("number", "500", "300")),
        ("It began in 2019.", "It began in 2017, with 40 staff.", ("number", "2019", "2017")),
        ("It has 12 rooms.", "Rent is £900.", ("number", "12", "")),
        ("It has 3 rooms.", "It opened on 3 May.", ("number", "3", "")),
        ("It runs version 3.11.4.", "It runs version 3.11.2.", ("number", "3.11.4", "3.11.2")),
        ("It ends on 4 March 2025.", "It ends on 3 March 2025.", ("date", "4 March 2025", "3 March 2025")),
        ("It ends on 3 March 2026.", "It ends on 3 March 2025.", ("date", "3 March 2026", "3 March 2025")),
        ("It ends in June.", "It ends in July.", ("date", "June", "July")),
        ("It is Jo Hill's.", "It belongs to Al Hill.", ("name", "Jo Hill", "Al Hill")),
        ("It is due on Friday.", "It is due on Monday.", ("name", "Friday", "Monday")),
        ("It is made by Acme.", "It is made here.", ("name", "Acme", "")),
        ("It is “a total disgrace”.", "She called it a disgrace.", ("quotation", "a total disgrace", "")),
        ("It is at help.example.org.", "It is at example.com.", ("address", "help.example.org", "")),
    ],
)
def test_a_detail_that_differs_is_named_with_what_stands_in_its_place(claim, evidence, expected):
    assert unmet(claim, evidence) == [expected]


def in_words(number):
    names = {value: word for word, value in NUMBER_WORDS.items()}
    for size, name in ((1000, "thousand"), (100, "hundred")):
        if number >= size:
            rest = f" {'and ' if number % size < 100 else ''}{in_words(number % size)}" if number % size else ""
            return f"{in_words(number // size)} {name}{rest}"
    return names.get(number) or f"{names[number - number % 10]}-{names[number % 10]}"


@given(st.integers(0, 999_999))
def test_words_and_digits_give_one_number(number):
    for written in (in_words(number), f"{number:,}", str(number)):
        assert [figure.number for figure in figures_in(f"We sold {written} hats.")] == [number]
    assert number in numbers_in(in_words(number))


WORDS = ["3", "May", "2024", "£5", "Osei", "ten", "days", '"', "at", "9:30", "-", "a.b.co", "1/2/2020", "Jan", "'", "."]


@given(st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join) | st.text(max_size=40))
def test_any_text_agrees_with_itself(text):
    assert unmet(text, text) == []
    assert stands_in(text.replace("[", "").replace("]", ""), text.replace("[", "").replace("]", ""))
