"""Passages that a search or a tool brought into a turn."""

from collections.abc import Iterable
from typing import NotRequired, TypedDict

from quoth.documents.passage import Passage, passage_key

RELEVANCE_WEIGHTS = {"reranker": 0.45, "cosine": 8.0}
IRRELEVANT = -2.5  # hardly any passage that answers has a lower relevance


class Evidence(TypedDict):
    """A passage, and how well it matched each query that found it."""

    passage: Passage
    scores: dict[str, float]  # the reranker's logit by query; empty if it was read, not searched for
    cosines: NotRequired[dict[str, float]]  # the embedder's


def merge(held: Iterable[Evidence], found: Iterable[Evidence]) -> list[Evidence]:
    """Add new passages at the end, so that a number once given to a passage stays its own."""
    merged = {passage_key(item["passage"]): item for item in held}
    for item in found:
        known = merged.setdefault(key := passage_key(item["passage"]), item)
        merged[key] = {"passage": item["passage"], "scores": known["scores"] | item["scores"]}
        if cosines := known.get("cosines", {}) | item.get("cosines", {}):
            merged[key]["cosines"] = cosines
    return list(merged.values())


def best_score(item: Evidence) -> float:
    """The reranker's best score for any query; 0 if the passage was not searched for."""
    return max(item["scores"].values(), default=0.0)


def cosine(item: Evidence, query: str) -> float:
    """The embedder's opinion or, where there is none, what usually goes with the reranker's."""
    return item.get("cosines", {}).get(query, 0.42 + 0.025 * item["scores"][query])


def relevance(item: Evidence, query: str | None = None) -> float:
    """The reranker's and the embedder's opinions together: for one query, or the best for any."""
    if query is None:
        return max((relevance(item, each) for each in item["scores"]), default=0.0)
    return RELEVANCE_WEIGHTS["reranker"] * item["scores"][query] + RELEVANCE_WEIGHTS["cosine"] * cosine(item, query)


def is_relevant(item: Evidence) -> bool:
    """Whether a passage is worth a planner's look."""
    return relevance(item) > IRRELEVANT
