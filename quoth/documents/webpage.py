"""HTML, by section, without scripts and navigation."""

import re
from typing import Any

from lxml import etree

from quoth.documents import limits
from quoth.documents.blocks import Draft, Kind, table
from quoth.documents.extract import Extract
from quoth.documents.sentences import visible

_UNSHOWN = re.compile(r"title|script|style|template|noscript|nav|svg|select|textarea|iframe|canvas|dialog|rt|rp")
_NAVIGATION_ROLES = frozenset({"navigation", "search", "menu", "menubar"})
_NAVIGATION_NAMES = frozenset(
    {"nav", "navbar", "navigation", "breadcrumb", "breadcrumbs", "skip-link", "toc"}
    | {"headerlink", "toctree-wrapper", "indextable", "genindex-jumpbox"}  # Sphinx's
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_BLOCK = re.compile(
    r"p|div|section|article|main|aside|header|footer|blockquote|address|figure|figcaption|details|summary|form"
    r"|fieldset|legend|center|hr|[uod]l|li|d[dt]|h[1-6]|pre|table|caption|t[rdh]"
)
_HEADING = re.compile(r"h([1-6])")
_SPACE = re.compile(r"\s+")
_ENDINGS = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)  # a browser shows what follows them; libxml2 does not


def read_webpage(text: str) -> Draft:
    """What a browser would show of the page's content."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(_ENDINGS.sub("", text).encode(), parser) if text.strip() else None
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise limits.Unreadable("Its elements are nested too deeply, or never closed. Mend it, or exclude it.")
    page = _Page()
    if root is None:
        return page.out.draft()
    page.read(root, "prose")
    page.flush("prose")
    return page.out.draft(_title(root))


def _title(root: Any) -> str:
    """The page's title, or its main heading where the title only adds the site's name to that."""
    title, first = visible(root.findtext("head/title") or ""), root.find(".//h1")
    heading = "" if first is None else visible(_text(first))
    return heading if not title or (heading and title.startswith(heading)) else title


class _Page:
    """Gathers running text until a block element ends it."""

    def __init__(self) -> None:
        self.out = Extract()
        self._running: list[str] = []
        self._entries: list[Any] = []  # the lists that hold the open entries, outermost first

    def flush(self, kind: Kind) -> None:
        self.out.add(kind, "".join(self._running))
        self._running = []

    def read(self, element: Any, kind: Kind) -> None:
        self._running.append(_SPACE.sub(" ", element.text or ""))
        for child in element:
            if not _is_shown(child):
                pass
            elif _BLOCK.fullmatch(child.tag):
                self._block(child, kind)
            else:
                self._running.append(_before(child))
                self.read(child, kind)
            self._running.append(_SPACE.sub(" ", child.tail or ""))

    def _block(self, element: Any, kind: Kind) -> None:
        # A term stays with the first paragraph that defines it.
        if self._running[:1] != ["\n"] or element.tag not in ("dd", "p"):
            self.flush(kind)
        else:
            self._running.append("\n")
        if heading := _HEADING.fullmatch(element.tag):
            self.out.add("heading", _SPACE.sub(" ", _text(element)), level=int(heading[1]))
        elif element.tag == "pre":
            self.out.add("code", _text(element).strip("\n"))
        elif element.tag == "dt":
            self._mark_entry(element)
            self._running = ["\n", _SPACE.sub(" ", _text(element)), "\n"]
        elif element.tag == "table" and _holds_data(element):
            self._table(element)
        else:
            inner: Kind = "list" if element.tag == "li" else kind
            self.read(element, inner)
            self.flush(inner)
            self._end_entry(element)

    def _mark_entry(self, term: Any) -> None:
        """A term that can be linked to starts an entry. One that cannot, after a definition, ends it."""
        definitions, before = term.getparent(), term.getprevious()
        if term.get("id") or (before is not None and before.tag == "dd"):
            self._end_entry(definitions)
        if term.get("id") and definitions.tag in ("dl", "div"):
            self.out.mark_entry(_text(term), len(self._entries))
            self._entries.append(definitions)

    def _end_entry(self, definitions: Any) -> None:
        if self._entries and self._entries[-1] is definitions:
            self._entries.pop()
            self.out.mark_entry("", len(self._entries))

    def _table(self, element: Any) -> None:
        for caption in element.findall("caption"):
            self.out.add("prose", _SPACE.sub(" ", _text(caption)))
        rows = _rows(element)
        blocks = [self.out.row(cells) for cells in _grid(rows)]
        if len(rows[0]) > 1 and all(cell.tag == "th" for cell in rows[0]):
            self.out.blocks += table(blocks)
        elif all(cells[0].tag == "th" and cells[-1].tag == "td" for cells in rows):  # each row has its own label
            for block in blocks:
                block.group = blocks[0].start
            self.out.blocks += blocks
        else:
            self.out.add_rows(blocks)


def _is_shown(element: Any) -> bool:
    if not isinstance(element.tag, str) or _UNSHOWN.fullmatch(element.tag):
        return False
    if not element.attrib or element.tag == "body":
        return True
    names = f"{element.get('class', '')} {element.get('id', '')}".lower().split()
    named_navigation = not _NAVIGATION_NAMES.isdisjoint(names) and element.tag != "section"
    return not (
        element.get("hidden") is not None
        or element.get("role") in _NAVIGATION_ROLES
        or _HIDING_STYLE.search(element.get("style", ""))
        or (named_navigation and element.find(".//p") is None)
    )


def _before(element: Any) -> str:
    """What sets an element off from the text before it. Without the caret, 10² would read as 102."""
    if element.tag == "sup" and (element.text or "").lstrip("-−").isdigit():
        return "^"
    return "\n" if element.tag == "br" or _BLOCK.fullmatch(element.tag) else ""


def _text(element: Any) -> str:
    parts = [element.text or ""]
    for child in element:
        if _is_shown(child):
            parts += [_before(child), _text(child), " " if _BLOCK.fullmatch(child.tag) else ""]
        parts.append(child.tail or "")
    return "".join(parts)


def _rows(element: Any) -> list[list[Any]]:
    rows = (row.xpath("td|th") for row in element.iter("tr") if _is_shown(row))
    return [cells for cells in rows if cells]


def _holds_data(element: Any) -> bool:
    """Older pages use tables for layout."""
    if element.get("role") == "presentation" or element.xpath("boolean(.//table|.//h1|.//h2|.//h3)"):
        return False
    rows = _rows(element)
    return len(rows) > 1 and any(len(cells) > 1 for cells in rows)


def _grid(rows: list[list[Any]]) -> list[list[str]]:
    """Cell texts in their columns. A cell that spans rows stands in each, as does a header that spans columns."""
    grid: list[list[str]] = []
    spanning: dict[int, tuple[int, str]] = {}  # column -> the row where a cell ends, and its text
    for number, cells in enumerate(rows):
        texts: list[str] = []
        for cell in [*cells, None]:
            while spanning.get(len(texts), (0, ""))[0] > number:
                texts.append(spanning[len(texts)][1])
            if cell is None or len(texts) > limits.COLUMNS:
                break
            text = _text(cell)
            filler = text if cell.tag == "th" and len(cells) > 1 else ""
            for value in [text, *[filler] * (_span(cell, "colspan") - 1)]:
                spanning[len(texts)] = number + _span(cell, "rowspan"), value
                texts.append(value)
        grid.append(texts)
    return grid


def _span(cell: Any, name: str) -> int:
    value = cell.get(name, "").strip()
    return max(1, int(value)) if value.isdecimal() and len(value) < 4 else 1
