"""Whether a text holds what a case expects."""

import re
import unicodedata
from decimal import Decimal
from typing import Literal

Matcher = Literal["contains", "normalised", "numeric"]

GIST_SHARE = 0.7
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # kana and Chinese characters, each of which counts as a word
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_LINK_TARGET_OR_TAG = re.compile(r"\]\([^)\]\s]*+\)|</?\w[^<>]*+>")
_THOUSANDS_SEPARATOR = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_CITATION_MARK = re.compile(r"\[\d+\]")
_DIGITS = r"(?:\d+(?:\.\d+)?|\.\d+)"
# Not the digits of E12 or 3.11.4; and the dash of 2019-2020 or "5 - 3" is no sign.
_NUMBER = re.compile(rf"(?<![0-9a-z.])(-?)[$€£¥]?({_DIGITS})(?!\.?\d)")
_ONLY_A_NUMBER = re.compile(rf"([-+]?)[$€£¥]? ?({_DIGITS}(?:e[-+]?\d{{1,3}})?) ?[%$€£¥]?")
_FILLER_TEXT = "a an the this that it its you your and or as at by for from in of on to with"
_FILLER = frozenset([*_FILLER_TEXT.split(), "is", "are", "was", "were", "be", "has", "have", "can"])


def words(text: str) -> list[str]:
    """What is left when case, punctuation, markup and thousands separators are taken away."""
    return _WORD.findall(_folded(_LINK_TARGET_OR_TAG.sub(" ", text).replace("\\", "")))


def content_words(text: str) -> list[str]:
    """The words that carry meaning."""
    return [word for word in words(text) if word not in _FILLER]


def without_marks(answer: str) -> str:
    """An answer without its [1] and [2], which are not numbers that it states."""
    return _CITATION_MARK.sub(" ", answer)


def holds(text: str, wanted: str, matcher: Matcher) -> bool:
    """Whether the text has what is wanted. A number is never found inside a longer run of digits."""
    if matcher == "numeric":
        target = as_number(wanted)
        return target is not None and any(_rounds_to(number, target) for number in numbers(text))
    if matcher == "contains":
        piece = " ".join(wanted.split())
        before, after = (r"(?<!\d)" if piece[:1].isdigit() else ""), (r"(?!\d)" if piece[-1:].isdigit() else "")
        return re.search(before + re.escape(piece) + after, " ".join(text.split())) is not None
    return " ".join(["", *words(wanted), ""]) in " ".join(["", *words(text), ""])


def holds_gist(text: str, reference: str) -> bool:
    """Whether most of a reference answer's content words stand in the text, singular or plural."""
    needed = {word.removesuffix("s") for word in content_words(reference)}
    found = needed.intersection(word.removesuffix("s") for word in words(text))
    return len(found) >= GIST_SHARE * len(needed)


def same_figure(value: float, expected: float) -> bool:
    """Equal to two decimals. A fall may be given without its sign, and a share may be expected as a percentage."""
    size = abs(value)
    return min(abs(size - abs(expected)), abs(size * 100 - abs(expected))) <= 0.011


def numbers(text: str) -> list[Decimal]:
    """The numbers that a text states."""
    return [Decimal(sign + digits) for sign, digits in _NUMBER.findall(_folded(text))]


def as_number(text: str) -> Decimal | None:
    """The number, if the text is one, such as 1,081 or £2.50."""
    found = _ONLY_A_NUMBER.fullmatch(_folded(text).strip())
    return Decimal(found[1] + found[2]) if found else None


def _rounds_to(number: Decimal, target: Decimal) -> bool:
    """3.14159 satisfies 3.14, but a whole number must be met exactly."""
    if target == target.to_integral_value():
        return number == target
    return abs(number - target) <= Decimal("0.5").scaleb(int(target.as_tuple().exponent))


def _folded(text: str) -> str:
    return _THOUSANDS_SEPARATOR.sub("", unicodedata.normalize("NFKC", text).casefold()).replace("−", "-")
