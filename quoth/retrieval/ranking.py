"""From a query to the few passages worth reading: keywords and vectors, fused and reranked."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from quoth.documents.passage import Passage, passage_key, plain_text, searchable_text
from quoth.index.protocol import SearchIndex
from quoth.models.protocols import Reranker
from quoth.questions.query import Query
from quoth.retrieval.coverage import WeightedTerms
from quoth.retrieval.evidence import IRRELEVANT, Evidence, merge, relevance

CANDIDATES = 30  # from each search
FUSION_DAMPING = 10
COMPARED = 16  # of the fused candidates, by their cosines
PRERANK_WEIGHTS = {"coverage": 0.25, "rank": -0.05}  # added to the cosine, before reranking

Preference = Callable[[str, Sequence[Passage]], list[Passage]]  # a user's reranker: those to keep, best first


class Round(NamedTuple):
    """Reranking takes time, so it stops as soon as more is unlikely to change the answer."""

    scored: int  # candidates, by the end of it
    decisive: float  # stop if the best is this relevant,
    lead: float  # and this far ahead of the next


ROUNDS = (Round(2, 5.0, 2.0), Round(4, 5.0, 1.0), Round(8, 0.0, 0.0))


class Searcher:
    """An index and the reranker that orders what it finds.

    `cosines` is false for an embedder of the user's, whose cosines are on a scale that no weight was fitted to.
    """

    def __init__(
        self,
        index: SearchIndex,
        reranker: Reranker,
        keep: int,
        preferred: Preference | None = None,
        cosines: bool = True,
    ) -> None:
        self.index = index
        self.reranker = reranker
        self.preferred = preferred
        self._keep = keep
        self._cosines = cosines

    def search(self, text: str, sources: Sequence[str] = (), at_least: int = 0) -> list[Evidence]:
        """The best passages for some words, best first, however poor."""
        query = Query(text, files=tuple(sources))
        return self.rank(query, self.candidates(query), at_least)

    def candidates(self, query: Query) -> list[Passage]:
        """What keywords and vectors find for all of the query, and for its question alone, fused by rank."""
        searches = (self.index.by_keywords, self.index.by_meaning)
        return fuse(*(search(text, CANDIDATES, query.files) for text in query.readings for search in searches))

    def rank(self, query: Query, candidates: Sequence[Passage], at_least: int = 0) -> list[Evidence]:
        """The best of the candidates, best first: few if one is decisive, unless `at_least` asks for more."""
        if self.preferred:
            return self.weigh(query, self.preferred(query.text, candidates)[: self._keep])
        queue = list(candidates[: max(COMPARED, at_least)])
        query_terms = WeightedTerms.of(query.question, self.index)
        if self._cosines:
            # The cheap signals decide the order in which the reranker sees them.
            cosines = self.index.similarities(query.text, queue)
            promise = [
                cosine
                + PRERANK_WEIGHTS["coverage"] * query_terms.coverage(searchable_text(passage))
                + PRERANK_WEIGHTS["rank"] * math.log(rank)
                for rank, (passage, cosine) in enumerate(zip(queue, cosines, strict=True), 1)
            ]
            queue = [queue[at] for at in sorted(range(len(queue)), key=lambda at: -promise[at])]
        found = self.weigh(query, queue[:at_least])
        for scored, decisive, lead in ROUNDS:
            found += self.weigh(query, queue[len(found) : scored])
            found.sort(key=relevance, reverse=True)
            best, second, *_ = *map(relevance, found), -math.inf, -math.inf
            if best < IRRELEVANT and scored > ROUNDS[0].scored:
                break
            if (
                best >= decisive
                and best - second >= lead
                and not query_terms.lacks_identifier(searchable_text(found[0]["passage"]))
            ):
                break
        return found[: self._keep]

    def weigh(self, query: Query, passages: Sequence[Passage]) -> list[Evidence]:
        """Each passage with its scores, in the order given."""
        if not passages:
            return []
        # Background misleads the reranker, which was trained on bare questions, and helps the embedder.
        scores = self.score(query.without_background().text, passages)
        found: list[Evidence] = [
            {"passage": passage, "scores": {query.text: score}} for passage, score in zip(passages, scores, strict=True)
        ]
        if self._cosines:
            # Background that has nothing to do with the question must not count against a passage.
            readings = (self.index.similarities(text, passages) for text in query.readings)
            for item, *cosines in zip(found, *readings, strict=True):
                item["cosines"] = {query.text: round(max(cosines), 3)}
        return found

    def with_scores(self, queries: Sequence[Query], evidence: Sequence[Evidence]) -> list[Evidence]:
        """The evidence, with a tool's text weighed for each query; and all of it, for one never searched for."""
        scored = list(evidence)
        for query in queries:
            for part in (query, *query.for_each_side()) if query.needs_search else ():
                unscored = [item["passage"] for item in evidence if part.text not in item["scores"]]
                searched = len(unscored) < len(evidence)
                scored = merge(
                    scored, self.weigh(part, [each for each in unscored if each.get("tool") or not searched])
                )
        return scored

    def score(self, text: str, passages: Sequence[Passage]) -> list[float]:
        """The reranker's logit for each passage, read in its context."""
        return [round(score, 3) for score in self.reranker.score(text, [searchable_text(p) for p in passages])]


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
