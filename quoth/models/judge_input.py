"""How a passage is put to the judge. Training lays it out in the same way."""

import re
from collections.abc import Sequence

Offsets = Sequence[tuple[int, int]]  # where each thing starts and ends, in characters


def as_statement(line: str) -> str:
    """A row or a form's line, such as "Tenant: Al Day", as a sentence. The judge takes it for a heading otherwise."""
    is_labelled = re.fullmatch(r"[^:.\n]{1,40}: .*[^.!?:;,\"”]", line)
    return f"The {line.replace(': ', ' is ')}." if is_labelled else line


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
