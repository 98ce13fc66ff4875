"""Reading a question about figures: what is to be done, with what, and for which periods."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from quoth.number_words import UP_TO_TWELVE
from quoth.tables.amounts import Amount, read_amount
from quoth.tables.labels import terms_of
from quoth.tables.periods import RANGE, Mention, Period, mentions, without

LONGEST_QUESTION = 400  # characters; the ways to cut one into items grow with its square

_MOVES = r"(?:chang(?:e[ds]?|ing)|(?:in|de)crease[ds]?|grow(?:th|n)?|grew|decline[ds]?|rise|rose|fall|fell|drop)"
_PERCENT = r"(?:\bper ?cent(?:age)?\b|%)"
_MORE = r"(?:more|higher|greater|larger|bigger|longer|heavier|older)"
_LESS = r"(?:less|fewer|lower|smaller|shorter|lighter|cheaper|younger)"
_MOST = r"(?:most|highest|greatest|largest|biggest|longest|heaviest|oldest|max(?:imum)?)"
_LEAST = r"(?:least|fewest|lowest|smallest|shortest|lightest|cheapest|youngest|min(?:imum)?)"
_LIMIT = r"[$€£]?-?\d(?:[\d,.]{0,20}\d)?(?: ?%| (?:thousand|million|billion)s?)?"
_BOUND = re.compile(
    rf"\b(?:(?P<over>{_MORE} than|above|over|exceed(?:s|ed|ing)?)|(?P<under>{_LESS} than|below|under)"
    rf"|(?P<least>at least)|(?P<most>at most|no more than)|(?P<between>between (?P<low>{_LIMIT}) and)) ?(?P<n>{_LIMIT})"
    rf"|(?<!\S)(?P<limit>{_LIMIT}) or (?:(?P<up>{_MORE}|above|over)|{_LESS}|below|under)\b",
    re.IGNORECASE,
)
# The first "between" after one of these names the two things compared, and is no limit.
_COMPARING = re.compile(rf"\b(?:differences?|differ|gap|ratio|{_MOVES})\b(?:(?!between).)*$", re.IGNORECASE)
_LAST_YEARS = re.compile(
    rf"\b(?:last|past|latest|the) (\d|{'|'.join(UP_TO_TWELVE)})[- ](?:fiscal )?years?\b", re.IGNORECASE
)
# The words that call for each operation. A question may hold several: "the change in the average".
_CUES = {
    name: re.compile(pattern, re.IGNORECASE)
    for name, pattern in {
        "relative": rf"(?:{_PERCENT}|\brelative)(?: of(?: the)?)?(?= \(?(?:{_MOVES}|difference|{_MORE}|{_LESS})\b)"
        rf"|(?:\b(?:by (?:what|how (?:many|much))|in(?: terms of)?|as a) |\(){_PERCENT}(?! of| point)"
        rf"|(?<=growth )rate\b|(?:what|how many) {_PERCENT}(?= (?:did|has|have)\b)",
        "change": rf"\b(?:{_MOVES}|year[- ](?:on|over)[- ]year|(?:go|went) (?:up|down))\b",
        "difference": rf"\b(?:differences?|differ|gap)\b|(?:(?<=much )|(?<=many ))(?:{_MORE}|{_LESS})\b",
        "remainder": r"\b(?:excluding|without|minus)\b",
        "average": r"\b(?:average|(?<=the )mean)\b",
        "ratio": r"\bratio\b|\bdivided\b",
        "share": rf"{_PERCENT}|\b(?:proportion|fraction|portion)\b|\b(?:what|the|a) share(?= of)",
        "sum": r"\b(?:sum|combined|altogether|together|in all|in total|add up|plus)\b",
        "count": r"\bhow many\b|^count\b|\bcount of\b",
        "highest": rf"(?<!much )(?<!many )\b(?:{_MOST}|{_MORE})\b",
        "lowest": rf"(?<!much )(?<!many )\b(?:{_LEAST}|{_LESS})\b",
    }.items()
}
_WANTS_WORDS = re.compile(
    r"^(?:why|explain|describe|define|how (?:is|are|was|were|do|does|can|to|should)|is|are|does|do|can|should|will)\b"
    r"|\b(?:reasons?|caus(?:e[ds]?|ing)|led to|drove|driv(?:en|ers?)|purpose|definition|defined|meant|meaning)\b"
    r"|\b(?:consist|consists|comprised?|composed|made up) of\W*$|\b(?:due|refers?|relates?|attribut\w+) to\W*$"
    r"|^what (?:does|do|did) .* (?:mean|include|represent|comprise|contain|show|do)\W*$",
    re.IGNORECASE,
)
_ASKS_WHEN = re.compile(r"\b(?:which|what|many)(?: \w+){0,2}? (year|quarter|month|period|date|day)s?\b|^when\b", re.I)
_QUANTITY = re.compile("heav|light|cheap|old|young", re.IGNORECASE)
_MOST_CUTS = 8
_LONGEST_RANGE = 50  # years


@dataclass(frozen=True)
class Phrase:
    """A question or a part of one, without the words that call for an operation."""

    text: str
    names: frozenset[str] = frozenset()  # terms of a table's labels, which date nothing there: "notes due 2031"

    @cached_property
    def dates(self) -> list[Mention]:
        """The periods that it names, and where."""

        def masked(word: re.Match[str]) -> str:
            return "~" * len(word[0]) if self.names.intersection(terms_of(word[0])) else word[0]

        return mentions(re.sub(r"\b\w{3,}", masked, self.text) if self.names else self.text)

    @cached_property
    def terms(self) -> tuple[str, ...]:
        """Its words, less its periods."""
        return terms_of(without(self.text, self.dates))

    @cached_property
    def periods(self) -> list[Period]:
        """The periods that it names, each once."""
        return list(dict.fromkeys(date.period for date in self.dates))

    @cached_property
    def is_range(self) -> bool:
        """Whether its periods are the ends of a range, such as "2021 to 2024"."""
        if len(self.dates) != 2:
            return False
        first, last = self.dates
        return "between" in self.text[: first.start].lower() or bool(RANGE.fullmatch(self.text[first.end : last.start]))

    @cached_property
    def span(self) -> list[Period]:
        """Its periods in order, with those between the ends of a range."""
        ends = sorted(self.periods, key=lambda period: period.end)
        return [ends[0], *_between(*ends), ends[1]] if self.is_range and ends[1:] else ends

    def splits(self, connector: re.Pattern[str]) -> list[tuple["Phrase", "Phrase"]]:
        """Each way to cut it in two at a connecting word, such that both sides name something."""
        cuts = connector.finditer(without(self.text, self.dates, "\0"))
        sides = [
            (Phrase(self.text[: cut.start()], self.names), Phrase(self.text[cut.end() :], self.names)) for cut in cuts
        ]
        return [(left, right) for left, right in sides if left.terms and right.terms][:_MOST_CUTS]


class Bound(NamedTuple):
    """A limit on a figure, such as "at least 5"."""

    way: int  # 1 if the figure must be above the limit, -1 if below
    limit: Amount
    or_equal: bool
    said: re.Match[str]

    def admits(self, value: Decimal) -> bool:
        """Whether a figure passes."""
        gap = self.way * (value - self.limit.size)
        return gap > 0 or (self.or_equal and not gap)


@dataclass(frozen=True)
class TableRequest:
    """What a question asks of a table: its operations, its limits on figures, and the words that are left."""

    question: str
    cues: dict[str, str]  # the words that call for each operation
    bounds: tuple[Bound, ...]
    last_years: int  # 3 in "over the last three years"
    phrase: Phrase

    def says(self, pattern: str) -> bool:
        """Whether the question holds these words."""
        return bool(re.search(pattern, self.question, re.IGNORECASE))

    @property
    def asks_when(self) -> str:
        """The kind of period that is asked for, such as "year", if one is."""
        return (asked[1] or "date").lower() if (asked := _ASKS_WHEN.search(self.question)) else ""

    @property
    def calculates(self) -> bool:
        """Whether it may ask for more than a cell."""
        return bool(self.cues or self.bounds) or self.says(r"\btotal\b|\bhow much\b|\bnumber of\b")


def wants_words(question: str) -> bool:
    """Whether it asks for an explanation, which no cell holds."""
    return bool(_WANTS_WORDS.search(question))


def read_request(question: str, label_pairs: Collection[tuple[str, str]] = ()) -> TableRequest:
    """Find the cues. One that is part of a label, like "average" in "weighted average price", is only a word."""
    last_years = _LAST_YEARS.search(question)
    rest = _blanked(question, last_years) if last_years else question
    bounds: list[Bound] = []
    for said in _BOUND.finditer(rest):
        if not _in_label(said, label_pairs) and (new := list(_bounds(said))):
            bounds += new
            rest = _blanked(rest, said)
    cues: dict[str, str] = {}
    for name, pattern in _CUES.items():
        for cue in pattern.finditer(question):
            if rest[cue.start() : cue.end()] == cue[0] and not _in_label(cue, label_pairs):
                cues.setdefault(name, cue[0].lower())
                # These words go on to connect two sides, or to name a column: "cheapest" means the price.
                rest = rest if name == "remainder" or _QUANTITY.match(cue[0]) else _blanked(rest, cue)
    return TableRequest(question, cues, tuple(bounds), whole_number(last_years[1]) if last_years else 0, Phrase(rest))


def whole_number(word: str) -> int:
    """A small number in digits or words; 0 for anything else."""
    return int(word) if word.isdecimal() and len(word) < 7 else UP_TO_TWELVE.get(word, 0)


def _bounds(said: re.Match[str]) -> Iterator[Bound]:
    text = said["n"] or said["limit"]
    is_year = mentions(text) and not said[0].lower().count("than")  # "over 2024", "between 2023 and 2025"
    names_two = said["between"] and _COMPARING.search(said.string[: said.start()])
    if not (is_year or names_two) and (limit := read_amount(text)):
        way = 1 if said["over"] or said["least"] or said["up"] else -1
        yield Bound(way, limit, not (said["over"] or said["under"]), said)
        if low := read_amount(said["low"] or ""):
            yield Bound(1, low, True, said)


def _blanked(text: str, part: re.Match[str]) -> str:
    return text[: part.start()] + " " * len(part[0]) + text[part.end() :]


def _in_label(cue: re.Match[str], pairs: Collection[tuple[str, str]]) -> bool:
    own = terms_of(cue[0]) if pairs else ()
    around = [*terms_of(cue.string[: cue.start()])[-1:], *own, *terms_of(cue.string[cue.end() :])[:1]] if own else []
    return any(pair in pairs and pair != ("percent", "chang") for pair in pairwise(around))


def _between(first: Period, last: Period) -> list[Period]:
    if first.day or last.day or last.year - first.year > _LONGEST_RANGE:
        return []
    years = range(first.year, last.year + 1)
    if first.month and last.month:
        steps = [Period(year, month=month) for year in years for month in range(1, 13)]
    elif first.quarter and last.quarter:
        steps = [Period(year, quarter) for year in years for quarter in range(1, 5)]
    else:
        steps = [Period(year) for year in years[1:-1]]
    return [step for step in steps if first.end < step.end < last.end]
