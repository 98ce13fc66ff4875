"""RTF. Libraries that strip it to text lose what is raised, struck out or hidden, so its groups are followed here."""

import re
from dataclasses import dataclass, field, replace

from quoth.documents import limits
from quoth.documents.formats.office.rich_text_characters import Fonts, joined_halves, spelled, token_pattern
from quoth.documents.formats.sizes import count_matches
from quoth.documents.structure.blocks import Draft, check_count
from quoth.documents.structure.extract import Extract
from quoth.documents.structure.inline import Position, Run, Style, Text, script, tick_box, unread, written
from quoth.documents.structure.links import field_address
from quoth.documents.structure.numbering import bullet_mark, is_more_than_page_number

_PARAGRAPH_END = re.compile(rb"\\(?:par\b|row\b|[\r\n])")
_REST_OF_GROUP = rb"(?:[^{}]++|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+"
_MARKUP = re.compile(rb"\\(?:(?:pict|objdata|\*\\\w++)\b%s|[a-zA-Z]++-?\d*+ ?|'.)" % _REST_OF_GROUP)
_LONGEST_FALLBACK = 8
_CHARACTERS = {
    "tab": " ",
    "line": "\n",
    "emdash": "—",
    "endash": "–",
    "bullet": "•",
    "emspace": " ",
    "enspace": " ",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
    "nestcell": " ",
}
_SWITCHES = {"b": "bold", "i": "italic", "strike": "struck", "striked": "struck", "deleted": "struck", "v": "hidden"}
_PASSED_OVER = frozenset({"colortbl", "info", "pict", "nonshppict", "shprslt", "nonesttables", "sp", "revtbl"})
_GATHERED = {
    "listtext": "number",
    "pntext": "number",
    "footnote": "Footnotes",
    "annotation": "comment",
    "atnauthor": "author",
    "ffl": "choice",
    "fonttbl": "fonts",
    "stylesheet": "styles",
    "fldinst": "instruction",
    **{kind + side: f"Page {kind}" for kind in ("header", "footer") for side in ("", "l", "r", "f")},
}
_TRANSPARENT = frozenset({"shpinst", "formfield"})  # marked as optional, but they hold text
_UNREAD = {"mmath": "equation", "object": "embedded object"}


@dataclass
class _Group:
    """The formatting within one pair of braces, and where its text goes."""

    runs: list[Run]
    purpose: str = "body"
    style: Style = field(default_factory=Style)
    font: int | None = None  # None for the document's default
    fallback_length: int = 1  # characters after each Unicode one, for older programs


def read_rich_text(data: bytes) -> Draft:
    """The body, then footnotes, page headers and footers, and comments."""
    if not data.lstrip().startswith(b"{\\rtf"):
        raise ValueError("no RTF header")
    check_count(count_matches(_PARAGRAPH_END, data))
    if len(data) > limits.TEXT_BYTES and b"\\bin" not in data:  # raw bytes could pass for text
        limits.check_text(_least_text(data))
    return _RtfReader().read(data)


def _least_text(data: bytes) -> int:
    """About how much text there is: all that is not markup, and not the digits of a picture or another object."""
    return len(_MARKUP.sub(b"", data.translate(None, b"\r\n")).translate(None, b"{}"))


class _RtfReader:
    def __init__(self) -> None:
        self._out = Extract()
        self._groups = [_Group([])]
        self._fonts = Fonts()
        self._style_names: dict[int, str] = {}
        self._paragraph: dict[str, int] = {}  # its settings, such as "intbl"
        self._form: dict[str, int] = {}
        self._choices: list[str] = []
        self._number = self._author = self._address = ""
        self._note_count = 0
        self._half = ""  # of a character, whose other half comes next
        self._optional = False
        self._margins: list[tuple[str, str]] = []
        self._cells: list[Text] = []
        self._rows: list[list[Text]] = []
        self._joins_above = [False]  # for each cell of the row, whether it is merged with the one above

    def read(self, data: bytes) -> Draft:
        at = 0
        while token := token_pattern(self._groups[-1].fallback_length).search(data, at):
            text, word, number, symbol, brace = token.groups()
            at = token.end() + (max(int(number or 0), 0) if word == b"bin" else 0)
            if brace == b"{":
                self._groups.append(replace(self._groups[-1]))
                if len(self._groups) > 10 * limits.NESTING:
                    raise RecursionError
            elif brace and len(self._groups) > 1:
                self._close(self._groups.pop())
            elif self._groups[-1].purpose == "skipped" or brace:
                continue
            elif text:
                self._text(text)
            else:
                self._control((word or symbol).decode("latin-1"), None if number is None else int(number))
        self._paragraph.clear()
        self._end_paragraph()
        self._out.close_sections()
        for place, note in sorted(dict.fromkeys(self._margins), key=lambda each: each[0]):
            self._out.place = place
            self._out.add("prose", note)
        return self._out.draft()

    @property
    def _font(self) -> int:
        font = self._groups[-1].font
        return self._fonts.default if font is None else font

    def _text(self, text: bytes) -> None:
        said = self._half + spelled(text, self._fonts.codec(self._font), self._groups[-1].fallback_length)
        self._half = said[-1] if "\ud800" <= said[-1:] < "\udc00" else ""
        if said := said.removesuffix(self._half):
            self._say(said if said.isascii() else joined_halves(said))

    def _say(self, text: str) -> None:
        group = self._groups[-1]
        if group.purpose == "fonts":
            self._fonts.add_to_name(self._font, text)
        elif group.purpose == "styles":
            self._style_names[self._paragraph.get("s", 0)] = text.lower()
        else:
            group.runs.append(Run(text, group.style._replace(font=self._fonts.name(self._font))))

    def _control(self, word: str, number: int | None) -> None:
        group, optional, self._optional = self._groups[-1], self._optional, word == "*"
        if word in _GATHERED:
            group.purpose, group.runs = _GATHERED[word], []
            group.style = Style()
        elif word in _UNREAD or word in _PASSED_OVER or (optional and word not in _TRANSPARENT):
            group.runs += [Run(unread(_UNREAD[word]))] if word in _UNREAD else []
            group.purpose = "skipped"
        elif word in _CHARACTERS:
            self._say(_CHARACTERS[word])
        elif word in ("par", "\n", "\r", "sect", "cell", "row"):
            self._break(word)
        elif word == "chftn" and group.purpose == "body":
            self._note_count += 1
            group.runs.append(Run(str(self._note_count), Style(position="super")))
        elif word == "fldrslt" and self._form.get("fftype"):
            group.purpose = "skipped"
        elif word == "fldrslt":
            group.style = group.style._replace(link=self._address)
        elif word in Fonts.WORDS:
            self._fonts.set(self._font, word, number or 0)
        else:
            self._format(group, word, number)

    def _format(self, group: _Group, word: str, number: int | None) -> None:
        value = number or 0
        if word in _SWITCHES:
            group.style = group.style._replace(**{_SWITCHES[word]: number != 0})  # type: ignore[arg-type]
        elif word in ("super", "sub", "nosupersub", "up", "dn"):
            moved = word in ("super", "sub") or (word != "nosupersub" and (number is None or value >= 4))
            position: Position = "super" if word in ("super", "up") else "sub"
            group.style = group.style._replace(position=position if moved else "")
        elif word == "plain":
            group.style, group.font = Style(link=group.style.link), None
        elif word == "f":
            group.font = value
        elif word == "uc":
            group.fallback_length = min(max(value, 0), _LONGEST_FALLBACK)
        elif word in ("fftype", "ffres", "ffdefres"):
            self._form[word] = value
        elif word == "trowd":
            self._joins_above = [False]
        elif word == "clvmrg":
            self._joins_above[-1] = True
        elif word == "cellx":
            self._joins_above.append(False)
        elif word == "pard" and group.purpose == "body":
            self._paragraph = {}
        elif word in ("intbl", "outlinelevel", "s", "ilvl", "dropcapt") and group.purpose in ("body", "styles"):
            self._paragraph[word] = value

    def _break(self, word: str) -> None:
        group = self._groups[-1]
        if word == "par" and group.purpose == "body" and self._paragraph.pop("dropcapt", 0):
            # A drop cap is saved as a paragraph of its own, and lowered to line up.
            group.runs[:] = [Run(run.text, run.style._replace(position="")) for run in group.runs]
        elif group.purpose != "body" or (word not in ("cell", "row") and "intbl" in self._paragraph):
            self._say("\n")
        elif word == "cell":
            self._cells.append([Run(self._number + " "), *group.runs] if group.runs else "")
            self._number = ""
            group.runs.clear()
        elif word == "row":
            for column, above in enumerate(self._rows[-1][: len(self._cells)] if self._rows else ()):
                if column < len(self._joins_above) and self._joins_above[column]:
                    self._cells[column] = above
            self._rows.append(self._cells)
            self._cells = []
        else:
            self._end_paragraph()

    def _end_paragraph(self) -> None:
        if self._rows or self._cells:
            self._out.add_table([row for row in [*self._rows, self._cells] if row])
        runs, number = (
            self._groups[0].runs,
            self._number if any(map(str.isalnum, self._number)) else bullet_mark(self._number),
        )
        named = re.match(r"title|heading (\d)", self._style_names.get(self._paragraph.get("s", -1), ""))
        level = 1 + int(named[1] or 0) if named else 2 + self._paragraph.get("outlinelevel", 9)
        if 0 < level < 11 and not (number and written(runs).rstrip().endswith((".", ";", ":"))):
            self._out.add("heading", list(runs), level, number)
        else:
            self._out.add("list" if self._number else "prose", list(runs), self._paragraph.get("ilvl", 0), number)
        runs.clear()
        self._rows, self._cells, self._number = [], [], ""

    def _close(self, group: _Group) -> None:
        """File the text that a group gathered for a purpose of its own."""
        if group.runs is self._groups[-1].runs:
            return
        text = written(group.runs).strip()
        if group.purpose == "number":
            self._number = text or "•"
        elif group.purpose == "author":
            self._author = text
        elif group.purpose == "comment":
            self._out.add_comment(text, self._author or None, on=written(self._groups[0].runs[-20:]))
        elif group.purpose == "choice":
            self._choices.append(text)
        elif group.purpose == "instruction":
            self._address = field_address(text)
            self._groups[-1].runs.append(Run(self._field_value(text)))
        elif group.purpose == "Footnotes":
            self._margins.append((group.purpose, f"{script(str(self._note_count or ''), 'super')} {text}"))
        elif group.purpose.startswith("Page") and is_more_than_page_number(text):
            self._margins.append((group.purpose, text))
        elif group.purpose == "styles":
            self._paragraph = {}

    def _field_value(self, instruction: str) -> str:
        """What a field shows, if that is not saved as text after its instruction."""
        form, choices, self._choices = self._form, self._choices, []
        chosen = form.get("ffres", 25)  # 25 stands for the default
        chosen = form.get("ffdefres", 0) if chosen == 25 else chosen
        self._form = {"fftype": instruction.startswith(("FORMCHECKBOX", "FORMDROPDOWN", "SYMBOL"))}
        if symbol := re.match(r'SYMBOL (\d{1,3}) \\f "([^"]*)"', instruction):
            return written([Run(chr(int(symbol[1])), Style(font=symbol[2]))])
        if instruction.startswith("FORMCHECKBOX"):
            return tick_box(chosen == 1) if "ffres" in form or "ffdefres" in form else unread("tick box")
        return choices[chosen] if instruction.startswith("FORMDROPDOWN") and 0 <= chosen < len(choices) else ""
