"""Plain text, where only the layout tells paragraphs, lists and headings apart."""

import re
from collections.abc import Iterator
from itertools import pairwise

from quoth.documents.cutting.anchors import is_anchor
from quoth.documents.cutting.sentences import BREAK, HIDDEN, count_words, hidden, visible
from quoth.documents.formats.sizes import check_lines
from quoth.documents.structure.blocks import Block, Draft, check_count
from quoth.documents.structure.numbering import list_markers

_PARAGRAPH = re.compile(r"^(?:[^\S\n]*+\S.*+\n?)++", re.MULTILINE)
_HEADING = re.compile(
    r"(?P<name>\w.{0,99})\n(?P<rule>={3,}|-{3,})[ \t]*(?:\n|\Z)|(?P<marks>#{1,6}) (?P<rest>.{1,100})\n?\Z"
)
_RULE = re.compile(r"^[ \t]*+[-=*_~#]{3,}+[ \t]*$", re.MULTILINE)
_UNFINISHED = re.compile(r"(?:[,(&]|\b(?:the|an?|of|to|in|on|at|by|for|with|from|and|or|is|are|was|were))$")
_WRAP_WIDTHS = range(36, 133)
_TITLE_WORDS = 16
_LOG_LINES = 100  # a longer paragraph may be a log, which is cut at anchors
_LOG_ENTRY = re.compile(r"[\[\d{]|[A-Z]{4}|\w++ +\d")


def read_text(text: str) -> Draft:
    """Paragraphs between empty lines. A first line that is not a sentence is taken for the title."""
    check_lines(text)
    blocks: list[Block] = []
    for match in _PARAGRAPH.finditer(text):
        start, paragraph = match.start(), match[0]
        if heading := _HEADING.match(paragraph):
            name = "name" if heading["name"] else "rest"
            level = len(heading["marks"]) if heading["marks"] else 1 + heading["rule"].startswith("-")
            blocks.append(Block("heading", start + heading.start(name), heading[name], level=level))
            start, paragraph = start + heading.end(), paragraph[heading.end() :]
        for block in _paragraph(start, _RULE.sub(hidden, paragraph.rstrip())):
            if block.kind == "list":
                block.group = blocks[-1].group if blocks and blocks[-1].kind == "list" else block.start
            blocks.append(block)
            check_count(len(blocks))
    return Draft(text, blocks, title=_title(blocks))


def _title(blocks: list[Block]) -> str | None:
    if not blocks or blocks[0].kind != "prose":
        return None
    line, _, rest = blocks[0].view.partition(BREAK)
    title = visible(line)
    named = title[:1].isalnum() and title[-1] not in ".,:;!。।" and count_words(title) <= _TITLE_WORDS
    return title if named and (rest or len(blocks) > 1) else None


def _paragraph(start: int, text: str) -> Iterator[Block]:
    """Prose and list items, with the line ends that are not mere wraps marked as breaks."""
    lines = text.split("\n")
    width = max(map(_width, lines))
    ends = ["\n" if _wraps(line, following, width) else BREAK for line, following in pairwise(lines)] + [""]
    block, views = Block("prose", start, ""), list[str]()
    for at, (line, end, bullet) in enumerate(zip(lines, ends, list_markers(lines), strict=True)):
        anchored = len(lines) > _LOG_LINES and _LOG_ENTRY.match(line) and is_anchor(line, lines[at - 1])
        after_long_line = bool(views) and len(views[-1]) > _WRAP_WIDTHS.stop and views[-1].endswith(BREAK)
        after_list = block.kind == "list" and views[-1].endswith(BREAK) and not line[:1].isspace()
        if bullet or after_long_line or after_list or anchored:
            if views:
                block.view = "".join(views)
                yield block
            block, views = Block("list" if bullet else "prose", start, ""), []
            block.hidden_marker = bullet[1].strip() if bullet and (bullet[2] or bullet[3]) else ""
        views.append((line.replace(bullet[1], HIDDEN * len(bullet[1]), 1) if bullet else line) + end)
        start += len(line) + 1
    block.view = "".join(views)
    yield block


def _width(line: str) -> int:
    """Columns, roughly: a character of three bytes is taken to be a wide one."""
    line = line.rstrip()
    return len(line) if line.isascii() else (len(line) + len(line.encode(errors="replace"))) // 2


def _wraps(line: str, following: str, width: int) -> bool:
    """Whether the line ends only because the next word did not fit."""
    word = following.split(None, 1)[0] if following.strip() else ""
    full = _width(line) + len(word) >= 0.8 * width
    if word.endswith(":") and not full:  # the next line is a field, as in "phone: 555"
        return False
    if word[:1].islower():
        hangs = following[:1].isspace() and not line[:1].isspace()
        return hangs or (full and width >= _WRAP_WIDTHS.start // 2) or len(line) >= _WRAP_WIDTHS.start
    return bool(_UNFINISHED.search(line.rstrip()[-12:])) or (full and width in _WRAP_WIDTHS and not word.endswith(":"))
