"""The little of CSS that bears on what a page says: what is hidden, struck out, raised or lowered."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from quoth.documents.structure.inline import Style

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_UP_TO_BRACE = re.compile(r"([^{}]*+)([{}]|\Z)")
_SIMPLE = re.compile(r"([a-z][a-z0-9]*+)?((?:[.#][\w-]++)*+)", re.IGNORECASE)
_PROPERTIES = frozenset(
    {"display", "visibility", "text-decoration", "text-decoration-line", "vertical-align"}
    | {"font-weight", "font-style", "font-family"}
)
_MOST_RULES = 50  # for one class, id or tag
_TAGS = {
    **{tag: {"font-weight": "bold"} for tag in ("b", "strong", "th")},
    **{tag: {"font-style": "italic"} for tag in ("i", "em", "cite")},
    **{tag: {"text-decoration": "line-through"} for tag in ("s", "strike", "del")},
    **{tag: {"font-family": "monospace"} for tag in ("code", "kbd", "samp", "tt")},
    "sup": {"vertical-align": "super"},
    "sub": {"vertical-align": "sub"},
}


class _CssRule(NamedTuple):
    weight: tuple[int, int]  # the higher one wins
    needs: frozenset[str]  # such as "p", ".note" and "#top"
    settings: dict[str, str]


class Stylesheet:
    """Rules whose selectors name one element. Of the others, only those that show something are heeded."""

    def __init__(self, css: str) -> None:
        self._rules: defaultdict[str, list[_CssRule]] = defaultdict(list)
        for order, (selectors, settings) in enumerate(_rules(css)):
            for selector in filter(None, map(str.split, selectors.replace(">", " ").split(","))):
                simple = _SIMPLE.fullmatch(selector[-1])
                shows = settings.get("display", "none") != "none" or settings.get("visibility") == "visible"
                if simple and (len(selector) == 1 or shows):
                    needs = [*filter(None, [(simple[1] or "").lower()]), *re.findall(r"[.#][\w-]+", simple[2])]
                    weight = sum({"#": 100, ".": 10}.get(need[0], 1) for need in needs) + 100 * (len(selector) > 1)
                    own = settings if len(selector) == 1 else {"display": "block", "visibility": "visible"}
                    if len(self._rules[needs[-1]]) < _MOST_RULES:
                        self._rules[needs[-1]].append(_CssRule((weight, order), frozenset(needs), own))

    def style_of(self, element: Any, outer: Style) -> Style:
        """How the element's text looks, within text that looks like `outer`."""
        settings = dict(_TAGS.get(element.tag, {}))
        if self._rules:
            names = {
                element.tag,
                "#" + element.get("id", ""),
                *("." + name for name in element.get("class", "").split()),
            }
            rules = (rule for name in names for rule in self._rules.get(name, ()) if rule.needs <= names)
            for rule in sorted(rules, key=lambda rule: rule.weight):
                settings |= rule.settings
        if element.tag == "font" and element.get("face"):
            settings["font-family"] = element.get("face")
        settings |= _settings(element.get("style", ""))
        if element.tag in ("sup", "sub"):  # many pages move these by other means
            settings |= _TAGS[element.tag]
        return _applied(settings, outer) if settings else outer


def _rules(css: str) -> Iterator[tuple[str, dict[str, str]]]:
    """The rules that hold on any screen, so none within `@media`."""
    opened: list[str] = []
    for text, brace in _UP_TO_BRACE.findall(_COMMENT.sub("", css)):
        if brace == "{":
            opened.append(text.rpartition(";")[2])
        elif opened and (selectors := opened.pop()) and not opened and (settings := _settings(text)):
            yield selectors, settings


def _settings(declarations: str) -> dict[str, str]:
    pairs = (declaration.partition(":") for declaration in declarations.lower().split(";") if declaration)
    return {name.strip(): value.partition("!")[0].strip() for name, _, value in pairs if name.strip() in _PROPERTIES}


def _applied(settings: dict[str, str], style: Style) -> Style:
    for name, value in settings.items():
        if (name, value) in (("display", "none"), ("visibility", "hidden")):
            style = style._replace(hidden=True)
        elif name.startswith("text-decoration") and "line-through" in value:
            style = style._replace(struck=True)
        elif name == "vertical-align" and value in ("super", "sub"):
            style = style._replace(position="super" if value == "super" else "sub")
        elif name == "font-weight":
            style = style._replace(bold=value in ("bold", "bolder", "600", "700", "800", "900"))
        elif name == "font-style":
            style = style._replace(italic=value != "normal")
        elif name == "font-family":
            style = style._replace(font=value.partition(",")[0].strip("'\" "), code=value.endswith("monospace"))
    return style
