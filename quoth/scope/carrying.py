"""Keeping to the documents that another part of the message, or the last turn, named."""

import re
from collections.abc import Sequence
from dataclasses import replace

from quoth.index.terms import content_terms
from quoth.questions.follow_ups import is_follow_up
from quoth.questions.names import sure_names_in
from quoth.questions.query import Query
from quoth.questions.references import KIND_OF
from quoth.questions.wants import with_wants
from quoth.scope.dating import TIMELINES
from quoth.scope.matching import Shelf

_EVERYWHERE = r",? ?\b(?:in|from|across) (?:any|all(?: the| my| our)?|the other|another) (?:documents?|files?)\b,?"
_ONLY_A_DOCUMENT = r"(?:and |but )?(?:what about|how about|and) (?:(?:in|under|for|at) )?(.+?)\W*"
_ELLIPSIS = r"(?:(?:and )?(?:what|how) about|and) (the .+?)\W*"
_IT_SAYS = r"\b(?:does|did) (it) (?=say|state|mention|require|allow|permit|cover|define|specify|forbid|let\b)"


def with_one_scope(queries: Sequence[Query]) -> list[Query]:
    """A part that names no document is about those of the part before it or, failing that, after it."""
    naming = next((query for query in queries if query.named), None)
    scoped = []
    for query in queries:
        naming = query if query.named else naming
        scoped.append(query.scoped_like(naming) if naming and not query.has_own_scope else query)
    return scoped


def asks_everywhere(question: str) -> str | None:
    """The question without "in any document", if it says so."""
    rest, count = re.subn(_EVERYWHERE, "", question, flags=re.I)
    return rest.strip() if count and content_terms(rest) else None


def asked_again(query: Query, earlier: Query) -> Query | None:
    """After "And the hosting terms?", the earlier question, put to that document."""
    short = re.fullmatch(_ONLY_A_DOCUMENT, query.question, re.I)
    own_words = set(content_terms(f"{query.named} {' '.join(KIND_OF)}".lower()))
    if not (short and query.has_own_scope and own_words.issuperset(content_terms(short[1].lower()))):
        return None
    question = earlier.question.replace(earlier.named, short[1]) if earlier.named else earlier.question
    return replace(earlier, question=question, typed=query.typed).scoped_like(query, wholly=True)


def in_earlier_scope(query: Query, earlier: Query, shelf: Shelf) -> Query | None:
    """The query, limited as the earlier one was; None if that was not limited, or this one cannot mean to be."""
    present = set(shelf.sources) if earlier.named or earlier.across else set()
    files = tuple(source for source in earlier.files if source in present)
    if not files or query.has_own_scope or query.wants in ("calculation", "documents", "mentions"):
        return None
    leans_on_it = query.goes_on or is_follow_up(query.question)
    if not (earlier.named or leans_on_it):
        return None
    # "Is it still on hold?" asks what came after the meeting that was named.
    if (query.when or query.news_of is not None) and shelf.profile(files[0]).kinds & TIMELINES:
        return None
    limited = query.scoped_like(replace(earlier, files=files), wholly=leans_on_it)
    if pronoun := re.search(_IT_SAYS, query.question, re.I):
        question = f"{query.question[: pronoun.start(1)]}the document{query.question[pronoun.end(1) :]}"
        limited = replace(limited, question=question)
    elif (short := re.fullmatch(_ELLIPSIS, query.question, re.I)) and not sure_names_in(short[1]):
        limited = replace(limited, question=f"What is {short[1]}?")
    return with_wants(limited) if query.wants != "more" else limited


def are_of_a_kind(one: str, other: str, shelf: Shelf) -> bool:
    """Whether an answer from one document could be taken for the other's."""
    first, second = shelf.profile(one), shelf.profile(other)
    return bool(first.kinds & second.kinds) or first.series == second.series
