"""Filling in what a follow-up depends on. Whether that fits better than the bare question is for search to say."""

import re
from dataclasses import replace
from typing import NamedTuple

from quoth.index.terms import content_terms
from quoth.questions.names import names_in, sure_names_in
from quoth.questions.query import Query
from quoth.questions.references import KIND_OF
from quoth.questions.wants import with_wants

MOST_TOPIC_WORDS = 6

_PRONOUN = r"\b(?:it|they|them|he|him|she|(?P<owner>its|their|his|her))\b(?!')"
_POINTING = r"\b(?:this|these|those|ones?|(?:there|that)(?=\W{0,3}$)|(?:is|was|does|about|of|for|with) that)\b"
_EMPTY_IT = r"\b(?:is|was) it \w+ (?:to|that)\b|\bit (?:take|cost)s? to\b"  # "is it safe to": "it" names nothing
_CONTINUING = r"(?:and|but|also|then|so|what about|how about)\b"
_PREPOSITION = r"for|in|with|on|at|to|of"
_ELLIPSIS = (
    rf"(?:and |but )?(?:what about|how about|and) (?:(?P<preposition>{_PREPOSITION}) )?(?:the )?(?P<rest>[^?]+)\??"
)


class Earlier(NamedTuple):
    """The turn, or the part of this message, that came before."""

    query: Query
    answer: str = ""
    refused: bool = False


def is_follow_up(question: str) -> bool:
    """Whether the wording itself points back: a pronoun with no name before it, or an opening such as "and"."""
    pointer = re.search(f"{_PRONOUN}|{_POINTING}", question, re.I)
    unexplained = pointer is not None and not sure_names_in(question[: pointer.start()])
    return unexplained or bool(re.match(_CONTINUING, question, re.I)) or not content_terms(question)


def has_pronoun(question: str) -> bool:
    """Whether it has a pronoun that stands for something."""
    return bool(re.search(_PRONOUN, question, re.I)) and not re.search(_EMPTY_IT, question, re.I)


def with_other_subject(query: Query, earlier: Earlier) -> Query | None:
    """Turn "and the Perch?", after "How heavy is the Roost?", into "How heavy is the Perch?"."""
    short = re.fullmatch(_ELLIPSIS, query.question, re.I)
    if not short or re.search(_PRONOUN, short["rest"], re.I) or with_wants(Query(short["rest"])).wants != "look-up":
        return None
    new, before = short["rest"].strip(" ."), earlier.query.question
    if not (old := _counterpart(new, short["preposition"], earlier)):
        return None
    start = before.lower().rindex(old.lower())
    question = f"{before[:start]}{new}{before[start + len(old) :]}"
    return with_wants(replace(earlier.query, question=question, typed=query.typed).scoped_like(query, wholly=True))


def in_context(query: Query, earlier: Earlier) -> Query | None:
    """The query with the earlier topic in it; None if it names that topic already."""
    question = query.question
    pronoun = re.search(_PRONOUN, question, re.I)
    topic = (_named_in_answer(earlier, pronoun[0].lower()) if pronoun else None) or _topic(earlier)
    if set(content_terms(topic)) <= set(content_terms(query.text)):
        return None
    if pronoun and is_follow_up(question) and has_pronoun(question):
        filled = f"{topic}'s" if pronoun["owner"] else topic
        question = f"{question[: pronoun.start()]}{filled}{question[pronoun.end() :]}"
        return with_wants(replace(query, question=re.sub(r"^(?:and|but) (?:what about )?", "", question, flags=re.I)))
    return replace(query, topic=topic)


def _counterpart(new: str, preposition: str | None, earlier: Earlier) -> str | None:
    """The words of the earlier question that are of a kind with the new ones."""
    before = earlier.query.question
    if re.fullmatch(r"[\d.]+", new):
        alike = [number for number in re.findall(r"\b\d+(?:\.\d+)*\b", before) if len(number) == len(new)]
        return alike[-1] if alike else None
    *qualifiers, head = new.split() or [""]
    if qualifiers and (same_head := re.search(rf"(?<!\S)\S+ {re.escape(head)}\b", before, re.I)):
        return same_head[0]
    if (names := _names(earlier)) and (names_in(new) == [new] or not (qualifiers or sure_names_in(before))):
        return names[-1].split()[-1] if not qualifiers and len(names[-1].split()) == 2 and preposition else names[-1]
    ending = re.search(rf"\b{preposition} (?:the )?([\w -]{{1,40}})\W?$", before, re.I) if preposition else None
    return ending[1] if ending else None


def _names(earlier: Earlier) -> list[str]:
    """The names in the earlier question. One typed without capitals is known by those in its answer."""
    typed = earlier.query.question
    echoed = [word for name in sure_names_in(earlier.answer) for word in (name, name.split()[-1])]
    return sure_names_in(typed) or [name for name in echoed if re.search(rf"\b{re.escape(name)}\b", typed, re.I)][:1]


def _topic(earlier: Earlier) -> str:
    """What the earlier turn carried, or else its names, or else what it speaks of."""
    query = earlier.query
    about = re.search(r"\b(?:say|said|decided?|discussed) about (.+)", query.question, re.I)
    named_subject = query.news_of or (query.subject if query.wants == "mentions" else "") or (about and about[1])
    if named_subject:
        return query.topic or " ".join(named_subject.strip("?.! ").split()[-MOST_TOPIC_WORDS:])
    if query.has_own_scope:  # the documents carry over by themselves
        if query.wants in ("overview", "attendees"):
            return ""
        question = query.question.replace(query.named, "")
        question = re.sub(rf"(?i)\b(?:of |in |at )?the (?:{'|'.join(KIND_OF)})\b", "", question)
        earlier = earlier._replace(query=replace(query, question=question))
    words = " ".join(_names(earlier)).split() or spoken_of(earlier.query.question)
    return earlier.query.topic or " ".join(words[-MOST_TOPIC_WORDS:])


def spoken_of(question: str) -> list[str]:
    """Its content words, less those of "how long" and the verb that ends "how does the battery charge"."""
    words = re.sub(r"\bhow (?:long|often|big|far|old|heavy)\b", "", question, flags=re.I).split()
    ends_in_verb = re.search(r"\b(?:does|do|did) (?:(?:the|a|an|my|our) \S+|i|we) \S", question, re.I)
    return [word.strip("?.,!") for word in (words[:-1] if ends_in_verb else words) if content_terms(word)]


def _named_in_answer(earlier: Earlier, pronoun: str) -> str | None:
    """After "who?" or "which?", a pronoun means the answer, unless it fits a name in the question."""
    asked, personal = earlier.query.question, pronoun in ("he", "him", "his", "she", "her")
    if not re.match(r"who\b|which\b", asked, re.I) or (sure_names_in(asked) and not personal):
        return None
    new = [name for name in sure_names_in(earlier.answer) if name.lower() not in asked.lower()]
    return next((name for name in new if " " in name), next(iter(new), None))
