"""Where the links of a Markdown file lead."""

import html
import re
from collections.abc import Iterator, Mapping
from typing import Any

from markdown_it.common.utils import normalizeReference, unescapeAll

from quoth.documents.cutting.sentences import HIDDEN, visible
from quoth.documents.formats.markdown_inline import LINK
from quoth.documents.structure.blocks import Block, LinkedWords

_ADDRESS = re.compile(r"\]\(\s*+(?:<([^<>]*+)>|(\S*?)(?:\s|\)\Z))")
_ANCHOR = re.compile(r"""<a\s[^<>]{0,200}?href=["']([^"'<>]*+)["'][^<>]*+>(.{1,500}?)</a>""", re.DOTALL)


def links_of_block(block: Block, text: str, references: Mapping[str, Any]) -> Iterator[LinkedWords]:
    """Markup that the block's view still shows, as in code, is no link."""
    source = text[block.start : block.start + len(block.view)]
    found = [(link, _address(link, references)) for link in LINK.finditer(source) if link[1] == "["]
    found += [(link, html.unescape(link[1])) for link in _ANCHOR.finditer(source)]
    for link, address in found:
        words = visible(block.view[link.start(2) : link.end(2)])
        if address and words and block.view[link.start()] == HIDDEN:
            yield LinkedWords(block.start + link.start(2), words, address)


def _address(link: re.Match[str], references: Mapping[str, Any]) -> str:
    if inline := _ADDRESS.match(link[3]):
        return unescapeAll(inline[1] or inline[2] or "")
    label = normalizeReference(link[4] or link[2])
    return "" if label.startswith("^") else str(references.get(label, {}).get("href", ""))
