"""Finishing a sentence that runs on in the next column or on the next page, past whatever stands between."""

import re
from collections.abc import Iterator

from quoth.documents.cutting.sentences import split_sentences
from quoth.documents.formats.pdf.hyphens import Vocabulary
from quoth.documents.formats.pdf.page import Word, size_of, text_of
from quoth.documents.formats.pdf.prose import CAPTION, CLAUSE, FINISHED, Part
from quoth.documents.structure.inline import locate

_MOST_BETWEEN = 30  # parts
_LABEL_CHARACTERS = 50
_CANNOT_END = re.compile(r"(?:[-,]|\b(?:the|an?|of|to|in|on|at|by|for|with|from|and|or|is|are|was|were|than))$")


def rejoin(pages: dict[int, list[Part]], vocabulary: Vocabulary) -> Iterator[tuple[int, list[Word]]]:
    """Move the rest of each such sentence to where it starts. Yield the words that move, with their own page."""
    flow = [(number, part) for number, parts in pages.items() for part in parts]
    for at, (page, last) in enumerate(flow):
        if last.kind not in ("prose", "list") or not last.text or last.is_aside or FINISHED.search(last.text):
            continue
        later = [(number, part) for number, part in flow[at + 1 : at + 1 + _MOST_BETWEEN] if number <= page + 1]
        between = []
        for number, part in later:
            if _interrupts(part, last):
                between.append(part)
                continue
            if (number > page or _starts_next_column(part, last)) and _goes_on(last, between, part):
                yield number, _move_sentence(part, last, vocabulary)
            break


def _interrupts(part: Part, last: Part) -> bool:
    """Whether it is a table, a figure's label or caption, or set in another size, as a footnote is."""
    if part.table or part.is_aside or not part.text or _is_caption(part):
        return True
    if part.lines[0][0].turn != last.lines[-1][0].turn:
        return True
    return abs(size_of(part.lines[0]) - size_of(last.lines[-1])) > 0.05 * size_of(last.lines[-1])


def _is_caption(part: Part) -> bool:
    return bool(CAPTION.match(part.text)) or (part.kind == "prose" and len(part.lines) == 1 and part.text.isupper())


def _starts_next_column(first: Part, last: Part) -> bool:
    start, end = first.lines[0][0], last.lines[-1][-1]
    return start.baseline < end.baseline and start.left > end.right and start.turn == end.turn


def _goes_on(last: Part, between: list[Part], first: Part) -> bool:
    is_whole_or_more = " " in first.text or FINISHED.search(first.text)  # and not a page's number
    if first.kind != "prose" or CLAUSE.match(first.text) or not is_whole_or_more:
        return False
    cannot_end = bool(_CANNOT_END.search(last.text[-9:]))
    is_full = _fills_its_line(last, first)
    size = size_of(last.lines[-1])
    if not all(_is_marginal(part, size) for part in between):
        return first.text[0].islower() and is_full  # past a heading or a table, nothing less will do
    if first.text[0].islower():
        return is_full or cannot_end or not between
    has_end = bool(re.search(r"[.!?](?:\s|$)", first.text))
    return len(last.lines[-1]) == 1 and (cannot_end or (is_full and has_end))


def _is_marginal(part: Part, size: float) -> bool:
    """Whether it is a chart's labels, a caption, a footnote, or a stamp along the page's edge."""
    if part.is_aside or _is_caption(part):
        return True
    return bool(part.lines) and (size_of(part.lines[0]) < size or bool(part.lines[0][0].turn))


def _fills_its_line(last: Part, first: Part) -> bool:
    """Whether the paragraph stops only because there is no room for the next word."""
    line = last.lines[-1]
    widest = max(each[-1].right - each[0].left for each in last.lines + first.lines)
    room = widest - (line[-1].right - line[0].left)
    fewest = _LABEL_CHARACTERS / 2 if len(last.lines) > 1 else _LABEL_CHARACTERS
    is_running_text = len(text_of(line)) > fewest and "/" not in text_of(line).split()[-1]
    return is_running_text and room < (len(first.text.split()[0]) + 4) * size_of(line) * 0.6


def _move_sentence(first: Part, last: Part, vocabulary: Vocabulary) -> list[Word]:
    end = next((sentence["end"] for sentence in split_sentences(first.text)), 0)
    *earlier, unfinished = last.text.split("\n")
    last.text = "\n".join([*earlier, vocabulary.joined(f"{unfinished}\n{first.text[:end]}")])
    count = sum(start < end for start, _ in locate((word.text.rstrip("-") for word in first.words), first.text))
    moved, first.words, first.text = first.words[:count], first.words[count:], first.text[end:].lstrip()
    last.words += moved
    return moved
