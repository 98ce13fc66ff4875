"""Telling a message's questions from its background and its politeness."""

import re
import unicodedata

from quoth.documents.cutting.sentences import split_sentences
from quoth.index.terms import content_terms

MOST_PARTS = 4

QUESTION_WORD = r"what|whats|who|whom|whose|where|when|why|how|which"
AUXILIARY = (
    r"(?:is|are|am|was|were|do|does|did|can|could|will|would|should|has|have|may|must|shall)(?:n't)?|can't|won't"
)
_ASKS = rf"(?:{QUESTION_WORD}|{AUXILIARY})\b"
SUMMARISE = r"summari[sz]e|sum up|recap"
_REQUEST = rf"(?:list|show|give|explain|describe|{SUMMARISE}|compare|find|name|define|calculate)\b"
_BETWEEN_PARTS = (
    rf"[,;] ?(?:and|also) (?:also )?(?={_ASKS})"
    rf"| and (?=(?:{QUESTION_WORD})\b|(?:{AUXILIARY}) (?:it|they|he|she|there|i|we|you)\b)"
)
_COURTESY = (
    r"yes|no|ok|okay|sure|got it|great|cheers|(?:many )?thank(?:s| you)(?: a lot| in advance| (?:so|very) much)?"
    r"|sorry(?: to bother you)?|excuse me|well|(?:hi|hello|hey)(?: there)?|good (?:morning|afternoon|evening)|please"
    r"|by the way|also|(?:just )?(?:a |one )?(?:(?:quick|last|more|silly) ){0,2}question|just (?:curious|wondering)"
)
# What only wraps a question. What follows it is asked, with or without a question mark.
_WRAPPING = (
    r"(?:(?:can|could|would|will) you (?:please |kindly |possibly )?)?(?:please )?"
    r"(?:(?:tell|remind) me|let me know|(?:do you )(?:happen to )?know|help me (?:understand|find out)"
    r"|i(?:'d| would)? ?(?:like|want|wish|need) to (?:know|ask|find out)|i(?: was|'m| am)? (?:just )?wonder(?:ing)?"
    r"(?: if you (?:could|can) tell me)?|i(?: am|'m) interested in|i meant?),? (?:more )?(?:about )?"
    rf"|(?:(?:can|could|would) you )?(?:please )?(?={_REQUEST})|please "
)
_OPENING = re.compile(
    rf"(?:(?:{_COURTESY})(?:[,.!:]+ | [-–—] |[.!]*$)|(?:hi|hello|hey) (?={_ASKS}))*(?P<wrapping>{_WRAPPING})?", re.I
)
_CLOSING = re.compile(
    r",? (?:please|thanks|thank you)(?=[?.!]{0,3}$)"
    r"|,? ?\b(?:according to|based on|in|from) (?:my|our|the|these|your) (?:notes|documents|docs|files)\b,?",
    re.I,
)


def one_line(message: str) -> str:
    """The message in one Unicode form, with plain apostrophes and no shouting."""
    text = " ".join(unicodedata.normalize("NFC", message).replace("’", "'").split())
    return text.capitalize() if text.isupper() and len(content_terms(text)) > 1 and " " in text else text


def questions_and_background(text: str) -> tuple[list[str], str]:
    """The separate questions in a message, of which most have one, and all else that it says."""
    sentences: list[tuple[int, str]] = []  # each with how plainly it asks, from 0 for not at all
    for sentence in split_sentences(text):
        opening = _OPENING.match(sentence["plain"])
        assert opening is not None
        rest = _CLOSING.sub("", sentence["plain"][opening.end() :]).strip()
        label, colon, after = rest.partition(": ")
        if colon and re.match(_ASKS, after, re.I) and not re.match(_ASKS, label, re.I):
            sentences.append((0, f"{label}:"))
            rest = after
        if any(map(str.isalnum, rest)):
            plainly = rest.endswith(("?", "？")) or _opens_a_question(rest)
            sentences.append((2 if plainly else int(opening["wrapping"] is not None), rest))
    most = max((rank for rank, _ in sentences), default=0)
    asked, told = ([each for rank, each in sentences if (rank == most) == is_asked] for is_asked in (True, False))
    if not most:
        return [" ".join(asked) or text], ""
    parts = [part for question in asked for part in _parts(question)]
    whole = len(parts) > MOST_PARTS or not all(map(content_terms, parts))
    return [" ".join(asked)] if whole else parts, " ".join(told)


def _opens_a_question(sentence: str) -> bool:
    """Whether it asks with no question mark. "When I moved in, it was cold." does not."""
    return bool(re.match(_ASKS, sentence, re.I)) and not re.match(r"(?i)(?:when|where) (?:i|we|my|our|the) ", sentence)


def _parts(question: str) -> list[str]:
    parts = [part.strip() for part in re.split(_BETWEEN_PARTS, question, flags=re.I)]
    if len(parts) == 1 or not all(re.match(_ASKS, part, re.I) and content_terms(part) for part in parts):
        return [question]
    return [part if part.endswith("?") else f"{part}?" for part in parts]
