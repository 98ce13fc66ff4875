"""The figures that a text states, in digits or in English words, each with its unit."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from quoth.number_words import NUMBER_WORDS, ONES, TENS

_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "bn": 10**9, "b": 10**9}
# Words that are no figure in a claim, but may bear one out.
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_IMPLYING = {word: value for value, word in enumerate(_ORDINALS.split(), 1)}
_IMPLYING |= {"once": 1, "single": 1, "twice": 2, "both": 2, "double": 2, "pair": 2, "dozen": 12, "half": 50}
_PERIODS = {"daily": (1, "day"), "weekly": (7, "day"), "fortnight": (14, "day"), "monthly": (1, "month")}
_PERIODS |= dict.fromkeys(("annual", "annually", "annum", "yearly"), (12, "month")) | {"decade": (120, "month")}
# A unit's spellings, the unit that it is counted in, and how many of those it is.
_UNITS: dict[str, tuple[str, int | Decimal]] = {
    r"%|per ?cent": ("%", 1),
    r"seconds?|secs?": ("second", 1),
    r"minutes?|mins?": ("second", 60),
    r"hours?|hrs?": ("second", 3600),
    r"days?": ("day", 1),
    r"weeks?": ("day", 7),
    r"months?": ("month", 1),
    r"years?": ("month", 12),
    r"pounds? sterling|gbp|£": ("£", 1),
    r"dollars?|usd|\$": ("$", 1),
    r"euros?|eur|€": ("€", 1),
    r"kilometres?|kilometers?|km": ("metre", 1000),
    r"metres?|meters?": ("metre", 1),
    r"miles?": ("mile", 1),
    r"kilograms?|kilos?|kg": ("gram", 1000),
    r"grams?|g": ("gram", 1),
    r"milligrams?|mg": ("gram", Decimal("0.001")),
    r"°\s?c": ("°C", 1),
    r"°\s?f": ("°F", 1),
}
_KINDS = {"second": "time", "day": "time", "month": "time", "£": "money", "$": "money", "€": "money"}
_KINDS |= {"metre": "length", "mile": "length", "°C": "heat", "°F": "heat"}

_DIGITS = r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|(?<![\w.])\.\d+"
_ONES, _SCALE = "|".join(ONES), "|".join(_SCALES)
_UNDER_100 = rf"(?:(?:{'|'.join(TENS)})[- ](?:{_ONES})|{'|'.join(NUMBER_WORDS)})\b"
_WORDS = rf"\b(?:{_UNDER_100}|a(?= (?:{_SCALE})\b))(?: (?:{_SCALE})\b(?:(?: and)? {_UNDER_100})?)*"
_FIGURE = re.compile(
    rf"(?P<minus>(?<![\w)%])[-−]|\bminus )?(?P<sign>[£$€] ?|\b(?:usd|gbp|eur) ?)?"
    rf"(?:(?P<hour>\b[0-2]?\d)"
    r"(?::(?P<minute>[0-5]\d)\b|(?:\.(?P<dotted>[0-5]\d))?(?= ?[ap]\.?m\b))(?P<half> ?[ap]\.?m\b)?"
    rf"|(?P<digits>{_DIGITS})(?:(?: (?P<scale>{_SCALE})|(?P<short>k|mn?|bn?))\b)?|(?P<words>{_WORDS}))"
    rf"(?: ?\((?:{_DIGITS})\))?"  # "thirty (30)"
    rf"(?:[- ]?(?:(?:calendar|business|working|clear|full|consecutive) )?(?P<unit>{'|'.join(_UNITS)})(?![^\W\d]))?",
    re.I,
)


class Figure(NamedTuple):
    """A number, and where it stands."""

    start: int
    end: int
    number: Decimal  # as written, but with "million" multiplied out
    amount: Decimal  # in `unit`
    unit: str = ""  # "clock" for a time of day, whose amount is in minutes from midnight
    other_number: Decimal | None = None  # "4.5m" may be metres, and "9:30" may be in the evening

    @property
    def kind(self) -> str:
        """What it measures. Figures of one kind can contradict each other."""
        return _KINDS.get(self.unit, self.unit)


def figures_in(text: str) -> list[Figure]:
    """In the order of the text."""
    return [_figure(found) for found in _FIGURE.finditer(text)]


def implied_figures(text: str) -> Iterator[Figure]:
    """Those in words such as "twice", "a week" and "annually"."""
    for word in re.finditer(r"\b(?:(an?|each|every|per) )?([a-z]+)", text.lower()):
        unit, size = _unit(word[2]) if word[1] else ("", 1)
        count, period = _PERIODS.get(word[2], (0, ""))
        if unit or period:
            yield Figure(*word.span(), Decimal(1), Decimal(count or size), period or unit)
        if word[2] in _IMPLYING:
            yield Figure(*word.span(), Decimal(_IMPLYING[word[2]]), Decimal(_IMPLYING[word[2]]))


def numbers_in(text: str) -> set[Decimal]:
    """Without their signs. "2,400", "2400" and "2400.0" are one number, and so are "five" and "5"."""
    in_digits = {Decimal(digits.replace(",", "")) for digits in re.findall(_DIGITS, text)}
    return in_digits | {abs(figure.number) for figure in figures_in(text)}


def _figure(found: re.Match[str]) -> Figure:
    if found["hour"]:
        return _time_of_day(found)
    bare = Decimal(found["digits"].replace(",", "")) if found["digits"] else _in_words(found["words"])
    scale = _SCALES.get((found["scale"] or "").lower()) or _SHORT_SCALES.get((found["short"] or "").lower(), 1)
    number = -bare * scale if found["minus"] else bare * scale
    unit, size = _unit((found["sign"] or found["unit"] or "").strip())
    return Figure(*found.span(), number, number * size, unit, bare if found["short"] and not unit else None)


def _time_of_day(found: re.Match[str]) -> Figure:
    hour, half = Decimal(found["hour"]), (found["half"] or "").strip().lower()[:1]
    on_a_full_clock = {"a": hour % 12, "p": hour % 12 + 12}.get(half, hour)
    minutes = on_a_full_clock * 60 + int(found["minute"] or found["dotted"] or 0)
    return Figure(*found.span(), hour, minutes, "clock", None if half or hour > 12 else minutes + 12 * 60)


def _in_words(words: str) -> Decimal:
    total = group = 0
    for word in re.findall(r"\w+", words.lower()):
        if word == "hundred":
            group = max(group, 1) * 100
        elif word in _SCALES:
            total, group = total + max(group, 1) * _SCALES[word], 0
        else:
            group += NUMBER_WORDS.get(word, 0)
    return Decimal(total + group)


def _unit(written: str) -> tuple[str, int | Decimal]:
    return next((unit for spelling, unit in _UNITS.items() if re.fullmatch(spelling, written, re.I)), ("", 1))
