"""PDF, by page."""

import json
import re
import subprocess
import sys
import unicodedata
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from quoth.documents import limits
from quoth.documents.blocks import Block, Draft
from quoth.documents.extract import Extract
from quoth.documents.pdf_layout import Fragment, reading_order, without_contents, without_furniture
from quoth.documents.pdf_prose import Typesetting

_OCR = "add a text layer with OCR, such as: ocrmypdf --force-ocr in.pdf out.pdf"
_DAMAGED = "It is damaged, or not really a PDF. Export or download it again."
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_UNMAPPED = re.compile("[\x00-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")


def read_pdf(data: bytes) -> Draft:
    """The text in reading order. Pages that give none are named in the notes."""
    found = _extract(data)
    pages = [[_fragment(order, each) for order, each in enumerate(page or [])] for page in found]
    out = Extract()
    damaged = [number for number, page in enumerate(found, 1) if page is None]
    textless = [number for number, page in enumerate(found, 1) if page == []]
    garbled = [number for number, page in enumerate(pages, 1) if _is_garbled(page)]
    if len(damaged) == len(pages):
        raise limits.Unreadable(_DAMAGED)
    if len(damaged + textless + garbled) == len(pages):
        raise limits.Unreadable(
            f"It has no text layer that can be read, on {_named(textless + garbled)}. To read it, {_OCR}"
        )
    if damaged:
        out.notes.append(f"It is damaged on {_named(damaged)}. Export or download it again.")
    if textless:
        out.notes.append(f"There is no text layer on {_named(textless)}. If that is a scan, {_OCR}")
    if garbled:
        out.notes.append(f"The fonts on {_named(garbled)} do not say which letters they draw. To read them, {_OCR}")
    for number in garbled:
        pages[number - 1] = []
    _write(out, pages)
    return out.draft()


def _write(out: Extract, pages: list[list[Fragment]]) -> None:
    lines = [reading_order(without_contents(page, len(pages))) for page in without_furniture(pages)]
    typesetting = Typesetting(lines)
    parts = [typesetting.parts(page) for page in lines]
    for page, following in pairwise(parts):
        typesetting.carry_over(page, following)
    rows: list[Block] = []  # of the table being read, which may go on over the page
    for number, page in enumerate(parts, 1):
        out.page = number
        for part in page:
            if rows and part is page[0] and part.rows and len(part.rows[0]) == len(rows[0].cells):
                rows += map(out.row, [[], *part.rows])
                continue
            out.add_rows(rows)
            rows = [out.row(cells) for cells in part.rows]
            out.add(part.kind, part.text, part.level)
    out.add_rows(rows)


def _extract(data: bytes) -> list[Any]:
    bounds = map(str, (limits.PAGES, limits.TEXT_BYTES, limits.PDF_MEMORY_BYTES))
    command = [sys.executable, "-P", str(Path(__file__).with_name("pdf_worker.py")), *bounds]
    try:
        run = subprocess.run(command, input=data, capture_output=True, timeout=limits.PDF_SECONDS)
    except subprocess.TimeoutExpired:
        raise limits.UnreadableForNow(
            f"It took over {limits.PDF_SECONDS} seconds to read. Split it, or exclude it."
        ) from None
    if run.returncode:
        megabytes = limits.PDF_MEMORY_BYTES // limits.MEGABYTE
        raise limits.Unreadable(f"It is damaged, or needs more than {megabytes:,} MB to unpack. Export it again.")
    reply = json.loads(run.stdout)
    match reply.get("fault"):
        case "encrypted":
            raise limits.Unreadable("It is encrypted. Save a copy without the password.")
        case "damaged":
            raise limits.Unreadable(_DAMAGED)
        case "pages":
            raise limits.too_large(f"more than {limits.PAGES:,} pages")
        case "text":
            raise limits.too_large(f"more than {limits.TEXT_BYTES // limits.MEGABYTE} MB of text")
    return list(reply["pages"])


def _fragment(order: int, fields: list[Any]) -> Fragment:
    fragment = Fragment._make([*fields, order])
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), fragment.text).replace("\x02", "-")
    surrogates_paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return fragment._replace(text=surrogates_paired)


def _is_garbled(page: list[Fragment]) -> bool:
    text = "".join(fragment.text for fragment in page)
    return len(_UNMAPPED.findall(text)) > 0.3 * len(text)


def _named(numbers: list[int]) -> str:
    """As in "page 3" or "pages 1-4, 9"."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(sorted(numbers)), lambda at: at[1] - at[0])]
    spans = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)
    return f"page {spans}" if len(numbers) == 1 else f"pages {spans}"
