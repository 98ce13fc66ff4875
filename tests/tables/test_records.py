"""Lists of entries, as a spreadsheet or a database exports them."""

import pytest

from quoth.questions.query import Query
from quoth.tables.skill import from_tables
from quoth.testing.in_memory import MemoryIndex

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
        "What is the total revenue per region?",
        "How many orders were cancelled?",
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
    assert reply.marked


def test_figures_in_different_units_are_not_added(ask):
    table = {"parts.md": "| Part | Weight |\n| --- | --- |\n| Frame | 2 kg |\n| Bell | 40 g |\n| Lamp | 90 g |\n"}
    assert ask(table, "What is the combined weight of the frame and the bell?") is None
    assert ask(table, "What is the combined weight of the lamp and the bell?").value == 130


STAFF = {
    "staff.csv": """Name,Team,Salary,Started,Remote,Status
Ana Ruiz,Design,"$52,000",2021-04-01,yes,active
Ben Cole,Design,"$48,000",2023-09-15,no,active
Cleo Park,Sales,n/a,2023-01-10,yes,on leave
Dev Rao,Sales,"$61,000",2024-06-01,no,active
Eva Lind,Sales,,2024-02-20,no,inactive
Finn Roy,Support,-,2019-11-05,yes,active
Gia Moss,Support,"$39,000",2024-03-03,no,active
"""
}


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("How many staff are there?", 7),
        ("How many people are in Sales?", 3),
        ("How many staff are in Design or Support?", 4),
        ("How many staff are not in Sales?", 4),
        ("How many staff aren't in Sales or Design?", 2),
        ("How many staff are inactive?", 1),
        ("How many active staff are in Sales?", 1),
        ("How many staff are remote?", 3),
        ("How many staff are not remote?", 4),
        ("How many staff in Design are inactive?", 0),
        ("How many teams are there?", 3),
        ("How many staff earn more than $48,000?", 2),
        ("How many staff have a salary of 48,000 or more?", 3),
        ("How many staff have a salary between 40,000 and 55,000?", 2),
        ("How many staff started in 2023?", 2),
        ("How many staff started before 2023?", 2),
        ("How many staff started since March 2024?", 2),
        ("How many staff started after March 2024?", 1),
        ("How many staff started from 2021 to 2023?", 3),
        ("What percentage of people in Support are remote?", 50),
        ("What is the total salary of active staff excluding Design?", 100_000),
        ("How many more staff are in Sales than in Design?", 1),
    ],
)
def test_counts_and_filters(ask, question, value):
    reply = ask(STAFF, question)
    assert reply.value == value
    assert not reply.marked


@pytest.mark.parametrize(
    ("question", "shown"),
    [
        ("Who has the highest salary?", ["Dev Rao", "$61,000"]),
        ("Who has the lowest salary?", ["Gia Moss", "$39,000"]),
        ("What is the lowest salary in Design?", ["Ben Cole", "Design", "$48,000"]),
        ("What is Ana's salary?", ["Ana Ruiz", "$52,000"]),
        ("What is the status of Cleo Park?", ["Cleo Park", "on leave"]),
        ("Who is in Support?", ["Finn Roy", "Support", "Gia Moss", "Support"]),
    ],
)
def test_it_names_the_row_and_shows_no_other_columns(ask, question, shown):
    assert ask(STAFF, question).shown == shown


def test_entries_are_added_up_by_group_before_they_are_compared(ask):
    orders = {"orders.csv": plain(ORDERS)}
    assert ask(orders, "Which product had the most orders?").value == 3
    assert ask(orders, "Which region had the lowest total revenue?").value == 480.5
    assert ask(orders, "Which region had the highest revenue?").note.endswith("not single entries.")
    assert ask(orders, "Which month had the most units?").value == 5
    assert ask(orders, "Which order had the highest revenue?").shown[-1] == "1200.50"
    assert ask(STAFF, "Which team has the highest average salary?").value == 61_000


def test_the_note_says_what_was_counted(ask):
    note = ask(STAFF, "What is the average salary of active staff?").note
    assert note == "4 of 7 rows counted (Status is active), lines 2-8. 1 more had no figure."


def test_an_unclear_column_is_refused_or_marked(ask):
    assert ask({"parcels.csv": "Parcel,Width,Height\nA1,3,4\nB2,5,6\n"}, "What is the total of the parcels?") is None
    reply = ask({"orders.csv": plain(ORDERS)}, "Which order is the largest?")
    assert (reply.value, reply.marked) == (1200.5, True)
    assert "Revenue was taken" in reply.note


def test_cells_of_another_kind_are_not_compared(ask):
    fees = "Service,Fee\nCard,1%\nWire,$25\nCheque,$4\nCash,free\nDraft,\nLoan,$90\n"
    assert ask({"fees.csv": fees}, "Which service has the lowest fee?").shown == ["Cheque", "$4"]


def test_a_tie_names_every_row(ask):
    reply = ask({"cups.csv": "Club,Wins\nAsh,4\nElm,2\nOak,4\n"}, "Which club has the most wins?")
    assert reply.shown == ["Ash", "4", "Oak", "4"]


def test_two_tables_that_fit_alike_give_no_sure_answer(ask):
    old, new = "Item,Price\nKettle,19\nToaster,25\n", "Item,Price\nKettle,22\nToaster,27\n"
    assert ask({"old.csv": old, "new.csv": new}, "What is the price of the kettle?") is None
    reply = ask({"old.csv": old, "new.csv": new}, "What is the average price?")
    assert reply.marked
    assert "Another table" in reply.note


def test_a_table_with_a_row_too_long_to_read_is_not_counted(ask):
    rows = f"Ticket,State,Story\nA1,open,short\nA2,open,{'word ' * 500}\nA3,shut,short\nA4,open,short\n"
    assert ask({"tickets.csv": rows}, "How many tickets are open?") is None


@pytest.mark.parametrize(
    "question", ["What is the number of metrics per gateway?", "How many metrics can a gateway have?"]
)
def test_a_stated_figure_is_not_taken_for_a_count_of_rows(ask, question):
    page = "# Gateway metrics\n\nA gateway sends its figures to the monitor once every minute, by default, all day.\n\n"
    page += "| Metric | Unit |\n|-|-|\n| Bytes | count |\n| Drops | count |\n| Delay | ms |\n"
    assert ask({"gateway.md": page}, "How many metrics are there?").value == 3
    assert ask({"gateway.md": page}, question) is None


def test_a_comparison_with_an_empty_corner_gives_a_cell_of_words(ask):
    table = "| | Tern | Skua |\n| --- | --- | --- |\n| Engine | Diesel | Electric |\n| Berths | 2 | 6 |\n"
    assert ask({"boats.md": table}, "What engine does the Skua have?").shown == ["Engine", "Electric"]
    assert ask({"boats.md": table}, "How many berths does the Tern have?").shown == ["Berths", "2"]


def test_the_word_after_how_is_no_filter_that_could_refuse_the_question():
    others = "".join(f"Gull {number},Common,Common\n" for number in range(40))
    index, question = (
        MemoryIndex({"birds.csv": f"Bird,Seen in summer,Seen in winter\nSkua,Rare,Scarce\n{others}"}),
        "How common is skua seen in winter?",
    )
    finding = from_tables(Query(question), index.by_keywords(question, 6, ()), index)
    assert finding is None or finding.quotes  # with none, the row is quoted as prose
