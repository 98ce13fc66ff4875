"""What "it", "they", "he" or "she" stands for. With no parser, a sentence's subject is what precedes its verb."""

import re
from collections.abc import Sequence

from quoth.index.terms import content_terms

LONGEST_SUBJECT = 9  # words

_PRONOUN = r"\b(?:(?P<alone>it|they|he|she)(?P<clitic>['’](?:s|re|ll|ve))?|(?P<owner>its|their|his|her))\b"
# In "It is forbidden to smoke" and "It was agreed that", it stands for nothing.
_EMPTY = (
    r"it(?:['’]s| is| was| has been| will be) (?:(?:not|also) )?(?:\w+ that|(?:\w+ble|safe|forbidden|illegal|important"
    r"|necessary|best|an offence) to)\b|it (?:takes|seems|appears)\b"
)
_AUXILIARY = (
    r"(?:is|are|was|were|has|have|had|will|would|shall|should|can|cannot|could|may|might|must|do|does|did)(?:n['’]t)?"
)
_DETERMINER = r"(?:the|an?|its|their|his|her|our|your|this|these|all|each|every|no|both|that)"
_PREPOSITION = r"(?:of|in|on|at|for|with|to|from|by|about|under|over|after|before|until|as|than|within|into)"
_PAST = r"\w{2,}ed|won|took|made|gave|got|paid|said|met|left|held|ran|rose|fell|sold|bought|wrote|began|went|came|sent"
_CLITICS = {"s": " is", "re": " are", "ll": " will", "ve": " have"}


def with_referent(claim: str, before: Sequence[str]) -> tuple[str, ...]:
    """The claim with its first pronoun as the subject of an earlier sentence, and then as that sentence's object.

    `before` has the nearest first. The first that has something of the pronoun's number is taken.
    """
    found = re.search(_PRONOUN, claim, re.I)
    opening = claim[: found.start()] if found else ""
    # One that comes after the claim's own subject most likely stands for that.
    follows_a_noun = content_terms(opening) and not re.fullmatch(rf"(?i){_PREPOSITION}\b[^,]*, |\w+, ", opening)
    if not found or follows_a_noun or re.match(_EMPTY, claim[found.start() :], re.I):
        return (claim,)
    pronoun = (found["alone"] or found["owner"]).lower()
    fitting = ([each for each in _things_in(sentence) if _fits(each, pronoun)] for sentence in before)
    referents = next(filter(None, fitting), _things_in(before[0])[:1])
    ending = "'s" if found["owner"] else _CLITICS.get((found["clitic"] or " ")[1:].lower(), "")
    filled = (f"{opening}{_cased(each, opening)}{ending}{claim[found.end() :]}" for each in referents)
    return tuple(dict.fromkeys(filled)) or (claim,)


def _things_in(sentence: str) -> list[str]:
    subject, rest = _subject_and_rest(sentence)
    return [each for each in (subject, _object(rest)) if content_terms(each)]


def _fits(phrase: str, pronoun: str) -> bool:
    head = re.split(rf" {_PREPOSITION} ", phrase)[0]
    if " and " in head or re.search(r"(?:[^su]s|people|staff|children)$", head):
        return pronoun in ("they", "their")
    is_person = head.istitle() or bool(re.search(r"(?:er|or|ant|ident|ist|man|lord|chair)$", head))
    return pronoun in ("it", "its") or (is_person and pronoun in ("he", "she", "his", "her"))


def _subject_and_rest(sentence: str) -> tuple[str, str]:
    is_heading = not sentence.endswith((".", "!"))
    sentence = re.sub(rf"(?i)^(?:(?:{_PREPOSITION}|according|if|when)\b[^,]*|\w+ly), ", "", sentence.rstrip(".!:"))
    words = re.sub(r", (?:who|which|an?|the) [^,]*,", "", sentence).split()
    for at in range(1, min(len(words), LONGEST_SUBJECT + 1)):
        if _is_verb(words, at):
            subject = re.sub(r" (?:also|now|then|still|\w+ly)$", "", " ".join(words[:at]))
            return subject.strip(","), " ".join(words[at + 1 :])
    return (sentence if is_heading and len(words) <= LONGEST_SUBJECT else ""), ""


def _is_verb(words: Sequence[str], at: int) -> bool:
    before, word, after = [*words, "", ""][at - 1 : at + 2]
    if re.fullmatch(_AUXILIARY, word):
        return True
    is_noun = re.fullmatch(rf"(?i){_DETERMINER}|{_PREPOSITION}|and|.*['’]s", before) or re.fullmatch(_AUXILIARY, after)
    if is_noun or not word.islower() or re.fullmatch(rf"{_PREPOSITION}|{_DETERMINER}|and|or", word):
        return False
    if re.fullmatch(_PAST, word) or re.match(rf"(?:{_DETERMINER}|it|them)$|[\d£$€]", after):
        return True
    # "Probes" is a noun in "soil probes cost £20", since a verb follows it.
    return word.endswith("s") and after not in ("of", "and") and not _is_verb(words, at + 1)


def _object(rest: str) -> str:
    """The first noun phrase after the verb."""
    found = re.search(rf"\b(?:the|an?) ((?:(?!(?:{_PREPOSITION}|and|that|which)\b)[\w'’-]+ ?){{1,4}})", rest)
    return f"the {found[1].strip()}" if found else ""


def _cased(phrase: str, opening: str) -> str:
    """ "A lease" is "the lease" when it is spoken of again."""
    phrase = re.sub(r"^(?:The|An?) ", "the ", phrase)
    return phrase if opening else f"{phrase[0].upper()}{phrase[1:]}"
