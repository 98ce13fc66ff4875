"""What every reader makes of a file: its text, and the blocks that stand in it."""

from dataclasses import dataclass, field
from typing import Literal

from quoth.documents import limits

Kind = Literal["heading", "prose", "list", "row", "code"]


@dataclass(slots=True)
class Block:
    """A heading, a paragraph, one item of a list, one row of a table or a stretch of code."""

    kind: Kind
    start: int  # where it stands in the document's text
    view: str  # that text with its markup hidden: see sentences.py
    level: int = 0  # of a heading, from 1; an empty heading of level 0 closes all sections
    group: int | None = None  # the same for the items of one list, or the rows of one table
    cells: list[str] = field(default_factory=list)
    header: "Block | None" = None
    page: int | None = None
    place: str | None = None  # "Slide 3", where a format has neither lines nor pages


@dataclass
class Draft:
    """A file, read but not yet cut into passages."""

    text: str
    blocks: list[Block]
    has_lines: bool = True  # the text is the decoded file, so a person can look up a line
    title: str | None = None
    notes: list[str] = field(default_factory=list)


def table(rows: list[Block]) -> list[Block]:
    """The rows after the first, each knowing it as its header. A table of one row is that row."""
    for row in rows:
        row.group = rows[0].start
    for row in rows[1:]:
        row.header = rows[0]
    return rows[1:] or rows


def check_count(blocks: int) -> None:
    """Stop a reader before a file of countless tiny blocks fills the memory."""
    if blocks > limits.PASSAGES:
        raise limits.too_large(f"more than {limits.PASSAGES:,} paragraphs or rows")
