"""The order in which a query's evidence is judged. No model is run, and nothing is searched for."""

from collections.abc import Sequence
from typing import NamedTuple

from quoth.documents.passage import Passage, is_property, searchable_text
from quoth.index.protocol import Library
from quoth.questions.query import Query
from quoth.retrieval.coverage import WeightedTerms
from quoth.retrieval.evidence import Evidence, cosine, relevance
from quoth.scope.editions import edition_of, release_heading, time_of

PENALTY = 2.5  # in relevance


class Candidate(NamedTuple):
    """A passage that may answer one query, and what retrieval makes of it."""

    passage: Passage
    reranker: float
    cosine: float
    adjusted_relevance: float  # less if it lacks an identifier, is out of date, or is a property not asked for


def candidates_for(
    query: Query, evidence: Sequence[Evidence], library: Library, keep_order: bool = False
) -> list[Candidate]:
    """The evidence that was ranked for this query, best first unless the user's own reranker has ordered it."""
    query_terms, candidates = WeightedTerms.of(query.question, library), []
    for item in (item for item in evidence if query.text in item["scores"] and query.allows(item["passage"])):
        adjusted = relevance(item, query.text) - _penalty(item["passage"], query, query_terms, library)
        candidates.append(Candidate(item["passage"], item["scores"][query.text], cosine(item, query.text), adjusted))
    return candidates if keep_order else sorted(candidates, key=lambda each: -each.adjusted_relevance)


def _penalty(passage: Passage, query: Query, query_terms: WeightedTerms, library: Library) -> float:
    penalty = PENALTY if query_terms.lacks_identifier(searchable_text(passage)) else 0.0
    outdated = not query.about_the_past and (release_heading(passage) or not edition_of(passage, library).in_force)
    unasked = is_property(passage) and not query_terms.coverage(" ".join(passage.get("cells", [])[:1]))
    mistimed = time_of(passage, query, library) == "other_time"
    return penalty + PENALTY if outdated or unasked or mistimed else penalty
