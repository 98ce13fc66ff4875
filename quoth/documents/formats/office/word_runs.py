"""The text of a Word paragraph, with what is not saved as text: symbols, equations, form fields and footnote marks."""

from collections.abc import Callable, Iterator
from typing import Any

from quoth.documents.formats.equations import office_equation
from quoth.documents.formats.markup import attribute, child, count, descendants, name_of
from quoth.documents.formats.office.word_styles import Styles, W, is_on, numeral_of, setting
from quoth.documents.structure.inline import Run, Style, linked, tick_box, unread
from quoth.documents.structure.links import field_address
from quoth.documents.structure.symbols import in_font, symbol_font

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_SHOWN = frozenset({"del", "moveFrom", "Fallback", "pPr", "sdtPr", "rt", "txbxContent"})


def is_shown(element: Any) -> bool:
    """Whether an element counts once all tracked changes are accepted. An empty field's prompt does not."""
    return name_of(element) not in _NOT_SHOWN and not is_placeholder(element)


def is_placeholder(element: Any) -> bool:
    return element.tag == W + "sdt" and is_on(setting(element, "sdtPr", "showingPlcHdr"))


class Runs:
    """Reads paragraphs in order, numbering the notes and gathering the text that each comment is about."""

    def __init__(
        self, styles: Styles, note_formats: dict[str, tuple[str | None, int]], address_of: Callable[[str | None], str]
    ) -> None:
        self._styles, self._note_formats, self._address_of = styles, note_formats, address_of
        self.note_marks: dict[str, dict[str, str]] = {"footnote": {}, "endnote": {}}  # by the note's id
        self.commented: dict[str, str] = {}  # by the comment's id
        self._open_comments: set[str] = set()
        self._in_form_field = False
        self._instructions: list[str] = []  # of the fields that are open, outermost first
        self._paragraph_style: str | None = None

    def of(self, paragraph: Any) -> list[Run]:
        self._paragraph_style, self._in_form_field = self._styles.of_paragraph(paragraph), False
        return list(self._within(paragraph))

    def _within(self, parent: Any) -> Iterator[Run]:
        for element in filter(is_shown, parent):
            match name_of(element):
                case "r":
                    style = self._styles.of_run(element, self._paragraph_style)
                    if self._instructions:
                        style = style._replace(link=field_address(self._instructions[-1]))
                    yield from (self._note_commented(run) for part in element for run in self._part(part, style))
                case "hyperlink" if address := self._address_of(attribute(element, "id")):
                    anchor = element.get(W + "anchor")
                    yield from linked(list(self._within(element)), f"{address}#{anchor}" if anchor else address)
                case "fldSimple" if address := field_address(element.get(W + "instr", "")):
                    yield from linked(list(self._within(element)), address)
                case "oMath" | "oMathPara":
                    yield Run(office_equation(element), Style(equation=True))
                case "sdt" if (box := child(element, "sdtPr", "checkbox")) is not None:
                    yield Run(tick_box(is_on(attribute(child(box, "checked"), "val"))))
                case "commentRangeStart":
                    self._open_comments.add(element.get(W + "id"))
                case "commentRangeEnd":
                    self._open_comments.discard(element.get(W + "id"))
                case _:
                    yield from self._within(element)

    def _note_commented(self, run: Run) -> Run:
        for comment in list(self._open_comments) if not (run.style.hidden or run.style.struck) else ():
            self.commented[comment] = self.commented.get(comment, "") + (" " if run.style.position else run.text)
            if len(self.commented[comment]) > 100:
                self._open_comments.discard(comment)
        return run

    def _part(self, part: Any, style: Style) -> Iterator[Run]:
        name = name_of(part)
        if name == "t" and not self._in_form_field:
            yield Run(part.text or "", style)
        elif name in _CHARACTERS:
            yield Run(_CHARACTERS[name], style)
        elif name == "sym":
            font, character = part.get(W + "font", ""), chr(int(part.get(W + "char", "FFFD"), 16))
            yield Run(in_font(character, font) if symbol_font(font) else character, style._replace(font=""))
        elif name == "instrText" and self._instructions:
            self._instructions[-1] += part.text or ""
        elif name == "fldChar" and part.get(W + "fldCharType") != "separate":
            if part.get(W + "fldCharType") == "begin":
                self._instructions.append("")
            elif self._instructions:
                self._instructions.pop()
            value = _form_value(part)
            self._in_form_field = value is not None  # LibreOffice also saves the value as text
            yield Run(value or "", style._replace(font=""))
        elif name in ("footnoteReference", "endnoteReference"):
            yield Run(self._note_mark(name.removesuffix("Reference"), part), style._replace(position="super"))
        elif name == "object":
            is_equation = any("Equation" in each.get("ProgID", "") for each in descendants(part, "OLEObject"))
            yield Run(unread("equation" if is_equation else "embedded object"), Style(hidden=style.hidden))
        elif name == "ruby":
            yield from self._within(part)

    def _note_mark(self, kind: str, reference: Any) -> str:
        marks, (number_format, start) = self.note_marks[kind], self._note_formats[kind]
        has_own_mark = is_on(reference.get(W + "customMarkFollows"))
        mark = "" if has_own_mark else numeral_of(start, number_format)
        self._note_formats[kind] = number_format, start + (not has_own_mark)
        return marks.setdefault(reference.get(W + "id"), mark)


def _form_value(field: Any) -> str | None:
    """What an old-style tick box or drop-down shows."""
    if (box := child(field, "ffData", "checkBox")) is not None:
        return tick_box(is_on(setting(box, "checked") or setting(box, "default")))
    if (choices := child(field, "ffData", "ddList")) is not None:
        entries = [entry.get(W + "val", "") for entry in descendants(choices, "listEntry")]
        chosen = count(setting(choices, "result") or setting(choices, "default"), 0, len(entries))
        return str([*entries, ""][chosen])
    return None
