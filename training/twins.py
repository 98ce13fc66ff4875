"""The model-labelled twin passages in twins/, and their questions. Its README gives the format."""

import re
from collections.abc import Iterator
from pathlib import Path

from training.groups import Group, Pair

TWINS = Path(__file__).parent / "twins"
OTHER_LANGUAGES = TWINS / "other-languages"
HELD_OUT_EVERY = 20  # one block in this many is never trained on
_PASSAGE = r"([AB]): (.+?) :: (.+)"
_QUESTION = r"(?:-|([AB])(\d+(?:,\d+)*)) (.+?)(?: \| (.+))?"


def twin_groups(held_out: bool = False, folder: Path = TWINS) -> Iterator[Group]:
    """The questions that are trained on, or those that are not."""
    for path in sorted(folder.glob("*.txt")):
        for number, block in enumerate(path.read_text(encoding="utf-8").strip().split("\n\n")):
            if (number % HELD_OUT_EVERY == 0) == held_out:
                yield from read_block(block, path.stem)


def read_block(block: str, folder: str) -> Iterator[Group]:
    """Raises `ValueError` for a line that does not follow the format."""
    passages: dict[str, Pair] = {}
    for line in block.splitlines():
        if passage := re.fullmatch(_PASSAGE, line):
            passages[passage[1]] = _unanswering(folder, passage[2].replace(" > ", ". "), passage[3].split(" // "))
        elif (asked := re.fullmatch(_QUESTION, line)) and len(passages) == 2:
            side, numbers, question, short = asked.groups()
            pairs = [_answering(pair, numbers, short) if name == side else pair for name, pair in passages.items()]
            yield {"folder": folder, "question": question, "pairs": pairs}
        else:
            raise ValueError(f"'{line}' is neither a passage nor a question under two passages.")


def _unanswering(source: str, context: str, sentences: list[str]) -> Pair:
    marks: list[bool | None] = [False] * len(sentences)
    return Pair(source=source, context=context, sentences=sentences, answers=False, marks=marks, relevance=None)


def _answering(pair: Pair, numbers: str, short: str | None) -> Pair:
    marked = {int(number) - 1 for number in numbers.split(",")}
    if not marked <= set(range(len(pair["sentences"]))):
        raise ValueError(f"There is no sentence {numbers} in '{pair['sentences'][0]}'.")
    right: Pair = {**pair, "answers": True, "marks": [at in marked for at in range(len(pair["sentences"]))]}
    right["short"] = None
    if short:
        holding = [at for at in sorted(marked) if short in pair["sentences"][at]]
        if not holding:
            raise ValueError(f"'{short}' does not stand in sentence {numbers} of '{pair['sentences'][0]}'.")
        right["short"] = (holding[0], short)
    return right
