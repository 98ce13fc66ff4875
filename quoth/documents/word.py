"""Word documents. python-docx opens them; the XML is walked directly, to see tracked changes and text boxes too."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import docx
from docx.oxml.parser import parse_xml

from quoth.documents import limits
from quoth.documents.blocks import Draft
from quoth.documents.extract import Extract
from quoth.documents.office import check_archive

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_SHOWN = frozenset({"del", "moveFrom", "Fallback", "pPr", "rt"})
_SIDE_PARTS = {"footnotes": "Footnotes", "endnotes": "Endnotes", "header": "Page header", "footer": "Page footer"}
_BODY_LEVEL = 9  # the outline level of text that is not a heading


def read_word(data: bytes) -> Draft:
    """The body as it reads with all changes accepted, then footnotes, page headers and footers."""
    check_archive(data)
    document = docx.Document(BytesIO(data))
    reader = _Reader(document.styles.element)
    reader.read(document.element.body)
    title = next((block.view for block in reader.out.blocks if block.kind == "heading"), "")
    reader.out.close_sections()
    for kind, place in _SIDE_PARTS.items():
        reader.out.place = place
        links = [link for link in document.part.rels.values() if link.reltype.endswith("/" + kind)]
        parts = [parse_xml(link.target_part.blob) for link in links if not link.is_external]
        for text, part in {_text(part): part for part in parts}.items():
            if re.search(r"[^\W\d]", re.sub(r"(?i)\b(?:page|of)\b", "", text)):  # more than a page number
                reader.read(part)
    return reader.out.draft(title)


class _Reader:
    def __init__(self, styles: Any) -> None:
        self.out = Extract()
        self._styles = {style.get(_W + "styleId"): style for style in styles.iter(_W + "style")}

    def read(self, container: Any) -> None:
        for element in _within(container, "p", "tbl"):
            if _name(element) == "tbl":
                self._table(element)
                continue
            self._paragraph(element)
            for box in _within(element, "txbxContent"):
                self.read(box)

    def _paragraph(self, paragraph: Any) -> None:
        layers = self._with_styles(paragraph)
        names = [(_value(style, "name") or "").lower() for style in layers[1:]]
        outline = next(filter(None, (_value(layer, "pPr", "outlineLvl") for layer in layers)), _BODY_LEVEL)
        numbering = next(filter(None, (_value(layer, "pPr", "numPr", "numId") for layer in layers)), "0")
        heading = next(filter(None, (re.fullmatch(r"title|heading (\d)", name) for name in names[:1])), None)
        text = _text(paragraph, boxes=False)
        if any(re.fullmatch(r"toc \d", name) for name in names):
            return
        if heading:
            self.out.add("heading", text, level=1 + int(heading[1] or 0))
        elif int(outline) < _BODY_LEVEL:
            self.out.add("heading", text, level=2 + int(outline))
        else:
            listed = numbering != "0" or any(name.startswith("list") for name in names)
            self.out.add("list" if listed else "prose", text)

    def _with_styles(self, paragraph: Any) -> list[Any]:
        """The paragraph, its style, and the styles that one is based on."""
        layers = [paragraph]
        style = self._styles.get(_value(paragraph, "pPr", "pStyle"))
        while style is not None and style not in layers:
            layers.append(style)
            style = self._styles.get(_value(style, "basedOn"))
        return layers

    def _table(self, table: Any) -> None:
        rows = [(row, list(_within(row, "tc"))) for row in _within(table, "tr")]
        if len(rows) < 2 or all(len(cells) < 2 for _, cells in rows):  # a frame around ordinary text
            for cell in _within(table, "tc"):
                self.read(cell)
            return
        grid: list[list[str]] = []
        for row, cells in rows:
            texts = [""] * min(int(_value(row, "trPr", "gridBefore") or 0), limits.COLUMNS)
            for cell in cells:
                merge = cell.find(f"{_W}tcPr/{_W}vMerge")
                continues = merge is not None and merge.get(_W + "val") != "restart"
                above = grid[-1][len(texts)] if continues and grid and len(texts) < len(grid[-1]) else ""
                span = min(int(_value(cell, "tcPr", "gridSpan") or 1), limits.COLUMNS)
                texts += [above or _text(cell), *[""] * (span - 1)]
            grid.append(texts)
        self.out.add_table(grid)


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _value(element: Any, *path: str) -> str | None:
    found = element.find("/".join(_W + name for name in path))
    return None if found is None else str(found.get(_W + "val", "true"))


def _within(element: Any, *names: str) -> Iterator[Any]:
    """The outermost elements by these names, through wrappers such as content controls."""
    for child in element:
        if _name(child) in names:
            yield child
        elif _name(child) not in _NOT_SHOWN:
            yield from _within(child, *names)


def _text(element: Any, boxes: bool = True) -> str:
    parts = []
    for child in element:
        name = _name(child)
        hidden = name == "r" and _value(child, "rPr", "vanish") in ("true", "1", "on")
        if name == "t":
            parts.append(child.text or "")
        elif name in _CHARACTERS:
            parts.append(_CHARACTERS[name])
        elif name not in _NOT_SHOWN and not hidden and (boxes or name != "txbxContent"):
            parts.append(_text(child, boxes) + ("\n" if name == "p" else ""))
    return "".join(parts)
