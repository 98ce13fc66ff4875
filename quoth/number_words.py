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
