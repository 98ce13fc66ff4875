"""How a passage is put to the judge. Training uses the same two functions."""

from collections.abc import Sequence

Offsets = Sequence[tuple[int, int]]  # where each thing starts and ends, in characters


def judge_text(context: str, sentences: Sequence[str]) -> tuple[str, Offsets]:
    """The sentences after their headings, and where each stands in that text."""
    text, spans = f"{context}:", []
    for sentence in sentences:
        spans.append((len(text) + 1, len(text) + 1 + len(sentence)))
        text += f" {sentence}"
    return text, spans


def tokens_by_sentence(tokens: Offsets, sentences: Offsets) -> list[list[int]]:
    """For each sentence, the positions of the tokens that end in it."""
    return [[at for at, (_, end) in enumerate(tokens) if first < end <= last] for first, last in sentences]
