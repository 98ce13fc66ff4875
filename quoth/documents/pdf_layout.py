"""From scraps of text on a page to lines in reading order."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

_MARKER = re.compile(r"[-*•◦▪‣●■–\uf0b7]|\(?(?:\d{1,2}|[a-z])[.)]|\d{1,2}(?:\.\d{1,2})+\.?")
_NUMBER = re.compile(r"\d{1,5}")
_COLUMN_CHARACTERS = 22  # lines of running text are longer than this, and most table cells are shorter
_MOST_GUTTERS = 6
_FURNITURE_LINES = 3
_LEADS_TO_PAGE = re.compile(r"(?:\. ?){4}\s*(\d{1,4})$")
_FEWEST_CONTENTS = 5


class Fragment(NamedTuple):
    """Words that stand side by side. `baseline` grows down the page."""

    turn: int
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    text: str
    order: int  # in which it was drawn


Line = list[Fragment]  # from left to right


def text_of(line: Line) -> str:
    return " ".join(fragment.text for fragment in line)


def size_of(line: Line) -> float:
    return max(line, key=lambda fragment: len(fragment.text)).size


def lines_of(fragments: list[Fragment]) -> list[Line]:
    """Top to bottom, straight across any columns."""
    lines: list[Line] = []
    for fragment in sorted(fragments, key=lambda each: (each.turn, each.baseline)):
        first = lines[-1][0] if lines else None
        if first and first.turn == fragment.turn and fragment.baseline - first.baseline < 0.5 * fragment.size:
            lines[-1].append(fragment)
        else:
            lines.append([fragment])
    return [sorted(line, key=lambda each: each.left) for line in lines]


def without_furniture(pages: list[list[Fragment]]) -> list[list[Fragment]]:
    """Drop running headers, footers and page numbers: lines at a page's edge that come back at the same height."""
    edges = [_edge_lines(lines_of([each for each in page if each.turn == _main_turn(page)])) for page in pages]
    seen: defaultdict[object, set[int]] = defaultdict(set)
    for number, lines in enumerate(edges):
        for line in lines:
            for mark in _marks(line, number):
                seen[mark].add(number)
    enough = 2 if len(pages) < 5 else 3
    kept = []
    for number, (page, lines) in enumerate(zip(pages, edges, strict=True)):
        running = [line for line in lines if any(len(seen[mark]) >= enough for mark in _marks(line, number))]
        dropped = {fragment.order for line in running for fragment in line}
        kept.append([fragment for fragment in page if fragment.order not in dropped] or page)
    return kept


def without_contents(page: list[Fragment], last_page: int) -> list[Fragment]:
    """Drop a table of contents: lines whose dots lead to rising page numbers, which a price list's do not."""
    entries = [(line, int(found[1])) for line in lines_of(page) if (found := _LEADS_TO_PAGE.search(text_of(line)))]
    numbers = [number for _, number in entries]
    if len(numbers) < _FEWEST_CONTENTS or numbers != sorted(numbers) or numbers[-1] > last_page:
        return page
    dropped = {fragment.order for line, _ in entries for fragment in line}
    return [fragment for fragment in page if fragment.order not in dropped]


def _main_turn(page: list[Fragment]) -> int:
    return page[len(page) // 2].turn


def _edge_lines(lines: list[Line]) -> list[Line]:
    """The first and last few lines, where a wide gap sets them off from the rest."""
    found: list[Line] = []
    for ordered in (lines, lines[::-1]):
        for count, (line, following) in enumerate(pairwise(ordered[: _FURNITURE_LINES + 1]), 1):
            if abs(following[0].baseline - line[0].baseline) > 1.9 * size_of(line):
                found += ordered[:count]
                break
    return found


def _marks(line: Line, page: int) -> Iterator[object]:
    """What a line may share with its like on other pages: its words, or a number that keeps step with the page."""
    text, height = text_of(line), round(line[0].baseline / 4)
    yield height, text
    for number in _NUMBER.finditer(text):
        step = int(number[0]) - page
        yield height, step, text[: number.start()], text[number.end() :]
        if number[0] in (line[0].text, line[-1].text):
            yield height, step


def reading_order(fragments: list[Fragment]) -> list[Line]:
    """Lines, a column at a time. A list's marker is joined to its item."""
    by_turn = groupby(sorted(fragments, key=lambda each: each.turn), lambda each: each.turn)
    return [_marker_joined(line) for _, turned in by_turn for line in _columns(list(turned), _MOST_GUTTERS)]


def _marker_joined(line: Line) -> Line:
    if len(line) == 2 and _MARKER.fullmatch(line[0].text) and not line[1].text[0].isdigit():
        return [line[1]._replace(left=line[0].left, text=text_of(line))]
    return line


def _columns(fragments: list[Fragment], depth: int) -> list[Line]:
    """Split at the first gutter that parts running text. Lines that cross it, such as titles, part the page too."""
    lines = lines_of(fragments)
    edges = Counter(round(fragment.left) for fragment in fragments)
    for edge in sorted(edge for edge, count in edges.most_common(_MOST_GUTTERS) if count > 1 and depth):
        parts = _split(lines, edge - 2)
        if len(parts) > 1:
            return [line for part in parts for line in _columns(part, depth - 1)]
    return lines


def _split(lines: list[Line], gutter: float) -> list[list[Fragment]]:
    """The columns on either side of a gutter, and what stands above, between and below them, in reading order."""
    parts: list[list[Fragment]] = [[]]
    for crossed, run in groupby(lines, lambda line: any(each.left < gutter < each.right for each in line)):
        band = [fragment for line in run for fragment in line]
        sides = [band] if crossed else _sides(band, gutter)
        if len(sides) > 1:
            parts += [*sides, []]
        else:
            parts[-1] += band
    return [part for part in parts if part]


def _sides(band: list[Fragment], gutter: float) -> list[list[Fragment]]:
    """The band's two columns, or the band whole if it is a table."""
    left = [each for each in band if each.left < gutter]
    right = [each for each in band if each.left >= gutter]
    if len(left) < 2 or len(right) < 2:
        return [band]
    drawn = sorted(band, key=lambda each: each.order)
    crossings = sum((one.left < gutter) != (other.left < gutter) for one, other in pairwise(drawn))
    shortest = min(median(len(each.text) for each in side) for side in (left, right))
    # A table is drawn row by row, so it crosses the gutter again and again.
    in_turn = crossings <= 2 and shortest >= _COLUMN_CHARACTERS / 2
    all_long = sum(len(each.text) >= _COLUMN_CHARACTERS for each in band) >= 0.75 * len(band)
    return [left, right] if in_turn or (all_long and shortest >= _COLUMN_CHARACTERS) else [band]


def step_between(above: Line, line: Line) -> float:
    """How far a line stands below another, in font sizes."""
    return (line[0].baseline - above[0].baseline) / size_of(line)
