"""Filling in what a follow-up leans on. Whether the result fits better than the bare question is for search to say."""

import re
from typing import NamedTuple

from quoth.index.terms import content_terms
from quoth.questions.wording import names_in

MOST_TOPIC_WORDS = 6

_PRONOUN = r"\b(?:it|they|them|he|him|she|(?P<owner>its|their|his|her))\b(?!')"
_POINTING = r"\b(?:this|these|those|ones?|there(?=\W*$)|that(?=\W*$)|(?:is|was|does|about|of|for|with) that)\b"
_EMPTY_IT = r"\b(?:is|was) it \w+ (?:to|that)\b|\bit (?:take|cost)s? to\b"  # "is it safe to": "it" names nothing
_CONTINUING = r"(?:and|but|also|then|so|what about|how about)\b"
_ELLIPSIS = r"(?:and |but )?(?:what about|how about|and) (?:for |in |with )?(?:the )?(?P<rest>[^?]+)\??"


class Earlier(NamedTuple):
    """The turn, or the part of this question, that came before."""

    query: str
    answer: str = ""


def is_follow_up(question: str) -> bool:
    """Whether the wording itself points back: a pronoun with no name before it, or an opening such as "and"."""
    pointer = re.search(f"{_PRONOUN}|{_POINTING}", question, re.I)
    unexplained = pointer is not None and not _names_after_first_word(question[: pointer.start()])
    return unexplained or bool(re.match(_CONTINUING, question, re.I)) or not content_terms(question)


def has_pronoun(question: str) -> bool:
    """Whether it has a pronoun that stands for something."""
    return bool(re.search(_PRONOUN, question, re.I)) and not re.search(_EMPTY_IT, question, re.I)


def in_context(question: str, earlier: Earlier) -> str | None:
    """The question with the earlier topic in it; None if it names that topic already."""
    if swapped := _with_other_subject(question, earlier.query):
        return swapped
    pronoun = re.search(_PRONOUN, question, re.I)
    topic = (_named_in_answer(earlier, pronoun[0].lower()) if pronoun else None) or _topic(earlier)
    if set(content_terms(topic)) <= set(content_terms(question)):
        return None
    if pronoun and is_follow_up(question) and has_pronoun(question):
        filled = f"{topic}'s" if pronoun["owner"] else topic
        resolved = f"{question[: pronoun.start()]}{filled}{question[pronoun.end() :]}"
        return re.sub(r"^(?:and|but)\s+(?:what about )?", "", resolved, flags=re.I)
    return f"{topic}: {question}"


def _with_other_subject(question: str, before: str) -> str | None:
    """Turn "and the Perch?", after "How heavy is the Roost?", into "How heavy is the Perch?"."""
    short, subjects = re.fullmatch(_ELLIPSIS, question, re.I), _names_after_first_word(before)
    if not (short and subjects):
        return None
    rest = short["rest"].strip()
    if re.fullmatch(r"\d{4}", rest) and re.search(r"\b\d{4}\b", before):
        return re.sub(r"\b\d{4}\b", rest, before, count=1)
    return before.replace(subjects[-1], rest) if names_in(rest) == [rest] else None


def _topic(earlier: Earlier) -> str:
    """The names in the earlier query, however they were typed, or failing that what it speaks of."""
    if ": " in earlier.query:  # itself a follow-up, so the topic stands in front
        return earlier.query.partition(": ")[0]
    typed = earlier.query.lower()
    echoed = [name for name in _names_after_first_word(earlier.answer) if name.lower() in typed]
    names = _names_after_first_word(earlier.query) or echoed
    return " ".join((" ".join(names).split() or _spoken_of(earlier.query))[-MOST_TOPIC_WORDS:])


def _spoken_of(query: str) -> list[str]:
    """Its content words, less those of "how long" and the verb that ends "how does the battery charge"."""
    query = re.sub(r"\b(?:does|do|did) ((?:the|a|an|my|our) .+) \w+\W*$", r"\1", query, flags=re.I)
    query = re.sub(r"\bhow (?:long|often|big|far|old)\b", "", query, flags=re.I)
    return [word.strip("?.,!") for word in query.split() if content_terms(word)]


def _named_in_answer(earlier: Earlier, pronoun: str) -> str | None:
    """After "who?" or "which?", a pronoun means the answer, unless it fits a name in the question."""
    personal = pronoun in ("he", "him", "his", "she", "her")
    if not re.match(r"who\b|which\b", earlier.query, re.I) or (_names_after_first_word(earlier.query) and not personal):
        return None
    new = [name for name in _names_after_first_word(earlier.answer) if name.lower() not in earlier.query.lower()]
    return next((name for name in new if " " in name), next(iter(new), None))


def _names_after_first_word(text: str) -> list[str]:
    # A capital on the first word says nothing, unless the next word has one too.
    return [name for name in names_in(text) if " " in name or not text.startswith(name)]
