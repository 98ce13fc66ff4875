"""The structure that a tagged PDF declares for a page, from PDFium. Runs in the worker."""

import ctypes
from collections.abc import Iterator
from typing import Any

from pypdfium2 import raw

from quoth.documents import limits
from quoth.documents.formats.pdf.drawing import wide_string
from quoth.documents.formats.pdf.page import Place, Tag

_BLOCKS = frozenset({"P", "H", "H1", "H2", "H3", "H4", "H5", "H6", "Title", "LI", "TOCI", "Caption", "Note", "Div"})
_DEEPEST = 60
_LONGEST_SPAN = 200


class Tags:
    """A page's paragraphs, headings and cells, in the order in which they are meant to be read."""

    def __init__(self, page: Any) -> None:
        self.tags: list[Tag] = []
        self._by_content: dict[int, int] = {}
        self._tables = 0
        if tree := raw.FPDF_StructTree_GetForPage(page):
            for at in range(raw.FPDF_StructTree_CountChildren(tree)):
                if root := raw.FPDF_StructTree_GetChildAtIndex(tree, at):
                    self._walk(root, None, 0)
            raw.FPDF_StructTree_Close(tree)

    def number_of(self, text_object: Any) -> int:
        """The position in `tags` of the one that this text belongs to, or -1."""
        if not self._by_content or not text_object:
            return -1
        return self._by_content.get(raw.FPDFPageObj_GetMarkedContentID(text_object), -1)

    def _walk(self, element: Any, tag: Tag | None, depth: int) -> None:
        role = _role(element)
        if depth > _DEEPEST:
            return
        if role == "Table":
            self._add_table(element, depth)
            return
        is_part = tag is not None and (tag.place is not None or (tag.role == "LI" and role == "P"))
        if role in _BLOCKS and not is_part:
            tag = self._new(role)
        for at in range(raw.FPDF_StructElement_CountChildren(element)):
            if child := raw.FPDF_StructElement_GetChildAtIndex(element, at):
                self._walk(child, tag, depth + 1)
            elif (content := raw.FPDF_StructElement_GetChildMarkedContentID(element, at)) >= 0:
                tag = tag or self._new(role)
                if tag.number != len(self.tags) - 1 and tag.place is None:  # it goes on after a block within it
                    tag = self._new(tag.role)
                self._by_content.setdefault(content, tag.number)

    def _add_table(self, table: Any, depth: int) -> None:
        self._tables += 1
        number, taken_until = self._tables, dict[int, int]()
        for row, element in enumerate(_rows(table)):
            column = 0
            for cell in _children(element)[: limits.COLUMNS]:
                while taken_until.get(column, 0) > row:
                    column += 1
                rows, columns = (_span(cell, b"RowSpan"), _span(cell, b"ColSpan")) if cell else (1, 1)
                if cell:  # PDFium leaves an empty cell out
                    tag = self._new(_role(cell), number, Place(row, column, rows, columns))
                    self._walk(cell, tag, depth + 1)
                taken_until |= dict.fromkeys(range(column, column + columns), row + rows)

    def _new(self, role: str, table: int = 0, place: Place | None = None) -> Tag:
        self.tags.append(Tag(len(self.tags), role, table, place))
        return self.tags[-1]


def _role(element: Any) -> str:
    return wide_string(raw.FPDF_StructElement_GetType, element)


def _children(element: Any) -> list[Any]:
    count = raw.FPDF_StructElement_CountChildren(element)
    return [raw.FPDF_StructElement_GetChildAtIndex(element, at) for at in range(count)]


def _rows(table: Any) -> Iterator[Any]:
    """Those on this page, whether or not they are grouped as a head and a body."""
    for child in filter(None, _children(table)):
        candidates = [child] if _role(child) == "TR" else filter(None, _children(child))
        yield from (each for each in candidates if _role(each) == "TR")


def _span(cell: Any, name: bytes) -> int:
    number = ctypes.c_float()
    for at in range(raw.FPDF_StructElement_GetAttributeCount(cell)):
        attributes = raw.FPDF_StructElement_GetAttributeAtIndex(cell, at)
        value = attributes and raw.FPDF_StructElement_Attr_GetValue(attributes, name)
        if value and raw.FPDF_StructElement_Attr_GetNumberValue(value, number):
            return int(min(max(number.value, 1), _LONGEST_SPAN))
    return 1
