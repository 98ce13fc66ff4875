"""A Word document's styles and automatic numbers."""

import re
from collections.abc import Iterable
from typing import Any

from quoth.documents import limits
from quoth.documents.formats.markup import attribute, child, count, name_of
from quoth.documents.structure.inline import Position, Style
from quoth.documents.structure.numbering import bullet_mark, numeral

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_POSITIONS: dict[str, Position] = {"superscript": "super", "subscript": "sub"}
_NUMERALS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimalZero": "01"}
_NUMERALS |= {"ordinal": "1st", "cardinalText": "One", "ordinalText": "First"}
_LARGEST_NUMBER = 1_000_000
_RAISED = 4  # half-points; text that is moved by less is only lined up


def setting(element: Any, *path: str) -> str | None:
    """The value at a path of names. An element without one is switched on."""
    found = None if element is None else element.find("/".join(W + name for name in path))
    return None if found is None else str(found.get(W + "val", "true"))


def first_setting(layers: Iterable[Any], *path: str) -> str | None:
    return next(filter(None, (setting(layer, *path) for layer in layers)), None)


def is_on(value: str | None) -> bool:
    return value in ("true", "1", "on")


def numeral_of(number: int, number_format: str | None) -> str:
    return "" if number_format == "none" else numeral(number, _NUMERALS.get(number_format or "", "1"))


class Styles:
    """Looks settings up through the styles that an element has."""

    def __init__(self, styles: Any) -> None:
        self._by_id = {style.get(W + "styleId"): style for style in styles.iter(W + "style")}
        defaults = (each for each in self._by_id.values() if is_on(each.get(W + "default")))
        self._default = next(
            (each.get(W + "styleId") for each in defaults if each.get(W + "type") == "paragraph"), None
        )
        self._looks: dict[tuple[str | None, str | None], Style] = {}

    def chain(self, style_id: str | None) -> list[Any]:
        """A style, and those that it is based on."""
        chain: list[Any] = []
        while (style := self._by_id.get(style_id)) is not None and len(chain) < limits.NESTING and style not in chain:
            chain.append(style)
            style_id = setting(style, "basedOn")
        return chain

    def of_paragraph(self, paragraph: Any) -> str | None:
        return setting(paragraph, "pPr", "pStyle") or self._default

    def of_run(self, run: Any, paragraph_style: str | None) -> Style:
        own = run.find(W + "rPr")
        key = paragraph_style, setting(own, "rStyle")
        if key not in self._looks:
            look = Style()
            for style in reversed(self.chain(key[1]) + self.chain(key[0])):
                look = _with(look, style.find(W + "rPr"))
            self._looks[key] = look
        return _with(self._looks[key], own)


def _with(look: Style, settings: Any) -> Style:
    for each in () if settings is None else settings:
        value = each.get(W + "val", "true")
        match name_of(each):
            case "b":
                look = look._replace(bold=is_on(value))
            case "i":
                look = look._replace(italic=is_on(value))
            case "strike":
                look = look._replace(struck=is_on(value))
            case "dstrike" if is_on(value):
                look = look._replace(struck=True)
            case "vanish":
                look = look._replace(hidden=is_on(value))
            case "vertAlign" if value in _POSITIONS or settings.find(W + "position") is None:
                look = look._replace(position=_POSITIONS.get(value, ""))
            case "position" if count(value.lstrip("-").removesuffix("pt"), 0, 999) >= _RAISED:
                look = look._replace(position="sub" if value.startswith("-") else "super")
            case "rFonts" if font := each.get(W + "ascii") or each.get(W + "asciiTheme"):
                look = look._replace(font=font)
    return look


class Numbering:
    """Counts the numbered paragraphs as they are met, as Word does each time it shows them."""

    def __init__(self, definitions: Any, styles: Styles) -> None:
        self._styles = styles
        self._lists = {each.get(W + "numId"): each for each in definitions.iter(W + "num")}
        self._schemes = {each.get(W + "abstractNumId"): each for each in definitions.iter(W + "abstractNum")}
        self._counts: dict[Any, dict[int, int]] = {}  # lists of one scheme count on from each other
        self._restarted: set[tuple[str, int]] = set()
        self._levels: dict[str, tuple[Any, dict[int, Any], dict[int, int]]] = {}

    def next_number(self, layers: list[Any]) -> tuple[str, int] | None:
        """The number and level of a paragraph, given with its styles. A dot is none; None if it is no item."""
        list_id = first_setting(layers, "pPr", "numPr", "numId")
        if list_id is None or list_id not in self._lists:
            return None
        scheme, levels, restarts = self._levels.get(list_id) or self._levels.setdefault(list_id, self._defined(list_id))
        style_ids = {layer.get(W + "styleId") for layer in layers[1:2]}
        by_style = next((at for at, each in levels.items() if setting(each, "pStyle") in style_ids), None)
        own = setting(layers[0], "pPr", "numPr", "ilvl")
        level = count(
            own or (first_setting(layers, "pPr", "numPr", "ilvl") if by_style is None else str(by_style)), 0, 8
        )
        counts = self._counts.setdefault(scheme, {})

        def start(at: int) -> int:
            return restarts.get(at, count(setting(levels.get(at), "start"), 0, _LARGEST_NUMBER))

        if level in restarts and (list_id, level) not in self._restarted:
            self._restarted.add((list_id, level))
            counts.pop(level, None)
        counts[level] = counts.get(level, start(level) - 1) + 1
        for at in range(9):
            if at < level:
                counts.setdefault(at, start(at))
            elif at > level and level < count(setting(levels.get(at), "lvlRestart"), at, 9):
                counts.pop(at, None)
        if setting(levels.get(level), "numFmt") == "bullet":
            font = attribute(child(levels[level], "rPr", "rFonts"), "ascii") or ""
            return bullet_mark(setting(levels[level], "lvlText") or "", font), level

        def shown(place: re.Match[str]) -> str:
            at, legal = int(place[1]) - 1, is_on(setting(levels[level], "isLgl"))
            return numeral_of(counts.get(at, start(at)), None if legal else setting(levels.get(at), "numFmt"))

        return re.sub(r"%([1-9])", shown, (setting(levels.get(level), "lvlText") or "")[:100]), level

    def _defined(self, list_id: str) -> tuple[Any, dict[int, Any], dict[int, int]]:
        """A list's scheme, the definition of each level, and the numbers at which it starts levels again."""
        own = self._lists[list_id]
        scheme = self._schemes.get(setting(own, "abstractNumId"))
        if style := setting(scheme, "numStyleLink"):
            linked = self._lists.get(first_setting(self._styles.chain(style), "pPr", "numPr", "numId"))
            scheme = self._schemes.get(setting(linked, "abstractNumId"))
        defined = [*(() if scheme is None else scheme.iter(W + "lvl")), *own.iter(W + "lvl")]
        restarts = {
            count(each.get(W + "ilvl"), 0, 8): count(start, 1, _LARGEST_NUMBER)
            for each in own.iter(W + "lvlOverride")
            if (start := setting(each, "startOverride"))
        }
        return scheme, {count(each.get(W + "ilvl"), 0, 8): each for each in defined}, restarts
