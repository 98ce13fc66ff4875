"""The numbers in the margin of a bill, a transcript or a manuscript, which count its lines."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import pairwise

from quoth.documents.formats.pdf.page import Word

_FEWEST = 4
_RUNNING_WORDS = 5  # a shorter line that runs on may be a wrapped cell


def without_line_numbers(words: list[Word]) -> list[Word]:
    """The page's words, less a column of numbers that counts through running text without regard to its sentences."""
    columns: defaultdict[tuple[str, int], list[Word]] = defaultdict(list)
    for word in words:
        if word.text.isdecimal() and len(word.text) <= 4 and not word.turn and not word.joined:
            columns["left", round(word.left / 2)].append(word)
            columns["right", round(word.right / 2)].append(word)
    for column in sorted(columns.values(), key=len, reverse=True):
        numbers = sorted(column, key=lambda word: word.baseline)
        if len(numbers) >= _FEWEST and _count_evenly(numbers):
            taken = set(map(id, numbers))
            rest = [word for word in words if id(word) not in taken]
            if _number_running_text(numbers, rest):
                return rest
    return words


def _count_evenly(numbers: list[Word]) -> bool:
    """Every line has a number, or every fifth or tenth."""
    steps = {int(below.text) - int(above.text) for above, below in pairwise(numbers)}
    return steps in ({1}, {5}, {10})


def _number_running_text(numbers: list[Word], rest: list[Word]) -> bool:
    """A list or a table numbers whole items. Line numbers also stand beside empty lines, and in mid-sentence."""
    rest = sorted((word for word in rest if word.text and not word.turn), key=lambda word: word.baseline)
    heights = [word.baseline for word in rest]

    def level_with(word: Word) -> list[Word]:
        start, end = bisect_left(heights, word.baseline - 3), bisect_right(heights, word.baseline + 3)
        return sorted(rest[start:end], key=lambda each: each.left)

    lines = [level_with(number) for number in numbers]
    beside = [(number, line) for number, line in zip(numbers, lines, strict=True) if line]
    in_margin = all(number.right <= line[0].left for number, line in beside) or all(
        line[-1].right <= number.left for number, line in beside
    )
    unbroken = [line for _, line in beside if all(b.left - a.right < 2 * b.size for a, b in pairwise(line))]
    if not in_margin or 2 * len(unbroken) <= len(beside):
        return False
    running_on = 0
    for line in unbroken:
        before = bisect_left(heights, line[0].baseline - 3)
        above = level_with(rest[before - 1]) if before else []
        if len(above) >= _RUNNING_WORDS and above[-1].text[-1] not in ".!?:;" and line[0].text[0].islower():
            running_on += 1
    is_running_text = any(len(line) >= _RUNNING_WORDS for line in unbroken)
    return running_on >= 2 or (is_running_text and running_on + len(lines) - len(beside) >= 2)
