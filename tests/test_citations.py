"""Telling an answer's markers from a document's own."""

import pytest

from quoth.citations import answer_pieces, references
from quoth.records import Citation, Result


def result_of(answer, quotes, style="quoted"):
    citations = [Citation(source="a.md", quote=quote, unique=True) for quote in quotes]
    return Result(status="answered", answer=answer, citations=citations, style=style)


@pytest.mark.parametrize(
    ("pieces", "quotes", "style"),
    [
        (["Tea [2] is hot [2]", 1, "\nCups.", 2], ["Tea [2] is hot [2]", "Cups."], "quoted"),
        (
            ["Tea [2]\nMilk [1]\nJam", 1, "\nCups.", 2],
            ["- **Tea** \\[2\\]\n- Milk [[1]](#a)\n- Jam", "Cups."],
            "quoted",
        ),
        (["It is hot.", 1, 2, "\nSee table[1] below.", 2], ["Hot.", "See table[1] below."], "written"),
        (["As in [3]"], [], "written"),
    ],
)
def test_a_documents_own_bracketed_number_stays_text(pieces, quotes, style):
    answer = "".join(piece if isinstance(piece, str) else f" [{piece}]" for piece in pieces)
    assert answer_pieces(result_of(answer, quotes, style)) == pieces


def test_a_rows_own_number_does_not_make_its_header_a_source():
    result = result_of("Pot: Red [1]; Cups: 2 [2]", ["Pot,Cups", "Red [1],2"])
    result.citations[0].header = True
    assert [entry.number for entry in references(result)] == [2]
