"""The second passage that an answer may need: the other thing compared, or one that the first passage names."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from quoth.documents.passage import Passage, passage_key, plain_text, searchable_text
from quoth.planners.asked import Asked, names_in
from quoth.planners.confidence import logistic
from quoth.search.ranking import Catalogued
from quoth.search.terms import content_terms

LEAST_MISSING = 0.08  # of the query; with less unaccounted for, one passage is the whole answer
MOST_NAMES = 12
RARE_NAME = 10.0  # the summed rarity at which a shared name is no coincidence


class Link(NamedTuple):
    """A passage that goes with the first, the chance that it is needed, and a query that finds it."""

    strength: float
    passage: Passage
    query: str


def links(first: Passage, asked: Asked, held: Sequence[Passage], index: Catalogued) -> list[Link]:
    """Passages that have what `first` lacks of the query and are tied to it by a name, strongest first."""
    missing = asked.missing(searchable_text(first))
    if asked.share(missing) < LEAST_MISSING or first.get("tool"):
        return []
    wanted, known = asked.words_for(missing), {*asked.rarity, *_subject(first)}
    names = [name for name in names_in(plain_text(first)) if set(content_terms(name)) - known][:MOST_NAMES]
    rarity = {name: sum(index.rarity(list(set(content_terms(name)) - known)).values()) for name in names}

    found = {passage_key(passage): (passage, wanted) for passage in held}
    for query in [wanted, *(f"{name} {wanted}" for name in names)]:
        for passage in index.by_keywords(query, 3):
            found.setdefault(passage_key(passage), (passage, query))

    in_query, in_first = _phrase(asked.query), _phrase(plain_text(first))
    weighed = []
    for passage, query in found.values():
        elsewhere = passage["source"] != first["source"]
        if not (elsewhere or (asked.compares and passage["position"] != first["position"])):
            continue
        text = searchable_text(passage)
        supplied = asked.share(missing) - asked.share([term for term in asked.missing(text) if term in missing])
        closes = supplied / (asked.share(missing) + 0.05)
        subject = f" {' '.join(_subject(passage))} " if set(_subject(passage)) - set(_subject(first)) else "\0"
        other_side = subject in in_query or (asked.compares and _names_other_side(text, asked, missing))
        in_passage = _phrase(text)
        shared = max((rarity[name] for name in names if elsewhere and _phrase(name) in in_passage), default=0.0)
        odds = -5.2 + 3.2 * closes + 2.6 * other_side + 2.0 * (subject in in_first) + 3.5 * min(shared / RARE_NAME, 1)
        weighed.append(Link(logistic(odds), passage, query))
    return sorted(weighed, key=lambda link: -link.strength)


def _names_other_side(text: str, asked: Asked, missing: Sequence[str]) -> bool:
    lacking = [name for name in names_in(asked.query) if set(content_terms(name)) & set(missing)]
    return any(_phrase(name) in _phrase(text) for name in lacking)


def _subject(passage: Passage) -> list[str]:
    """What a document is about: its title, less any qualifier in brackets or after a comma."""
    return content_terms(re.sub(r"\(.*?\)|,.*", "", passage["title"]))


def _phrase(text: str) -> str:
    return f" {' '.join(content_terms(text))} "
