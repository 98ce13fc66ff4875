"""What the reranker is shown of a long passage."""

from hypothesis import given
from hypothesis import strategies as st

from quoth.documents.passage import plain_text
from quoth.retrieval.coverage import WeightedTerms
from quoth.retrieval.focus import FOCUS_CHARACTERS, focused
from quoth.testing.in_memory import MemoryIndex

LEEKS = "Leeks are sown in March."


def shown(question, sentences):
    index = MemoryIndex({"notes.md": " ".join(sentences)})
    (passage,) = index.passages("notes.md")
    return plain_text(focused(passage, WeightedTerms.of(question, index)))


@given(st.lists(st.integers(1, 12), min_size=1, max_size=12), st.integers(0, 12))
def test_it_is_one_stretch_around_the_best_sentence_within_the_limit(lengths, place):
    sentences = [f"Hoe {'thoroughly ' * length}today." for length in lengths]
    sentences.insert(place, LEEKS)
    text = shown("When are leeks sown?", sentences)
    assert LEEKS in text and text in " ".join(sentences)
    assert len(text.replace(". ", ".")) <= FOCUS_CHARACTERS


def test_a_question_in_other_words_is_given_the_whole_passage():
    sentences = [*["The paths are mown every second week."] * 15, LEEKS]
    assert shown("Planting season?", sentences) == " ".join(sentences)
