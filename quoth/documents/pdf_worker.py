"""Prints a PDF's text with its positions, as JSON.

It runs as a script in a process of its own: PDFium is not thread-safe, and a hostile file can crash it or unpack to
gigabytes. It imports nothing from quoth, so that it starts quickly.
"""

import contextlib
import ctypes
import json
import math
import re
import sys
from typing import Any

import pypdfium2
from pypdfium2 import raw

_WIDEST_SPACE = 0.95  # in font sizes; a wider gap parts two cells or columns
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|cmbx", re.IGNORECASE)
_WORD = re.compile(r"[^\s\x02]*\x02|[^\s\x02]+")  # PDFium gives a hyphen at a line's end as \x02


def _word_box(page: Any, first: int, last: int) -> tuple[int, float, float, float, float]:
    """Quarter turns, left, right, baseline and font size, with the page turned so that the word reads level."""
    matrix, x, y, box = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
    raw.FPDFText_GetMatrix(page, first, matrix)
    raw.FPDFText_GetCharOrigin(page, first, x, y)
    turn = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
    cos, sin = ((1, 0), (0, 1), (-1, 0), (0, -1))[turn]
    edges = []
    for index in (first, last):
        raw.FPDFText_GetLooseCharBox(page, index, box)
        edges += [box.left * cos + box.top * sin, box.right * cos + box.bottom * sin]
    size = abs(raw.FPDFText_GetFontSize(page, first)) * math.hypot(matrix.c, matrix.d)
    return turn, min(edges), max(edges), x.value * sin - y.value * cos, size if size > 2 else 10.0


def _is_bold(page: Any, index: int) -> bool:
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(page, index, name, len(name), None)
    return bool(_BOLD_FONT.search(name.value))


def _fragments(page: Any) -> list[list[Any]]:
    """Runs of words that stand side by side, in the order drawn, with the fields of `pdf_layout.Fragment`."""
    codes = (raw.FPDFText_GetUnicode(page, index) for index in range(raw.FPDFText_CountChars(page)))
    text = "".join(chr(code) if 0 < code <= sys.maxunicode else "\ufffd" for code in codes)
    fragments: list[list[Any]] = []
    for word in _WORD.finditer(text):
        turn, left, right, baseline, size = _word_box(page, word.start(), word.end() - 1)
        if fragments:
            last_turn, last_left, last_right, last_baseline, last_size, bold, words = fragments[-1]
            level = turn == last_turn and abs(baseline - last_baseline) < 0.6 * max(size, last_size)
            if level and max(left - last_right, last_left - right) < _WIDEST_SPACE * max(size, last_size):
                if len(word[0]) > len(words):  # the longer part gives the size, not a footnote's mark
                    last_baseline, last_size = baseline, size
                span, bold = (min(left, last_left), max(right, last_right)), bold and _is_bold(page, word.start())
                fragments[-1] = [turn, *span, last_baseline, last_size, bold, f"{words} {word[0]}"]
                continue
        fragments.append([turn, left, right, baseline, size, _is_bold(page, word.start()), word[0]])
    return fragments


def _read(data: bytes, most_pages: int, most_characters: int) -> dict[str, Any]:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        return {"fault": "encrypted" if locked else "damaged"}
    if len(document) > most_pages:
        return {"fault": "pages"}
    pages: list[list[list[Any]] | None] = []
    for number in range(len(document)):
        try:
            with contextlib.closing(document[number]) as page, contextlib.closing(page.get_textpage()) as text:
                most_characters -= text.count_chars()
                if most_characters < 0:
                    return {"fault": "text"}
                pages.append(_fragments(text.raw))
        except pypdfium2.PdfiumError:
            pages.append(None)
    return {"pages": pages}


def main() -> None:
    most_pages, most_characters, most_memory = sys.argv[1:]
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # the limit is lower already
            resource.setrlimit(resource.RLIMIT_DATA, (int(most_memory), int(most_memory)))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    json.dump(_read(sys.stdin.buffer.read(), int(most_pages), int(most_characters)), sys.stdout)


if __name__ == "__main__":
    main()
