"""The part of a long passage that the reranker reads. Its time goes by the word, and the judge reads the rest."""

from quoth.documents.passage import Passage
from quoth.retrieval.coverage import WeightedTerms

FOCUS_CHARACTERS = 350


def focused(passage: Passage, query_terms: WeightedTerms) -> Passage:
    """The sentence with most of the question, and the neighbours that fit. All of it if no sentence has any."""
    sentences = passage["sentences"]
    lengths = [len(sentence["plain"]) for sentence in sentences]
    if sum(lengths) <= FOCUS_CHARACTERS or not any(shares := query_terms.by_sentence(passage)):
        return passage
    first = last = shares.index(max(shares))
    room = FOCUS_CHARACTERS - lengths[first]
    while fitting := [at for at in (last + 1, first - 1) if 0 <= at < len(sentences) and lengths[at] <= room]:
        added = max(fitting, key=shares.__getitem__)
        first, last, room = min(first, added), max(last, added), room - lengths[added]
    return {**passage, "sentences": sentences[first : last + 1]}
