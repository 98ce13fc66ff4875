"""Pairs that differ from a true one in a single party, name, year or number: the stuff of sure and wrong answers."""

import random
import re
from collections.abc import Sequence

from training.groups import Group, Pair

PARTIES = (
    ("landlord", "tenant"),
    ("employer", "employee"),
    ("buyer", "seller"),
    ("supplier", "customer"),
    ("lender", "borrower"),
    ("contractor", "client"),
    ("licensor", "licensee"),
)
OTHER_PARTY = {**dict(PARTIES), **{second: first for first, second in PARTIES}}
_NAME = r"(?<=[a-z,] )[A-Z][a-z]{3,}\b"  # of a person, a product, a month or a document
_OPEN_QUESTION = r"(?i)\b(?:what|when|who|which|where|why|how)\b[^.]*$"


def names_in(groups: Sequence[Group]) -> list[str]:
    """Capitalised words of the questions that are never written in lower case there."""
    questions = " ".join(group["question"] for group in groups)
    words = set(re.findall(r"\w+", questions))
    return sorted({name for name in re.findall(_NAME, questions) if name.lower() not in words})


def swapped(question: str, pair: Pair, names: Sequence[str], chance: random.Random) -> Pair | None:
    """`pair` with something changed that the question asks about, so that it no longer answers. None if nothing is."""
    # To "Is the rent 900?", a rent of 950 is still an answer.
    if not re.search(_OPEN_QUESTION, question):
        return None
    marked = (sentence for sentence, mark in zip(pair["sentences"], pair["marks"], strict=True) if mark)
    answer = set(re.findall(r"\w+", " ".join([pair["context"], *marked]).lower()))
    changes = [change for change in _changes(question, answer, names, chance) if next(iter(change)) in answer]
    if not changes:
        return None
    change = chance.choice(changes)
    return {
        **pair,
        "context": _changed(pair["context"], change),
        "sentences": [_changed(sentence, change) for sentence in pair["sentences"]],
        "answers": False,
        "marks": [False] * len(pair["marks"]),
    }


def _changes(question: str, answer: set[str], names: Sequence[str], chance: random.Random) -> list[dict[str, str]]:
    """Each maps a word of the question, in lower case, to what takes its place."""
    words = re.findall(r"\w+", question.lower())
    parties = [word for word in words if word in OTHER_PARTY and OTHER_PARTY[word] not in {*words, *answer}]
    changes = [{party: OTHER_PARTY[party], OTHER_PARTY[party]: party} for party in parties]
    for number in re.findall(r"(?<![\d.,])[1-9]\d{0,3}(?![\d.,]\d)\b", question):
        changes.append({number: str(int(number) + chance.choice([1, 2, 3] if int(number) < 4 else [-2, -1, 1, 2]))})
    for name in re.findall(_NAME, question):
        if name in names and (other := chance.choice(names).lower()) not in words:
            changes.append({name.lower(): other})
    return changes


def _changed(text: str, change: dict[str, str]) -> str:
    def replaced(word: re.Match[str]) -> str:
        if (new := change.get(word[0].lower())) is None:
            return word[0]
        return new.capitalize() if word[0][0].isupper() else new

    return re.sub(r"\w+", replaced, text)
