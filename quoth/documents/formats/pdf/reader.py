"""PDF, by page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from quoth.documents import limits
from quoth.documents.files.kinds import HOW_TO_RECOGNISE
from quoth.documents.formats.pdf.fragments import fragments_of
from quoth.documents.formats.pdf.line_numbers import without_line_numbers
from quoth.documents.formats.pdf.page import Box, Fragment, Page
from quoth.documents.formats.pdf.process import DAMAGED, pages_of, pictures_of
from quoth.documents.formats.pdf.writing import PageText, PdfExtract, Placed, in_time
from quoth.documents.formats.scans import PAGE_PIXELS, PICTURES, Recogniser, Scan
from quoth.documents.structure.blocks import Draft

_UNMAPPED = re.compile("[\ue000-\uf8ff\ufffd]")
_STAMP_CHARACTERS = 250  # no more than this on a page-sized picture is a stamp or a header, not the page's text
_SMALLEST_PICTURE = 0.03  # of the page; a smaller one is a logo or an icon
_DRAWN_LETTERS = 100  # so many shapes on a page without text may be letters, turned into outlines
_PAGES_AT_ONCE = 8


class _Picture(NamedTuple):
    """A part of a page that may show text."""

    page: int
    box: Box  # in fractions of the page
    width: float  # of the page


@dataclass
class _Survey:
    """The pages, and the numbers of those that cannot be read as they are."""

    pages: list[PageText] = field(default_factory=list)
    sizes: list[tuple[float, float]] = field(default_factory=list)
    damaged: list[int] = field(default_factory=list)
    scanned: list[int] = field(default_factory=list)
    garbled: list[int] = field(default_factory=list)
    pictures: list[_Picture] = field(default_factory=list)


def read_pdf(data: bytes, recogniser: Recogniser | None) -> Draft:
    """The text in reading order, then comments, then what is recognised in scans and pictures."""
    out = PdfExtract()
    survey = _survey(data, out, keep_words=False)
    if len(survey.damaged) == len(survey.pages):
        raise limits.Unreadable(DAMAGED)
    out.add_pages(survey.pages)
    if survey.damaged:
        out.notes.append(f"It is damaged on {_named(survey.damaged)}. Export or download it again.")
    if recogniser:
        _recognise(data, survey, out, recogniser)
    else:
        _report_scans(survey, out)
    return out.draft()


def placed_words(data: bytes) -> tuple[list[Placed], list[tuple[float, float]]]:
    """Where each word of the text that `read_pdf` gives stands, and the size of each page. Nothing is recognised."""
    out = PdfExtract()
    survey = _survey(data, out, keep_words=True)
    out.add_pages(survey.pages)
    return out.placed, survey.sizes


def _survey(data: bytes, out: PdfExtract, keep_words: bool) -> _Survey:
    survey = _Survey()
    for number, page in enumerate(in_time(pages_of(data)), 1):
        survey.sizes.append((page.width, page.height) if page else (1, 1))
        if page is None:
            survey.damaged.append(number)
            survey.pages.append(PageText(number, []))
            continue
        if len(page.words) + 20 * len(page.fields) > limits.PAGE_WORDS:
            out.notes.append(f"Page {number} has more than {limits.PAGE_WORDS:,} words, and is not read. Split it.")
            survey.pages.append(PageText(number, []))
            continue
        fragments = fragments_of(without_line_numbers(page.words), page.rules, page.fields, page.tags)
        text = "".join(fragment.text for fragment in fragments)
        covered = sum(_share(box, page) for box in page.pictures)
        if len(_UNMAPPED.findall(text)) > 0.3 * len(text) > 3:
            survey.garbled.append(number)
            fragments = []
        elif _is_scan(page, len(text), covered):
            survey.scanned.append(number)
        else:
            survey.pictures += _pictures(page, number, fragments)
        if not keep_words:  # of a word's box, only the viewer has any use
            fragments = [_with_fewer_words(each) for each in fragments]
        # A picture parts the columns above it from those below, as a rule does.
        rules = page.rules + [(left, top, right, top) for left, top, right, _ in _clear_of_text(page, fragments)]
        survey.pages.append(PageText(number, fragments, page.label, page.comments, page.recognised, rules))
        for what in page.left_out:
            out.leave_out(what)
    return survey


def _with_fewer_words(fragment: Fragment) -> Fragment:
    """The first and the last show how it joins its neighbours. Where there is a link, all show where that is."""
    if len(fragment.words) <= 2 or any(word.link for word in fragment.words):
        return fragment
    return fragment._replace(words=(fragment.words[0], fragment.words[-1]))


def _is_scan(page: Page, characters: int, covered: float) -> bool:
    if not characters:
        return covered > _SMALLEST_PICTURE or page.drawings > _DRAWN_LETTERS
    return covered > 0.5 and characters < _STAMP_CHARACTERS and not page.recognised


def _share(box: Box, page: Page) -> float:
    width = min(box[2], page.width) - max(box[0], 0)
    return max(width, 0) * max(min(box[3], page.height) - max(box[1], 0), 0) / max(page.width * page.height, 1)


def _pictures(page: Page, number: int, fragments: list[Fragment]) -> list[_Picture]:
    return [
        _Picture(number, (left / page.width, top / page.height, right / page.width, low / page.height), page.width)
        for left, top, right, low in _clear_of_text(page, fragments)
    ]


def _clear_of_text(page: Page, fragments: list[Fragment]) -> list[Box]:
    """The page's larger pictures, but for those that lie behind its text."""
    found = []
    for left, top, right, low in [box for box in page.pictures if _share(box, page) >= _SMALLEST_PICTURE][:20]:
        over = sum(len(each.text) for each in fragments if left < each.left < right and top < each.baseline < low)
        if over < 40 and not page.recognised:
            found.append((left, top, right, low))
    return found


def _report_scans(survey: _Survey, out: PdfExtract) -> None:
    unread = survey.scanned + survey.garbled
    only_stamps = all(len(page.fragments) <= 2 and not page.comments for page in survey.pages)
    if unread and only_stamps and all(page.number in unread or not page.fragments for page in survey.pages):
        raise limits.Unreadable(
            f"It is a scan, with no text layer that can be read, on {_named(unread)}. {HOW_TO_RECOGNISE}"
        )
    if survey.scanned:
        out.notes.append(f"It is a scan, with no text layer, on {_named(survey.scanned)}. {HOW_TO_RECOGNISE}")
    if survey.garbled:
        out.notes.append(
            f"The fonts on {_named(survey.garbled)} do not say which letters they draw. {HOW_TO_RECOGNISE}"
        )
    for picture in survey.pictures:
        out.leave_out(PICTURES, f"page {picture.page}")


def _recognise(data: bytes, survey: _Survey, out: PdfExtract, recogniser: Recogniser) -> None:
    whole = sorted(survey.scanned + survey.garbled)
    wanted = [_Picture(number, (0, 0, 1, 1), survey.sizes[number - 1][0]) for number in whole] + survey.pictures
    if beyond := sorted({picture.page for picture in wanted[limits.RECOGNISED_PAGES :]}):
        out.notes.append(
            f"Text is recognised in {limits.RECOGNISED_PAGES} pictures a file, so not on {_named(beyond)}. Split it."
        )
    wanted = wanted[: limits.RECOGNISED_PAGES]

    def scans() -> Iterator[Scan]:
        for start in range(0, len(wanted), _PAGES_AT_ONCE):
            batch = wanted[start : start + _PAGES_AT_ONCE]
            drawn = pictures_of(data, [picture.page for picture in batch], PAGE_PIXELS)
            yield from (Scan(png, picture.box, picture.width) for png, picture in zip(drawn, batch, strict=True))

    pages = []
    for picture, fragments in zip(wanted, recogniser.read(scans(), len(wanted)), strict=True):
        known = survey.pages[picture.page - 1]
        fresh = [each for each in fragments if not any(_overlap(each, other) for other in known.fragments)]
        pages.append(PageText(picture.page, fresh, known.label, recognised=True))
    if blank := [page.number for page in pages[: len(whole)] if not page.fragments]:
        out.notes.append(
            f"It is a scan in which no text was recognised, on {_named(blank)}. Scan it again if it has any."
        )
    out.add_pages(pages[: len(whole)])
    for page in pages[len(whole) :]:
        out.add_pages([page])


def _overlap(one: Fragment, other: Fragment) -> bool:
    return abs(one.baseline - other.baseline) < other.size * 0.6 and one.left < other.right and other.left < one.right


def _named(numbers: list[int]) -> str:
    """As in "page 3" or "pages 1-4, 9"."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(sorted(numbers)), lambda at: at[1] - at[0])]
    spans = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)
    return f"page {spans}" if len(numbers) == 1 else f"pages {spans}"
