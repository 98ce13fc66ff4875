"""Finding a term letter for letter, as grep would."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from quoth.documents.passage import Passage, plain_text
from quoth.index.protocol import SearchIndex
from quoth.questions.conversation import Exchange
from quoth.questions.query import Query

MOST_HITS = 200


@dataclass(frozen=True)
class Request:
    """What a look-up is given."""

    query: Query
    found: Sequence[Passage]  # by the search, best first
    conversation: Sequence[Exchange]
    index: SearchIndex


def occurrences(term: str, index: SearchIndex, files: Sequence[str], limit: int = MOST_HITS) -> list[Passage]:
    """The passages that have the term as a whole word or, if there are none, inside one."""
    hits = index.containing(term, limit, files) or index.containing(term.removesuffix("()"), limit, files)
    whole = re.compile(_whole(term), re.I)
    return [hit for hit in hits if whole.search(f"{hit['heading'] or ''} {' '.join(hit['text'].split())}")] or hits


def defines(passage: Passage, term: str) -> bool:
    """Whether the term heads the passage, opens one of its lines, or is declared in it."""
    name = (passage["heading"] or "").rpartition(" > ")[2]
    opening = rf"(?:(?:def|class|function|const|clause|section|article) )?{_whole(term)}"
    lines = (line for sentence in passage["sentences"] for line in sentence["plain"].split("\n"))
    introduces = rf"\W{{0,20}}{opening}(?:\W{{0,3}}(?:[-–—:=(]|(?:is|means) )|(?<=\d)\.? )"
    return bool(re.match(opening, name, re.I)) or any(re.match(introduces, line.lstrip(), re.I) for line in lines)


def has_term(passage: Passage, term: str) -> bool:
    """Whether the passage or its heading has the term."""
    return _folded(term.removesuffix("()")) in _folded(f"{passage['heading']} {passage['text']} {plain_text(passage)}")


def sentence_with(passage: Passage, term: str) -> int | None:
    """The first sentence that has the term."""
    whole = (f"{each['plain']} {passage['text'][each['start'] : each['end']]}" for each in passage["sentences"])
    return next((at for at, text in enumerate(whole) if _folded(term) in _folded(text)), None)


def _whole(term: str) -> str:
    return rf"(?<!\w)(?<!\d\.){re.escape(term)}(?!\w|\.\d)"


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
