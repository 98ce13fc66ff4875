"""Finding a citation's place again, and reading a document in parts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.documents.citing import excerpts
from quoth.errors import NotFoundError
from quoth.records import Citation
from quoth.server import library
from quoth.server.library import Library
from quoth.testing import make_deps

BLOCKS = [
    "Kettles boil.",
    "Kettles boil. 🫖 Pots **brew**\ntea. Kettles boil.",
    "# Kettles boil.",
    "- one cup\n- one cup",
    "| Pot | Cups |\n| - | - |\n| Red | 2 |\n| Red | 2 |",
    "```\nboil()\nboil()\n```",
]


@given(st.lists(st.sampled_from(BLOCKS), max_size=8), st.sampled_from([1, 60, 12_000]))
def test_every_citation_is_found_on_its_own_line_and_the_parts_make_the_whole(blocks, part_chars):
    text = "\n\n".join([*blocks, "The end."])
    searcher = make_deps({"a.md": text}).searcher
    shelf = Library(searcher)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(library, "PART_CHARS", part_chars)
        assert "".join(shelf.read("a.md", n + 1).text for n in range(shelf.read("a.md").parts)) == text
        for passage in searcher.index.passages("a.md"):
            for citation, _ in (e for n in range(len(passage["sentences"])) for e in excerpts(passage, [n])):
                part = shelf.locate(citation)
                start, end = part.highlight
                assert part.text[start:end] == citation.quote
                assert part.first_line + part.text.count("\n", 0, start) == citation.lines[0]


def test_a_quote_that_has_moved_is_followed_and_one_that_has_gone_is_not_marked():
    shelf = Library(make_deps({"a.md": "New words.\n\nKettles boil."}).searcher)
    assert shelf.locate(Citation(source="a.md", quote="Kettles boil.", lines=(1, 1))).highlight == [12, 25]
    assert shelf.locate(Citation(source="a.md", quote="Kettles sing.", lines=(3, 3))).highlight is None
    with pytest.raises(NotFoundError, match="from 1 to 1"):
        shelf.read("a.md", 2)
