"""A passage: a piece of a document that knows its exact place. Plain JSON, so the state can hold it."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Literal, NotRequired, TypedDict


class Link(TypedDict):
    """The address behind some words of a sentence."""

    end: int  # of those words, in the sentence's `plain`
    address: str


class Sentence(TypedDict):
    """The least that can be quoted: a sentence, a short list item, a table row or a few lines of code."""

    start: int  # offsets into the passage's `text`
    end: int
    plain: str  # on one line and without markup; code keeps its lines
    place: NotRequired[str]  # cited instead of the passage's heading, as a subtitle's own time is
    repeated: NotRequired[bool]  # the same text stands elsewhere in the document; never set on code
    links: NotRequired[list[Link]]


class Header(TypedDict):
    """The header of the table that a row stands in."""

    text: str  # an exact slice of the document
    line: int | None
    cells: list[str]
    place: NotRequired[str]  # "Sheet1, row 1", where that differs from the row's


class About(TypedDict, total=False):
    """What is known of a passage besides its text. Passages stored by earlier releases have none of these."""

    date: str  # ISO; the document's own, from front matter or a mail's header
    version: str
    superseded: bool  # the front matter says so
    ocr: bool  # recognised in a picture
    order_in_doubt: bool  # its page may have been read in the wrong order
    unread: bool  # it holds a mark for something that could not be read
    page_label: str  # the page's printed number, where that is not its position


class Passage(About):
    """A paragraph, a list, a table row or a piece of code."""

    source: str  # relative to the corpus, with "/"; for a tool's text, the tool's name
    position: int  # counts the document's passages from 0
    block: int  # the same for all passages cut from one paragraph, list, table or code block
    kind: Literal["prose", "list", "row", "code"]
    text: str  # exactly `document.text[offset : offset + len(text)]`
    offset: int
    line: int | None  # where `text` starts, from 1; None if the format has no lines that a person sees
    page: int | None
    title: str  # the document's
    heading: str | None  # "Refunds > Time limits", "Slide 3" or "Sheet1, row 9"
    sentences: list[Sentence]
    header: NotRequired[Header]  # rows only
    cells: NotRequired[list[str]]  # rows only, lined up with the header's
    lead: NotRequired[str]  # what introduces this list, table, code or later part of a paragraph, if not in `text`
    tool: NotRequired[bool]  # the text is a tool's, not the corpus's
    url: NotRequired[str]


@dataclass(frozen=True)
class Document:
    """One file, read. `text` is the decoded file or, for other formats, what was extracted from it."""

    source: str
    text: str
    passages: list[Passage]
    notes: list[str] = field(default_factory=list)  # parts that could not be read, each with its fix
    left_out: list[str] = field(default_factory=list)  # parts that the file itself hides; no cause for a warning


def passage_key(passage: Passage) -> str:
    """What tells one passage from every other within a turn."""
    place = f"{passage['source']}#{passage['position']}"
    # Two calls of one tool both count their passages from 0.
    return f"{place}#{passage['text']}" if passage.get("tool") else place


def is_property(passage: Passage) -> bool:
    """Whether it is a field of a note's front matter, such as "layout: page"."""
    is_note = "header" not in passage and passage["source"].lower().endswith((".md", ".mdx", ".markdown"))
    return is_note and passage["kind"] == "row" and passage["block"] == 0 and not passage["heading"]


def plain_text(passage: Passage) -> str:
    """The passage as it reads, without markup."""
    return " ".join(sentence["plain"] for sentence in passage["sentences"])


def context_of(passage: Passage) -> str:
    """What a reader knows on reaching the passage: its folder, title, headings and lead-in."""
    folder = PurePosixPath(passage["source"]).parent.name.replace("-", " ").replace("_", " ")
    parts = [folder, passage["title"], *(passage["heading"] or "").split(" > "), passage.get("lead", "")]
    return ". ".join(dict.fromkeys(part.rstrip(".:") for part in parts if part))


def searchable_text(passage: Passage) -> str:
    """What is indexed and ranked for a passage."""
    context = context_of(passage)
    return f"{context}: {plain_text(passage)}" if context else plain_text(passage)
