"""What is found by its words alone."""

import pytest

from quoth.retrieval.coverage import WeightedTerms
from quoth.retrieval.look_up import defines, occurrences
from quoth.testing.in_memory import MemoryIndex

OPTIONS = MemoryIndex(
    {
        "use.md": "Raise max_size if uploads fail.",
        "options.md": "max_size: the largest upload, in bytes.",
        "other.md": "Set max_size_hint to save memory.",
    }
)


def test_a_rare_word_covers_more_of_a_question_than_a_common_one():
    question = WeightedTerms({"kiln": 3.0, "room": 1.0})
    assert [question.coverage(text) for text in ("the kilns", "a room", "kiln room", "")] == [0.75, 0.25, 1, 0]


@pytest.mark.parametrize(("term", "is_code"), [("E31", True), ("max_size", True), ("48213", True), ("2031", False)])
def test_a_code_must_be_there_and_a_year_need_not(term, is_code):
    assert WeightedTerms.of(f"What about {term}?", OPTIONS).lacks_identifier("Nothing of the kind.") == is_code


def test_a_whole_word_is_preferred_to_a_part_of_one():
    assert [hit["source"] for hit in occurrences("max_size", OPTIONS, ())] == ["options.md", "use.md"]
    assert [hit["source"] for hit in occurrences("size_hi", OPTIONS, ())] == ["other.md"]


def test_a_term_is_defined_where_it_opens_a_line():
    assert [name for name in OPTIONS.sources() if defines(OPTIONS.passages(name)[0], "max_size")] == ["options.md"]
