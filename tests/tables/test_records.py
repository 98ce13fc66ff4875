"""Lists of entries, as a spreadsheet or a database exports them."""

import pytest

from quoth import build_graph

ORDERS = [
    ("Date", "Region", "Product", "Units", "Revenue"),
    ("2025-01-14", "North", "Kettle", "3", "1200.50"),
    ("2025-01-20", "South", "Toaster", "2", "80.25"),
    ("2025-02-03", "North", "Toaster", "5", "200.00"),
    ("2025-02-17", "North", "Kettle", "", "-40.00"),
    ("2025-03-25", "South", "Kettle", "1", "400.25"),
]


def plain(rows):
    return "".join(",".join(row) + "\n" for row in rows)


def german(rows):
    def respelled(date, region, product, units, revenue):
        amount = f"{float(revenue):,.2f} €".translate(str.maketrans(",.", ".,"))
        return ".".join(reversed(date.split("-"))), region, product, units, amount

    return "".join(";".join(row) + "\r\n" for row in [rows[0], *(respelled(*row) for row in rows[1:])])


def american(rows):
    def respelled(date, region, product, units, revenue):
        year, month, day = map(int, date.split("-"))
        amount = f"${abs(float(revenue)):,.2f}"
        return (
            f"{month}/{day}/{year % 100}",
            region,
            product,
            units,
            f'"({amount})"' if "-" in revenue else f'"{amount}"',
        )

    return "Orders\n\n" + plain([rows[0], *(respelled(*row) for row in rows[1:])])


def mirrored(rows):
    return plain(row[::-1] for row in rows)


@pytest.mark.parametrize("saved", [plain, german, american, mirrored])
@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What is the total revenue?", 1841),
        ("What is the total revenue in the North?", 1360.5),
        ("What was the total revenue from kettles in the North?", 1160.5),
        ("What was the total revenue in February 2025?", 160),
        ("What is the average revenue in the South?", 240.25),
        ("How many units were sold in the North?", 8),
        ("What is the average number of units?", 2.75),
        ("How did revenue change from January to February?", -1120.75),
        ("What is the difference in revenue between North and South?", 880),
        ("What percentage of units were toasters?", 700 / 11),
    ],
)
def test_the_spelling_of_dates_and_numbers_does_not_matter(ask, saved, question, value):
    assert ask({"orders.csv": saved(ORDERS)}, question).value == pytest.approx(value)


@pytest.mark.parametrize("saved", [plain, german, american])
def test_a_row_is_found_by_its_date(ask, saved):
    quoted = ask({"orders.csv": saved(ORDERS)}, "What was the revenue on 3 February 2025?").quoted
    assert quoted.count("\n") == 1
    assert "200" in quoted


@pytest.mark.parametrize(
    "question",
    [
        "What is the total revenue in the West?",
        "What is the total revenue in the west?",
        "What was the total revenue in 2024?",
        "What is the total profit?",
        "Which region had the highest revenue?",
    ],
)
def test_it_does_not_add_up_what_was_not_asked_for(ask, question):
    assert ask({"orders.csv": plain(ORDERS)}, question) is None


def test_a_total_row_is_not_counted_twice(ask):
    documents = {"orders.csv": plain([*ORDERS, ("Total", "", "", "11", "1841.00")])}
    assert ask(documents, "What was the total revenue in February 2025?").value == 160
    assert ask(documents, "What is the average number of units?").value == 2.75


@pytest.mark.parametrize(("cell", "value"), [("n/a", 640.5), ("about 1200", None), ("#REF!", None)])
def test_a_missing_figure_is_left_out_and_a_broken_one_stops_the_sum(ask, cell, value):
    reply = ask({"orders.csv": plain(ORDERS).replace("1200.50", cell)}, "What is the total revenue?")
    assert (reply and reply.value) == value


def test_prices_and_balances_are_not_added_up_unasked(ask):
    prices = {"prices.csv": "Date,Fuel,Price\n2024-03-01,Diesel,1.5\n2024-09-01,Diesel,1.7\n2025-03-01,Diesel,1.8\n"}
    assert ask(prices, "How much was the price of diesel in 2024?").expression is None
    assert ask(prices, "What was the change in the price of diesel from 2024 to 2025?") is None
    assert ask(prices, "What was the average price of diesel in 2024?").value == 1.6
    held = "Vouchers,Number\nHeld at 1 January 2024,10\nIssued,5\nHeld at 31 December 2024,15\n"
    assert ask({"vouchers.csv": held}, "What was the change in vouchers held in 2024?").expression == "15 - 10"


def test_a_number_that_reads_either_way_is_marked_for_review(ask):
    reply = ask({"stock.csv": "Item;Stock\nBolts;1.250\nNuts;2.500\n"}, "What is the total stock?")
    assert reply.expression == "1250 + 2500"
    assert reply.confidence < 0.7


def test_figures_in_different_units_are_not_added(ask):
    table = {"parts.md": "| Part | Weight |\n| --- | --- |\n| Frame | 2 kg |\n| Bell | 40 g |\n| Lamp | 90 g |\n"}
    assert ask(table, "What is the combined weight of the frame and the bell?") is None
    assert ask(table, "What is the combined weight of the lamp and the bell?").value == 130


def inventory(rows):
    body = [(f"P-{1000 + n}", f"Shelf {n % 7}", f"Keeper{n}", str(3 * n + 1), f"{n}.25") for n in range(1, rows + 1)]
    return plain([("Part", "Location", "Owner", "Stock", "Price"), *body])


def test_a_sum_of_more_figures_than_can_be_cited_is_refused(ask):
    assert ask({"parts.csv": inventory(100)}, "What is the total stock?").value == sum(range(4, 302, 3))
    assert ask({"parts.csv": inventory(400)}, "What is the total stock?") is None


def test_a_table_too_long_to_read_is_looked_up_but_never_partly_added(ask):
    documents = {"parts.csv": inventory(2_100)}
    assert "P-3050,Shelf 6" in ask(documents, "What is the price of P-3050?").quoted
    assert ask(documents, "What is the total stock?") is None
    assert ask(documents, "Which part has the highest price?") is None


def test_row_180_of_200_is_shown_with_its_header_and_calculated_with(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "parts.csv").write_text(inventory(200))
    graph = build_graph(corpus=tmp_path / "docs", home=tmp_path / "home")

    def turn(question):
        return graph.invoke({"question": question}, {"configurable": {"thread_id": f"t{len(question)}"}})

    try:
        found = turn("Who is the owner of part P-1180?")
        worked = turn("What is the difference in stock between P-1180 and P-1020?")
    finally:
        graph.close()
    assert [citation["lines"] for citation in found["citations"]] == [[1, 1], [181, 181]]
    assert "Owner: Keeper180" in found["answer"]
    assert worked["computed"] == [{"expression": "541 - 61", "value": 480}]
    assert [citation["lines"] for citation in worked["citations"]] == [[1, 1], [21, 21], [181, 181]]
