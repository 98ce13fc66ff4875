"""Reads or draws a PDF's pages, given on standard input, and prints one line of JSON for each.

It runs in a process of its own: PDFium is not thread-safe, and a hostile file can crash it or unpack to gigabytes.
"""

import base64
import contextlib
import io
import json
import math
import sys
from collections.abc import Iterator
from typing import Any

import pypdfium2
from pypdfium2 import raw

from quoth.documents.formats.pdf.drawing import Frame, drawing_of, with_links
from quoth.documents.formats.pdf.glyphs import Glyphs
from quoth.documents.formats.pdf.page import Page
from quoth.documents.formats.pdf.tags import Tags
from quoth.documents.formats.pdf.tick_boxes import with_tick_boxes

_MOST_SCALE = 4.0


def _texts(document: Any, most_pages: int, most_characters: int) -> Iterator[Any]:
    """Each `Page`, or None for one that is damaged."""
    if len(document) > most_pages:
        yield {"fault": "pages"}
        return
    for number in range(len(document)):
        try:
            with contextlib.closing(document[number]) as page, contextlib.closing(page.get_textpage()) as text:
                most_characters -= text.count_chars()
                if most_characters < 0:
                    yield {"fault": "text"}
                    return
                frame = Frame(page)
                drawn = drawing_of(page, frame)
                tags = Tags(page.raw)
                glyphs = Glyphs(text.raw, frame, drawn, tags)
                words = with_tick_boxes(with_links(glyphs.words(), drawn.links), drawn.outlines, drawn.marks)
                yield Page(
                    *(frame.width, frame.height, document.get_page_label(number), words, drawn.fields, drawn.comments),
                    *(drawn.rules, drawn.pictures, drawn.paths, sorted(glyphs.left_out), tags.tags),
                    recognised=glyphs.invisible_words > len(words) / 2,
                )
        except (pypdfium2.PdfiumError, UnicodeError):
            yield None


def _pictures(document: Any, numbers: list[int], pixels: int) -> Iterator[Any]:
    """Each page as a PNG of about that many pixels, in base 64."""
    for number in numbers:
        if not 1 <= number <= len(document):
            yield {"fault": "no such page"}
            return
        with contextlib.closing(document[number - 1]) as page:
            width, height = page.get_size()
            scale = min(_MOST_SCALE, math.sqrt(pixels / (width * height)), 3 * math.sqrt(pixels) / max(width, height))
            png = io.BytesIO()
            page.render(scale=scale).to_pil().save(png, "PNG", compress_level=3)
            yield base64.b64encode(png.getvalue()).decode()


def _replies(job: dict[str, Any]) -> Iterator[Any]:
    try:
        document = pypdfium2.PdfDocument(sys.stdin.buffer.read())
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        return iter([{"fault": "encrypted" if locked else "damaged"}])
    document.init_forms()
    if job["do"] == "count":
        return iter([len(document)])
    if job["do"] == "draw":
        return _pictures(document, job["pages"], job["pixels"])
    return _texts(document, job["most_pages"], job["most_characters"])


def main() -> None:
    job = json.loads(sys.argv[1])
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # the limit is lower already
            resource.setrlimit(resource.RLIMIT_DATA, (job["memory"], job["memory"]))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for reply in _replies(job):
        print(json.dumps(reply, separators=(",", ":")))


if __name__ == "__main__":
    main()
