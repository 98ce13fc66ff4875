"""Recognising text in scans and pictures, with the `ocr` extra."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from io import BytesIO
from statistics import median
from typing import Any, NamedTuple

from quoth.documents import limits
from quoth.documents.formats.pdf.page import Box, Fragment
from quoth.documents.structure.inline import unread
from quoth.progress import Progress

PICTURES = "any text in pictures, which the 'ocr' extra reads"
PICTURE_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP")
PAGE_PIXELS = 3_000_000

_LEAST_SCORE = 0.75  # the recogniser's own confidence in a line; below it, the line is marked as unread
_LONGEST_SIDE = 4_000


class Scan(NamedTuple):
    """A picture's file, and the part of it to read."""

    data: bytes
    box: Box = (0, 0, 1, 1)  # in fractions
    width: float = 600  # in points, of the whole
    frame: int = 0  # a TIFF holds several pages


class Recogniser:
    """Reads the pictures of one file, and tells how far it has come."""

    def __init__(self, name: str, progress: Progress) -> None:
        self._label, self._progress = f"Recognising text in {name}", progress
        self._seen: set[bytes] = set()

    def read(self, scans: Iterable[Scan], total: int) -> Iterator[list[Fragment]]:
        """The lines of each scan. One that was read before, such as a logo on every page, gives none."""
        for done, scan in enumerate(scans):
            self._progress(self._label, done, total)
            yield self._lines(scan)
        if total:
            self._progress(self._label, total, total)

    def _lines(self, scan: Scan) -> list[Fragment]:
        image = _opened(scan)
        scale = scan.width / image.width
        crop = [round(min(max(at, 0), 1) * size) for at, size in zip(scan.box, image.size * 2, strict=True)]
        image = image.crop(tuple(crop))
        digest = hashlib.sha256(image.tobytes()).digest()
        darkest, lightest = image.convert("L").getextrema() if min(image.size) >= 16 else (0, 0)
        if lightest - darkest < 32 or (digest in self._seen and scan.box != (0, 0, 1, 1)):
            return []
        self._seen.add(digest)
        found = _engine()(image)
        if not found.txts:
            return []
        boxes = [((corners + crop[:2]) * scale).tolist() for corners in found.boxes]
        return _fragments(boxes, found.txts, found.scores)


@cache
def _engine() -> Any:
    try:
        from rapidocr import RapidOCR
    except ImportError:  # its message may have a path of this machine, and ours is stored and sent to clients
        raise limits.UnreadableForNow("The 'ocr' extra is incomplete. `quoth doctor` says what it lacks.") from None
    # It would drop a doubtful line without a word, and enlarge a small picture many times over.
    settings = {
        "Global.log_level": "critical",
        "Global.text_score": 0.0,
        "Det.limit_type": "max",
        "Det.limit_side_len": 1600,
    }
    return RapidOCR(params=settings)


def _opened(scan: Scan) -> Any:
    from PIL import Image, ImageOps

    image: Any = Image.open(BytesIO(scan.data), formats=PICTURE_FORMATS)
    image.seek(scan.frame)
    if image.width * image.height > limits.PICTURE_PIXELS:
        raise limits.Unreadable(f"It has a picture of over {limits.PICTURE_PIXELS:,} pixels. Make it smaller.")
    image = ImageOps.exif_transpose(image).convert("RGBA")
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")


def _fragments(boxes: list[list[list[float]]], texts: Iterable[str], scores: Iterable[float]) -> list[Fragment]:
    """Lines with the slant of a crooked scan taken out. Heights vary with the letters, so like ones are made equal."""
    slant = median((box[1][1] - box[0][1]) / max(box[1][0] - box[0][0], 1) for box in boxes)
    usual = median(box[3][1] - box[0][1] for box in boxes)
    fragments: list[Fragment] = []
    for (top_left, top_right, _, low_left), text, score in zip(boxes, texts, scores, strict=True):
        height = low_left[1] - top_left[1]
        if text.strip() and (score >= _LEAST_SCORE or len(text) > 3):  # anything shorter is a speck
            size = max(0.8 * (height if height > 1.35 * usual else usual), 1)
            baseline = (top_left[1] + low_left[1]) / 2 + 0.3 * size - slant * top_left[0]
            left, right = top_left[0] + slant * top_left[1], top_right[0] + slant * top_left[1]
            said = text.strip() if score >= _LEAST_SCORE else unread("line")
            fragments.append(Fragment(0, left, right, baseline, size, False, said, len(fragments), ()))
    # The left ends of a column's lines come out a little ragged.
    margin = -usual
    for fragment in sorted(fragments, key=lambda each: each.left):
        margin = margin if fragment.left - margin < usual / 2 else fragment.left
        fragments[int(fragment.order)] = fragment._replace(left=margin)
    return fragments
