"""Reading a question about figures: what is to be done, with what, and for which periods."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from quoth.tables.labels import alike, terms_of
from quoth.tables.periods import RANGE, Mention, Period, mentions, without

_MOVES = r"(?:chang(?:e[ds]?|ing)|increase[ds]?|decrease[ds]?|grow(?:th|n)?|grew|decline[ds]?|rise|rose|fall|fell|drop)"
_PERCENT = r"(?:\bper ?cent(?:age)?\b|%)"
_MORE = r"(?:more|higher|greater|larger|bigger|longer|heavier|older|above|over|exceed(?:s|ed|ing)?)"
_LESS = r"(?:less|fewer|lower|smaller|shorter|lighter|cheaper|younger|below|under)"
_MOST = r"(?:most|highest|greatest|largest|biggest|longest|heaviest|oldest|best|top|peak)"
_LEAST = r"(?:least|fewest|lowest|smallest|shortest|lightest|cheapest|youngest|worst)"
COUNT_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
COUNT = rf"(\d{{1,3}}|{'|'.join(COUNT_WORDS)})"
LAST_YEARS = re.compile(rf"\b(?:last|past|latest|over|the) {COUNT}[- ](?:fiscal )?years?\b", re.IGNORECASE)

# The words that call for each operation. A question may hold several: "the change in the average".
_CUES = {
    name: re.compile(pattern, re.IGNORECASE)
    for name, pattern in {
        "bound": rf"\b(?:(?P<more>{_MORE}|at least)|{_LESS}|at most)(?: than)? ?(?P<limit>[$€£]?-?\d[\d,.]*"
        r"(?: ?%| (?:thousand|million|billion)s?)?)",
        "relative": rf"(?:{_PERCENT}|\brelative)(?: of(?: the)?)?(?= \(?(?:{_MOVES}|difference|{_MORE}|{_LESS})\b)"
        rf"|(?:\b(?:by (?:what|how (?:many|much))|in(?: terms of)?|as a) |\(){_PERCENT}(?! of| point)"
        rf"|(?<=growth )rate\b|\brate(?= of {_MOVES})|(?:what|how many) {_PERCENT}(?= (?:did|has|have)\b)",
        "change": rf"\b(?:{_MOVES}|movement|year[- ](?:on|over)[- ]year|yoy)\b",
        "difference": rf"\b(?:differen(?:ce|t)s?|differ|gap|variance)\b|(?<=much )(?:{_MORE}|{_LESS})\b"
        rf"|(?<=many )(?:{_MORE}|{_LESS})\b|(?<=how much )(?=.*\b(?:exceed|than)\b)",
        "remainder": r"\b(?:excluding|without|minus)\b",
        "average": r"\b(?:average|(?<=the )mean)\b",
        "ratio": r"\bratio\b|\bhow many times\b|\bdivided\b",
        "share": rf"{_PERCENT}|\b(?:proportion|fraction|portion)\b"
        r"|(?:(?<=what )|(?<=the )|(?<=a )|(?<='s ))share(?= of)",
        "sum": r"\b(?:sum|combined|altogether|together|in all|in total|add up|plus|cumulative)\b",
        "most": rf"\b(?:{_MOST}|{_MORE}(?<!over)(?<!above))\b",
        "least": rf"\b(?:{_LEAST}|{_LESS}(?<!under)(?<!below))\b",
    }.items()
}
_WANTS_WORDS = re.compile(
    r"(?:^|, )(?:why|explain|describe|define|how (?:is|are|was|were|do|does|can|to|should)\b)"
    r"|(?:^|, )(?:is|are|does|do|can(?! you)|should|will)\b"
    r"|\b(?:reasons?|caus(?:e[ds]?|ing)|led to|drove|driv(?:en|ers?)|purpose|definition|defined|meant|meaning)\b"
    r"|\b(?:consists?|consisted|comprised?|composed|made up) of\W*$|\b(?:due|refers?|relates?|attribut\w+) to\W*$"
    r"|^what (?:does|do|did) .* (?:mean|include|represent|comprise|contain|show|do)\W*$|\bincluded (?:in|under)\b",
    re.IGNORECASE,
)
_ASKS_WHEN = re.compile(r"\b(?:which|what)(?: \w+){0,2}? (?:year|quarter|month|period|date|day|fy)s?\b|^when\b", re.I)
_PART_OF_CUE = re.compile(r"\b(?:net|total|overall)(?= {4})|(?<=the )total(?= of .* and )", re.I)  # "net change"
_COMPARATIVES = set(terms_of(re.sub(r"\W", " ", f"{_MORE} {_LESS} {_MOST} {_LEAST} excluding without minus plus")))
_LONGEST_RANGE = 50


@dataclass(frozen=True)
class Phrase:
    """A question or a part of one, without the words that call for an operation."""

    text: str

    @cached_property
    def dates(self) -> list[Mention]:
        """The periods that it names, and where."""
        return mentions(self.text)

    @cached_property
    def terms(self) -> tuple[str, ...]:
        """Its words, less its periods."""
        return terms_of(without(self.text, self.dates))

    @cached_property
    def periods(self) -> list[Period]:
        """The periods that it names, each once."""
        return list(dict.fromkeys(date.period for date in self.dates))

    @cached_property
    def span(self) -> list[Period]:
        """Its periods, with those between the ends of a range such as "2021 to 2024"."""
        periods = list(self.periods)
        for first, last in pairwise(self.dates):
            between = len(self.dates) == 2 and re.search(r"\bbetween\b", self.text[: first.start], re.IGNORECASE)
            if between or RANGE.fullmatch(self.text[first.end : last.start]):
                periods += _between(*sorted((first.period, last.period), key=lambda period: period.order))
        return sorted(set(periods), key=lambda period: period.order)

    def splits(self, connector: re.Pattern[str]) -> list[tuple["Phrase", str, "Phrase"]]:
        """Each way to cut it in two at a connecting word, such that both sides name something."""
        cuts = connector.finditer(without(self.text, self.dates, "\0"))
        sides = [(Phrase(self.text[: cut.start()]), cut[0], Phrase(self.text[cut.end() :])) for cut in cuts]
        return [(left, word, right) for left, word, right in sides if left.terms and right.terms]


@dataclass(frozen=True)
class Request:
    """A question, read."""

    question: str
    cues: dict[str, re.Match[str]]  # by the name of the operation
    phrase: Phrase
    file_named: bool = False  # the user said which file to look in

    def says(self, pattern: str) -> bool:
        """Whether the question holds these words."""
        return bool(re.search(pattern, self.question, re.IGNORECASE))

    @property
    def asks_when(self) -> bool:
        """Whether the answer is a period."""
        return bool(_ASKS_WHEN.search(self.question))


def wants_words(question: str) -> bool:
    """Whether it asks for an explanation, which no cell holds."""
    return bool(_WANTS_WORDS.search(question))


def read_request(question: str, file_named: bool, label_pairs: Collection[tuple[str, str]] = ()) -> Request:
    """Find the cues. One that is part of a label, like "average" in "weighted average price", is only a word."""
    cues: dict[str, re.Match[str]] = {}
    rest = question
    for name, pattern in _CUES.items():
        for cue in pattern.finditer(question):
            taken = rest[cue.start() : cue.end()] != cue[0]
            if taken or (name == "bound" and mentions(cue["limit"])) or _in_label(cue, label_pairs):
                continue
            cues.setdefault(name, cue)
            # These words go on to connect two sides, or to name a column: "cheapest" means the price.
            if name != "remainder" and not (name != "bound" and _COMPARATIVES.intersection(terms_of(cue[0]))):
                rest = rest[: cue.start()] + " " * len(cue[0]) + rest[cue.end() :]
    return Request(question, cues, Phrase(_PART_OF_CUE.sub(" ", LAST_YEARS.sub(" ", rest))), file_named)


def is_comparative(term: str) -> bool:
    """Whether a term only says which way to compare. "Cheapest" says more: it needs a price."""
    return term in _COMPARATIVES and not alike(term)


def _in_label(cue: re.Match[str], pairs: Collection[tuple[str, str]]) -> bool:
    own = terms_of(cue[0])
    if not (pairs and own):
        return False
    before, after = terms_of(cue.string[: cue.start()])[-1:], terms_of(cue.string[cue.end() :])[:1]
    neighbours = [(*before, own[0]), (own[-1], *after)]
    return any(pair in pairs and pair != ("percent", "chang") for pair in neighbours)


def _between(first: Period, last: Period) -> list[Period]:
    if first.day or last.day or not 0 <= last.year - first.year <= _LONGEST_RANGE:
        return []
    years = range(first.year, last.year + 1)
    if first.month and last.month:
        steps = [Period(year, month=month) for year in years for month in range(1, 13)]
    elif first.quarter and last.quarter:
        steps = [Period(year, quarter) for year in years for quarter in range(1, 5)]
    else:
        steps = [Period(year) for year in years[1:-1]]
    return [step for step in steps if first.order < step.order < last.order]
