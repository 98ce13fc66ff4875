"""Markdown and MDX."""

import re
from functools import cache
from itertools import accumulate
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from quoth.documents import limits
from quoth.documents.cutting.sentences import BREAK, HIDDEN, hidden, visible
from quoth.documents.formats.front_matter import front_matter
from quoth.documents.formats.markdown_inline import hide_markup
from quoth.documents.formats.markdown_links import links_of_block
from quoth.documents.formats.sizes import check_lines
from quoth.documents.structure.blocks import Block, Draft, Kind, check_count, table
from quoth.documents.structure.grid import labelled
from quoth.documents.structure.labels import is_labelled
from quoth.documents.structure.numbering import MORE_THAN

_CELL = re.compile(r"(?:[^|\\]++|\\.?)*+(?:\||$)")
_HEADING_ID = re.compile(r"\{#[\w-]+\}$")
_UNSHOWN_HTML = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL | re.IGNORECASE)
_ADMONITION = re.compile(r"^(?::::+|!!!|\?\?\?\+?)[ \t]*\w*", re.MULTILINE)
_STRUCK_START = re.compile(r"~~[^\s~]|<(?:s|del|strike)>[^<]")
_CALLOUT = re.compile(r"\A([\s\0]*+)\[!(\w{1,20})\]([-+]?)(.*+)(\n?)")
_INLINE_FIELD = re.compile(r"^([ \t\0]*+\w[\w /\0-]{0,40}+:):( .*+)(\n?)", re.MULTILINE)
_BLOCK_ID = re.compile(r"(?<!\S)\^[a-zA-Z0-9][a-zA-Z0-9-]{3,40}+$")
_NOTE_COMMENT = re.compile(r"`[^`\n]*+`|(?<![\w%])%%(?![\w%])|(?<!\S)%%|%%(?!\S)")
_MDX_ONLY = re.compile(
    r"^(?:import\s+(?:[\w{*][^\n]*\bfrom\s+['\"]|['\"{])|export\s+(?:const|default|function|let)\b).*(?:\n.+)*"
    r"|\{/\*(?:[^*]|\*(?!/)){0,2000}+\*/\}|</?[A-Z][\w.]*+>",
    re.MULTILINE,
)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING}).enable("table")
    return parser.disable(["normalize", "inline", "text_join"])


def read_markdown(text: str, *, mdx: bool = False) -> Draft:
    """Front matter, headings, paragraphs, lists, tables and code."""
    check_count(text.count("\n") // 10)
    check_lines(text)
    front = front_matter(text)
    body = _MarkdownBody(text, front.end, mdx)
    blocks = front.blocks + body.blocks()
    links = [link for block in blocks if block.kind != "code" for link in links_of_block(block, text, body.references)]
    left_out: dict[str, list[str]] = {"struck-out text": []} if _has_struck_text(text, blocks) else {}
    return Draft(
        text, blocks, title=front.title, aliases=front.aliases, about=front.about, left_out=left_out, links=links
    )


def _has_struck_text(text: str, blocks: list[Block]) -> bool:
    return any(
        block.view[struck.end() - 1 - block.start] == HIDDEN
        for block in (blocks if _STRUCK_START.search(text) else ())
        for struck in _STRUCK_START.finditer(text, block.start, block.start + len(block.view))
    )


def read_mdx(text: str) -> Draft:
    """Markdown, less its imports, exports and component tags."""
    return read_markdown(text, mdx=True)


class _MarkdownBody:
    """Turns markdown-it's tokens, which know their lines, into blocks, which know their offsets."""

    def __init__(self, text: str, start: int, mdx: bool) -> None:
        self._mdx = mdx
        self._in_comment = False
        self._last_comment_mark = text.rfind("%%")
        self._lines = text[start:].split("\n")
        self._starts = list(accumulate((len(line) + 1 for line in self._lines), initial=start))
        environment: dict[str, Any] = {}
        self._tokens = _parser().parse(text[start:], environment)
        self.references = environment.get("references", {})
        # A one-word footnote, `[^1]: Estimated.`, parses as a link's definition.
        self._footnotes = [entry["map"] for label, entry in self.references.items() if label.startswith("^")]

    def blocks(self) -> list[Block]:
        blocks: list[Block] = []
        lists: list[int] = []
        rows: list[Block] = []
        marker = ""
        for index, token in enumerate(self._tokens):
            if token.level >= limits.NESTING - 1:
                raise limits.Unreadable(f"Its lists or quotes nest more than {limits.NESTING} deep. Flatten them.")
            match token.type:
                case "bullet_list_open" | "ordered_list_open":
                    lists.append(self._starts[_span(token)[0]])
                case "bullet_list_close" | "ordered_list_close":
                    lists.pop()
                case "list_item_open":
                    marker = token.info and token.info + token.markup
                case "heading_open":
                    blocks.append(self._heading(self._tokens[index + 1], int(token.tag[1])))
                case "paragraph_open":
                    block = self._prose("list" if lists else "prose", self._tokens[index + 1])
                    if lists:
                        block.group, block.level, block.hidden_marker = lists[0], len(lists) - 1, marker
                        _show_long_number(block, marker)
                    marker = ""
                    blocks.append(block)
                case "html_block":
                    blocks.append(self._prose("prose", token))
                case "fence" | "code_block":
                    first = _span(token)[0] + (token.type == "fence")
                    blocks.append(Block("code", self._starts[first], self._source(first, token.content)))
                case "tr_open":
                    rows.append(self._row(_span(token)[0], nested=token.level > 2))
                case "table_close":
                    blocks += (
                        labelled(rows)
                        if any(rows[0].cells) and is_labelled(rows, first_is_set_off=True)
                        else table(rows)
                    )
                    rows = []
        for first, last in self._footnotes:
            blocks.append(Block("prose", self._starts[first], "\n".join(self._lines[first:last])))
        return sorted(blocks, key=lambda block: block.start)

    def _source(self, first: int, content: str) -> str:
        """The lines that `content` came from, with the list markers and quote marks before it hidden."""
        lines, contents = [], content.removesuffix("\n").split("\n")
        sources = self._lines[first : first + len(contents)]
        # Markdown takes ">50 kg" for a quotation, but the sign is part of what is said.
        has_signs = all(MORE_THAN.match(line) and line[1] != " " for line in sources if line.startswith(">"))
        for line, kept in zip(sources, contents, strict=False):
            margin = len(line.rstrip()) - len(kept.rstrip()) if kept.strip() else len(line)
            if has_signs and line.startswith(">"):
                margin = 0
            if margin > 0 and line[:margin].strip():
                indent = len(line) - len(line.lstrip())
                line = line[:indent] + HIDDEN * (margin - indent) + line[margin:]
            lines.append(line)
        return "\n".join(lines)

    def _prose(self, kind: Kind, token: Token) -> Block:
        first = _span(token)[0]
        source = self._source(first, token.content)
        if token.type == "html_block":
            source = _UNSHOWN_HTML.sub(hidden, source)
        if self._mdx:
            source = _MDX_ONLY.sub(hidden, source)
        if source.startswith((":::", "!!!", "???")) or source.endswith(":::"):
            source = _ADMONITION.sub(hidden, source)
        view = hide_markup(self._without_comments(source, self._starts[first]), self.references)
        return Block(kind, self._starts[first], _as_a_note_reads(view))

    def _without_comments(self, source: str, start: int) -> str:
        """Hide what stands between two `%%`, as Obsidian does, over several paragraphs if need be."""
        if "%%" not in source and not self._in_comment:
            return source
        parts, at = [], 0
        for mark in _NOTE_COMMENT.finditer(source):
            if mark[0] == "%%" and (self._in_comment or start + mark.start() < self._last_comment_mark):
                end = mark.end() if self._in_comment else mark.start()
                parts.append(HIDDEN * (end - at) if self._in_comment else source[at:end])
                at, self._in_comment = end, not self._in_comment
        return "".join(parts) + (HIDDEN * (len(source) - at) if self._in_comment else source[at:])

    def _heading(self, token: Token, level: int) -> Block:
        first = _span(token)[0]
        if "\n" in token.content:
            start, source = self._starts[first], self._source(first, token.content)
        else:
            start, source = self._starts[first] + self._lines[first].rfind(token.content), token.content
        view = hide_markup(_HEADING_ID.sub("", source), self.references)
        return Block("heading", start, view, level=level)

    def _row(self, number: int, nested: bool) -> Block:
        """Cells come from the line itself, since markdown-it drops those beyond the header's."""
        line = self._lines[number].rstrip()
        source = line.lstrip("> \t" if nested else None)
        parts = [part for part in _CELL.findall(source) if part]
        views = [hide_markup(_without_bar(part), self.references) for part in parts]
        cells = [visible(view).replace("\\|", "|") for view in views[source.startswith("|") :]]
        view = "".join(view.ljust(len(part), BREAK) for view, part in zip(views, parts, strict=True))
        return Block("row", self._starts[number] + len(line) - len(source), view, cells=cells)


def _as_a_note_reads(view: str) -> str:
    """`[!warning] Deadline` reads "Warning: Deadline", and `budget:: 40` "budget: 40". Each is a sentence."""
    if "[!" in view:
        view = _CALLOUT.sub(_callout, view)
    if "::" in view:
        view = _INLINE_FIELD.sub(lambda field: field[1] + HIDDEN + field[2] + BREAK * len(field[3]), view)
        view = re.sub(f"\\n(?=[^\\n:]{{1,60}}+:{HIDDEN} )", BREAK, view)
    return _BLOCK_ID.sub(hidden, view) if "^" in view else view


def _callout(found: re.Match[str]) -> str:
    margin, kind, fold, title, end = found.groups()
    return (
        f"{margin}{HIDDEN * 2}{kind[0].upper()[0]}{kind[1:].lower()[: len(kind) - 1]}:{HIDDEN * len(fold)}{title}"
        + (end and (BREAK if title.strip() else " "))
    )


def _show_long_number(item: Block, marker: str) -> None:
    """Markdown takes "1986. A good year" for a list, but the number is part of what is said."""
    start = len(item.view) - len(item.view.lstrip(" "))
    if len(marker) > 3 and item.view.startswith(HIDDEN * (len(marker) + 1), start):
        item.view = f"{item.view[:start]}{marker} {item.view[start + len(marker) + 1 :]}"
        item.marker_length, item.hidden_marker = start + len(marker), ""


def _without_bar(cell: str) -> str:
    return cell if cell.endswith("\\|") else cell.removesuffix("|")


def _span(token: Token) -> list[int]:
    assert token.map is not None, "every block token knows its lines"
    return token.map
