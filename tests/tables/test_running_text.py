"""Arithmetic on figures that stand in sentences."""

import pytest

DOCUMENTS = {
    "cafe.md": """# Quay Cafe

A flat white costs $4.50 and a scone costs $3.25. Soup is $7. The cafe opened in 2011 and has 14 tables.

Takings rose by 20% to $1.2 million in 2025, from $950 thousand in 2024.
The cafe had 9, 12 and 15 employees in 2023, 2024 and 2025, respectively.

Rent was $30,000 (2024: $24,000).
""",
    "plans.md": "# Plans\n\n- Starter: €12 a month\n- Studio: €30 a month\n",
}


@pytest.mark.parametrize(
    ("question", "expression"),
    [
        ("How much do a flat white and a scone cost together?", "4.50 + 3.25"),
        ("How much do 3 flat whites and two scones cost?", "3 * 4.50 + 2 * 3.25"),
        ("How much would four scones cost?", "4 * 3.25"),
        ("How much more does soup cost than a scone?", "7 - 3.25"),
        ("What is the price difference between Studio and Starter?", "30 - 12"),
        ("What was the change in takings from 2024 to 2025?", "(1.2 * 1000) - 950"),
        ("What was the average number of employees from 2023 to 2025?", "(9 + 12 + 15) / 3"),
        ("What was the percentage increase in rent from 2024 to 2025?", "(30000 - 24000) / 24000 * 100"),
    ],
)
def test_it_picks_the_operands(ask, question, expression):
    assert ask(DOCUMENTS, question).expression == expression


def test_only_the_sentences_with_an_operand_are_quoted(ask):
    quoted = ask(DOCUMENTS, "How much more does soup cost than a scone?").quoted
    assert quoted == "A flat white costs $4.50 and a scone costs $3.25.\nSoup is $7."


@pytest.mark.parametrize(
    "question",
    [
        "How much does a scone cost?",
        "How many tables does the cafe have in total?",
        "How much do a scone and a bagel cost together?",
        "What was the change in takings from 2020 to 2025?",
        "What is the difference between a flat white and a scone?",
        "What is the difference between Starter and Studio?",
        "When did the cafe open?",
    ],
)
def test_the_rest_is_left_to_the_skill_that_quotes_prose(ask, question):
    assert ask(DOCUMENTS, question) is None
