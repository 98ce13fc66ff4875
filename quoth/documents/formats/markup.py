"""Walking XML by local names, so that a format's dialects and prefixes all read alike."""

from collections.abc import Iterator
from typing import Any

from lxml import etree


def parse_xml(data: bytes) -> Any:
    """The root element. No entity is expanded and nothing is fetched."""
    return etree.fromstring(data, etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True))


def name_of(element: Any) -> str:
    """The tag without its namespace; empty for a comment or an entity."""
    tag = element.tag
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def child(element: Any, *path: str) -> Any:
    """The first element at this path of names, or None, also if `element` is None."""
    for name in path:
        if element is None:
            break
        element = next(element.iterchildren("{*}" + name), None)
    return element


def descendants(element: Any, *names: str) -> Iterator[Any]:
    """The elements of these names at any depth, in order."""
    return iter(()) if element is None else element.iter(*("{*}" + name for name in names))


def attribute(element: Any, name: str) -> str | None:
    """An attribute's value in any namespace, or None, also if `element` is None."""
    if element is not None:
        for key, value in element.items():
            if key == name or key.endswith("}" + name):
                return str(value)
    return None


def count(value: str | None, default: int, most: int) -> int:
    """An attribute's value as a number from 0 to `most`."""
    value = (value or "").strip()
    return min(int(value[:12]), most) if value.isdecimal() else default
