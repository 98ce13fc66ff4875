"""The sentences of a passage that bear most on a question."""

import re
from collections.abc import Sequence

from quoth.documents.passage import Passage
from quoth.selecting.finding import Quote
from quoth.selecting.lists import are_clauses, same_item

_POINTS_BACK = r"(?:It|Its|They|Their|He|His|She|Her|This|These|That|Those|Such)\b"


def points_back(sentence: str) -> bool:
    """Whether it opens with a word that stands for something in the sentence before."""
    return bool(re.match(_POINTS_BACK, sentence))


def best_sentences(passage: Passage, chances: Sequence[float], room: int) -> Quote:
    """The likeliest sentence, and then the next likeliest that fit `room` words."""
    worth = list(chances)
    best = worth.index(max(worth))
    if best and points_back(passage["sentences"][best]["plain"]):
        worth[best - 1] += 0.5  # it says who or what is meant
    chosen = [best]
    others = same_item(passage, best) if are_clauses(passage) else range(len(worth))
    for at in sorted(others, key=lambda at: (-worth[at], at < best, abs(at - best))):
        if at != best and Quote(passage, [*chosen, at]).words <= room:
            chosen.append(at)
    return Quote(passage, sorted(chosen))
