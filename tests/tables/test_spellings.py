"""Numbers, periods and headers, however they are written."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.tables.amounts import decimal_mark, read_amount
from quoth.tables.periods import Period, mentions
from quoth.testing.in_memory import MemoryIndex


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("$ 1,234.50", "1234.5"),
        ("1.234,50 €", "1234.5"),
        ("1\u202f234,5", "1234.5"),
        ("CHF 12'000", "12000"),
        ("₹12,34,567", "1234567"),
        ("$(87)", "-87"),
        ("(4.1)%", "-4.1"),
        ("−3", "-3"),
        ("15-", "-15"),
        ("0,125", "0.125"),
        ("42 (1)", "42"),
        ("1.5E+03", "1500"),
        ("540 g", "540"),
        ("—", "0"),
    ],
)
def test_amounts(text, value):
    assert read_amount(text).value == Decimal(value)


@pytest.mark.parametrize("text", ["", "n/a", "3.11.2", "2025-03-04", "10-20", "E12", "192.168.0.1", "9" * 40])
def test_what_is_not_an_amount(text):
    assert read_amount(text) is None


@given(st.lists(st.integers(-(10**10), 10**10), min_size=1, max_size=5), st.sampled_from([",.", ".,", " ,", "'."]))
def test_a_column_reads_back_as_it_was_written(cents, marks):
    values = [Decimal(each) / 100 for each in cents]
    texts = [f"{value:,.2f}".translate(str.maketrans(",.", marks)) for value in values]
    assert decimal_mark(texts) == marks[1]
    assert [read_amount(text, marks[1]).value for text in texts] == values


@pytest.mark.parametrize(
    ("text", "period"),
    [
        *((text, Period(2025)) for text in ("2025", "FY25", "FY 2025", "fiscal year 2025", "2024/25")),
        *((text, Period(2025, 3)) for text in ("Q3 2025", "2025-Q3", "3Q25", "the third quarter of 2025")),
        *((text, Period(2025, month=3)) for text in ("March 2025", "Mar-25", "2025-03", "03/2025")),
        *(
            (text, Period(2025, month=3, day=14))
            for text in ("2025-03-14", "14.03.2025", "3/14/25", "14 March 2025", "Mar. 14th, 2025", "14-Mar-25")
        ),
    ],
)
def test_periods(text, period):
    assert [mention.period for mention in mentions(text)] == [period]


@pytest.mark.parametrize("text", ["$2025", "2,025", "2025.50", "12025", "it may be so", "marketing"])
def test_what_is_not_a_period(text):
    assert mentions(text) == []


@pytest.mark.parametrize(
    ("table", "names"),
    [
        ("||Sold||\n|-|-|-|\n||2025|2024|\n|Hats|5|6|", ["Sold", "2025", "2024"]),
        (
            "|||2025|||2024||\n|-|-|-|-|-|-|-|\n||S|M|L|S|M|L|\n|Hats|1|2|3|4|5|6|",
            ["", "2025 S", "2025 M", "2025 L", "2024 S", "2024 M", "2024 L"],
        ),
        ("|Item|Colour|Stock|\n|-|-|-|\n|Caps|red||\n|Hats|blue|6|", ["Item", "Colour", "Stock"]),
        ("|Item|Size||\n|-|-|-|\n|Caps|any||\n|Hats|58||", ["Item", "Size", ""]),
    ],
)
def test_a_header_takes_in_the_rows_that_name_columns_and_no_others(table, names):
    rows = MemoryIndex({"table.md": table}).passages("table.md")
    assert rows[-1]["header"]["cells"] == names
    assert table.startswith(rows[-1]["header"]["text"])


@given(
    st.lists(
        st.tuples(st.sampled_from(["Hats", "Caps", "Socks"]), st.integers(-(10**7), 10**7)), min_size=3, max_size=20
    ),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.sampled_from(["{}", "${}", "{} €"]),
)
def test_a_count_and_a_sum_are_right_in_any_spelling(ask, entries, marks, form):
    entries = [("Hats", 1), *entries]
    texts = [form.format(f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))) for _, cents in entries]
    rows = "".join(f"{item};{text}\n" for (item, _), text in zip(entries, texts, strict=True))
    documents, hats = {"sales.csv": f"Item;Takings\n{rows}"}, [cents for item, cents in entries if item == "Hats"]
    assert ask(documents, "How many rows are hats?").value == len(hats)
    assert ask(documents, "What are the total takings?").value == pytest.approx(
        sum(cents for _, cents in entries) / 100
    )
