"""The few sentences on which a claim stands or falls. No model is run."""

import math
import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from quoth.documents.passage import Passage, context_of, passage_key, searchable_text
from quoth.index.protocol import SearchIndex
from quoth.index.terms import content_terms
from quoth.models.checker_input import Excerpts
from quoth.questions.names import sure_names_in
from quoth.questions.query import Query
from quoth.retrieval.coverage import WeightedTerms
from quoth.retrieval.ranking import COMPARED, Searcher
from quoth.selecting.finding import Quote
from quoth.selecting.sentences import points_back

ROOM = 170  # words; the checker's time grows with them
HITS = 6
# What makes a sentence worth reading. The first three are shares of the claim's words.
WORTH = {"new_words": 1.0, "words": 0.8, "passage": 0.3, "next_to_one": 0.1}
LEAST_WORTH = {"all_found": 0.5, "some_missing": 0.2}
FEW_MISSING = 0.1  # a share of the claim's words
CLOSENESS = {"cosine": 14.0, "coverage": 6.0}
CLOSENESS_SCALE = 2.0  # a passage that is this much less close counts a third as much
KEPT = 6


class Candidate(NamedTuple):
    """A passage, and how close it is to the claim."""

    passage: Passage
    closeness: float


class Line(NamedTuple):
    """One sentence, and how likely its passage is to be the right one."""

    passage: Passage
    at: int
    prior: float

    @property
    def quote(self) -> Quote:
        """With the sentence before, if it cannot be understood without."""
        leans = self.at > 0 and points_back(self.passage["sentences"][self.at]["plain"])
        return Quote(self.passage, [self.at - 1, self.at] if leans else [self.at])

    def follows(self, other: "Line") -> bool:
        """Whether it is the next sentence of the document."""
        apart = self.passage["position"] - other.passage["position"]
        opens_next = apart == 1 and self.at == 0 and other.at == len(other.passage["sentences"]) - 1
        is_next = opens_next or (apart == 0 and self.at == other.at + 1)
        return is_next and self.passage["source"] == other.passage["source"]


def candidates_for(query: Query, searcher: Searcher) -> list[Candidate]:
    """The closest first. The reranker learnt from questions, and finds a claim's evidence no better than this."""
    passages = [*filter(query.allows, searcher.candidates(query))]
    passages = (searcher.preferred(query.text, passages) if searcher.preferred else passages)[:COMPARED]
    terms, cosines = WeightedTerms.of(query.question, searcher.index), searcher.index.similarities(query.text, passages)
    candidates = [
        Candidate(each, CLOSENESS["cosine"] * cosine + CLOSENESS["coverage"] * terms.coverage(searchable_text(each)))
        for each, cosine in zip(passages, cosines, strict=True)
    ]
    return sorted(candidates, key=lambda each: -each.closeness)[:KEPT]


def evidence_for(query: Query, candidates: Sequence[Candidate], index: SearchIndex) -> list[Quote]:
    """In the documents' order. Words from two documents must not add up to a claim, unless it names both."""
    if not candidates:
        return []
    terms = WeightedTerms.of(query.question, index)
    sources = _documents(query, candidates, terms)
    own = [each for each in candidates if each.passage["source"] in sources]
    best = max(each.closeness for each in own)
    priors = {passage_key(each.passage): math.exp((each.closeness - best) / CLOSENESS_SCALE) for each in own}
    lacking = terms.missing(searchable_text(own[0].passage))
    rest = " ".join(word for word in query.question.split() if set(content_terms(word.lower())) & set(lacking))
    hits = index.by_keywords(rest, HITS, sources) if rest else []
    passages = {passage_key(each): each for each in [*(each.passage for each in own), *filter(query.allows, hits)]}
    lines = [
        Line(passage, at, priors.get(key, 0.0))
        for key, passage in passages.items()
        for at in range(len(passage["sentences"]))
    ]
    details = set(content_terms(" ".join(re.findall(r"(?<!^)\b[A-Z\d]\S*", query.question)).lower()))
    return as_quotes(_chosen(lines, terms, details))


def as_quotes(quotes: Sequence[Quote]) -> list[Quote]:
    """One for each passage, in the documents' order."""
    ordered = sorted(quotes, key=lambda quote: (quote.passage["source"], quote.passage["position"]))
    runs = ([*run] for _, run in groupby(ordered, lambda quote: passage_key(quote.passage)))
    return [Quote(run[0].passage, sorted({at for quote in run for at in quote.sentences})) for run in runs]


def excerpts_of(quotes: Sequence[Quote]) -> Excerpts:
    """The quotes as the checker reads them."""
    return [
        (context_of(quote.passage), [quote.passage["sentences"][at]["plain"] for at in quote.sentences])
        for quote in quotes
    ]


def _documents(query: Query, candidates: Sequence[Candidate], terms: WeightedTerms) -> list[str]:
    """The likeliest document, and a second if that is headed by a name in the claim which the first lacks."""
    texts: dict[str, str] = {}
    closest: dict[str, float] = {}
    for candidate in candidates:
        source = candidate.passage["source"]
        texts[source] = f"{texts.get(source, '')} {searchable_text(candidate.passage)}"
        closest.setdefault(source, candidate.closeness)
    first = max(texts, key=lambda source: closest[source] + CLOSENESS["coverage"] * terms.coverage(texts[source]))
    names = set(content_terms(" ".join(sure_names_in(query.question)).lower())).intersection(
        terms.missing(texts[first])
    )
    headed = (each.passage for each in candidates if names.difference(terms.missing(context_of(each.passage))))
    return [first, *[passage["source"] for passage in headed][:1]]


def _chosen(lines: Sequence[Line], terms: WeightedTerms, details: set[str]) -> list[Quote]:
    """Greedily, so that each next sentence brings what the others lack. A name or a number is always worth one."""
    held = [terms.rarity.keys() - terms.missing(line.quote.plain) for line in lines]
    missing, left, chosen = set(terms.missing(context_of(lines[0].passage))), set(range(len(lines))), list[int]()

    def worth(at: int) -> float:
        is_next = any(lines[at].follows(lines[other]) or lines[other].follows(lines[at]) for other in chosen)
        return (
            WORTH["new_words"] * terms.share(held[at] & missing)
            + WORTH["words"] * terms.share(held[at])
            + WORTH["passage"] * lines[at].prior
            + (WORTH["next_to_one"] if is_next else 0.0)
        )

    while left:
        best = max(sorted(left), key=worth)
        # While some of the claim's words are missing, the document may say it in others, so more is read.
        least = LEAST_WORTH["all_found" if terms.share(missing) < FEW_MISSING else "some_missing"]
        if chosen and worth(best) < least:
            best = next((at for at in sorted(left, key=worth, reverse=True) if held[at] & missing & details), -1)
        if best < 0:
            break
        left.remove(best)
        if not chosen or sum(each.words for each in as_quotes([lines[at].quote for at in [*chosen, best]])) <= ROOM:
            chosen.append(best)
            missing -= held[best]
    return [lines[at].quote for at in chosen]
