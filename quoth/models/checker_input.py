"""How evidence is put to the checker. Training lays it out in the same way."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from quoth.models.judge_input import Offsets

VERDICTS = ("supported", "not_found", "contradicted")  # in the order of its outputs
Excerpts = Sequence[tuple[str, Sequence[str]]]  # for each passage, what it stands under, and some of its sentences


def checker_text(excerpts: Excerpts) -> tuple[str, Offsets]:
    """The sentences, each run of them after any headings that are new, and where each sentence stands in that text."""
    text, spans, said = "", [], list[str]()
    for context, sentences in excerpts:
        headings = context.split(". ")
        if new := [each for each in headings if each and each not in said]:
            text += f"{'. '.join(new)}: "
        said = headings
        for sentence in sentences:
            spans.append((len(text), len(text) + len(sentence)))
            text += f"{sentence} "
    return text.rstrip(), spans


def distance_buckets(config: Mapping[str, Any], length: int) -> NDArray[np.int64]:
    """For each two tokens, the row that DeBERTa keeps for their distance. Far distances share rows."""
    rows, farthest = config["position_buckets"], config["max_position_embeddings"] - 1
    distances, near = np.subtract.outer(np.arange(length), np.arange(length)), rows // 2
    size = np.abs(distances)
    far = np.ceil(np.log(np.maximum(size, near) / near) / np.log(farthest / near) * (near - 1)) + near
    buckets: NDArray[np.int64] = (np.sign(distances) * np.where(size <= near, size, far) + rows).astype(np.int64)
    return buckets
