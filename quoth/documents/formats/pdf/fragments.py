"""From a page's words to fragments: the lines of its columns and cells, with raised and lowered text written out."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import itemgetter

from quoth.documents.cutting.sentences import visible
from quoth.documents.formats.pdf.page import Box, Fragment, Tag, Word
from quoth.documents.structure.inline import Position, script

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

# In font sizes:
_WIDEST_SPACE = 0.95  # a wider gap parts two cells or columns
_WIDE_SPACE = 0.45  # so does this, before a word that lines up with the start of neighbouring lines
_NARROWEST_SPACE = 0.15
_NEIGHBOURS = 4.0
_RAISED, _LOWERED = 0.2, 0.07
_SMALLER = 0.9

_left = itemgetter(0)


def fragments_of(words: list[Word], rules: list[Box], fields: list[Word], tags: list[Tag]) -> list[Fragment]:
    """The fragments in the order drawn. A form's value follows the label that it stands beside."""
    uprights = sorted(rule for rule in rules if rule[3] - rule[1] > rule[2] - rule[0])
    runs = list(_side_by_side(words, uprights, {tag.number for tag in tags if tag.place}))
    starts = sorted((run[0].left, run[0].baseline) for run in runs)
    runs = [part for run in runs for part in _parted_at_columns(run, starts)]
    fragments = _right_to_left_joined([_fragment(run, float(order), tags) for order, run in enumerate(runs)])
    fragments += [_beside_label(_fragment([value], len(runs) + 0.5, tags), fragments) for value in fields]
    levels = sorted((rule for rule in rules if rule[3] - rule[1] < rule[2] - rule[0]), key=lambda rule: rule[1])
    return [_between_rules(each, levels) if levels else each for each in fragments if each.text]


def _side_by_side(words: list[Word], uprights: list[Box], cells: set[int]) -> Iterator[list[Word]]:
    run: list[Word] = []
    left = right = 0.0
    for word in words:
        if run:
            last = run[-1]
            size = max(word.size, last.size)
            level = word.turn == last.turn and abs(word.baseline - last.baseline) < 0.6 * size
            if (
                level
                and max(word.left - right, left - word.right) < _WIDEST_SPACE * size
                and not _is_ruled(last, word, uprights)
                and not _is_next_cell(last, word, cells)
            ):
                run.append(word)
                left, right = min(left, word.left), max(right, word.right)
                continue
            yield run
        run, left, right = [word], word.left, word.right
    if run:
        yield run


def _is_next_cell(before: Word, word: Word, cells: set[int]) -> bool:
    is_apart = word.left - before.right > _WIDE_SPACE * word.size
    return word.tag != before.tag and {word.tag, before.tag} <= cells and is_apart


def _is_ruled(before: Word, word: Word, uprights: list[Box]) -> bool:
    """Whether a table's line runs between two words."""
    if not uprights or word.turn or word.joined:
        return False
    between = uprights[
        bisect_left(uprights, before.right - 1, key=_left) : bisect_left(uprights, word.left + 0.5, key=_left)
    ]
    return any(top <= word.baseline - 0.6 * word.size and word.baseline <= low for _, top, _, low in between)


def _parted_at_columns(run: list[Word], starts: list[tuple[float, float]]) -> Iterator[list[Word]]:
    """Part a run where a narrow gutter, or a cell that is nearly full, leaves little more than a space."""
    gaps = [word.left - before.right for before, word in pairwise(run)]
    space = min((gap for gap in gaps if gap > _NARROWEST_SPACE * run[0].size), default=0.0)
    first = 0
    for at, (gap, word) in enumerate(zip(gaps, run[1:], strict=True), 1):
        letter = (word.right - word.left) / max(len(word.text), 1)
        if gap > _WIDE_SPACE * word.size and (gap > 1.6 * space or (len(gaps) == 1 and gap > 1.1 * letter)):
            aligned = starts[bisect_left(starts, (word.left - 0.5,)) : bisect_right(starts, (word.left + 0.5,))]
            near = sum(abs(baseline - word.baseline) < _NEIGHBOURS * word.size for _, baseline in aligned[:300])
            if near >= 2 and (at > 1 or len(run[0].text) > 4):  # a list's marker stays with its item
                yield run[first:at]
                first = at
    yield run[first:]


def _fragment(run: list[Word], order: float, tags: list[Tag]) -> Fragment:
    letters = Counter[tuple[float, float]]()
    for word in [each for each in run if any(map(str.isalnum, each.text))] or run:
        letters[round(word.size, 1), round(word.baseline, 1)] += len(word.text)
    size, baseline = max(letters, key=letters.__getitem__)
    if len(run) <= 3:  # too little for the commonest size to be the main one, as in "2" with a raised "10"
        size, baseline = max(letters, key=lambda key: (key[0], letters[key]))
    written: list[Word] = []
    text = ""
    for position, group in groupby(run, lambda word: _position(word, size, baseline)):
        for word in [_as_script(list(group), position)] if position else group:
            spelled = visible(word.text)
            text += " " * (bool(written) and not text.endswith(" ") and _is_spaced(written[-1], word)) + spelled
            written.append(word if spelled == word.text else word._replace(text=spelled))
    left, right = min(word.left for word in run), max(word.right for word in run)
    bold = all(word.bold for word in run if any(map(str.isalnum, word.text))) and any(word.bold for word in run)
    tag = next((tags[word.tag] for word in reversed(run) if word.tag >= 0), None)
    return Fragment(run[0].turn, left, right, baseline, size, bold, text.strip(), order, tuple(written), tag=tag)


def _position(word: Word, size: float, baseline: float) -> Position:
    if not word.text:
        return ""
    rise = (baseline - word.baseline) / size
    smaller = word.size < _SMALLER * size
    if not smaller and (word.size > size / _SMALLER or not (word.joined or len(word.text) <= 2)):
        return ""
    return "super" if rise > _RAISED else "sub" if rise < -(_LOWERED if smaller else _RAISED) else ""


def _as_script(words: list[Word], position: Position) -> Word:
    text = words[0].text + "".join(" " * _is_spaced(before, word) + word.text for before, word in pairwise(words))
    first, last = words[0], words[-1]
    return first._replace(text=script(text, position), right=last.right, box=(*first.box[:2], *last.box[2:]))


def _is_spaced(before: Word, word: Word) -> bool:
    """PDFium puts a line break wherever the baseline shifts, so there the gap decides."""
    if word.joined or abs(word.baseline - before.baseline) > 0.5:
        return abs(word.left - before.right) > _NARROWEST_SPACE * max(word.size, before.size)
    return True


def _right_to_left_joined(fragments: list[Fragment]) -> list[Fragment]:
    """Latin words in Arabic or Hebrew make a line jump back and forth. PDFium has its order right."""
    joined: list[Fragment] = []
    for _, line in groupby(fragments, lambda each: round(each.baseline)):
        parts = list(line)
        spans = sorted((each.left, each.right) for each in parts)
        unbroken = all(after[0] - before[1] < _WIDEST_SPACE * parts[0].size for before, after in pairwise(spans))
        if len(parts) > 1 and unbroken and any(RIGHT_TO_LEFT.search(each.text) for each in parts):
            text, words = " ".join(each.text for each in parts), tuple(word for each in parts for word in each.words)
            parts = [
                parts[0]._replace(left=spans[0][0], right=max(right for _, right in spans), text=text, words=words)
            ]
        joined += parts
    return joined


def _beside_label(value: Fragment, fragments: list[Fragment]) -> Fragment:
    level = [each for each in fragments if each.turn == 0 and abs(each.baseline - value.baseline) < 0.9 * each.size]
    if not level:
        above = [each for each in fragments if each.baseline < value.baseline and each.left < value.right]
        label = max(above, key=lambda each: each.baseline, default=None)
        return value._replace(order=label.order + 0.5, tag=label.tag) if label else value
    label = min(level, key=lambda each: min(abs(value.left - each.right), abs(each.left - value.right)))
    return value._replace(baseline=label.baseline, size=label.size, order=label.order + 0.5, tag=label.tag)


def _between_rules(fragment: Fragment, levels: list[Box]) -> Fragment:
    def nearest(rules: list[Box]) -> int:
        # An underline is no wider than its text.
        return next((round(rule[1]) for rule in rules if rule[0] < fragment.left - 1.5 < rule[2]), 0)

    at = bisect_left(levels, fragment.baseline, key=lambda rule: rule[1])
    under = [rule for rule in levels[at : at + 20] if rule[1] - fragment.baseline < 0.3 * fragment.size]
    ends = (abs(rule[0] - fragment.left) + abs(rule[2] - fragment.right) for rule in under)
    fragment = fragment._replace(underlined=min(ends, default=fragment.size) < 0.6 * fragment.size)
    return fragment._replace(band=nearest(levels[max(at - 200, 0) : at][::-1]), floor=nearest(levels[at : at + 200]))
