"""Passages that a search or a tool brought into a turn."""

from collections.abc import Iterable
from typing import TypedDict

from quoth.documents.passage import Passage, passage_key


class Evidence(TypedDict):
    """A passage, and how well it matched each query that found it."""

    passage: Passage
    scores: dict[str, float]  # the reranker's logit by query; empty if it was read, not searched for


def merge(held: Iterable[Evidence], found: Iterable[Evidence]) -> list[Evidence]:
    """Add new passages at the end, so that a number once given to a passage stays its own."""
    merged = {passage_key(item["passage"]): item for item in held}
    for item in found:
        key = passage_key(item["passage"])
        known = merged[key]["scores"] if key in merged else {}
        merged[key] = {"passage": item["passage"], "scores": known | item["scores"]}
    return list(merged.values())


def best_score(item: Evidence) -> float:
    """How well a passage matched any query; 0 if it was not searched for."""
    return max(item["scores"].values(), default=0.0)
