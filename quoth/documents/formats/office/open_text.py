"""The text that all OpenDocument files share: paragraphs, lists, tables and frames."""

import zipfile
from collections.abc import Iterator
from typing import Any

from quoth.documents import limits
from quoth.documents.formats.equations import mathml_equation
from quoth.documents.formats.markup import attribute, child, count, descendants, name_of, parse_xml
from quoth.documents.formats.office.open_styles import OpenStyles
from quoth.documents.formats.pictures import Pictures
from quoth.documents.structure.extract import Extract
from quoth.documents.structure.inline import Run, Style, Text, script, tick_box, unread, written
from quoth.documents.structure.merged_cells import SpanningCell, laid_out

_NOT_SHOWN = frozenset(
    {"tracked-changes", "table-of-content", "forms", "ruby-text", "title", "desc", "number", "notes", "binary-data"}
)
_ROW_GROUPS = frozenset({"table-header-rows", "table-rows", "table-row-group"})
FURNITURE = frozenset({"footer", "header", "page-number", "date-time"})


class OpenText:
    """Adds elements to an extract. Notes wait in `notes` until the body has been read."""

    def __init__(self, archive: zipfile.ZipFile, content: Any, styles: OpenStyles) -> None:
        self.out, self.pictures, self.styles = Extract(), Pictures(), styles
        self.notes: list[tuple[str, Any]] = []
        self._archive = archive
        self._controls = {attribute(each, "id"): each for form in descendants(content, "form") for each in form}
        self._frames: list[Any] = []  # met in a paragraph, and read after it
        self._outline: dict[int, int] = {}
        self._counts: dict[str | None, dict[int, int]] = {}  # by a list's id, and by its style's name
        self._objects: dict[str, Any] = {}

    def read(self, container: Any, number: str = "") -> None:
        for element in container:
            self.add(element, number)
            number = ""

    def add(self, element: Any, number: str = "", depth: int | None = None) -> None:
        """One element. `depth` is given for a list's item."""
        name = name_of(element)
        if name in _NOT_SHOWN or attribute(element, "class") in FURNITURE:
            return
        if attribute(element, "display") == "none":
            self.out.leave_out("hidden text")
        elif attribute(element, "placeholder") == "true":
            self.out.leave_out("the prompts of empty fields")
        elif name in ("p", "h"):
            self._paragraph(element, number, depth)
        elif name == "list":
            for inner, item_number, level in self._items(element):
                self.add(inner, item_number, level)
        elif name == "table":
            self._table(element)
        elif name == "annotation":
            self._comment(element)
        elif name in ("object", "object-ole"):
            self._object(element)
        elif name == "image" and (path := attribute(element, "href") or "") in self._archive.NameToInfo:
            self.pictures.add(self._archive.read(path), self.out.place)
        else:
            self.read(element)
        while self._frames:
            self.read(self._frames.pop(0))

    def text(self, container: Any, style: Style = Style()) -> list[Run]:  # noqa: B008
        """All the paragraphs within an element, a line each."""
        text: list[Run] = []
        for element in container:
            name = name_of(element)
            if name in ("p", "h"):
                text += [Run("\n"), *self._runs_of(element, style)]
            elif name == "list":
                for inner, number, _ in self._items(element):
                    text += [Run(f"\n{number} "), *self._runs_of(inner, style)]
            elif name not in _NOT_SHOWN and name != "annotation":
                text += self.text(element, style)
        return text if any(run.text.strip() for run in text) else []

    def _paragraph(self, element: Any, number: str, depth: int | None) -> None:
        style = attribute(element, "style-name")
        runs = self._runs_of(element, Style())
        if name_of(element) == "h":
            level = max(count(attribute(element, "outline-level"), 1, 10), 1)
            in_outline = depth is None and self.styles.setting("paragraph", style, "", "list-style-name") != ""
            if in_outline and attribute(element, "is-list-header") != "true":
                number = self.styles.count_on(None, self._outline, level - 1, attribute(element, "start-value"))
            text = written(runs).strip()
            is_clause = number and text.endswith((".", ";", ":")) and text.count(" ") > 3
            self.out.add("list" if is_clause else "heading", runs, level + 1, number)
        elif any(attribute(each, "name") == "Title" for each in self.styles.chain("paragraph", style)):
            self.out.add("heading", runs, 1)
        else:
            self.out.add("prose" if depth is None else "list", runs, depth or 0, number)

    def _items(self, outermost: Any) -> Iterator[tuple[Any, str, int]]:
        """What a list's items hold, each with its number and its depth."""
        scheme = attribute(outermost, "style-name") or ""
        continued = attribute(outermost, "continue-list") or (
            scheme if attribute(outermost, "continue-numbering") == "true" else None
        )
        counts = self._counts.get(continued, {}) if continued else {}
        self._counts[scheme] = self._counts[attribute(outermost, "id")] = counts

        def within(items: Any, depth: int) -> Iterator[tuple[Any, str, int]]:
            for item in items:
                for position, element in enumerate(each for each in item if name_of(each) != "soft-page-break"):
                    if name_of(element) == "list":
                        yield from within(element, min(depth + 1, 9))
                    elif position == 0 and name_of(item) == "list-item":
                        yield (
                            element,
                            self.styles.count_on(scheme, counts, depth, attribute(item, "start-value")),
                            depth,
                        )
                    else:
                        yield element, "", depth

        return within(outermost, 0)

    def _runs_of(self, paragraph: Any, outer: Style) -> list[Run]:
        return list(self._runs(paragraph, self.styles.applied("paragraph", attribute(paragraph, "style-name"), outer)))

    def _runs(self, parent: Any, style: Style) -> Iterator[Run]:
        yield Run((parent.text or "").replace("\n", " "), style)
        for element in parent:
            yield from self._inline(element, style)
            yield Run((element.tail or "").replace("\n", " "), style)

    def _inline(self, element: Any, style: Style) -> Iterator[Run]:
        match name_of(element):
            case "s" | "tab" | "line-break":
                yield Run("\n" if name_of(element) == "line-break" else " ", style)
            case "note":
                mark = element.findtext("{*}note-citation", "")
                self.notes.append((script(mark, "super"), child(element, "note-body")))
                yield Run(mark, style._replace(position="super"))
            case "annotation":
                self._comment(element)
            case "control" | "fieldmark" | "fieldmark-start":
                yield Run(_form_value(self._controls.get(attribute(element, "control"), element)))
            case "frame" if name_of(embedded := self._embedded(child(element, "object"))) == "math":
                yield Run(mathml_equation(embedded), Style(equation=True))
            case "frame" | "custom-shape" | "g" | "rect":
                self._frames.append(element)
            case "a":
                yield from self._runs(element, style._replace(link=attribute(element, "href") or ""))
            case "placeholder":
                self.out.leave_out("the prompts of empty fields")
            case "content-control" if attribute(element, "showing-place-holder") == "true":
                self.out.leave_out("the prompts of empty fields")
            case name if name not in _NOT_SHOWN and attribute(element, "is-hidden") != "true":
                yield from self._runs(element, self.styles.applied("text", attribute(element, "style-name"), style))

    def _comment(self, element: Any) -> None:
        parent = element.getparent()
        around = [parent.text, *(each.tail for each in parent[:20])] if name_of(parent) == "p" else []
        self.out.add_comment(self.text(element), element.findtext("{*}creator"), on=" ".join(filter(None, around)))

    def _embedded(self, element: Any) -> Any:
        """The root of an embedded equation or chart; an empty element if there is none."""
        path = (attribute(element, "href") or "").removeprefix("./").rstrip("/") + "/content.xml"
        if path not in self._objects:
            self._objects[path] = parse_xml(
                self._archive.read(path) if path in self._archive.NameToInfo else b"<none/>"
            )
        return self._objects[path]

    def _object(self, element: Any) -> None:
        embedded = self._embedded(element)
        if name_of(embedded) == "math":
            self.out.add("prose", mathml_equation(embedded))
        elif (chart := child(embedded, "body", "chart", "chart")) is not None:
            self.out.add("prose", self.text(child(chart, "title")) if child(chart, "title") is not None else "")
            for table in descendants(chart, "table"):
                rows = [[cell.findtext("{*}p", "") for cell in row] for row in rows_of(table)]
                self.out.add_table([[cell.replace("NaN", "") for cell in row] for row in rows], has_header=True)
        else:
            self.out.add("prose", unread("embedded object"))

    def _table(self, table: Any) -> None:
        rows = [[cell for cell in row if name_of(cell) == "table-cell"] for row in rows_of(table)]
        if len(rows) < 2 or all(len(cells) < 2 for cells in rows):  # a frame around ordinary text
            for cell in (cell for cells in rows for cell in cells):
                self.read(cell)
            return
        grid = [[each for cell in cells for each in self._cells(cell)] for cells in rows]
        self.out.add_table(
            laid_out(grid), has_header=child(table, "table-header-rows") is not None and len(grid[0]) > 1
        )

    def _cells(self, cell: Any) -> list[SpanningCell]:
        text: Text = self.text(cell)
        columns, rows, times = (
            count(attribute(cell, f"number-{name}"), 1, limits.COLUMNS)
            for name in ("columns-spanned", "rows-spanned", "columns-repeated")
        )
        return [SpanningCell(text, columns, rows)] * times


def rows_of(table: Any) -> Iterator[Any]:
    for element in table:
        if name_of(element) == "table-row":
            yield element
        elif name_of(element) in _ROW_GROUPS:
            yield from rows_of(element)


def _form_value(control: Any) -> str:
    """What a form's control shows, or a field that came from Word."""
    fields = [(attribute(each, "name"), attribute(each, "value") or "") for each in descendants(control, "param")]
    kind = attribute(control, "type") or name_of(control)
    if kind.endswith("FORMCHECKBOX"):
        return tick_box(dict(fields).get("Checkbox_Checked") == "true")
    if kind.endswith("FORMDROPDOWN"):
        entries = [value for name, value in fields if name == "Dropdown_ListEntry"]
        return [*entries, ""][count(dict(fields).get("Dropdown_Selected"), 0, len(entries))]
    if kind in ("checkbox", "radio"):
        ticked = attribute(control, "current-state") == "checked" or attribute(control, "current-selected") == "true"
        return f"{tick_box(ticked)} {attribute(control, 'label') or ''}"
    chosen = (attribute(each, "label") or "" for each in control if attribute(each, "current-selected") == "true")
    return attribute(control, "current-value") or ", ".join(chosen)
