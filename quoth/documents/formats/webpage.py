"""HTML, by section, without scripts and navigation."""

import re
from typing import Any

from quoth.documents import limits
from quoth.documents.cutting.sentences import visible
from quoth.documents.formats.css import Stylesheet
from quoth.documents.formats.html_tree import BLOCK, is_content, parse_html, replacement, runs_of, style_of, text_run
from quoth.documents.formats.markup import count
from quoth.documents.formats.sizes import check_markup
from quoth.documents.structure.blocks import Draft, Kind
from quoth.documents.structure.extract import Extract
from quoth.documents.structure.inline import Run, Style, written
from quoth.documents.structure.merged_cells import SpanningCell, laid_out
from quoth.documents.structure.numbering import numeral

_HEADING = re.compile(r"h([1-6])")
_LARGEST_NUMBER = 1_000_000


def read_webpage(data: bytes) -> Draft:
    """What a browser would show of the page's content."""
    out, root = Extract(), parse_html(data)
    check_markup([root])
    return out.draft(add_page(out, root))


def add_page(out: Extract, root: Any, css: str = "") -> str:
    """Add a parsed page, which also has the styles in `css`. Returns its title."""
    if root is None:
        return ""
    sheet = Stylesheet(css + "".join(each.text or "" for each in root.iter("style") if each.get("media") != "print"))
    page = _HtmlReader(out, sheet)
    page.read(root, "prose", Style())
    page.flush("prose")
    # The main heading is the title where that only adds the site's name to it.
    title, first = visible(root.findtext("head/title") or ""), root.find(".//h1")
    heading = "" if first is None else visible(written(list(runs_of(first, Style(), sheet))))
    return heading if not title or (heading and title.startswith(heading)) else title


class _HtmlReader:
    """Gathers running text until a block element ends it."""

    def __init__(self, out: Extract, sheet: Stylesheet) -> None:
        self._out, self._sheet = out, sheet
        self._running: list[Run] = []
        self._after_term = False
        self._entries: list[Any] = []  # the lists that hold the open entries, outermost first
        self._counts: list[int] = []  # the last number of each open list
        self._number = ""  # of the item whose text comes next

    def flush(self, kind: Kind) -> None:
        if self._out.add(kind, self._running, max(len(self._counts) - 1, 0), self._number):
            self._number = ""
        self._running, self._after_term = [], False

    def read(self, element: Any, kind: Kind, style: Style) -> None:
        self._running.append(text_run(element.text, style))
        for child in element:
            if is_content(child):
                inner = style_of(child, style, self._sheet)
                if inner.hidden:
                    self._out.leave_out("hidden text")
                elif shown := replacement(child, inner):
                    self._running.append(shown)
                elif BLOCK.fullmatch(child.tag):
                    self._block(child, kind, inner._replace(position=""))
                else:
                    self.read(child, kind, inner)
            self._running.append(text_run(child.tail, style))

    def _block(self, element: Any, kind: Kind, style: Style) -> None:
        # A term stays with the first paragraph that defines it.
        if self._after_term and element.tag in ("dd", "p"):
            self._running.append(Run("\n"))
        else:
            self.flush(kind)
        if heading := _HEADING.fullmatch(element.tag):
            self._out.add("heading", self._one_line(element, style), level=int(heading[1]))
        elif element.tag == "pre":
            self._out.add("code", written(list(runs_of(element, style, self._sheet, keep_space=True))).strip("\n"))
        elif element.tag == "dt":
            term = self._one_line(element, style)
            self._mark_entry(element, written(term))
            self._running, self._after_term = [*term, Run("\n")], True
        elif element.tag == "table" and _holds_data(element):
            self._table(element, style)
        else:
            self._container(element, "list" if element.tag == "li" else kind, style)

    def _container(self, element: Any, kind: Kind, style: Style) -> None:
        parent = element.getparent()
        if element.tag in ("ol", "ul"):
            self._counts.append(count(element.get("start"), 1, _LARGEST_NUMBER) - 1)
        elif element.tag == "li" and parent.tag == "ol" and self._counts and parent.get("reversed") is None:
            self._counts[-1] = count(element.get("value"), self._counts[-1] + 1, _LARGEST_NUMBER)
            self._number = numeral(self._counts[-1], parent.get("type", "1")) + "."
        self.read(element, kind, style)
        self.flush(kind)
        self._end_entry(element)
        if element.tag in ("ol", "ul"):
            self._counts.pop()
        elif element.tag == "li":
            self._number = ""

    def _one_line(self, element: Any, style: Style) -> list[Run]:
        return [text_run(*run) for run in runs_of(element, style, self._sheet)]

    def _mark_entry(self, term: Any, text: str) -> None:
        """A term that can be linked to starts an entry. One that cannot, after a definition, ends it."""
        definitions, before = term.getparent(), term.getprevious()
        if term.get("id") or (before is not None and before.tag == "dd"):
            self._end_entry(definitions)
        if term.get("id") and definitions.tag in ("dl", "div"):
            self._out.mark_entry(text, len(self._entries))
            self._entries.append(definitions)

    def _end_entry(self, definitions: Any) -> None:
        if self._entries and self._entries[-1] is definitions:
            self._entries.pop()
            self._out.mark_entry("", len(self._entries))

    def _table(self, table: Any, style: Style) -> None:
        for caption in table.findall("caption"):
            self._out.add("prose", self._one_line(caption, style))
        rows: list[list[SpanningCell]] = []
        has_header = False
        for row in filter(is_content, table.iter("tr")):
            group = row.getparent()
            look = style_of(row, style if group is table else style_of(group, style, self._sheet), self._sheet)
            if look.hidden:
                self._out.leave_out("hidden rows")
            elif cells := row.xpath("td|th"):
                has_header |= (
                    not rows and len(cells) > 1 and (group.tag == "thead" or all(cell.tag == "th" for cell in cells))
                )
                rows.append([self._cell(cell, look) for cell in cells])
        self._out.add_table(laid_out(rows), has_header=has_header)

    def _cell(self, cell: Any, outer: Style) -> SpanningCell:
        runs = list(runs_of(cell, style_of(cell, outer, self._sheet)._replace(position=""), self._sheet))
        columns, rows = (count(cell.get(name), 1, limits.COLUMNS) for name in ("colspan", "rowspan"))
        return SpanningCell(runs if any(run.text.strip() for run in runs) else "", columns, rows)


def _holds_data(table: Any) -> bool:
    """Whether a table is a real one. Older pages use tables for layout."""
    if table.get("role") == "presentation" or next(table.iterdescendants("table", "h1", "h2", "h3"), None) is not None:
        return False
    widths = [width for row in table.iter("tr") if (width := len(row.xpath("td|th")))]
    return len(widths) > 1 and max(widths) > 1
