"""The second passage that an answer may need: the other thing compared, or one that the first passage names."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from quoth.documents.passage import Passage, passage_key, plain_text, searchable_text
from quoth.index.protocol import SearchIndex
from quoth.index.terms import content_terms
from quoth.models.logistic import chance
from quoth.questions.names import names_in
from quoth.questions.query import Query
from quoth.retrieval.coverage import WeightedTerms, max_idf

NEEDED = 0.05  # low, since a needless quote costs less than a missing one
MOST_NAMES = 12
RARE_NAME = 1.25  # a shared name is no coincidence if it is this many times as rare as a term can be
LONG_QUERY = 7  # terms; a shorter one with no clause in it has no room for two steps

# The log-odds that an answer needs a second passage too.
LINK_WEIGHTS = {
    "bias": -8.83,
    "subject_in_query": 2.666,
    "subject_in_first": 4.007,
    "subject_is_missing": 4.015,
    "other_side": 3.017,
    "shared_name": 2.465,
    "shared_name_and_rest": 5.596,
    "nested": 1.489,
    "fact": 1.396,
}


class Link(NamedTuple):
    """A passage that goes with the first, the chance that it is needed, and a query that finds it."""

    strength: float
    passage: Passage
    query: str
    signals: dict[str, float]


def needed_links(first: Passage, query: Query, held: Sequence[Passage], index: SearchIndex) -> list[Link]:
    """The strongest link if it is needed, and the next if it is not far behind."""
    found = (
        []
        if len(query.files) == 1 or query.across or query.sides or first.get("tool")
        else links(first, query, held, index)
    )
    return [link for link in found[:2] if link.strength >= max(NEEDED, 0.3 * found[0].strength)]


def links(first: Passage, query: Query, held: Sequence[Passage], index: SearchIndex) -> list[Link]:
    """Passages that may supply what `first` lacks, strongest first."""
    question, asked = query.question, WeightedTerms.of(query.question, index)
    nested, compares = query.nested, query.compares
    missing, known = asked.missing(searchable_text(first)), {*asked.rarity, *_subject(first)}
    wanted = " ".join(word.strip("?.,!;:") for word in question.split() if set(content_terms(word)) & set(missing))
    new_terms = {name: [*set(content_terms(name)) - known] for name in names_in(plain_text(first))}
    rare = RARE_NAME * max_idf(index)
    rarity = {name: sum(index.rarity(new).values()) / rare for name, new in new_terms.items() if new}
    names = list(rarity)[:MOST_NAMES]

    found = {passage_key(passage): (passage, wanted or question) for passage in held}
    if nested or compares or len(asked.rarity) >= LONG_QUERY:
        for words in filter(None, [wanted, *(f"{name} {wanted}".strip() for name in names)]):
            for passage in index.by_keywords(words, 3, query.files):
                found.setdefault(passage_key(passage), (passage, words))

    sides = [name for name in names_in(question) if compares and set(content_terms(name)) & set(missing)]
    weighed = []
    for passage, words in found.values():
        text, subject = searchable_text(passage), _subject(passage)
        other_side = any(_mentions(text, name) for name in sides)
        elsewhere = passage["source"] != first["source"]
        if not (elsewhere or other_side):
            continue
        about_another = bool(set(subject) - set(_subject(first)))
        shared = [name for name in names if elsewhere and _mentions(text, name)]
        rarest = min(max((rarity[name] for name in shared), default=0.0), 1.0)
        supplied = [term for term in missing if term not in asked.missing(text)]
        signals = {
            "subject_in_query": about_another and _spaced(subject) in _phrase(question),
            "subject_in_first": (about_another and _spaced(subject) in _phrase(plain_text(first)))
            or any(" " in name and (passage["heading"] or "").endswith(f" > {name}") for name in shared),
            "subject_is_missing": len(set(subject) & set(missing)) / max(len(subject), 1),
            "other_side": other_side,
            "shared_name": rarest,
            "shared_name_and_rest": rarest * asked.share(supplied) / (asked.share(missing) + 0.05),
            "nested": nested,
            "fact": query.wants == "fact",
        }
        # Within one file no title tells the two sides apart, so the name alone must do.
        strength = max(chance(signals, LINK_WEIGHTS), 0.5 * (other_side and not elsewhere))
        weighed.append(Link(strength, passage, words, signals))
    return sorted(weighed, key=lambda link: -link.strength)


def _subject(passage: Passage) -> list[str]:
    """What a document is about: its title, less any qualifier in brackets or after a comma."""
    return content_terms(re.sub(r"\(.*?\)|,.*", "", passage["title"]))


def _mentions(text: str, name: str) -> bool:
    return _phrase(name) in _phrase(text)


@lru_cache(maxsize=256)
def _phrase(text: str) -> str:
    return _spaced(content_terms(text))


def _spaced(terms: Sequence[str]) -> str:
    return f" {' '.join(terms)} "
