"""The English words for numbers."""

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
ONES = [word for word, value in NUMBER_WORDS.items() if 1 <= value <= 9]
TENS = _TENS.split()
# These are commonly written out, even in a text that has other numbers in digits.
UP_TO_TWELVE = {word: value for word, value in NUMBER_WORDS.items() if 1 <= value <= 12}
_WORDS = {value: word for word, value in NUMBER_WORDS.items()}
_IRREGULAR_ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"}
_IRREGULAR_ORDINALS |= {"nine": "ninth", "twelve": "twelfth"}


def in_words(number: int) -> str:
    """A whole number from 0 to 999,999, such as "one hundred twenty-one"."""
    for size, name in ((1_000, "thousand"), (100, "hundred")):
        times, rest = divmod(number, size)
        if times:
            return f"{in_words(times)} {name} {in_words(rest)}" if rest else f"{in_words(times)} {name}"
    return _WORDS.get(number) or f"{_WORDS[number - number % 10]}-{_WORDS[number % 10]}"


def ordinal_in_words(number: int) -> str:
    """Such as "twenty-first"."""
    words = in_words(number)
    last = words.replace("-", " ").split()[-1]
    regular = last[:-1] + "ieth" if last.endswith("y") else last + "th"
    return words.removesuffix(last) + _IRREGULAR_ORDINALS.get(last, regular)
