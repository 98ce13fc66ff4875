"""Obsidian's canvases (JSON Canvas), by card."""

import json
from typing import Any

from quoth.documents import limits
from quoth.documents.cutting.sentences import shortened, visible
from quoth.documents.formats.markdown import read_markdown
from quoth.documents.formats.sizes import check_lines
from quoth.documents.structure.blocks import Draft, check_count
from quoth.documents.structure.extract import Extract

_NAME_CHARACTERS = 60


def read_canvas(text: str) -> Draft:
    """The cards from the top left, each under the labels of the groups around it, then the arrows between them."""
    canvas = json.loads(text.strip() or "{}")
    nodes, edges = canvas.get("nodes", []), canvas.get("edges", [])
    check_count(len(nodes) + len(edges))
    groups = [node for node in nodes if node.get("type") == "group" and node.get("label")]
    groups.sort(key=lambda group: -_measure(group, "width") * _measure(group, "height"))
    cards = [node for node in nodes if node.get("type") != "group"]
    cards.sort(key=lambda card: (_measure(card, "y"), _measure(card, "x")))
    if len(groups) > limits.GROUPS:
        raise limits.too_large(f"more than {limits.GROUPS:,} groups")
    check_lines("\n\n".join(_text(card, "text") for card in cards))
    out = Extract()
    names = {group.get("id"): _text(group, "label") for group in groups}
    for number, card in enumerate(cards, 1):
        labels = [visible(_text(group, "label")) for group in groups if _holds(group, card)]
        out.close_sections()
        out.place = " > ".join([f"Card {number}", *labels])
        first = len(out.blocks)
        if "text" in card:
            out.add_draft(read_markdown(_text(card, "text")))
        else:  # a note that it shows is read under its own name
            out.add("prose", _text(card, "url") or _text(card, "file"))
        names[card.get("id")] = next((visible(block.view) for block in out.blocks[first:]), "")
    out.close_sections()
    out.place = "Arrows"
    for edge in edges:
        start, end = (shortened(names.get(edge.get(key), ""), _NAME_CHARACTERS) for key in ("fromNode", "toNode"))
        if label := _text(edge, "label"):
            out.add("prose", f"{start.rstrip('.')} → {end.rstrip('.')}: {label}")
    return out.draft()


def _text(item: Any, key: str) -> str:
    """JSON can spell half a character, which no database will store."""
    return str(item.get(key) or "").replace("\r\n", "\n").encode(errors="replace").decode()


def _measure(node: Any, key: str) -> float:
    return float(node.get(key, 0))


def _holds(group: Any, card: Any) -> bool:
    """Whether the card's middle lies in the group."""
    return all(
        0 <= _measure(card, start) + _measure(card, size) / 2 - _measure(group, start) <= _measure(group, size)
        for start, size in (("x", "width"), ("y", "height"))
    )
