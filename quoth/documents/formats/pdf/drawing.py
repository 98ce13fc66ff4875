"""The lines, pictures and annotations of a page, from PDFium. Runs in the worker."""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import Any

from pypdfium2 import raw

from quoth.documents.formats.pdf.page import Box, Word
from quoth.documents.structure.inline import tick_box

_THIN = 2.5  # points
_MOST_OBJECTS = 50_000
_MOST_RULES = 2_000  # more are a map or a plot
_MOST_SEGMENTS = 400
_FIELD_SIZE = 10.0
_TICK_BOX = (6.0, 18.0)  # the shortest and the longest side, in points
_MOST_TICK_BOXES = 400
_UNSHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


class Frame:
    """Turns PDF's coordinates into those of the page as it is shown, cropped and rotated."""

    def __init__(self, page: Any) -> None:
        self._left, self._bottom, self._right, self._top = page.get_bbox()
        self.rotation: int = page.get_rotation()
        self.width, self.height = page.get_size()

    def point(self, x: float, y: float) -> tuple[float, float]:
        if self.rotation == 0:
            return x - self._left, self._top - y
        if self.rotation == 90:
            return y - self._bottom, x - self._left
        return (self._right - x, y - self._bottom) if self.rotation == 180 else (self._top - y, self._right - x)

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        (x, y), (other_x, other_y) = self.point(left, bottom), self.point(right, top)
        return min(x, other_x), min(y, other_y), max(x, other_x), max(y, other_y)


@dataclass
class Drawing:
    """All on a page but its own text."""

    rules: list[Box] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    paths: int = 0
    outlines: list[Box] = field(default_factory=list)  # of empty squares, as large as a tick box
    marks: list[Box] = field(default_factory=list)  # any other small shapes
    fields: list[Word] = field(default_factory=list)
    comments: list[tuple[str, str]] = field(default_factory=list)
    links: list[tuple[Box, str]] = field(default_factory=list)


def drawing_of(page: Any, frame: Frame) -> Drawing:
    drawing = Drawing()
    for each in islice(page.get_objects([raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE]), _MOST_OBJECTS):
        if each.type == raw.FPDF_PAGEOBJ_IMAGE:
            drawing.pictures.append(_on_page(each, each.get_bounds(), frame))
            continue
        drawing.paths += 1
        _add_small_shape(drawing, each, frame)
        if len(drawing.rules) < _MOST_RULES:
            boxes = (_on_page(each, bounds, frame) for bounds in _strokes(each))
            drawing.rules += [box for box in boxes if (box[2] - box[0] <= _THIN) != (box[3] - box[1] <= _THIN)]
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, index):
            if not raw.FPDFAnnot_GetFlags(annotation) & _UNSHOWN:
                _add_annotation(drawing, annotation, frame, page.pdf)
            raw.FPDFPage_CloseAnnot(annotation)
    drawing.outlines = [box for box in drawing.outlines if not any(_meet(box, each.box) for each in drawing.fields)]
    return drawing


def _add_small_shape(drawing: Drawing, path: Any, frame: Frame) -> None:
    left, top, right, low = box = _on_page(path, path.get_bounds(), frame)
    short, long = sorted((right - left, low - top))
    if short <= _THIN or long > 1.5 * _TICK_BOX[1] or len(drawing.outlines) + len(drawing.marks) > 2 * _MOST_TICK_BOXES:
        return
    if not _meet(box, (0, 0, frame.width, frame.height)):
        return
    fill, stroked, colour = ctypes.c_int(), ctypes.c_int(), [ctypes.c_uint() for _ in "rgba"]
    raw.FPDFPath_GetDrawMode(path, fill, stroked)
    raw.FPDFPageObj_GetFillColor(path, *colour)
    is_empty = not fill.value or min(each.value for each in colour[:3]) > 230
    sides = [side for side in _strokes(path) if (abs(side[2] - side[0]) < 0.5) != (abs(side[3] - side[1]) < 0.5)]
    if is_empty and len(sides) >= 3 and _TICK_BOX[0] <= short and long <= min(_TICK_BOX[1], 1.25 * short):
        drawing.outlines.append(box)
        if raw.FPDFPath_CountSegments(path) > len(sides) + 2 and _has_slant(path):  # ticked in the same stroke
            drawing.marks.append(box)
    elif stroked.value or not is_empty:
        drawing.marks.append(box)


def _has_slant(path: Any) -> bool:
    return any(min(abs(side[2] - side[0]), abs(side[3] - side[1])) > _THIN for side in _strokes(path))


def _meet(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def _on_page(part: Any, bounds: Box, frame: Frame) -> Box:
    while (part := part.container) is not None:
        bounds = part.get_matrix().on_rect(*bounds)
    return frame.box(*bounds)


def _strokes(path: Any) -> Iterator[Box]:
    """The bounds of a thin shape, or of each straight piece of an outline."""
    bounds, fill, stroked = path.get_bounds(), ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, stroked)
    segments = raw.FPDFPath_CountSegments(path)
    if not stroked.value:
        yield bounds
    elif segments <= _MOST_SEGMENTS:
        matrix, x, y, points = path.get_matrix(), ctypes.c_float(), ctypes.c_float(), []
        for index in range(segments):
            segment = raw.FPDFPath_GetPathSegment(path, index)
            raw.FPDFPathSegment_GetPoint(segment, x, y)
            points.append((raw.FPDFPathSegment_GetType(segment), matrix.on_point(x.value, y.value)))
        yield from ((*start, *end) for (_, start), (kind, end) in pairwise(points) if kind == raw.FPDF_SEGMENT_LINETO)


def _add_annotation(drawing: Drawing, annotation: Any, frame: Frame, document: Any) -> None:
    kind, rect = raw.FPDFAnnot_GetSubtype(annotation), raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, rect)
    box = frame.box(rect.left, rect.bottom, rect.right, rect.top)
    if kind == raw.FPDF_ANNOT_WIDGET:
        drawing.fields += _typed(_field_value(annotation, document.formenv), box)
        return
    if kind == raw.FPDF_ANNOT_LINK:
        if address := _address(annotation, document):
            drawing.links.append((box, address))
        return
    contents = wide_string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
    if kind == raw.FPDF_ANNOT_FREETEXT:
        drawing.fields += _typed(contents, box)
    elif contents and kind != raw.FPDF_ANNOT_POPUP:
        drawing.comments.append((wide_string(raw.FPDFAnnot_GetStringValue, annotation, b"T"), contents))
    if kind == raw.FPDF_ANNOT_STRIKEOUT:
        quad, boxes = raw.FS_QUADPOINTSF(), []
        for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
            raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
            xs, ys = (quad.x1, quad.x2, quad.x3), (quad.y1, quad.y2, quad.y3)
            boxes.append(frame.box(min(xs), min(ys), max(xs), max(ys)))
        drawing.rules += [(left, (top + low) / 2, right, (top + low) / 2) for left, top, right, low in boxes or [box]]


def _address(link: Any, document: Any) -> str:
    """Empty for a link that leads to another page."""
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(link))
    buffer = ctypes.create_string_buffer(raw.FPDFAction_GetURIPath(document, action, None, 0) + 1)
    raw.FPDFAction_GetURIPath(document, action, buffer, len(buffer))
    return buffer.value.decode(errors="replace")


def with_links(words: list[Word], links: list[tuple[Box, str]]) -> list[Word]:
    """The words, each with the address of the link that lies over it."""

    def address(word: Word) -> str:
        middle = (word.box[1] + word.box[3]) / 2
        return next((to for box, to in links if _meet(box, (word.box[0] + 1, middle, word.box[2] - 1, middle))), "")

    return [word._replace(link=address(word)) for word in words] if links else words


def _field_value(widget: Any, form: Any) -> str:
    if not form:  # widgets that no form lists
        return wide_string(raw.FPDFAnnot_GetStringValue, widget, b"V")
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        return tick_box(bool(raw.FPDFAnnot_IsChecked(form, widget)))
    if kind in (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX):  # the value may be a code for what is shown
        options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
        if chosen := [at for at in options if raw.FPDFAnnot_IsOptionSelected(form, widget, at)]:
            return ", ".join(wide_string(raw.FPDFAnnot_GetOptionLabel, form, widget, at) for at in chosen)
    elif (
        kind != raw.FPDF_FORMFIELD_TEXTFIELD
        or raw.FPDFAnnot_GetFormFieldFlags(form, widget) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
    ):
        return ""
    return wide_string(raw.FPDFAnnot_GetFormFieldValue, form, widget)


def _typed(text: str, box: Box) -> list[Word]:
    left, top, right, bottom = box
    text = " ".join(text.split())
    baseline = min((top + bottom) / 2, top + _FIELD_SIZE) + 0.3 * _FIELD_SIZE
    right = min(right, left + len(text) * _FIELD_SIZE / 2 + _FIELD_SIZE / 2)
    return [Word(text, 0, left, right, baseline, _FIELD_SIZE, False, box)] if text else []


def wide_string(function: Callable[..., int], *arguments: Any) -> str:
    """The result of a PDFium function that fills a buffer with UTF-16."""
    buffer = ctypes.create_string_buffer(function(*arguments, None, 0))
    function(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), len(buffer))
    return buffer.raw[:-2].decode("utf-16-le", "replace")
