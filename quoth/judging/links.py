"""The second passage that an answer may need: the other thing compared, or one that the first passage names."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from quoth.documents.passage import Passage, passage_key, plain_text, searchable_text
from quoth.index.protocol import SearchIndex
from quoth.index.terms import content_terms
from quoth.judging.confidence import chance
from quoth.questions.wording import Asked, names_in

MOST_NAMES = 12
RARE_NAME = 1.25  # a shared name is no coincidence if it is this many times as rare as a term can be
LONG_QUERY = 7  # terms; a shorter one with no clause in it has no room for two steps

# Fitted by benchmarks/fit_weights.py.
WEIGHTS = {
    "bias": -10.122,
    "subject_in_query": 2.467,
    "subject_in_first": 3.944,
    "subject_is_missing": 3.43,
    "other_side": 4.014,
    "shared_name": 2.461,
    "shared_name_and_rest": 4.204,
    "shares_the_answer": 0.602,
    "nested": 2.063,
    "fact": 2.389,
}


class Link(NamedTuple):
    """A passage that goes with the first, the chance that it is needed, and a query that finds it."""

    strength: float
    passage: Passage
    query: str
    signals: dict[str, float]


def links(first: Passage, pointed_at: str, asked: Asked, held: Sequence[Passage], index: SearchIndex) -> list[Link]:
    """Passages that may supply what `first` lacks, strongest first. `pointed_at` is the reader's answer in it."""
    missing = asked.missing(searchable_text(first))
    wanted, known = asked.words_for(missing), {*asked.rarity, *_subject(first)}
    new_terms = {name: [*set(content_terms(name)) - known] for name in names_in(plain_text(first))}
    rare = RARE_NAME * index.rarity([""])[""]  # no passage has the empty term
    rarity = {name: sum(index.rarity(new).values()) / rare for name, new in new_terms.items() if new}
    names = list(rarity)[:MOST_NAMES]

    found = {passage_key(passage): (passage, wanted or asked.query) for passage in held}
    if asked.nested or asked.compares or len(asked.rarity) >= LONG_QUERY:
        for query in filter(None, [wanted, *(f"{name} {wanted}".strip() for name in names)]):
            for passage in index.by_keywords(query, 3):
                found.setdefault(passage_key(passage), (passage, query))

    sides = [name for name in names_in(asked.query) if asked.compares and set(content_terms(name)) & set(missing)]
    weighed = []
    for passage, query in found.values():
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
            "subject_in_query": about_another and _spaced(subject) in _phrase(asked.query),
            "subject_in_first": (about_another and _spaced(subject) in _phrase(plain_text(first)))
            or any(" " in name and (passage["heading"] or "").endswith(f" > {name}") for name in shared),
            "subject_is_missing": len(set(subject) & set(missing)) / max(len(subject), 1),
            "other_side": other_side,
            "shared_name": rarest,
            "shared_name_and_rest": rarest * asked.share(supplied) / (asked.share(missing) + 0.05),
            "shares_the_answer": any(name in pointed_at for name in shared),
            "nested": asked.nested,
            "fact": asked.kind == "fact",
        }
        # Within one file no title tells the two sides apart, so the name alone must do.
        strength = max(chance(signals, WEIGHTS), 0.5 * (other_side and not elsewhere))
        weighed.append(Link(strength, passage, query, signals))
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
