"""From the judge's odds of where a short answer starts and ends, to its words."""

import re
from collections.abc import Sequence

import numpy as np

from quoth.models.judge_input import Offsets
from quoth.models.protocols import Vectors

MOST_TOKENS = 24
_WORD = r"[$£€¥]?\w+(?:[-.,:/'’]\w+)*%?"  # so that no cut falls inside "£5,000" or "non-refundable"


def pointed_words(text: str, offsets: Offsets, odds: Vectors, sentence: Sequence[int], none: float) -> str:
    """The likeliest run of whole words in one sentence; empty unless it beats `none`, the odds that there is none.

    `offsets` and `odds` have a row for each token of the text, and `sentence` holds positions in them.
    """
    if not sentence:
        return ""
    starts, ends = odds[sentence].T
    lengths = np.arange(len(sentence)) - np.arange(len(sentence))[:, None]
    runs = np.where((lengths >= 0) & (lengths < MOST_TOKENS), starts[:, None] + ends, -np.inf)
    if runs.max() <= none:
        return ""
    first, last = divmod(int(runs.argmax()), len(sentence))
    start, end = offsets[sentence[first]][0], offsets[sentence[last]][1]
    for word in re.finditer(_WORD, text):
        if word.start() < end and start < word.end():
            start, end = min(start, word.start()), max(end, word.end())
    words = text[start:end].strip(" .,;:")
    if words.count("(") == words.count(")") + 1 and text.startswith(")", end):
        words += ")"
    return words if any(map(str.isalnum, words)) else ""
