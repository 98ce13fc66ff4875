"""From a query to the few passages worth reading: keywords and vectors, fused and reranked."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from quoth.documents.citing import with_addresses
from quoth.documents.passage import Passage, passage_key, plain_text, searchable_text
from quoth.index.protocol import SearchIndex
from quoth.models.protocols import Reranker
from quoth.questions.query import Query
from quoth.retrieval.coverage import WeightedTerms
from quoth.retrieval.evidence import IRRELEVANT, Evidence, merge, relevance
from quoth.retrieval.focus import focused

CANDIDATES = 30  # from each search
FUSION_DAMPING = 10
COMPARED = 16  # of the fused candidates, by their cosines
PRERANK_WEIGHTS = {"coverage": 0.25, "rank": -0.05}  # added to the cosine, before reranking
PROMISING_WITHIN = 0.3  # of the best such sum; hardly any right answer is further behind
# Reranking takes time, so it goes in rounds. It stops after this many passages if the best is decisive, by this lead.
ROUNDS = {2: 2.0, 4: 1.0, 8: 0.0}
DECISIVE = 5.0  # in relevance

Preference = Callable[[str, Sequence[Passage]], list[Passage]]  # a user's reranker: those to keep, best first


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
        rankings = (search(text, CANDIDATES, query.files) for text in query.readings for search in searches)
        # Before fusing, or a copy in a file that is left out would take the place of the original.
        return fuse(*([each for each in ranking if each["source"] not in query.not_in] for ranking in rankings))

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
            order = sorted(range(len(queue)), key=lambda at: -promise[at])
            likely = [at for at in order if promise[at] >= promise[order[0]] - PROMISING_WITHIN]
            queue = [queue[at] for at in order[: max(len(likely), at_least, min(ROUNDS))]]
        found = self.weigh(query, queue[:at_least])
        for scored, lead in ROUNDS.items():
            found += self.weigh(query, queue[len(found) : scored])
            found.sort(key=relevance, reverse=True)
            best, second, *_ = *map(relevance, found), -math.inf, -math.inf
            is_hopeless = best < IRRELEVANT and scored > min(ROUNDS)
            is_decided = best >= DECISIVE and best - second >= lead
            if is_hopeless or (is_decided and not query_terms.lacks_identifier(searchable_text(found[0]["passage"]))):
                break
        return found[: self._keep]

    def weigh(self, query: Query, passages: Sequence[Passage]) -> list[Evidence]:
        """Each passage with its scores, in the order given."""
        if not passages:
            return []
        if query.asks_link:
            passages = [*map(with_addresses, passages)]
        query_terms = WeightedTerms.of(query.question, self.index)
        texts = [searchable_text(focused(passage, query_terms)) for passage in passages]
        # Background misleads the reranker, which was trained on bare questions, and helps the embedder.
        scores = self.reranker.score(query.readings[-1], texts)
        found: list[Evidence] = [
            {"passage": passage, "scores": {query.text: round(score, 3)}}
            for passage, score in zip(passages, scores, strict=True)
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
                due = [each for each in unscored if each.get("tool") or not searched]
                scored = merge(scored, self.weigh(part, due))
        return scored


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
