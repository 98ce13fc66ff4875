"""The words of a page, from PDFium's characters. Runs in the worker."""

import ctypes
import math
import re
import sys
from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median_low
from typing import Any

from pypdfium2 import raw

from quoth.documents.formats.pdf.drawing import Drawing, Frame
from quoth.documents.formats.pdf.page import Box, Word
from quoth.documents.formats.pdf.tags import Tags
from quoth.documents.structure.symbols import in_font, symbol_font

_BOLD_FONT = re.compile(r"bold|black|heavy|demi|cmbx|sfbx|-medi\b", re.IGNORECASE)
_ORNAMENTS = re.compile(r"dingbat|ornament", re.IGNORECASE)
_WORD = re.compile(r"[^\s\x02]*\x02|[^\s\x02]+")  # PDFium gives a hyphen at a line's end as \x02
_ALEF_LAM = re.compile("[آأإا]ل")
_SHIFT = 0.6  # points; a character further off the last one's baseline starts another word
# In font sizes:
_WIDE_STEP = 0.6  # from one letter to the next; a shorter step leaves no room for a space
_UNSEEN_SPACE = 0.27  # between the ink of two letters
_STRIKE_HEIGHTS = (0.15, 0.55)  # above the baseline


class Glyphs:
    """One page's characters. Invisible ones give no words, and struck-out ones give empty words."""

    def __init__(self, page: Any, frame: Frame, drawing: Drawing, tags: Tags) -> None:
        self._page, self._frame, self._tags = page, frame, tags
        self._strokes = sorted(
            ((top + low) / 2, left, right) for left, top, right, low in drawing.rules if right - left > low - top
        )
        self._pictures = drawing.pictures
        codes = (raw.FPDFText_GetUnicode(page, index) for index in range(raw.FPDFText_CountChars(page)))
        self._text = "".join(chr(code) if 0 < code <= sys.maxunicode else "\ufffd" for code in codes)
        self._x, self._y, self._rect = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
        self._matrix, self._font = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
        self._ink = [ctypes.c_double() for _ in range(4)]
        self._spaced: set[int] = set()  # the characters before which PDFium missed a space
        self.left_out: set[str] = set()
        self.invisible_words = 0  # over a picture, as OCR programs put them

    def words(self) -> list[Word]:
        spans = [span for word in _WORD.finditer(self._text) for span in self._parts(*word.span())]
        words = [(span, self._word(*span)) for span in spans]
        words = [(span, word) for span, word in words if self._is_shown(span[0], word)]
        struck = self._struck(words) if self._strokes else set()
        if not struck:
            return [word for _, word in words]
        self.left_out.add("struck-out text")
        parts = (list(part) for span, _ in words for _, part in groupby(range(*span), struck.__contains__))
        pieces = ((part[0] in struck, self._word(part[0], part[-1] + 1)) for part in parts)
        return [word._replace(text="") if is_struck else word for is_struck, word in pieces]

    def _origin(self, index: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._page, index, self._x, self._y)
        return self._x.value, self._y.value

    def _box(self, index: int) -> Box:
        raw.FPDFText_GetLooseCharBox(self._page, index, self._rect)
        return self._frame.box(self._rect.left, self._rect.bottom, self._rect.right, self._rect.top)

    def _parts(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """The parts of what PDFium takes for a word: "10" and a raised "5", or two words whose space it missed."""
        if end - start > 1:
            raw.FPDFText_GetMatrix(self._page, start, self._matrix)
            angle = math.atan2(self._matrix.b, self._matrix.a)
            cos, sin = math.cos(angle), math.sin(angle)
            origins = [*map(self._origin, range(start, end))]
            spaced = set() if angle else self._after_unseen_spaces(start, [x for x, _ in origins])
            self._spaced |= spaced
            for index, (before, height) in enumerate(pairwise(y * cos - x * sin for x, y in origins), start + 1):
                if abs(height - before) > _SHIFT or index in spaced:
                    yield start, index
                    start = index
        yield start, end

    def _after_unseen_spaces(self, start: int, places: list[float]) -> set[int]:
        """The characters that a gap sets off from the one before. Letters that are all spaced out have none."""
        size = abs(raw.FPDFText_GetFontSize(self._page, start)) * math.hypot(self._matrix.c, self._matrix.d)
        steps = [after - before for before, after in pairwise(places)]
        text = self._text[start : start + len(places)]
        if max(steps) < _WIDE_STEP * size or not text.isascii():
            return set()
        wide = [at for at, step in enumerate(steps) if step > _WIDE_STEP * size]
        # The ink leaves wide gaps of itself beside a figure or a stop, and in a font whose letters are all as wide.
        is_even = max(steps) - min(steps) < 0.1 * size
        least = {at: _UNSEEN_SPACE if text[at : at + 2].isalpha() and not is_even else 1.0 for at in wide}
        gaps = {at: gap for at in wide if (gap := self._ink_gap(start + at)) > least[at] * size}
        others = [self._ink_gap(start + at) for at in range(len(steps)) if gaps and at not in gaps]
        usual = median_low(others) if others else 0.0
        if len(gaps) > 1 and not others and text.isalpha():
            return set()
        return {start + at + 1 for at, gap in gaps.items() if gap > 2.5 * usual}

    def _ink_gap(self, index: int) -> float:
        left, right, bottom, top = self._ink
        raw.FPDFText_GetCharBox(self._page, index, left, right, bottom, top)
        end = right.value
        raw.FPDFText_GetCharBox(self._page, index + 1, left, right, bottom, top)
        return left.value - end

    def _word(self, start: int, end: int) -> Word:
        matrix = self._matrix
        raw.FPDFText_GetMatrix(self._page, start, matrix)
        turn = round((math.degrees(math.atan2(matrix.b, matrix.a)) - self._frame.rotation) / 15) * 15 % 360
        cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
        size = abs(raw.FPDFText_GetFontSize(self._page, start)) * math.hypot(matrix.c, matrix.d)
        # Where Latin meets Arabic, a word's first and last letters need not be its ends.
        ends = (start, end - 1) if self._text[start:end].isascii() else range(start, end)
        lefts, tops, rights, lows = zip(*map(self._box, ends), strict=True)
        box = min(lefts), min(tops), max(rights), max(lows)
        edges = [x * cos - y * sin for x in box[::2] for y in box[1::2]]
        x, y = self._frame.point(*self._origin(start))
        joined = start > 0 and not self._text[start - 1].isspace() and start not in self._spaced
        font = self._font_name(start)
        # A font that has no bold is made so by an outline.
        bold = bool(_BOLD_FONT.search(font)) or self._render_mode(start) == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
        place = min(edges), max(edges), x * sin + y * cos, size if size > 2 else 10.0
        tag = self._tags.number_of(raw.FPDFText_GetTextObject(self._page, start)) if self._tags.tags else -1
        return Word(self._spelled(start, end, font), turn, *place, bold, box, joined, tag)

    def _render_mode(self, index: int) -> int | None:
        text = raw.FPDFText_GetTextObject(self._page, index)
        return int(raw.FPDFTextObj_GetTextRenderMode(text)) if text else None

    def _font_name(self, index: int) -> str:
        self._font.value = b""
        raw.FPDFText_GetFontInfo(self._page, index, self._font, len(self._font), None)
        return self._font.value.decode("latin-1")

    def _spelled(self, start: int, end: int, first_font: str) -> str:
        text = self._text[start:end].replace("\x02", "-")
        if "`" in text and "rupee" in first_font.lower():  # such fonts are older than the sign's place in Unicode
            return text.replace("`", "₹")
        if _ORNAMENTS.search(first_font) and not symbol_font(first_font) and text.isascii():
            return "\ue000"  # only the font knows what it draws
        is_plain = text.isascii() and text.isprintable() and not (text[0].isdecimal() and text[-1].isalpha())
        if is_plain and not symbol_font(first_font):
            return text
        letters = list(text)
        for at, letter in enumerate(text):
            font = self._font_name(start + at)
            # LibreOffice draws every symbol font with its own. Within a word, as in "μg", it stands for Symbol.
            if "OpenSymbol" in font and (text[at + 1 : at + 2].islower() or text[at + 1 : at + 2].isdecimal()):
                letter = in_font(letter, "Symbol", only_private=True)
            # PDFium knows Symbol's signs, but may give a Latin letter for a Greek one.
            is_known = symbol_font(font) == "symbol" and not (letter.isascii() and letter.isalpha())
            letter = in_font(letter, font, only_private=is_known)
            letters[at] = "\ufffd" if letter < " " or "\x7f" <= letter <= "\x9f" else letter
        for pair in _ALEF_LAM.finditer(text):  # one glyph for lam and alef, which PDFium gives in the wrong order
            if self._origin(start + pair.start()) == self._origin(start + pair.start() + 1):
                letters[pair.start() : pair.end()] = pair[0][::-1]
        return "".join(letters).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _is_shown(self, index: int, word: Word) -> bool:
        left, top, right, bottom = word.box
        shown = right >= 0 and bottom >= 0 and left <= self._frame.width and top <= self._frame.height
        if shown and self._render_mode(index) == raw.FPDF_TEXTRENDERMODE_INVISIBLE:
            shown = bool(self._pictures)
            self.invisible_words += shown
        if not shown:
            self.left_out.add("hidden text")
        return shown

    def _struck(self, words: list[tuple[tuple[int, int], Word]]) -> set[int]:
        """The characters under lines that run through text and no further, as a table's rules would."""
        crossed: dict[int, list[tuple[int, Box]]] = {}
        for span, word in words:
            lowest, highest = (word.baseline - share * word.size for share in _STRIKE_HEIGHTS)
            for at in range(bisect_left(self._strokes, (highest,)), bisect_left(self._strokes, (lowest,))):
                _, left, right = self._strokes[at]
                if word.turn == 0 and left < word.right and word.left < right:
                    boxes = ((index, self._box(index)) for index in range(*span))
                    under = [(index, box) for index, box in boxes if left <= (box[0] + box[2]) / 2 <= right]
                    crossed.setdefault(at, []).extend(under)
        struck: set[int] = set()
        for at, under in crossed.items():
            _, left, right = self._strokes[at]
            if sum(box[2] - box[0] for _, box in under) > 0.55 * (right - left):
                struck.update(index for index, _ in under)
        return struck
