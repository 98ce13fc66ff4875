"""Pictures of text: files of their own, and those set into other documents."""

from io import BytesIO

from PIL import Image

from quoth.documents import limits
from quoth.documents.files.kinds import HOW_TO_RECOGNISE
from quoth.documents.formats.pdf.writing import PageText, PdfExtract
from quoth.documents.formats.scans import PICTURE_FORMATS, PICTURES, Recogniser, Scan
from quoth.documents.structure.blocks import Draft
from quoth.documents.structure.extract import Extract

_SMALLEST = 300  # pixels across; a smaller picture is a logo or an icon


def read_picture(data: bytes, recogniser: Recogniser | None) -> Draft:
    """The text recognised in a picture, or in each page of a TIFF."""
    if recogniser is None:
        raise limits.Unreadable(f"It is a picture. {HOW_TO_RECOGNISE}")
    image = Image.open(BytesIO(data), formats=PICTURE_FORMATS)
    frames = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    if frames > limits.RECOGNISED_PAGES:
        raise limits.too_large(f"more than {limits.RECOGNISED_PAGES} pages")
    found = recogniser.read((Scan(data, frame=frame) for frame in range(frames)), frames)
    out = PdfExtract()
    out.add_pages([PageText(number, fragments, recognised=True) for number, fragments in enumerate(found, 1)])
    return _without_pages(out.draft()) if frames == 1 else out.draft()


class Pictures:
    """The pictures of a document, gathered while it is read, and recognised after its own text."""

    def __init__(self) -> None:
        self._places: dict[bytes, str | None] = {}

    def add(self, data: bytes, place: str | None) -> None:
        try:
            width, height = Image.open(BytesIO(data), formats=PICTURE_FORMATS).size
        except (OSError, ValueError, Image.DecompressionBombError):  # such as a vector drawing
            return
        if width >= _SMALLEST and width * height <= limits.PICTURE_PIXELS:
            self._places.setdefault(data, place)

    def write(self, out: Extract, recogniser: Recogniser | None) -> None:
        """Add their text to `out`, or say that it was not read."""
        out.write_comments()
        if recogniser is None:
            if self._places and not any(block.view for block in out.blocks):
                raise limits.Unreadable(f"It is a scan: it holds pictures and no text. {HOW_TO_RECOGNISE}")
            for place in self._places.values():
                out.leave_out(PICTURES, place or "")
            return
        pictures = list(self._places.items())[: limits.RECOGNISED_PAGES]
        if len(pictures) < len(self._places):
            out.notes.append(f"Text is recognised in only its first {len(pictures)} pictures. Split it.")
        try:
            found = list(recogniser.read((Scan(data) for data, _ in pictures), len(pictures)))
        except OSError:
            out.notes.append("One of its pictures is damaged, so no text was recognised in them. Replace that one.")
            return
        for (_, place), fragments in zip(pictures, found, strict=True):
            part = PdfExtract()
            part.add_pages([PageText(1, fragments, recognised=True)])
            out.place = f"{place}, picture" if place else "Picture"
            out.add_draft(_without_pages(part.draft()))


def _without_pages(draft: Draft) -> Draft:
    for block in draft.blocks:
        for each in filter(None, (block, block.header)):
            each.page = None
    return draft
