"""Tables laid out for reading: years across the top or down the side, sections, totals and stacked headers."""

import pytest

ACCOUNTS = """# Larkspur Bakery

The following table shows the bakery's results.

| | Year ended March 31, | | |
| --- | --- | --- | --- |
| | 2025 | 2024 | 2023 |
| | | (in thousands) | |
| Sales: | | | |
| Bread and rolls | $ 1,200 | $ 1,000 | $ 900 |
| Cakes (1) | 500 | 400 | 450 |
| Other | 100 | 200 | — |
| Total sales | 1,800 | 1,600 | 1,350 |
| Costs: | | | |
| Flour | (300) | (250) | (200) |
| Research and development | (60) | (50) | (40) |
| Other | (40) | (20) | (10) |
| | (400) | (320) | (250) |
| Currency result | 30 | (20) | 5 |
| Average basket size | 12.5 | 11.5 | 9.0 |
| Waste rate | 4.0% | 5.5% | 6.0% |
"""
HARVESTS = """# Orchard

| Year | Apples (t) | Pears (t) | Pickers |
| --- | --- | --- | --- |
| 2021 | 40 | 10 | 6 |
| 2022 | 55 | 12 | 8 |
| 2023 | 35 | 20 | 7 |
| 2024 | 70 | 18 | 9 |
| 2025 | 60 | 30 | 9 |
"""
FLEET = """# Ferries

| | 2025 | | 2024 | |
| --- | --- | --- | --- | --- |
| Route | Passengers | Vehicles | Passengers | Vehicles |
| Island | 9,000 | 700 | 8,000 | 650 |
| Estuary | 3,000 | 100 | 4,000 | 150 |
"""
TWO_HEADERS = """# Library loans

| | Adults 2025 | Children 2025 |
| --- | --- | --- |
| Novels | 910 | 420 |
| Atlases | 35 | 61 |
| | Adults 2024 | Children 2024 |
| Novels | 880 | 390 |
| Atlases | 42 | 50 |
"""
HERD = """# Herd

| | Goats | Sheep |
| --- | --- | --- |
| Balance at 31 December 2023 | 50 | 200 |
| Born | 12 | 80 |
| Balance at 31 December 2024 | 62 | 280 |
| Born | 18 | 95 |
| Balance at 31 December 2025 | 80 | 375 |
"""
LEASES = """# Rent due

| | Total | 2026 | 2027-2028 | Thereafter |
| --- | --- | --- | --- | --- |
| Warehouse | 1,000 | 150 | 450 | 400 |
| Loan notes 2031 | 500 | 10 | 20 | 470 |
"""
DOCUMENTS = {
    "bakery.md": ACCOUNTS,
    "orchard.md": HARVESTS,
    "ferries.md": FLEET,
    "loans.md": TWO_HEADERS,
    "herd.md": HERD,
    "rent.md": LEASES,
}


@pytest.mark.parametrize(
    ("question", "expression"),
    [
        ("How did cakes change from 2024 to 2025?", "500 - 400"),
        ("What was the change in cakes in 2024?", "400 - 450"),
        ("By what percentage did bread and rolls grow between FY24 and FY25?", "(1200 - 1000) / 1000 * 100"),
        ("what is the % change in flour", "((-300) - (-250)) / (-250) * 100"),
        ("What was the percentage change in the currency result in 2025?", "(30 - (-20)) / abs((-20)) * 100"),
        ("What was the percentage change in the waste rate from 2024 to 2025?", "4.0 - 5.5"),
        ("What is the change in other costs from 2024 to 2025?", "(-40) - (-20)"),
        ("What is the change in total costs from 2024 to 2025?", "(-400) - (-320)"),
        ("What was the increase in R&D in 2025?", "(-60) - (-50)"),
        ("What were the average other sales from 2023 to 2025?", "(0 + 200 + 100) / 3"),
        ("What is the average of the average basket size in 2024 and 2025?", "(11.5 + 12.5) / 2"),
        ("What is the sum of bread and rolls and cakes in 2023?", "900 + 450"),
        ("What were total sales in 2024 and 2025 combined?", "1600 + 1800"),
        ("What percentage of total sales came from cakes in 2024?", "400 / 1600 * 100"),
        ("What proportion of costs was flour in 2025?", "(-300) / (-400)"),
        ("What is the ratio of bread and rolls to cakes in 2025?", "1200 / 500"),
        ("What are 2025 cakes as a percentage of 2024 cakes?", "500 / 400 * 100"),
        ("What were total sales excluding cakes in 2025?", "1800 - 500"),
        ("How much higher were bread and rolls than cakes in 2024?", "1000 - 400"),
        ("How did cakes as a percentage of total sales change in 2025?", "(500 / 1800 * 100) - (400 / 1600 * 100)"),
        ("What was the change in apples between 2022 and 2024?", "70 - 55"),
        ("What is the total of pears from 2021 to 2023?", "10 + 12 + 20"),
        ("What is the average number of pickers over the last three years?", "(7 + 9 + 9) / 3"),
        ("What is the difference between apples and pears in 2023?", "35 - 20"),
        ("What was the change in vehicles on the Island route from 2024 to 2025?", "700 - 650"),
        ("What was the total number of passengers in 2024?", "8000 + 4000"),
        ("What share of passengers took the Estuary route in 2025?", "3000 / (9000 + 3000)"),
        ("What was the change in novels for children from 2024 to 2025?", "420 - 390"),
        ("What was the change in sheep born from 2024 to 2025?", "95 - 80"),
        ("What was the increase in the goat herd from 2023 to 2025?", "80 - 50"),
        ("What is the average annual warehouse rent for 2026-2028?", "(150 + 450) / 3"),
    ],
)
def test_it_picks_the_operands(ask, question, expression):
    assert ask(DOCUMENTS, question).expression == expression


@pytest.mark.parametrize(
    ("question", "shown", "not_shown"),
    [
        ("What were cakes in 2024?", "| Cakes (1) |", "Bread"),
        ("What was the average basket size in 2024?", "| Average basket size |", "Cakes"),
        ("What was the bakery's revenue in 2025?", "| Total sales |", "Cakes"),
        ("What were other costs on March 31, 2025?", "| Costs: | | | |\n| Other | (40)", "| Other | 100"),
        ("How many pickers were there in 2022?", "| 2022 |", "| 2023 |"),
        ("Which year had the most apples?", "| 2024 |", "| 2025 |"),
        ("In which years were pears above 19?", "| 2023 | 35 | 20 | 7 |\n| 2025 |", "| 2024 |"),
        ("How many atlases did adults borrow in 2024?", "| Atlases | 42", "2025"),
        ("What is the total of the loan notes 2031?", "| Loan notes 2031 |", "Warehouse"),
    ],
)
def test_it_quotes_the_row_that_answers(ask, question, shown, not_shown):
    reply = ask(DOCUMENTS, question, scope=["loans.md"] if "atlases" in question else ())
    assert reply.expression is None
    assert shown in reply.quoted
    assert not_shown not in reply.quoted


@pytest.mark.parametrize(
    ("question", "shown", "value"),
    [
        ("What were cakes in 2024?", ["Cakes (1)", "400"], None),
        ("How many vehicles took the Island route in 2024?", ["Island", "650"], None),
        ("In which year were cakes the lowest?", ["Cakes (1)", "400"], 400),
        ("In which year was flour the largest?", ["Flour", "(300)"], -300),
        ("What were the largest sales in 2024?", ["Bread and rolls", "$ 1,000"], 1000),
        ("Which route's passengers fell the most?", ["Estuary", "3,000", "4,000"], -1000),
        ("In which year did apples rise the most?", ["2023", "35", "2024", "70"], 35),
        ("In how many years were cakes above $420 thousand?", ["Cakes (1)", "500", "450"], 2),
    ],
)
def test_it_shows_only_the_cells_that_answer(ask, question, shown, value):
    reply = ask(DOCUMENTS, question)
    assert (reply.shown, reply.value) == (shown, value)


def test_a_row_that_adds_up_those_above_is_their_total_whatever_it_is_called(ask):
    table = {"t.md": "| | 2025 | 2024 |\n|-|-|-|\n| Tea | 30 | 20 |\n| Jam | 10 | 15 |\n| Takings | 40 | 35 |\n"}
    assert ask(table, "What was the change in tea takings in 2025?").expression == "30 - 20"
    assert ask(table, "What were the highest takings in 2025?").shown == ["Tea", "30"]
    assert ask(table, "What percentage was jam in 2025?").value == 25


def test_every_operand_is_quoted_with_its_whole_header(ask):
    quoted = ask(DOCUMENTS, "What is the ratio of cakes to flour in 2025?").quoted
    header = ACCOUNTS[ACCOUNTS.index("| | Year ended") : ACCOUNTS.index("| Sales:")]
    assert quoted == f"{header}| Cakes (1) | 500 | 400 | 450 |\n| Flour | (300) | (250) | (200) |"


@pytest.mark.parametrize(
    "question",
    [
        "What were cakes in 2019?",
        "What was the change in cakes from 2019 to 2025?",
        "What was the change in cakes in 2023?",
        "What were cakes in Q2 2024?",
        "What was the percentage change in other sales from 2023 to 2024?",
        "What was the change in sugar costs from 2024 to 2025?",
        "What is the ratio of cakes to biscuits in 2025?",
        "What is the sum of cakes and biscuits in 2025?",
        "What were total sales at Thistle Bakery in 2025?",
        "What was the change in plums between 2022 and 2024?",
        "Why did cakes increase in 2025?",
        "What does research and development consist of?",
        "Who founded the bakery?",
    ],
)
def test_it_does_not_answer_what_the_tables_lack(ask, question):
    assert ask(DOCUMENTS, question) is None


def test_of_two_alike_tables_it_takes_the_company_asked_for(ask):
    other = ACCOUNTS.replace("Larkspur", "Thistle").replace("| 500 | 400 |", "| 77 | 66 |")
    documents = {"first.md": ACCOUNTS, "second.md": other}
    assert ask(documents, "What was the change in Thistle's cakes in 2025?").expression == "77 - 66"
    assert ask(documents, "What was the change in Larkspur's cakes in 2025?").expression == "500 - 400"
    assert ask(documents, "What was the change in cakes in 2025?").marked


SOLD = """# Sold

The table shows kettles sold.

| Model | 2024 | 2025 |
| --- | --- | --- |
| Basic | 70 | 90 |
| Deluxe | 20 | 35 |
"""
RANGE = """# Range

| Model | Price (£) | Weight (g) |
| --- | --- | --- |
| Basic | 19 | 800 |
| Deluxe | 49 | 1,100 |
"""
SHOP = {"sold.md": SOLD, "range.md": RANGE}


@pytest.mark.parametrize(
    ("question", "expression"),
    [
        ("How much do 3 Deluxe kettles and 2 Basics cost?", "3 * 49 + 2 * 19"),
        ("How much heavier is the Deluxe than the Basic?", "1100 - 800"),
        ("How many kettles were sold in total in 2025?", "90 + 35"),
        ("What is the difference between the Basic and the Deluxe?", None),
        ("How much older is the Deluxe than the Basic?", None),
    ],
)
def test_of_two_tables_with_the_same_rows_it_takes_the_one_with_the_quantity(ask, question, expression):
    reply = ask(SHOP, question)
    assert (reply and reply.expression) == expression


def test_the_word_of_comparison_names_the_quantity(ask):
    assert ask(SHOP, "Which model is the cheapest?").shown == ["Basic", "19"]
    assert ask(SHOP, "Which model sold the most in 2025?").shown == ["Basic", "90"]


def test_a_quarter_without_a_year_is_the_latest(ask):
    table = "| | Q1 | Q2 |\n|-|-|-|\n| 2024 | | |\n| Visitors | 10 | 15 |\n| 2025 | | |\n| Visitors | 20 | 28 |\n"
    reply = ask({"museum.md": table}, "How did visitors change between the first and second quarter?")
    assert reply.expression == "28 - 20"
    assert "| 2025 |" in reply.quoted
