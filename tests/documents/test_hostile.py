"""No file makes a reader do more than linear work, or fail in any way but with a reason."""

import cProfile
import random
import re

import pytest

from quoth.documents import limits
from quoth.documents.limits import Unreadable
from quoth.documents.read import parse_document
from tests.documents import making

SCRAPS = [
    *[
        " ",
        "\t",
        "\n",
        "\n\n",
        "a",
        "A. ",
        "1",
        "1,",
        "1.",
        "-",
        "- ",
        "1. ",
        "#",
        "> ",
        "|",
        "*",
        "_",
        "~~",
        "==",
        "`",
    ],
    *[
        "[",
        "](",
        "[[",
        "[^",
        "<",
        "<b ",
        "<s>",
        "<sup>",
        "<span ",
        "<!--",
        "&",
        "\\",
        '"',
        ",",
        ";",
        ":",
        "::",
        "%%",
        "{",
    ],
    *["}", "(", ".. ", "\x1b[", "<td>", "<li>", "-->", "\\u1", "\\cell ", "/*", "é", "。"],
]
OPENINGS = {
    "md": ["", "---\ntitle: ", "|a|b|\n|-|-|\n|"],
    "html": ["", "<style>", "<table><tr>", "<math>"],
    "csv": ["a,b\n1,"],
    "vtt": ["WEBVTT\n\n00:01.000 --> 00:02.000\n"],
    "eml": ["From: ", "Subject: a\n\n", "Content-Type: text/plain; format=flowed\n\n"],
    "mbox": ["From \nSubject: a\n\nFrom "],
    "mhtml": ["Content-Type: text/html\n\n<a href="],
    "rtf": ["{\\rtf1 "],
    **{kind: [""] for kind in ("mdx", "txt", "rst", "json", "yaml", "log")},
}
CASES = [(kind, opening) for kind, openings in OPENINGS.items() for opening in openings]


def attempt(data, kind):
    """The error behind a refusal, if any. Anything but a refusal fails the test."""
    try:
        parse_document(data, f"a.{kind}")
    except Unreadable as error:
        return error.__cause__
    return None


def calls(text, kind):
    with cProfile.Profile() as profile:
        assert attempt(text.encode(), kind) is None
    return sum(entry.callcount for entry in profile.getstats())


@pytest.mark.parametrize(("kind", "opening"), CASES)
def test_four_times_the_text_takes_about_four_times_the_calls(kind, opening):
    chance = random.Random(kind + opening)
    for _ in range(3):
        unit = "".join(chance.choices(SCRAPS, k=chance.randint(1, 3)))
        few, many = (calls(f"{opening}x{unit * times}x\n---\n", kind) for times in (450, 1_800))
        assert many < 6 * few + 2_000, unit


@pytest.mark.parametrize(("kind", "opening"), CASES)
def test_a_long_run_of_spaces_is_read(kind, opening):
    """Calls do not show a pattern that backtracks. At this length, one would not end before the test is stopped."""
    assert attempt(f"{opening}x{' ' * 400_000}x\n---\n".encode(), kind) is None


@pytest.mark.parametrize(
    ("kind", "make"), [("docx", making.contract), ("pptx", making.deck), ("xlsx", making.workbook)]
)
def test_wild_numbers_in_an_office_file_cost_little(kind, make):
    chance, parts = random.Random(kind), making.unzipped(make())
    names = [name for name in parts if re.search(r"(document|numbering|slide3|chart\d*|sheet1)\.xml$", name)]

    def wild(number):
        return chance.choice([b'"0"', b'"-1"', b'"999999999"', b'"x"']) if chance.random() < 0.2 else number[0]

    for name in chance.choices(names, k=6):
        error = attempt(making.zipped(parts | {name: re.sub(rb'"\d+"', wild, parts[name])}), kind)
        assert not isinstance(error, MemoryError)


def test_a_few_repeated_cells_cannot_fill_the_memory():
    cell = '<table-cell number-columns-repeated="999"><p>x</p></table-cell>'
    sheet = f'<a><body><spreadsheet><table><table-row number-rows-repeated="999999">{cell}</table-row></table>'
    data = making.zipped({"META-INF/manifest.xml": "", "content.xml": sheet + "</spreadsheet></body></a>"})
    with pytest.raises(Unreadable, match=f"{limits.CELLS:,} cells"):
        parse_document(data, "a.ods")


def test_a_wide_sparse_table_is_read_in_linear_work():
    def table(columns):
        rows = ("," * (row % columns) + f"{row}" + "," * (columns - 1 - row % columns) for row in range(300))
        return ",".join(f"Column {number}" for number in range(columns)) + "\n" + "\n".join(rows)

    assert calls(table(1_000), "csv") < 5 * calls(table(250), "csv")


def test_unicode_escapes_cost_no_calls_of_their_own():
    def rich_text(word):
        return "{\\rtf1 " + f"{word * 20}\\par " * 200 + "}"

    assert calls(rich_text("\\u1076?" * 20), "rtf") < 2 * calls(rich_text("d" * 20), "rtf")
