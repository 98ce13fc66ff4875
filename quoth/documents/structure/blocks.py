"""What every reader makes of a file: its text, and the blocks that stand in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Literal, NamedTuple

from quoth.documents import limits
from quoth.documents.passage import About
from quoth.documents.structure.headers import column_names, header_runs

Kind = Literal["heading", "prose", "list", "row", "code"]

ENTRY_LEVEL = 100
_ENTRY_CHARACTERS = 80


class Emphasis(NamedTuple):
    """A span of a block's view that is bold ("b"), italic ("i") or code ("c")."""

    start: int
    end: int
    style: str


@dataclass(slots=True)
class Block:
    """A heading, a paragraph, one item of a list, one row of a table or a stretch of code."""

    kind: Kind
    start: int  # where it stands in the document's text
    view: str  # that text with its markup hidden: see sentences.py
    level: int = 0  # of a heading, from 1; an empty heading of level 0 closes all sections. Of a list item, its depth
    group: int | None = None  # the same for the items of one list, or the rows of one table
    cells: list[str] = field(default_factory=list)
    header: "Block | None" = None
    page: int | None = None
    place: str | None = None  # "Slide 3", where a format has neither lines nor pages
    about: About = field(default_factory=About)  # goes on each passage cut from it
    marker_length: int = 0  # of the automatic number that the view begins with
    hidden_marker: str = ""  # a list item's number, where the view hides it
    emphasis: Sequence[Emphasis] = ()  # where the text has no markup to tell it
    bold_cells: frozenset[int] = frozenset()
    labelled: bool = False  # the cells are labels, each followed by its value
    section: str = ""  # of a row: the title that it stands under within its table


class LinkedWords(NamedTuple):
    """Words that link to an address, and where they start in the document's text."""

    start: int
    words: str
    address: str


@dataclass
class Draft:
    """A file, read but not yet cut into passages."""

    text: str
    blocks: list[Block]
    has_lines: bool = True  # the text is the decoded file, so a person can look up a line
    title: str | None = None
    places: dict[int, str] = field(default_factory=dict)  # by offset, for sentences that each have their own
    aliases: str = ""  # other names for what the document is about
    notes: list[str] = field(default_factory=list)
    left_out: dict[str, list[str]] = field(default_factory=dict)  # such as "hidden sheets", with their names
    about: About = field(default_factory=About)  # goes on every passage
    links: list[LinkedWords] = field(default_factory=list)


def table(rows: list[Block]) -> list[Block]:
    """The rows that are not headers, each knowing its header. A table of one row is that row."""
    for row in rows:
        row.group = rows[0].start
    body: list[Block] = []
    runs = header_runs([row.cells for row in rows]) if rows else []
    for run, following in zip_longest(runs, runs[1:]):
        header = _joined(rows[run.start : run.stop])
        for row in rows[run.stop : following.start if following else None]:
            row.header = header
            body.append(row)
    return body or rows


def _joined(header: list[Block]) -> Block:
    """Several rows of a header as one block. Only the length of its view is used, to slice the document."""
    first, last = header[0], header[-1]
    if first is last:
        return first
    view = first.view.ljust(last.start - first.start) + last.view
    return replace(first, view=view, cells=column_names([row.cells for row in header]))


def entry(start: int, signature: str, depth: int) -> Block:
    """The heading for one entry of a reference, such as a function, whose later paragraphs never repeat its name.

    It ranks below every real heading. With no signature, it ends the entry.
    """
    name = signature.partition("(")[0].strip()[:_ENTRY_CHARACTERS]
    return Block("heading", start, name, level=ENTRY_LEVEL + depth)


def check_count(blocks: int) -> None:
    """Stop a reader before a file of countless tiny blocks fills the memory."""
    if blocks > limits.PASSAGES:
        raise limits.too_large(f"more than {limits.PASSAGES:,} paragraphs or rows")
