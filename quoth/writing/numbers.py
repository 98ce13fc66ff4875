"""The numbers that a text states, in digits or in English words."""

import re
from decimal import Decimal

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_IN_DIGITS = re.compile(r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|(?<![\w.])\.\d+")
_IN_WORDS = re.compile(
    rf"\b(?:({'|'.join(_TENS.split())})[- ](?=(?:{'|'.join(_SMALL.split()[1:10])})\b))?({'|'.join(NUMBER_WORDS)})\b"
)


def numbers_in(text: str) -> set[Decimal]:
    """Without their signs. "2,400", "2400" and "2400.0" are one number, and so are "five" and "5"."""
    in_words = (NUMBER_WORDS.get(tens, 0) + NUMBER_WORDS[rest] for tens, rest in _IN_WORDS.findall(text.lower()))
    return {Decimal(digits.replace(",", "")) for digits in _IN_DIGITS.findall(text)} | set(map(Decimal, in_words))
