"""From a query to the few passages worth reading: keywords and vectors, fused and reranked."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from quoth.documents.passage import Passage, passage_key, plain_text, searchable_text
from quoth.index.protocol import SearchIndex
from quoth.models.protocols import Reranker
from quoth.retrieval.evidence import Evidence, best_score

CANDIDATES = 30  # from each of the two searches
FUSION_DAMPING = 10
IRRELEVANT = -6.0
IRRELEVANT_ROW = -8.0  # a row is terse, and the reranker was trained on prose


class Round(NamedTuple):
    """Reranking is most of a question's time, so it stops as soon as more is unlikely to change the answer."""

    scored: int  # candidates, by the end of it
    decisive: float  # stop if the best scores this well,
    lead: float  # and this far ahead of the next
    hopeless: float  # or if it scores below this


ROUNDS = (Round(2, 3.0, 4.0, -math.inf), Round(4, 2.0, 3.0, -7.0), Round(8, 4.0, 0.0, -7.0), Round(16, 0.0, 0.0, 0.0))


Preference = Callable[[str, Sequence[Passage]], list[Passage]]  # a user's reranker: those to keep, best first


class Searcher:
    """An index and the reranker that judges what it finds."""

    def __init__(self, index: SearchIndex, reranker: Reranker, keep: int, preferred: Preference | None = None) -> None:
        self.index = index
        self.reranker = reranker
        self.preferred = preferred
        self._keep = keep

    def search(self, query: str, sources: Sequence[str] = (), at_least: int = 0) -> list[Evidence]:
        """The best passages, best first, however poor: few if one is decisive, unless `at_least` asks for more."""
        candidates = self.candidates(query, sources)
        if self.preferred:
            candidates = self.preferred(query, candidates)[: self._keep]
        scores = self.score(query, candidates[:at_least])
        for scored, decisive, lead, hopeless in ROUNDS:
            scores += self.score(query, candidates[len(scores) : scored])
            best, second, *_ = *sorted(scores, reverse=True), -math.inf, -math.inf
            if (best >= decisive and best - second >= lead) or best < hopeless:
                break
        ranked = sorted(zip(scores, candidates, strict=False), key=lambda pair: -pair[0])
        return [{"passage": passage, "scores": {query: score}} for score, passage in ranked[: self._keep]]

    def candidates(self, query: str, sources: Sequence[str] = ()) -> list[Passage]:
        """What either search finds, fused by rank."""
        return fuse(
            self.index.by_keywords(query, CANDIDATES, sources), self.index.by_meaning(query, CANDIDATES, sources)
        )

    def score(self, query: str, passages: Sequence[Passage]) -> list[float]:
        """The reranker's logit for each passage, read in its context."""
        return [round(score, 3) for score in self.reranker.score(query, [searchable_text(p) for p in passages])]


def is_relevant(item: Evidence) -> bool:
    """Whether a passage is worth a planner's look."""
    return best_score(item) > (IRRELEVANT_ROW if item["passage"]["kind"] == "row" else IRRELEVANT)


def fuse(*rankings: Sequence[Passage]) -> list[Passage]:
    """Reciprocal rank fusion, since BM25 and cosine scores cannot be compared. Copies are kept once."""
    weight: dict[str, float] = defaultdict(float)
    passages = {}
    for ranking in rankings:
        for rank, passage in enumerate(ranking):
            weight[passage_key(passage)] += 1 / (FUSION_DAMPING + rank)
            passages[passage_key(passage)] = passage
    distinct: dict[str, Passage] = {}
    for key in sorted(weight, key=lambda key: -weight[key]):
        # By letters and digits alone, so that one page saved in two formats counts as a copy.
        distinct.setdefault(re.sub(r"[^\w+#<>=%$€£-]", "", plain_text(passages[key])), passages[key])
    return list(distinct.values())
