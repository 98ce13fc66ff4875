"""Word documents. python-docx opens them; the XML is walked directly, to see tracked changes and text boxes too."""

import re
from collections.abc import Iterator
from typing import Any

import docx

from quoth.documents import limits
from quoth.documents.formats.markup import attribute, child, count, descendants, name_of, parse_xml
from quoth.documents.formats.office.archive import usual_package
from quoth.documents.formats.office.drawings import Drawings, address_of
from quoth.documents.formats.office.word_runs import Runs, is_placeholder, is_shown
from quoth.documents.formats.office.word_styles import Numbering, Styles, W, first_setting, is_on, setting
from quoth.documents.formats.scans import Recogniser
from quoth.documents.formats.sizes import check_markup
from quoth.documents.structure.blocks import Draft
from quoth.documents.structure.extract import Extract
from quoth.documents.structure.inline import Run, script, unread, written
from quoth.documents.structure.merged_cells import SpanningCell, laid_out
from quoth.documents.structure.numbering import is_more_than_page_number

_BODY_LEVEL = 9  # the outline level of text that is not a heading
_HEADING_CHARACTERS = 200


def read_word(data: bytes, recogniser: Recogniser | None) -> Draft:
    """The body as it reads with all changes accepted, then notes, page headers and footers, and comments."""
    document: Any = docx.Document(usual_package(data))
    check_markup([document.element.body])
    reader = _WordReader(document)
    out = reader.out
    reader.read(document.element.body)
    title = next((block.view for block in out.blocks if block.kind == "heading" and block.level <= _BODY_LEVEL), "")
    out.close_sections()
    reader.read_notes()
    reader.read_margins()
    reader.read_comments()
    reader.drawings.pictures.write(out, recogniser)
    return out.draft(title)


class _WordReader:
    def __init__(self, document: Any) -> None:
        self.out = Extract()
        self.drawings = Drawings(self.out)
        self._main = self._part = document.part
        self._styles = Styles(document.styles.element)
        self._numbering = Numbering(next(self._parts("numbering"), parse_xml(b"<none/>")), self._styles)
        layers = [document.element.body.find(W + "sectPr"), document.settings.element]
        note_formats = {
            kind: (
                first_setting(layers, kind + "Pr", "numFmt") or usual,
                count(first_setting(layers, kind + "Pr", "numStart"), 1, 9999),
            )
            for kind, usual in (("footnote", "decimal"), ("endnote", "lowerRoman"))
        }
        self._runs = Runs(self._styles, dict(note_formats), lambda link_id: address_of(self._part, link_id))
        self._part = self._main
        self._mark = ""  # goes before the next paragraph
        self._drop_cap: list[Run] = []  # saved as a paragraph of its own, before the one that it begins

    def read(self, container: Any) -> None:
        for element in self._within(container, "p", "tbl", "altChunk"):
            if name_of(element) == "altChunk":
                self.out.add("prose", unread("embedded document"))
            elif name_of(element) == "tbl":
                self._table(element)
            else:
                self._paragraph(element)
                self._objects(element)

    def read_notes(self) -> None:
        for kind, marks in self._runs.note_marks.items():
            self.out.place = kind.capitalize() + "s"
            for note in (note for part in self._parts(kind + "s") for note in part):
                if note.get(W + "id") in marks:  # the others belong to deleted text, or are separators
                    self._mark = script(marks[note.get(W + "id")], "super")
                    self.read(note)

    def read_margins(self) -> None:
        for kind in ("header", "footer"):
            self.out.place, seen = f"Page {kind}", set()
            for part in self._parts(kind):
                text = " ".join(each.text or "" for each in part.iter(W + "t"))
                if text not in seen and is_more_than_page_number(text):
                    seen.add(text)
                    self.read(part)

    def read_comments(self) -> None:
        self.out.place = None
        for comment in (comment for part in self._parts("comments") for comment in descendants(part, "comment")):
            about = self._runs.commented.get(comment.get(W + "id"), "")
            self.out.add_comment(self._text(comment), comment.get(W + "author"), on=about)

    def _parts(self, kind: str) -> Iterator[Any]:
        """Each part of a kind. While it is read, links are looked up in it."""
        for link in list(self._main.rels.values()):
            if link.reltype.endswith("/" + kind) and not link.is_external:
                self._part = link.target_part
                yield parse_xml(link.target_part.blob)

    def _within(self, element: Any, *names: str) -> Iterator[Any]:
        """The outermost elements by these names, through wrappers such as content controls."""
        for inner in element:
            if name_of(inner) in names:
                yield inner
            elif is_shown(inner):
                yield from self._within(inner, *names)
            elif is_placeholder(inner):
                self.out.leave_out("the prompts of empty fields")

    def _numbered(self, paragraph: Any) -> tuple[list[Run], tuple[str, int] | None, list[Any]]:
        """A paragraph's text, its automatic number and level, and itself with its styles."""
        runs, self._drop_cap = self._drop_cap + self._runs.of(paragraph), []
        layers = [paragraph, *self._styles.chain(self._styles.of_paragraph(paragraph))]
        if attribute(child(paragraph, "pPr", "framePr"), "dropCap") in ("drop", "margin"):
            # It is lowered to line up, and not as a subscript.
            self._drop_cap = [Run(run.text, run.style._replace(position="")) for run in runs]
            return [], None, layers
        mark = child(paragraph, "pPr", "rPr")
        removed = (
            any(child(mark, name) is not None for name in ("del", "moveFrom", "vanish")) and not written(runs).strip()
        )
        return runs, None if removed else self._numbering.next_number(layers), layers

    def _paragraph(self, paragraph: Any) -> None:
        runs, listed, layers = self._numbered(paragraph)
        names = [(setting(style, "name") or "").lower() for style in layers[1:]]
        if any(re.fullmatch(r"toc \d", name) for name in names):
            return
        number, depth = listed or (self._mark, 0)
        self._mark = ""
        outline = count(first_setting(layers, "pPr", "outlineLvl"), _BODY_LEVEL, _BODY_LEVEL)
        heading = re.fullmatch(r"title|heading (\d)", names[0] if names else "")
        text = written(runs).strip()
        # Contracts give their clauses heading styles, for the numbers.
        is_clause = number and (
            len(text) > _HEADING_CHARACTERS or (text.endswith((".", ";", ":")) and text.count(" ") > 3)
        )
        if (heading or outline < _BODY_LEVEL) and not is_clause:
            self.out.add("heading", runs, 1 + int(heading[1] or 0) if heading else 2 + outline, number)
        elif (listed and (number or not heading)) or any(name.startswith("list") for name in names):
            self.out.add("list", runs, depth, number)
        else:
            self.out.add("prose", runs, number=number)

    def _objects(self, element: Any) -> None:
        """What is drawn in a paragraph or a table: text boxes, charts, diagrams and pictures."""
        for drawing in self._within(element, "drawing", "pict"):
            boxes = list(self._within(drawing, "txbxContent"))
            for box in boxes:
                self.read(box)
            if not boxes:
                self.drawings.add_objects(drawing, self._part)

    def _text(self, container: Any) -> list[Run]:
        """All the paragraphs of a cell or a comment, a line each."""
        text: list[Run] = []
        for paragraph in self._within(container, "p"):
            runs, listed, _ = self._numbered(paragraph)
            if runs:
                text += [Run("\n"), Run(f"{listed[0]} " if listed else ""), *runs]
            elif listed and listed[0]:  # a column of row numbers
                text.append(Run(listed[0]))
        return text

    def _table(self, table: Any) -> None:
        shown = (
            row
            for row in self._within(table, "tr")
            if not any(is_on(setting(row, "trPr", name)) for name in ("del", "hidden"))
        )
        rows = [(row, list(self._within(row, "tc"))) for row in shown]
        if len(rows) < 2 or all(len(cells) < 2 for _, cells in rows) or table.find(f".//{W}tbl") is not None:
            for cell in (cell for _, cells in rows for cell in cells):  # a frame around ordinary text
                self.read(cell)
            return
        grid: list[list[SpanningCell]] = []
        above: dict[
            int, tuple[list[SpanningCell], int]
        ] = {}  # column -> where the cell that may go on downwards is kept
        for row, cells in rows:
            column = count(setting(row, "trPr", "gridBefore"), 0, limits.COLUMNS)
            grid.append([SpanningCell("")] * column)
            for cell in cells:
                span = count(setting(cell, "tcPr", "gridSpan"), 1, limits.COLUMNS)
                if setting(cell, "tcPr", "vMerge") in ("true", "continue") and column in above:
                    kept, at = above[column]
                    kept[at] = kept[at]._replace(rows=kept[at].rows + 1)
                else:
                    above[column] = grid[-1], len(grid[-1])
                    grid[-1].append(SpanningCell(self._text(cell), span))
                column += span
        self.out.add_table(
            laid_out(grid), has_header=is_on(setting(rows[0][0], "trPr", "tblHeader")) and len(grid[0]) > 1
        )
        self._objects(table)
