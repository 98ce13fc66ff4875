"""reStructuredText.

docutils parses the tables. Its document parser drops Sphinx's directives with all the prose in them, and gives no
offsets, so the other blocks are told apart here by their first lines.
"""

import re
import textwrap
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from docutils.parsers.rst.tableparser import GridTableParser, SimpleTableParser, TableMarkupError
from docutils.statemachine import StringList

from quoth.documents.cutting.sentences import BREAK, HIDDEN, visible
from quoth.documents.formats.sizes import check_lines
from quoth.documents.structure.blocks import Block, Draft, Kind, LinkedWords, check_count, entry, table
from quoth.documents.structure.inline import script

_RULE = re.compile(r"""([=\-~^"'`#*+_:.])\1{2,}\s*""")
_GRID_BORDER = re.compile(r"\s*\+[-=][-=+]+\+\s*")
_SIMPLE_BORDER = re.compile(r"\s*=+(?: +=+)+\s*")
_DIRECTIVE = re.compile(r"\s*\.\. +([\w:+-]+?) ?::(?: +|$)")
_COMMENT = re.compile(r"\s*\.\.(?: +(?!\[)|$)")
_ITEM = re.compile(r"\s*+((?:[-*+•]|\(?(?:\d{1,2}|#)[.)]|\d{3}\.|\.\. \[[^\]]+\]) +(?:- +)?)")
_FIELD = re.compile(r"\s*+(?::[^:`]+:(?: |$)|\| )")
_CODE = frozenset({"code", "code-block", "sourcecode", "doctest", "testcode", "math", "productionlist", "csv-table"})
_UNSHOWN = frozenset(
    {"index", "toctree", "raw", "include", "literalinclude", "image", "highlight", "testsetup", "meta"}
    | {"module", "currentmodule", "tabularcolumns", "contents"}
)
_ENTRY = re.compile(
    r"(?:\w+:)?(?:\w*(?:function|method)|class|exception|data|attribute|property|decorator|macro|member|type|struct|var"
    r"|(?:cmd)?option|envvar|confval|describe)"
)
_NAMED_CHANGE = {  # each is shown in the place of its directive, so it must be no longer
    "versionadded": "Added in version",
    "versionchanged": "Changed in version",
    "deprecated": "Deprecated in",
}
_TARGET = re.compile(r"^[ \t]*+\.\. _`?([^:`\n]{1,200}+)`?:\s++(\S*[:/]\S*+)$", re.MULTILINE)
_REFERENCE = re.compile(r"`([^`<]{1,500}+)(?:<([^`<>]++)>)?`_|(?<![\w-])([^\W_][\w-]{0,100})_\b")
_INLINE = re.compile(
    r"(``)(.{1,500}?)(``)|(:)((?:pep|rfc):`\d+)(`)"
    r"|((?::[\w:+.-]{1,40}:)?`[~!]?)([^`<]{1,500}+(?=<[^`<>]++>`)|[^`]{1,500}+)((?:<[^`<>]++>)?`_{0,2})"
    r"|(?<![\w*])(\*\*?)(?=[^\s*])([^*]{1,500}+)(?<=\S)(\*\*?)(?!\w)"
    r"|(\\ )()()|(\\)(.)()|(:)(:)()$|()(\])(_)",
    re.DOTALL,
)


def read_restructured(text: str) -> Draft:
    """Sections, paragraphs, lists, literal blocks, tables, and the content of any directive."""
    check_count(text.count("\n") // 10)
    check_lines(text)
    return Draft(text, _Scanner(text).scan(), links=list(_links(text)))


def _links(text: str) -> Iterator[LinkedWords]:
    """Those that hold their address, and those that name a target."""
    targets = {visible(name).lower(): address for name, address in _TARGET.findall(text)}
    for reference in _REFERENCE.finditer(text) if targets or ">`_" in text else ():
        words = visible(reference[1] or reference[3])
        address = "".join((reference[2] or "").split())
        if not address or address.endswith("_"):
            address = targets.get(visible(reference[2] or words).lower().removesuffix("_"), "")
        if address:
            yield LinkedWords(reference.start(), reference[0] if reference[3] else words, address)


def _hide_markup(source: str) -> str:
    def keep_middle(match: re.Match[str]) -> str:
        opening, middle, closing = (part for part in match.groups() if part is not None)
        if opening.startswith((":sup", ":sub")):
            middle = script(middle, "super" if opening.startswith(":sup") else "sub")
        elif opening.startswith((":del:", ":strike:")):
            middle = ""
        elif middle.startswith(("pep:`", "rfc:`")):
            middle = middle.upper().replace(":`", " ")
        return (HIDDEN * len(opening) + middle.rstrip(" \n" if closing else "")).ljust(len(match[0]), HIDDEN)

    return _INLINE.sub(keep_middle, source)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


class _Scanner:
    """Each step reads the block that starts at a line, and gives the line after it."""

    def __init__(self, text: str) -> None:
        self._lines = [*text.split("\n"), "", ""]
        self._starts = list(accumulate((len(line) + 1 for line in self._lines), initial=0))
        self._blocks: list[Block] = []
        self._adornments: list[str] = []  # in the order met, which is what gives a heading its level
        self._list: tuple[int, int] | None = None  # the open list's start and indent
        self._entries: list[int] = []  # the indents of the open entries, such as a class and its method

    def scan(self) -> list[Block]:
        at = 0
        while at < len(self._lines):
            at = self._step(at) if self._lines[at].strip() else at + 1
        return self._blocks

    def _step(self, at: int) -> int:
        line, second, third = self._lines[at : at + 3]
        if self._list and _indent(line) <= self._list[1] and not _ITEM.match(line):
            self._list = None
        while self._entries and _indent(line) <= self._entries[-1]:
            self._entries.pop()
            self._blocks.append(entry(self._starts[at], "", len(self._entries)))
        if _RULE.fullmatch(line):
            return self._heading(at + 1, line[0] * 2) if second.strip() and _RULE.fullmatch(third) else at + 1
        if _RULE.fullmatch(second) and not _indent(line):
            return self._heading(at, second[0])
        if _GRID_BORDER.fullmatch(line) or _SIMPLE_BORDER.fullmatch(line):
            return self._table(at)
        if directive := _DIRECTIVE.match(line):
            return self._directive(at, directive)
        if _COMMENT.match(line):
            labels_what_follows = line.lstrip().startswith(".. _") and not second.strip()
            return at + 1 if labels_what_follows else self._end_of_indented(at + 1, _indent(line))
        if line.lstrip().startswith(">>>"):
            return self._code(at, self._end_of_paragraph(at))
        return self._paragraph(at)

    def _source(self, first: int, end: int) -> str:
        return "\n".join(self._lines[first:end])

    def _end_of_paragraph(self, at: int) -> int:
        return next(number for number in range(at, len(self._lines)) if not self._lines[number].strip())

    def _end_of_indented(self, at: int, indent: int) -> int:
        while at < len(self._lines) and (not self._lines[at].strip() or _indent(self._lines[at]) > indent):
            at += 1
        return at

    def _heading(self, at: int, adornment: str) -> int:
        if adornment not in self._adornments:
            self._adornments.append(adornment)
        level = self._adornments.index(adornment) + 1
        self._blocks.append(Block("heading", self._starts[at], _hide_markup(self._lines[at]), level=level))
        return at + 2

    def _code(self, first: int, end: int) -> int:
        if first < end:
            self._blocks.append(Block("code", self._starts[first], self._source(first, end)))
        return end

    def _directive(self, at: int, directive: re.Match[str]) -> int:
        name, indent = directive[1], _indent(self._lines[at])
        if name in _UNSHOWN:
            return self._end_of_indented(at + 1, indent)
        if name in _CODE:
            return self._code(at + 1, self._end_of_indented(at + 1, indent))
        if _ENTRY.fullmatch(name):
            signature = visible(_hide_markup(self._lines[at][directive.end() :]))
            self._blocks.append(entry(self._starts[at], signature, len(self._entries)))
            self._entries.append(indent)
        label = _NAMED_CHANGE[name] + " " if name in _NAMED_CHANGE else ""
        return self._paragraph(at, label.rjust(directive.end() - indent, HIDDEN))

    def _paragraph(self, at: int, marker: str = "") -> int:
        """`marker` is shown in place of what the first line starts with."""
        line = self._lines[at]
        if item := _ITEM.match(line):
            marker = HIDDEN * len(item[1])
            self._list = self._list or (self._starts[at], _indent(line))
        view = [line[: _indent(line)] + marker + line[_indent(line) + len(marker) :]]
        end = at + 1
        while (following := self._lines[end]).strip() and not _COMMENT.match(following):
            if self._list and _ITEM.match(following):
                break
            defines = end == at + 1 and not item and _indent(following) > _indent(line) and not _FIELD.match(line)
            view += [BREAK if _FIELD.match(following) or (defines and len(line) < 60) else "\n", following]
            end += 1
        source = "".join(view).rstrip()
        kind: Kind = "list" if self._list else "prose"
        if source.strip() != "::":
            group = self._list[0] if self._list else None
            self._blocks.append(Block(kind, self._starts[at], _hide_markup(source), group=group))
        if source.endswith("::"):
            margin = item.end() if item and end == at + 1 else _indent(self._lines[end - 1])
            return self._code(end, self._end_of_indented(end, margin))
        return end

    def _table(self, at: int) -> int:
        grid = bool(_GRID_BORDER.fullmatch(self._lines[at]))
        end = self._end_of_paragraph(at) if grid else self._end_of_simple_table(at)
        lines = StringList([line.rstrip() for line in textwrap.dedent(self._source(at, end)).split("\n")])
        lines.pad_double_width(HIDDEN)
        try:
            _, head, body = (GridTableParser() if grid else SimpleTableParser()).parse(lines)
        except (TableMarkupError, AssertionError, IndexError):
            return self._code(at, end)
        parsed = [row for row in [*head, *body] if any(row)]
        firsts = [at + min(cell[2] for cell in row if cell) for row in parsed]
        rows = [self._row(*each) for each in zip(firsts, [*firsts[1:], end], parsed, strict=False)]
        for row in rows:
            row.group = self._starts[at]
        self._blocks += table(rows) if head else rows
        return end

    def _end_of_simple_table(self, at: int) -> int:
        for number in range(at + 1, len(self._lines) - 1):
            if _SIMPLE_BORDER.fullmatch(self._lines[number]) and not self._lines[number + 1].strip():
                return number + 1
        return self._end_of_paragraph(at)

    def _row(self, first: int, end: int, cells: list[Any]) -> Block:
        while end > first + 1 and not self._lines[end - 1].strip("+-=| "):
            end -= 1
        texts = [visible(_hide_markup("\n".join(cell[3]))) if cell else "" for cell in cells]
        start = self._starts[first] + _indent(self._lines[first])
        return Block("row", start, self._source(first, end).strip(), cells=texts)
