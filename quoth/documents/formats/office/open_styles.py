"""An OpenDocument file's styles and automatic numbers."""

import re
from typing import Any

from quoth.documents import limits
from quoth.documents.formats.markup import attribute, child, count, descendants, name_of
from quoth.documents.structure.inline import Position, Style
from quoth.documents.structure.numbering import bullet_mark, numeral

_LEVELS = 10
_LARGEST_NUMBER = 1_000_000


class OpenStyles:
    """The styles of content.xml and styles.xml; of two with one name, the first counts."""

    def __init__(self, *roots: Any) -> None:
        self._styles: dict[tuple[str, str | None], Any] = {}
        self._fonts: dict[str | None, str] = {}
        self._schemes: dict[str | None, dict[int, Any]] = {}  # the outline's has no name
        for root in roots:
            for each in descendants(root, "style"):
                self._styles.setdefault((attribute(each, "family") or "", attribute(each, "name")), each)
            for each in descendants(root, "font-face"):
                self._fonts[attribute(each, "name")] = (attribute(each, "font-family") or "").strip("'")
            for each in descendants(root, "list-style", "outline-style"):
                name = attribute(each, "name") if name_of(each) == "list-style" else None
                self._schemes.setdefault(
                    name, {count(attribute(level, "level"), 1, _LEVELS) - 1: level for level in each}
                )
        self._applied: dict[tuple[str, str | None, Style], Style] = {}

    def chain(self, family: str, name: str | None) -> list[Any]:
        """A style, and those that it is based on."""
        chain: list[Any] = []
        while (style := self._styles.get((family, name))) is not None and len(chain) < limits.NESTING:
            chain.append(style)
            name = attribute(style, "parent-style-name")
        return chain

    def setting(self, family: str, name: str | None, properties: str, key: str) -> str | None:
        layers = (child(style, properties) if properties else style for style in self.chain(family, name))
        return next((value for layer in layers if (value := attribute(layer, key)) is not None), None)

    def applied(self, family: str, name: str | None, outer: Style) -> Style:
        """How text looks in this style, within text that looks like `outer`."""
        if (family, name, outer) not in self._applied:
            look = outer
            for style in reversed(self.chain(family, name)):
                look = self._with(look, child(style, "text-properties"))
            self._applied[family, name, outer] = look
        return self._applied[family, name, outer]

    def count_on(self, scheme: str | None, counts: dict[int, int], level: int, start: str | None) -> str:
        """Advance `counts` at a level, from 0, and return the number that is shown, or a tick box."""
        levels = self._schemes.get(scheme, {})

        def first(at: int) -> int:
            return count(attribute(levels.get(at), "start-value"), 1, _LARGEST_NUMBER)

        counts[level] = count(start, counts.get(level, first(level) - 1) + 1, _LARGEST_NUMBER)
        for at in range(_LEVELS):
            if at > level:
                counts.pop(at, None)
            else:
                counts.setdefault(at, first(at))

        def shown(at: int) -> str:
            kind = attribute(levels.get(at), "num-format")
            return numeral(counts.get(at, 1), kind.partition(",")[0]) if kind else ""

        own = levels.get(level)
        if not shown(level):
            font = self._with(Style(), child(own, "text-properties")).font
            return bullet_mark(attribute(own, "bullet-char") or "", font)
        if pattern := attribute(own, "num-list-format"):
            return re.sub(r"%(\d\d?)%", lambda place: shown(int(place[1]) - 1), pattern[:100])
        outermost = max(level + 1 - count(attribute(own, "display-levels"), 1, _LEVELS), 0)
        number = ".".join(filter(None, map(shown, range(outermost, level + 1))))
        return f"{attribute(own, 'num-prefix') or ''}{number}{attribute(own, 'num-suffix') or ''}"[:100]

    def _with(self, look: Style, properties: Any) -> Style:
        for key, value in () if properties is None else properties.items():
            match key.rpartition("}")[2]:
                case "font-weight":
                    look = look._replace(bold=value == "bold" or count(value, 0, 900) > 500)
                case "font-style":
                    look = look._replace(italic=value != "normal")
                case "text-line-through-style" | "text-line-through-type":
                    look = look._replace(struck=value != "none")
                case "display":
                    look = look._replace(hidden=value == "none")
                case "font-name" | "font-family":
                    look = look._replace(font=self._fonts.get(value, value.strip("'")))
                case "text-position":
                    rise = value.partition(" ")[0]
                    position: Position = "sub" if rise.startswith(("sub", "-")) else "super" if rise.strip("0%") else ""
                    look = look._replace(position=position)
        return look
