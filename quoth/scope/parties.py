"""Limiting a query to the contracts of a party, or for a place, that it names with no noun for a document."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from quoth.documents.passage import searchable_text
from quoth.index.terms import content_terms, terms
from quoth.questions.query import Query
from quoth.questions.references import KIND_OF
from quoth.scope.matching import FEW_FILES, HITS, Shelf
from quoth.scope.profiles import CONTRACTS, Profile

MOST_FILES_OF_A_PARTY = 3  # a name that more files have says little about which is meant
PARTY_HITS = 12

_CONTRACT = "|".join(noun for noun, kind in KIND_OF.items() if kind in CONTRACTS)
_PREMISES = "flat|apartment|house|cottage|shop|office|unit|studio|warehouse|property|premises|site|land|farm"


def with_party(query: Query, shelf: Shelf) -> Query | None:
    """A question about one contract's party is put to the few files that speak of that party."""
    if len(shelf.sources) < 2 or not query.needs_search or query.compares:
        return None
    hits = shelf.index.by_keywords(query.question, PARTY_HITS, shelf.chosen)
    if len(shelf.sources) > FEW_FILES:  # then only a name is worth the time that reading an opening takes
        hits = [hit for hit in hits if re.search(_CONTRACT, f"{hit['source']} {hit['title']}", re.I)]
    contracts = [each for hit in hits if "contract" in (each := shelf.profile(hit["source"])).kinds]
    typed = {name for each in contracts for party in each.parties if (name := _as_typed(party, query.question))}
    files: set[str] = set()
    for name in sorted(typed) or _premises(query.question, contracts, shelf):
        if 0 < len(having := _files_with(name, shelf)) <= min(MOST_FILES_OF_A_PARTY, len(shelf.sources) / 2):
            files, named = files & having or files | having, name
    if not files:
        return None
    # The name has done its work once it has chosen the one document, whose clauses may never repeat it.
    other_side = (
        rf" (?:at|with|for|on) (?:the )?{re.escape(named)}(?=\W*$)|(\b(?:we|I) \w+) (?:the )?{re.escape(named)}\b(?!')"
    )
    describes = f"the {named} " in query.question and (named[0].isupper() or not typed)  # as in "the Elm flat"
    question = re.sub(other_side, r"\1", query.question) if len(files) == 1 and not describes else query.question
    titles = " ".join(shelf.profile(source).title for source in files)
    if describes and len(files) == 1 and named[0].isupper() and named not in titles:  # the judge sees only the title
        question = re.sub(rf"(?<=the ){re.escape(named)} (?=(?:{_PREMISES})\b)", "", question)
    return replace(query, question=question, files=tuple(sorted(files)), named=named)


def _premises(question: str, contracts: Sequence[Profile], shelf: Shelf) -> Iterator[str]:
    """Words such as "the warehouse" or "the Leeds flat", if a lease is known by one and no other file has it."""
    for word in re.findall(r"\b(?:the|our|my) (\w+)", question):
        said = set() if word.lower() in KIND_OF else set(content_terms(word.lower()))
        named = {each.source for each in contracts if "lease" in each.kinds and said & _known_by(each, word)}
        if named and _files_with(word, shelf) <= named:
            yield word


def _known_by(lease: Profile, word: str) -> frozenset[str]:
    return lease.names | lease.proper_names if word[0].isupper() else lease.names


def _files_with(name: str, shelf: Shelf) -> set[str]:
    """None at all if there are too many to count."""
    hits, said = shelf.index.by_keywords(name, HITS, shelf.chosen), set(content_terms(name.lower()))
    having = {hit["source"] for hit in hits if said.issubset(terms(searchable_text(hit)))}
    return having if len(hits) < HITS else set()


def _as_typed(party: str, question: str) -> str:
    """The words of the question that name the party: all of its name, "the" and its role, or a capitalised part."""
    words = [word for word in party.split() if word.lower() not in KIND_OF and content_terms(word)]
    whole = re.escape(party) if " " in party else rf"the (?:\w+ing )?{re.escape(party)}"
    if found := re.search(rf"\b{whole}\b", question, re.I):
        return found[0][-len(party) :] if words else ""
    return " ".join(word for word in words if word[0].isupper() and re.search(rf" {re.escape(word)}s?\b", question))
