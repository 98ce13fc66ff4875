"""One labelled value in many files."""

import pytest

MONTHS = ["January", "February", "March", "April", "May", "June", "July", "August", "September", "October"]
LAYOUTS = {
    "sentence": "The amount to pay is {amount} euros. Please pay within 14 days.\n\nStatus: {status}\n",
    "lines": "Amount to pay: €{amount}.00\nStatus: {status}\nMinutes: 12{amount}\n",
    "list": "- **Amount to pay:** {amount},00 €\n- **Status:** {status}\n",
    "table": "| Item | EUR |\n|-|-|\n| Line rental | €9 |\n| Amount to pay | €{amount} |\n\nStatus: {status}\n",
}


def statements(layout, kind="phone", first=20):
    def text(at, month):
        body = LAYOUTS[layout].format(amount=first + at, status="open" if at > 6 else "settled")
        return f"# {kind.title()} statement, {month} 2025\n\n{body}"

    return {f"{kind}/{month.lower()}.md": text(at, month) for at, month in enumerate(MONTHS)}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What is the total to pay across all phone statements?", 245),
        ("What is the total to pay on all statements?", 245 + 545),
        ("Which phone statement had the most to pay?", 29),
        ("How many phone statements are open?", 3),
        ("What was the average to pay on phone statements from February to April?", 22),
    ],
)
def test_every_file_counts_however_it_gives_the_value(ask, layout, question, value):
    assert ask(statements(layout) | statements(layout, "internet", 50), question).value == value


def test_the_highest_names_its_file(ask):
    note = ask(statements("lines"), "Which phone statement had the most minutes?").note
    assert note.startswith("Phone statement, October 2025 (phone/october.md). 10 of 10 files counted")


def test_a_file_that_lacks_the_value_marks_the_total(ask):
    documents = statements("lines") | {"phone/november.md": "# Phone statement, November 2025\n\nYou owe us thirty.\n"}
    reply = ask(documents, "What is the total to pay across all phone statements?")
    assert (reply.value, reply.marked) == (245, True)
    assert "1 more had no figure" in reply.note


@pytest.mark.parametrize(
    "question", ["How much is the mileage allowance in the car policy?", "What is the total of the gas statements?"]
)
def test_files_are_not_added_up_unasked(ask, question):
    policies = {f"car-{n}.md": f"# Car policy 202{n}\n\nThe mileage allowance is ${n}0.\n" for n in (1, 2, 3)}
    assert ask(policies | statements("lines"), question) is None
