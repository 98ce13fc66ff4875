"""Random and hostile input. The work is counted in function calls, which a busy machine does not change."""

import cProfile
import pstats
import random
from contextlib import suppress

import pytest
from langchain_core.tools import ToolException

from quoth.tables.amounts import only_figure, read_amount
from quoth.tables.labels import label
from quoth.tables.periods import mentions
from quoth.testing.in_memory import MemoryIndex
from quoth.tools.calculator import calculate

ASKING = [
    "how many",
    "what is the total",
    "which",
    "what is the average",
    "what is the change in",
    "what percentage of",
]
TEXT = """
    hats caps hats caps cost cost item 2024 2025 March Q1 and and or not of to than most lowest sum ratio share rows
    between above 3 $1 0 year who excluding minus per last since 1/2/2025 % ſep İ ² ( ) , total average count
"""
CELLS = [
    "",
    "—",
    "0",
    "(5)",
    "1.234",
    "7%",
    "2024",
    "2025",
    "Hats",
    "Caps",
    "Total",
    "1/2/2025",
    "3 kg",
    "{}",
    "9e99",
    "4",
]
HEADERS = [["Item", "2024", "2025"], ["Item", "Cost", "Date"], ["", "Cost", ""], ["Year", "Hats", "Caps"], ["Cost"] * 3]
PIECES = ["1,", "1", "1.", " ", "(", "first and ", "2024 ", "May ", "q1 ", "hats and ", "$", "-", "a:", "over 1 ", "%"]


def calls(function, *arguments):
    with cProfile.Profile() as profile:
        function(*arguments)
    return pstats.Stats(profile).total_calls


def test_any_table_and_question_give_nothing_or_an_answer_that_quotes_the_table(ask):
    chance, answers = random.Random(1), 0
    for _ in range(150):
        rows = [chance.choices(CELLS, k=3) for _ in range(chance.randint(1, 5))]
        rows += [["Hats", "4", "6"], ["Caps", "5", "2"]][: chance.randint(0, 2)]
        lines = [f"| {' | '.join(row)} |" for row in [chance.choice(HEADERS), ["-"] * 3, *rows]]
        index = MemoryIndex({"t.md": "\n".join(lines)})
        for _ in range(8):
            question = " ".join([chance.choice(ASKING), *chance.choices(TEXT.split(), k=chance.randint(1, 5))])
            if reply := ask(index, question, ["t.md"]):
                answers += 1
                assert set(reply.quoted.split("\n")) <= set(lines)
    assert answers > 20


@pytest.mark.parametrize("piece", PIECES)
def test_a_repetitive_question_takes_bounded_work(ask, piece):
    index = MemoryIndex({"t.md": "| Item | 2024 | 2025 |\n|-|-|-|\n| Hats | 1 | 2 |\n| Caps | 3 | 4 |\n"})
    for length in (350, 100_000):
        question = "What is the ratio of " + piece * (length // len(piece))
        index.by_keywords = lambda *_: index.passages("t.md")
        assert calls(ask, index, question) < 1_000_000


@pytest.mark.parametrize("piece", PIECES)
@pytest.mark.parametrize("parse", [read_amount, mentions, label])
def test_a_repetitive_cell_takes_bounded_work(parse, piece):
    assert calls(parse, piece * 100_000) < 50_000


def test_random_text_is_read_or_passed_over():
    chance, figures = random.Random(2), 0
    for _ in range(3_000):
        text = "".join(chance.choices([*PIECES, *"0123456789e+)'€²٣ſ", "ſep ", " million"], k=chance.randint(1, 6)))
        figures += only_figure(text) is not None
        assert all(0 <= each.start < each.end <= len(text) and each.period.month <= 12 for each in mentions(text))
    assert figures > 100


def test_random_arithmetic_has_a_value_or_a_plain_error():
    chance, values = random.Random(3), 0
    parts = [*"0129.+-*/%(),e", "**", "//", "sqrt(", "round(", "max(", "99", "1e-99", "1e999"]
    for _ in range(5_000):
        with suppress(ToolException):
            values += isinstance(calculate("".join(chance.choices(parts, k=chance.randint(1, 9)))), int | float)
    assert values > 200


@pytest.mark.parametrize("piece", ["1,", "(", "9**", "-", "1e-99*", "sqrt(", "1/7+", "2**-9**"])
def test_repetitive_arithmetic_takes_bounded_work(piece):
    def attempt():
        with suppress(ToolException):
            calculate(piece * (990 // len(piece)) + "9")

    assert calls(attempt) < 50_000
