"""Turning a question about several documents into one that is put to each of them."""

import re
from dataclasses import replace

from quoth.questions.query import Query
from quoth.questions.references import PERIODS, Reference, without_phrase
from quoth.questions.wants import MENTIONING, with_wants

_SINGULAR = {"are": "is", "is": "is", "were": "was", "was": "was", "can": "can", "will": "will", "must": "must"}
_OVER_ALL = r"\b(?:total|sum(?! up)|average|mean|combined|altogether|highest|lowest)\b"
_EXTREME = r"\b(?:highest|lowest|largest|smallest|biggest|cheapest|dearest|most expensive)\b"
_SHOW_ME = r"^(?:show|give|list|tell)(?: me)? (the (?!summary|overview).+?)\W*$"  # the judge learnt from questions
_CAME_UP = r"(?:was|is|were|are|does|do|did) (.+) (?:discussed|mentioned|raised|brought up|come up|appear)"
_ATTENDED = r"(?:did|has|was|were) (.+?) (?:attend(?:ed)?|(?:go|come|been) to|(?:present )?(?:at|in))"
_THERE = r"(?:are|were) (?:there|held)|(?:do|did) (?:i|we|you) (?:have|hold)|have there been|have we had"
# "How many meetings must we hold?" and "Which documents do I need?" are not about these files.
_OWN_SUBJECT = (
    r"(?:do|does|did|can|could|must|should|may|will|would|shall|have|has|am|are) (?:i|we|you|a|an|the|my|our)\b"
)


def put_to_each(query: Query, reference: Reference) -> Query | None:
    """The query for any one of its files; None if the wording is not about the files after all."""
    before, after = query.question[: reference.start], query.question[reference.end :]
    is_period = reference.noun in PERIODS
    one, rest = "the notes" if is_period else f"the {reference.noun}", after.strip("?.! ")
    across = reference.quantifier
    if reference.kind == "document" and query.wants in ("mentions", "documents") and across != "count":
        return None  # those go through every file as it is
    if re.search(_OVER_ALL, before, re.I) and re.match(r"(?i)all|both", query.question[reference.start :]):
        return None  # one figure is wanted, and tables give that
    if across == "which" and re.search(_EXTREME, rest, re.I):
        return None  # no document can say so of itself
    if across == "each":
        shorter = without_phrase(query.question, reference.start, reference.end)
        if is_period and not shorter and not rest and before.endswith("there "):
            shorter = f"{before.rstrip()}?"
        question = re.sub(_SHOW_ME, r"What is \1?", shorter or f"{before}{one}{after}", flags=re.I)
        single = with_wants(replace(query, question=question, across=across))
        # "How do I name each file?" is about files, but not about these.
        return None if reference.kind == "document" and single.wants == "procedure" else single
    if subject := re.fullmatch(rf"(?:{MENTIONING}) (.+)|{_CAME_UP}", rest, re.I):
        return replace(query, wants="mentions", subject=(subject[1] or subject[2]).strip("\"“”`' "), across=across)
    if reference.kind in ("meeting", "notes") and (person := re.fullmatch(_ATTENDED, rest, re.I)):
        return replace(query, wants="attendance", subject=person[1], across=across)
    if re.fullmatch(rf"(?:{_THERE})", rest, re.I):
        return replace(query, wants="documents", across=across)
    if not rest or (re.match(_OWN_SUBJECT, rest, re.I) and across == "count" and not rest.lower().startswith("did")):
        return None
    if reference.kind == "document" and (re.match(_OWN_SUBJECT, rest, re.I) or rest.split()[0].lower() in _SINGULAR):
        return None
    return replace(with_wants(replace(query, question=_as_yes_or_no(before, one, rest))), across=across)


def _as_yes_or_no(before: str, one: str, rest: str) -> str:
    """ "Which leases allow pets?" is, for each lease, "Does the lease allow pets?"."""
    first, _, others = rest.partition(" ")
    if preposition := re.search(r"\b(in|at|under) $", before, re.I):
        return f"{rest[0].upper()}{rest[1:]} {preposition[1].lower()} {one}?"
    if first.lower() in ("do", "does", "did"):
        return f"{rest.capitalize()}?" if re.match(_OWN_SUBJECT, rest, re.I) else f"Does {one} {others}?"
    if first.lower() in _SINGULAR:
        return f"{_SINGULAR[first.lower()].capitalize()} {one} {others}?"
    return f"Does {one} {'have' if first.lower() == 'has' else first} {others}".strip() + "?"
