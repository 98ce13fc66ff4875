"""DrawingML, which Word, PowerPoint and Excel share: text in shapes, tables, charts, diagrams and pictures."""

from collections.abc import Iterator
from typing import Any

from quoth.documents.formats.equations import office_equation
from quoth.documents.formats.markup import attribute, child, count, descendants, name_of, parse_xml
from quoth.documents.formats.office.charts import add_chart
from quoth.documents.formats.pictures import Pictures
from quoth.documents.structure.extract import Extract
from quoth.documents.structure.inline import Position, Run, Style, Text, linked, unread
from quoth.documents.structure.merged_cells import SpanningCell, laid_out
from quoth.documents.structure.numbering import bullet_mark, numeral
from quoth.documents.structure.symbols import in_font

_TRUE = ("1", "true")
_BRACKETS = {"ParenBoth": "({})", "ParenR": "{})"}
_NUMERALS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}


class Drawings:
    """Adds what is drawn in a document to its extract."""

    def __init__(self, out: Extract) -> None:
        self._out = out
        self.pictures = Pictures()

    def add_text(self, body: Any, part: Any = None) -> None:
        """A shape's paragraphs. Several are a list. Its links are looked up in `part`."""
        paragraphs = list(_numbered(body, part))
        for number, level, runs in paragraphs:
            self._out.add("list" if number or len(paragraphs) > 1 else "prose", runs, level, number)

    def add_objects(self, element: Any, part: Any) -> None:
        """The tables, charts, diagrams and pictures within an element of `part`."""
        for each in descendants(element, "tbl", "chart", "relIds", "blip", "imagedata"):
            name = name_of(each)
            if name == "tbl":
                if "drawingml" in each.tag:
                    self._add_table(each, part)
                continue
            link = part.rels.get(attribute(each, {"relIds": "dm", "blip": "embed"}.get(name, "id")))
            if link is None or link.is_external:
                continue
            if name == "chart":
                chart = parse_xml(link.target_part.blob)
                add_chart(self._out, chart, [_title(title) for title in descendants(chart, "title")])
            elif name == "relIds":
                for paragraph in descendants(parse_xml(link.target_part.blob), "p"):
                    self._out.add("list", runs_of(paragraph))
            else:
                self.pictures.add(link.target_part.blob, self._out.place)
        if next(descendants(element, "oleObj"), None) is not None:
            self._out.add("prose", unread("embedded object"))

    def _add_table(self, table: Any, part: Any) -> None:
        rows = [
            [
                SpanningCell(
                    text_of(child(cell, "txBody"), part),
                    count(cell.get("gridSpan"), 1, 1000),
                    count(cell.get("rowSpan"), 1, 1000),
                )
                for cell in descendants(row, "tc")
                if cell.get("hMerge") not in _TRUE and cell.get("vMerge") not in _TRUE
            ]
            for row in descendants(table, "tr")
        ]
        self._out.add_table(laid_out(rows))


def address_of(part: Any, link_id: str | None) -> str:
    """Where one of a part's links leads, if that is outside the file."""
    link = part.rels.get(link_id) if part is not None and link_id else None
    return str(link.target_ref) if link is not None and link.is_external else ""


def text_of(body: Any, part: Any = None) -> Text:
    """A shape's paragraphs, a line each."""
    lines = [[Run("\n"), Run(number and number + " "), *runs] for number, _, runs in _numbered(body, part)]
    return [run for line in lines for run in line][1:]


def runs_of(paragraph: Any, part: Any = None) -> list[Run]:
    runs = []
    for element in paragraph:
        match name_of(element):
            case "r" | "fld":
                look = child(element, "rPr")
                symbols = attribute(child(look, "sym"), "typeface") or ""
                style = _style(look)._replace(link=address_of(part, attribute(child(look, "hlinkClick"), "id")))
                runs.append(Run(in_font(element.findtext("{*}t", ""), symbols, only_private=True), style))
            case "br":
                runs.append(Run("\n"))
            case "m":
                runs.append(Run(office_equation(element[0]) if len(element) else "", Style(equation=True)))
            case "AlternateContent" if len(element):
                runs += runs_of(element[0], part)
    return runs


def _title(title: Any) -> Text:
    return text_of(title) or " ".join(value.text or "" for value in descendants(title, "v"))


def _style(look: Any) -> Style:
    if look is None:
        return Style()
    rise = look.get("baseline", "0")
    position: Position = "" if not rise.strip("0%") else "sub" if rise.startswith("-") else "super"
    struck, font = look.get("strike", "noStrike") != "noStrike", attribute(child(look, "latin"), "typeface") or ""
    return Style(
        bold=look.get("b") in _TRUE, italic=look.get("i") in _TRUE, position=position, struck=struck, font=font
    )


def _numbered(body: Any, part: Any) -> Iterator[tuple[str, int, list[Run]]]:
    """Each paragraph that has text, with its automatic number and its level."""
    counts: dict[int, int] = {}
    for paragraph in descendants(body, "p"):
        if not (runs := runs_of(paragraph, part)):
            continue
        if address := address_of(part, attribute(child(body.getparent(), "nvSpPr", "cNvPr", "hlinkClick"), "id")):
            runs = linked(runs, address)  # the whole shape is a button
        level, scheme = count(attribute(child(paragraph, "pPr"), "lvl"), 0, 8), child(paragraph, "pPr", "buAutoNum")
        counts = {at: number for at, number in counts.items() if at < level + (scheme is not None)}
        if scheme is None:
            yield _bullet(paragraph, body, level), level, runs
            continue
        counts[level] = counts.get(level, count(scheme.get("startAt"), 1, 32_767) - 1) + 1
        kind = scheme.get("type", "")
        number = numeral(counts[level], _NUMERALS.get(kind[:7], "1"))
        pattern = next((pattern for name, pattern in _BRACKETS.items() if name in kind), "{}.")
        yield pattern.format(number), level, runs


def _bullet(paragraph: Any, body: Any, level: int) -> str:
    """A paragraph's tick box, which it has itself or from its shape."""
    for look in (child(paragraph, "pPr"), child(body, "lstStyle", f"lvl{level + 1}pPr")):
        if child(look, "buChar") is not None or child(look, "buNone") is not None:
            font = attribute(child(look, "buFont"), "typeface") or ""
            return bullet_mark(attribute(child(look, "buChar"), "char") or "", font)
    return ""
