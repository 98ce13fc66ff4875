"""Parsing HTML, and the text that a browser shows for its inline elements."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from quoth.decoding import decode
from quoth.documents import limits
from quoth.documents.formats.css import Stylesheet
from quoth.documents.formats.equations import mathml_equation
from quoth.documents.structure.inline import Run, Style, tick_box

BLOCK = re.compile(
    r"p|div|section|article|main|aside|header|footer|blockquote|address|figure|figcaption|details|summary|form"
    r"|fieldset|legend|center|hr|[uod]l|li|d[dt]|h[1-6]|pre|table|caption|t[rdh]"
)

_UNSHOWN = re.compile(r"title|script|style|template|noscript|nav|svg|iframe|canvas|dialog|datalist|rt|rp")
_NAVIGATION_ROLES = frozenset({"navigation", "search", "menu", "menubar"})
_NAVIGATION_NAMES = frozenset(
    {"nav", "navbar", "navigation", "breadcrumb", "breadcrumbs", "skip-link", "toc"}
    | {"headerlink", "toctree-wrapper", "indextable", "genindex-jumpbox"}  # Sphinx's
)
_SECOND_COPY = "katex-html"  # of an equation, drawn with positioned characters
_UNSHOWN_INPUTS = frozenset({"hidden", "password", "submit", "button", "reset", "image", "file", "search"})
_ENDINGS = re.compile(rb"</(?:body|html)\s*+>", re.IGNORECASE)  # a browser shows what follows them; libxml2 does not
# A page in which this can be read is not in UTF-16, whatever it says.
_CHARSET = re.compile(rb"""<meta[^<>]{0,200}?charset\s*+=\s*+["']?(?!utf-16|ucs|unicode)([\w:.-]{1,40})""", re.I)
_PAGE_NUMBER_NAMES = frozenset({"pagenum", "pageno", "page-number", "pagebreak", "x-ebookmaker-pageno", "linenum"})
_PAGE_NUMBER = re.compile(r"\W*+(?:(?:page|pg|p)\b\W*+)?(?:\d++|[ivxlc]++)\W*+", re.IGNORECASE)
_LONGEST_PAGE_LABEL = 20
_SPACE = re.compile(r"\s+")


def parse_html(data: bytes, charset: str | None = None) -> Any:
    """The root element, or None for an empty page. `charset` is one that came with the bytes, as in a mail."""
    declared = _CHARSET.search(data, 0, 4_096)
    data = decode(data, charset or (declared[1].decode() if declared else None)).encode()
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(_ENDINGS.sub(b"", data), parser) if data.strip() else None
    if parser.error_log.filter_from_fatals():
        raise limits.Unreadable("Its elements are nested too deeply, or never closed. Mend it, or exclude it.")
    return root


def is_content(element: Any) -> bool:
    """Whether an element is neither a script nor navigation, nor otherwise beside the page's text."""
    if not isinstance(element.tag, str) or _UNSHOWN.fullmatch(element.tag):
        return False
    if not element.attrib or element.tag == "body":
        return True
    names = f"{element.get('class', '')} {element.get('id', '')}".lower().split()
    named_navigation = not _NAVIGATION_NAMES.isdisjoint(names) and element.tag != "section"
    is_navigation = element.get("role") in _NAVIGATION_ROLES or (named_navigation and element.find(".//p") is None)
    return not is_navigation and _SECOND_COPY not in names and not _marks_a_page(element, names)


def _marks_a_page(element: Any, names: list[str]) -> bool:
    """Whether it only says where a page of the printed book began. Such a mark may stand in the middle of a line."""
    has_role = "pagebreak" in element.get("epub:type", "") or element.get("role") == "doc-pagebreak"
    if not has_role and (_PAGE_NUMBER_NAMES.isdisjoint(names) or element.tag not in ("span", "a", "div")):
        return False
    label = "".join(element.itertext()).strip()
    return len(label) <= _LONGEST_PAGE_LABEL and (has_role or bool(_PAGE_NUMBER.fullmatch(label)))


def style_of(element: Any, outer: Style, sheet: Stylesheet) -> Style:
    style = sheet.style_of(element, outer)
    if element.tag == "a":
        style = style._replace(link=element.get("href", ""))
    if element.tag in ("html", "body"):  # a script shows these once the page has loaded
        return style._replace(hidden=False)
    return style._replace(hidden=True) if element.get("hidden") not in (None, "until-found") else style


def text_run(text: str | None, style: Style) -> Run:
    return Run(_SPACE.sub(" ", text or ""), style)


def replacement(element: Any, style: Style) -> Run | None:
    """What is shown for an element whose content is not its text: a line break, an equation or a form's control."""
    if element.tag == "br":
        return Run("\n")
    if element.tag == "math":
        return Run(mathml_equation(element), style._replace(equation=True, font=""))
    if element.tag == "select":
        options = list(element.iter("option"))
        chosen = [option for option in options if option.get("selected") is not None] or options[:1]
        is_prompt = len(chosen) == 1 and (chosen[0].get("value") == "" or chosen[0].get("disabled") is not None)
        return text_run("" if is_prompt else f" {', '.join(option.text or '' for option in chosen)} ", style)
    if element.tag != "input":
        return None
    kind = element.get("type", "text").lower()
    if kind in ("checkbox", "radio"):
        return Run(f" {tick_box(element.get('checked') is not None)} ", style._replace(font=""))
    return text_run("" if kind in _UNSHOWN_INPUTS else f" {element.get('value', '')} ", style)


def runs_of(element: Any, style: Style, sheet: Stylesheet, *, keep_space: bool = False) -> Iterator[Run]:
    """All the text within an element whose own style is `style`, with a line end around each block."""
    make = (lambda text, style: Run(text or "", style)) if keep_space else text_run
    yield make(element.text, style)
    for child in element:
        if is_content(child):
            inner = style_of(child, style, sheet)
            edge = [Run("\n")] if BLOCK.fullmatch(child.tag) else []
            shown = replacement(child, inner)
            yield from [shown] if shown else [*edge, *runs_of(child, inner, sheet, keep_space=keep_space), *edge]
        yield make(child.tail, style)
