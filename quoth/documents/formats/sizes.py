"""Measuring a file before it is read, so that one past a limit is refused at once and not after most of the work."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import Any, AnyStr

from quoth.documents import limits
from quoth.documents.structure.blocks import check_count

# The line end before a paragraph, a list's item, a heading or a table's row.
_BLOCK_START = re.compile(r"\n(?:[ \t]*+\n[ \t]*+\S|[ \t]*+(?:[-*+•#]|\d{1,9}[.)]) |[ \t]*+\|)")
_PARAGRAPHS = ("p", "h", "li", "dd", "div", "pre", "h1", "h2", "h3", "h4", "h5", "h6")
_ROWS = ("tr", "table-row")
_NO_TEXT = ("script", "style", "binData", "binary-data")


def count_matches(pattern: re.Pattern[AnyStr], text: AnyStr) -> int:
    """How often the pattern occurs, up to just past the limit on paragraphs."""
    return sum(1 for _ in islice(pattern.finditer(text), limits.PASSAGES + 1))


def count_blocks(text: str) -> int:
    """About how many paragraphs, items and rows there are in plain text or light markup."""
    return count_matches(_BLOCK_START, "\n\n" + text)


def check_lines(text: str) -> None:
    """Refuse plain text or light markup that has too many paragraphs."""
    check_count(count_blocks(text))


def check_markup(roots: Iterable[Any]) -> None:
    """Refuse parsed HTML or XML, in one part or several, that has too many paragraphs and rows, or too much text."""
    blocks = characters = 0
    for root in (root for root in roots if root is not None):
        characters += _length(root) - sum(map(_length, root.iter(*("{*}" + name for name in _NO_TEXT))))
        limits.check_text(characters)
        blocks += sum(1 for _ in islice(_blocks(root), limits.PASSAGES + 1))
        check_count(blocks)


def _length(element: Any) -> int:
    return int(element.xpath("string-length(normalize-space())"))


def _blocks(root: Any) -> Iterable[Any]:
    """Rows, and the innermost paragraphs outside them, that hold text."""
    from lxml import etree

    from quoth.documents.formats.markup import name_of

    tags = ["{*}" + name for name in _PARAGRAPHS + _ROWS]
    walk, innermost = etree.iterwalk(root, events=("start", "end"), tag=tags), None
    for event, element in walk:
        if event == "start":
            innermost = element
            if name_of(element) in _ROWS:
                walk.skip_subtree()
        elif element is innermost and etree.tostring(element, method="text", encoding=str, with_tail=False).strip():
            yield element
