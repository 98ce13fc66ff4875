"""Finding a citation's place again, and reading a document in parts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.documents.citing import excerpts
from quoth.errors import NotFoundError
from quoth.records import Citation
from quoth.server import parts
from quoth.server.library import Library
from quoth.testing.in_memory import MemoryIndex

BLOCKS = [
    "Kettles boil.",
    "Kettles boil. 🫖 Pots **brew**\ntea. Kettles boil.",
    "# Kettles boil.",
    "- one cup\n- one cup",
    "| Pot | Cups |\n| - | - |\n| Red | 2 |\n| Red | 2 |",
    "```\nboil()\nboil()\n```",
]
RULE = "Bookings close 30 days before."
TWINS = f"# Adults\n\n{RULE}\n\n# Children\n\n{RULE}\n"


def citations_in(index, source):
    for passage in index.passages(source):
        for number in range(len(passage["sentences"])):
            yield from (excerpt.citation for excerpt in excerpts(passage, [number]))


def located(before, after, words, source="a.md", **changes):
    """The first citation of `before` that has the words, looked for in `after`: the line marked, if any."""
    citation = next(c for c in citations_in(MemoryIndex({source: before}), source) if words in c.quote)
    part = Library(MemoryIndex({source: after})).locate(citation.model_copy(update=changes))
    return part.highlight and part.first_line + part.text.count("\n", 0, part.highlight[0])


@given(st.lists(st.sampled_from(BLOCKS), max_size=8), st.sampled_from([1, 60, 12_000]))
def test_every_citation_is_found_on_its_own_line_and_the_parts_make_the_whole(blocks, part_chars):
    text = "\n\n".join([*blocks, "The end."])
    library = Library(index := MemoryIndex({"a.md": text}))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parts, "PART_CHARS", part_chars)
        assert "".join(library.read("a.md", n + 1).text for n in range(library.read("a.md").parts)) == text
        for citation in citations_in(index, "a.md"):
            part = library.locate(citation)
            start, end = part.highlight
            assert part.text[start:end] == citation.quote
            assert part.first_line + part.text.count("\n", 0, start) == citation.lines[0]


@pytest.mark.parametrize("age", [{}, {"unique": None}], ids=["new record", "older record"])
@pytest.mark.parametrize(
    ("before", "after", "words", "source"),
    [
        ("fee: £50", "fee: £500", "fee", "a.md"),
        ("fee: £50", "fee: £50.99", "fee", "a.md"),
        ("fee: £50", "fee: £50\nfor each day", "fee", "a.md"),
        ("Dogs are allowed.", "No Dogs are allowed.", "Dogs", "a.md"),
        ("Pot,Cups\nRed,2\nBlue,3", "Pot,Cups\nRed,25\nBlue,3", "Red", "a.csv"),
        (TWINS, TWINS.replace("30", "14", 1), RULE, "a.md"),
        (TWINS, TWINS.replace(RULE, "Ask at the desk.", 1), RULE, "a.md"),
        (
            f"{RULE}\n\nAnd for groups.\n\n{RULE}",
            f"{RULE.replace('30', '14')}\n\nAnd for groups.\n\n{RULE}",
            RULE,
            "a.md",
        ),
    ],
)
def test_a_changed_quote_is_not_marked_in_a_longer_one_or_in_its_twin(before, after, words, source, age):
    assert located(before, after, words, source, **age) is None


def test_a_twin_that_moves_up_into_a_deleted_section_is_not_marked():
    assert located(TWINS, TWINS[TWINS.index("# Children") :], RULE) is None


@pytest.mark.parametrize(
    ("before", "after", "words", "source", "line"),
    [
        (RULE, f"New words.\n\n{RULE}", RULE, "a.md", 3),
        (RULE, f"Bookings close 14 days after.\n\n{RULE}", RULE, "a.md", 3),
        (TWINS, f"Preface.\n\nMore.\n\n{TWINS}", RULE, "a.md", 7),
        (f"# Old\n\n{RULE}\n", f"# New\n\n{RULE}\n", RULE, "a.md", 3),
        (f"# A\n\n{RULE} Yes.\n\n# B\n\nNo.", f"# A\n\nYes.\n\n# B\n\nNo. {RULE}", RULE, "a.md", 7),
        ("Pot,Cups\nRed,2\nBlue,3", "Pot,Cups\nRed,1\nRed,2\nBlue,3", "Red", "a.csv", 3),
    ],
)
def test_a_quote_that_only_moved_is_followed(before, after, words, source, line):
    assert located(before, after, words, source) == line


def test_a_quote_with_no_place_opens_the_part_that_has_its_words(monkeypatch):
    monkeypatch.setattr(parts, "PART_CHARS", 1)
    library = Library(MemoryIndex({"a.md": "# A\n\nNew words.\n\n# B\n\nKettles boil."}))
    whole, piece = (library.locate(Citation(source="a.md", quote=quote)) for quote in ("Kettles boil.", "boil"))
    assert (whole.text[slice(*whole.highlight)], piece.part, piece.highlight) == ("Kettles boil.", 2, None)
    with pytest.raises(NotFoundError, match="from 1 to 2"):
        library.read("a.md", 3)
