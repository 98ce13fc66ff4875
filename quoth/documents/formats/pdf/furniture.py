"""What stands on a page but is not its content: running headers, page numbers and tables of contents."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from quoth.documents.formats.pdf.page import Fragment, Line, lines_of, size_of, text_of

_EDGE_LINES = 3
_FEWEST_CONTENTS = 5
_LEADS_TO_PAGE = re.compile(r"(?:\. ?){4}\s*(\d{1,4})$")
_NUMBER = re.compile(r"(?<![\d.,/])\d{1,5}(?![\d]|[.,]\d)")
_NAMES_A_PAGE = re.compile(
    r"(?:\b(?:page|pg|p|seite|página|pagina|side|sida|strona|slide)\b[.:]?|第|[|•·–—]|(?:^| )-) ?$", re.I
)
_FOLLOWS_A_PAGE = re.compile(r" ?(?:(?:of|/|von|de|sur) ?\d+$|[|•·–—])")
_LABEL = re.compile(r"(?:[:#]|\b(?:no|nr|number|invoice|order|receipt|ticket|ref)\.?) ?$", re.IGNORECASE)
_AMOUNT = re.compile(r"[$€£¥] ?\d|\d ?€")


class PageBody(NamedTuple):
    """A page without its furniture."""

    fragments: list[Fragment]
    running: list[Line]  # the headers and footers that first appear on this page
    label: str  # the page number that is printed on it


def without_furniture(pages: list[list[Fragment]], labels: list[str]) -> list[PageBody]:
    """Take off the lines at a page's edge that come back at the same height, or that only number the page."""
    edges = [_edge_lines(lines_of([each for each in page if each.turn == page[len(page) // 2].turn])) for page in pages]
    seen: defaultdict[object, list[int]] = defaultdict(list)
    for number, lines in enumerate(edges):
        for mark in {mark for line in lines for mark, _ in _marks(line, number)}:
            seen[mark].append(number)
    enough = 2 if len(pages) < 5 else 3
    bodies = []
    for number, (page, lines, label) in enumerate(zip(pages, edges, labels, strict=True)):
        dropped: set[float] = set()
        running = []
        for line in lines:
            found = [(mark, printed) for mark, printed in _marks(line, number) if len(seen[mark]) >= enough]
            if found or text_of(line).strip("-–— ") in (label, str(number + 1)):
                dropped.update(fragment.order for fragment in line)
            label = label or next((printed for _, printed in found if printed), "")
            if found and not any(printed for _, printed in found) and seen[found[0][0]][0] == number:
                running.append(line)
        kept = [fragment for fragment in page if fragment.order not in dropped]
        bodies.append(PageBody(kept, running, label) if kept else PageBody(page, [], label))
    return bodies


def without_contents(page: list[Fragment], last_page: int) -> list[Fragment]:
    """Drop a table of contents: lines whose dots lead to rising page numbers, which a price list's do not."""
    entries = [(line, int(found[1])) for line in lines_of(page) if (found := _LEADS_TO_PAGE.search(text_of(line)))]
    numbers = [number for _, number in entries]
    if len(numbers) < _FEWEST_CONTENTS or numbers != sorted(numbers) or numbers[-1] > last_page:
        return page
    dropped = {fragment.order for line, _ in entries for fragment in line}
    return [fragment for fragment in page if fragment.order not in dropped]


def _edge_lines(lines: list[Line]) -> list[Line]:
    """The first and last few lines, where a wide gap sets them off from the rest."""
    found: list[Line] = []
    for ordered in (lines, lines[::-1]):
        for count, (line, following) in enumerate(pairwise(ordered[: _EDGE_LINES + 1]), 1):
            if _are_rows(line, following):
                break
            if abs(following[0].baseline - line[0].baseline) > (1.3 if text_of(line).isdecimal() else 1.9) * size_of(
                line
            ):
                found += ordered[:count]
                break
    return [line for line in found if len(text_of(line)) < 300 and not _AMOUNT.search(text_of(line))]


def _are_rows(line: Line, other: Line) -> bool:
    """Whether two lines share their columns, as a table's header does that is printed again on each page."""
    aligned = sum(any(each.left < cell.right and cell.left < each.right for cell in other) for each in line[:20])
    near = abs(other[0].baseline - line[0].baseline) < 4 * size_of(line)
    return near and min(len(line), len(other)) > 1 and aligned == len(line[:20])


def _marks(line: Line, page: int) -> Iterator[tuple[object, str]]:
    """What a line may share with its like on other pages: its words, or a page number, which comes with the mark."""
    text, height = text_of(line), round(line[0].baseline / 4)
    yield (height, text), ""
    for number in _NUMBER.finditer(text):
        before, after, step = text[: number.start()], text[number.end() :], int(number[0]) - page
        alone = number[0] in (line[0].text, line[-1].text) and not _LABEL.search(before)
        # Invoices and tickets are numbered in step with their pages too, so the line must say that it counts pages.
        if alone:
            yield (height, step), number[0]
        elif _NAMES_A_PAGE.search(before) or (_FOLLOWS_A_PAGE.match(after) and not _LABEL.search(before)):
            yield (height, step, before, after), number[0]
