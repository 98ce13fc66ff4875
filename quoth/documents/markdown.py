"""Markdown and MDX."""

import re
from functools import cache
from itertools import accumulate
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from quoth.documents import limits
from quoth.documents.blocks import Block, Draft, Kind, check_count, table
from quoth.documents.markdown_inline import hide_markup
from quoth.documents.sentences import BREAK, HIDDEN, visible

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n((?=[\w\"' -]*[:=#]).*?\n)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_TITLE = re.compile(r"""^title[ \t]*[:=][ \t]*["']?([^\s>|].*?)["']?[ \t]*$""", re.MULTILINE | re.IGNORECASE)
_CELL = re.compile(r"(?:[^|\\]++|\\.?)*+(?:\||$)")
_HEADING_ID = re.compile(r"\{#[\w-]+\}$")
_UNSHOWN_HTML = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL | re.IGNORECASE)
_ADMONITION = re.compile(r"^(?::::+|!!!|\?\?\?\+?)[ \t]*\w*", re.MULTILINE)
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
    """Headings, paragraphs, lists, tables and code. Front matter gives the title and is otherwise read as it stands."""
    check_count(text.count("\n") // 10)
    front = _FRONT_MATTER.match(text)
    if not front:
        return Draft(text, _Body(text, 0, mdx).blocks())
    title = _TITLE.search(front[2])
    body = _Body(text, front.end(), mdx).blocks()
    if _TITLE.sub("", front[2]).strip() or not body:
        body.insert(0, Block("code", front.start(2), front[2]))
    return Draft(text, body, title=title[1] if title else None)


def read_mdx(text: str) -> Draft:
    """Markdown, less its imports, exports and component tags."""
    return read_markdown(text, mdx=True)


class _Body:
    """Turns markdown-it's tokens, which know their lines, into blocks, which know their offsets."""

    def __init__(self, text: str, start: int, mdx: bool) -> None:
        self._mdx = mdx
        self._lines = text[start:].split("\n")
        self._starts = list(accumulate((len(line) + 1 for line in self._lines), initial=start))
        environment: dict[str, Any] = {}
        self._tokens = _parser().parse(text[start:], environment)
        self._references = environment.get("references", {})
        # A one-word footnote, `[^1]: Estimated.`, parses as a link's definition.
        self._footnotes = [entry["map"] for label, entry in self._references.items() if label.startswith("^")]

    def blocks(self) -> list[Block]:
        blocks: list[Block] = []
        lists: list[int] = []
        rows: list[Block] = []
        for index, token in enumerate(self._tokens):
            if token.level >= limits.NESTING - 1:
                raise limits.Unreadable(f"Its lists or quotes nest more than {limits.NESTING} deep. Flatten them.")
            match token.type:
                case "bullet_list_open" | "ordered_list_open":
                    lists.append(self._starts[_span(token)[0]])
                case "bullet_list_close" | "ordered_list_close":
                    lists.pop()
                case "heading_open":
                    blocks.append(self._heading(self._tokens[index + 1], int(token.tag[1])))
                case "paragraph_open":
                    block = self._prose("list" if lists else "prose", self._tokens[index + 1])
                    block.group = lists[0] if lists else None
                    blocks.append(block)
                case "html_block":
                    blocks.append(self._prose("prose", token))
                case "fence" | "code_block":
                    first = _span(token)[0] + (token.type == "fence")
                    blocks.append(Block("code", self._starts[first], self._source(first, token.content)))
                case "tr_open":
                    rows.append(self._row(_span(token)[0], nested=token.level > 2))
                case "table_close":
                    blocks += table(rows)
                    rows = []
        for first, last in self._footnotes:
            blocks.append(Block("prose", self._starts[first], "\n".join(self._lines[first:last])))
        return sorted(blocks, key=lambda block: block.start)

    def _source(self, first: int, content: str) -> str:
        """The lines that `content` came from, with the list markers and quote marks before it hidden."""
        lines, contents = [], content.removesuffix("\n").split("\n")
        for line, kept in zip(self._lines[first : first + len(contents)], contents, strict=False):
            margin = len(line.rstrip()) - len(kept.rstrip()) if kept.strip() else len(line)
            if margin > 0 and line[:margin].strip():
                indent = len(line) - len(line.lstrip())
                line = line[:indent] + HIDDEN * (margin - indent) + line[margin:]
            lines.append(line)
        return "\n".join(lines)

    def _prose(self, kind: Kind, token: Token) -> Block:
        first = _span(token)[0]
        source = self._source(first, token.content)
        if token.type == "html_block":
            source = _UNSHOWN_HTML.sub(_hidden, source)
        if self._mdx:
            source = _MDX_ONLY.sub(_hidden, source)
        if source.startswith((":::", "!!!", "???")) or source.endswith(":::"):
            source = _ADMONITION.sub(_hidden, source)
        return Block(kind, self._starts[first], hide_markup(source, self._references))

    def _heading(self, token: Token, level: int) -> Block:
        first = _span(token)[0]
        if "\n" in token.content:
            start, source = self._starts[first], self._source(first, token.content)
        else:
            start, source = self._starts[first] + self._lines[first].rfind(token.content), token.content
        view = hide_markup(_HEADING_ID.sub("", source), self._references)
        return Block("heading", start, view, level=level)

    def _row(self, number: int, nested: bool) -> Block:
        """Cells come from the line itself, since markdown-it drops those beyond the header's."""
        line = self._lines[number].rstrip()
        source = line.lstrip("> \t" if nested else None)
        parts = [part for part in _CELL.findall(source) if part]
        views = [hide_markup(_without_bar(part), self._references) for part in parts]
        cells = [visible(view).replace("\\|", "|") for view in views[source.startswith("|") :]]
        view = "".join(view.ljust(len(part), BREAK) for view, part in zip(views, parts, strict=True))
        return Block("row", self._starts[number] + len(line) - len(source), view, cells=cells)


def _without_bar(cell: str) -> str:
    return cell if cell.endswith("\\|") else cell.removesuffix("|")


def _hidden(match: re.Match[str]) -> str:
    return HIDDEN * len(match[0])


def _span(token: Token) -> list[int]:
    assert token.map is not None, "every block token knows its lines"
    return token.map
