"""Signs of whether a plan is right: what the question says that the table does not, and the other way round."""

import re
from collections.abc import Sequence
from itertools import pairwise

from quoth.tables.labels import alike, terms_of, weigh, weight
from quoth.tables.matching import Matcher
from quoth.tables.operations import LookUp
from quoth.tables.planning import Plan
from quoth.tables.table import Cell

_FIGURE = r"\bhow m(?:uch|any)\b|%|\b(?:percent\w*|amount|number|total|value)\b"
# Where a question has a word for the kind of row ("which region") or a verb ("who scored", "did Ada write").
_LOOSE = re.compile(r"\b(?:which|who|how many) (\w+)|\b(\w+ed) (?:by|to|above|below|over|under)\b", re.IGNORECASE)


def signals(plan: Plan, cells: Sequence[Cell], matcher: Matcher, is_file_named: bool) -> dict[str, float]:
    """A value for each of the weights."""
    table, request, matches = matcher.table, matcher.request, plan.matches
    named = frozenset().union(*(each.found for each in matches))
    left = unexplained(plan, matcher)
    elsewhere = {term for term in left if _forms(term) & table.terms and table.kind != "sentences"}
    nearby = {term for term in left - elsewhere if _forms(term) & (table.nearby | table.terms)}
    names = (left - elsewhere - nearby) & _names_in(request.question)
    is_bare = isinstance(plan.operation, LookUp) and not request.phrase.periods
    # Who names the file and the period may put the rest in their own words. In a list, a word may be a filter.
    is_lenient = is_file_named and bool(request.phrase.periods) and not matcher.is_list
    loose = set() if is_lenient else (left - elsewhere - names) & _loose_in(request.question, named)
    unknown = left - elsewhere - nearby - names - loose
    rows = [
        each
        for each in matches
        if not plan.is_of_peers or (each.found & each.series.name.terms and not each.series.is_total)
    ]
    asks_for_figure = request.says(_FIGURE) or any(weigh(m.found & m.series.column.terms) >= 1 for m in matches)
    by_caption = set() if is_bare else table.caption.terms.intersection(request.phrase.terms)
    is_named_in_full = all(m.series.name and m.row_named == 1 and not m.series.is_total for m in matches)
    return {
        "named": 1 if is_named_in_full else min(weigh(named | by_caption), 1),
        "unknown_words": 2 * len(names) + (0 if is_lenient else len(unknown)),
        "unknown_in_named_file": len(unknown) if is_lenient else 0,
        "other_rows_words": len(elsewhere),
        "loose_words": len(loose) + len(nearby - loose) * (0.25 if is_lenient else 1),
        "row_unsaid": max((1 - each.row_named for each in rows), default=0),
        "rival": not plan.is_of_peers and any(matcher.has_rival(each, cells) for each in matches),
        "from_sentences": table.kind == "sentences",
        "figure_unasked": is_bare and not asks_for_figure and not matcher.is_list,
    }


def unexplained(plan: Plan, matcher: Matcher) -> set[str]:
    """The question's telling terms that neither the cells' labels nor the table's caption has."""
    labels = (each.series.terms | each.found for each in plan.matches)
    explained = matcher.used.union(matcher.table.caption.terms, *labels)
    return {term for term in matcher.request.phrase.terms if weight(term) == 1 and not _forms(term) & explained}


def _forms(term: str) -> frozenset[str]:
    return alike(term) | {term}


def _loose_in(question: str, named: frozenset[str]) -> set[str]:
    """The terms that are unlikely to narrow the question. So is one just after a label's: "Deluxe kettles"."""
    pairs = [(terms_of(word), terms_of(after)) for word, after in pairwise(re.sub(r"\w+ed\b", "-", question).split())]
    following = {term for word, after in pairs if named.intersection(word) for term in after if not alike(term)}
    return following.union(terms_of(" ".join(map("".join, _LOOSE.findall(question)))))


def _names_in(question: str) -> set[str]:
    """The terms of the words that have a digit, or a capital that does not start the question."""
    words = question.split()
    is_title_case = not any(map(str.islower, words))
    capitals = [] if is_title_case else [word for word in words[1:] if not word.islower()]
    return set(terms_of(" ".join([*capitals, *(word for word in words if re.search(r"\d", word))])))
