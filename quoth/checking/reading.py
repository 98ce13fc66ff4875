"""The text that is to be checked, from a string, a file or a file's bytes."""

import re
from dataclasses import dataclass
from pathlib import Path

from quoth.documents.cutting.passages import cut
from quoth.documents.cutting.sentences import HIDDEN
from quoth.documents.files.kinds import format_of, ocr_installed, unsupported
from quoth.documents.formats.markdown import read_markdown
from quoth.documents.formats.pdf.process import count_pages
from quoth.documents.formats.scans import Recogniser
from quoth.documents.limits import Unreadable
from quoth.documents.read import read_draft
from quoth.documents.structure.blocks import Draft
from quoth.errors import InvalidInputError
from quoth.progress import silent

MOST_BYTES = 10_000_000  # of a file such as a PDF, which holds more than its text
BYTES_A_CHARACTER = 4
CHARACTERS_A_PAGE = 500  # even slides have about this many, so a PDF with more pages is refused unread


@dataclass(frozen=True)
class Text:
    """A text as it was given, and its blocks."""

    text: str
    draft: Draft
    name: str = ""
    path: Path | None = None


def from_string(text: str, most: int) -> Text:
    """Read as Markdown, which is what chatbots write. `most` is in characters."""
    _refuse_unless_it_fits(text, most, "The text")
    # Each character is swapped for one other, so that offsets hold for the text as it was given.
    clean = re.sub("[\0\ufeff\ud800-\udfff]", " ", text).replace("\r\n", " \n").replace("\r", "\n")
    try:
        return Text(re.sub("[\ud800-\udfff]", "\ufffd", text), read_markdown(clean))
    except (Unreadable, RecursionError):
        raise InvalidInputError("The text is nested too deeply to be read. Give it as plain sentences.") from None


def from_file(path: Path, most: int) -> Text:
    """Raises `QuothError` if it cannot be read, or is too long."""
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InvalidInputError(f"Cannot read {path}: {error.strerror}. Give the path of the file to check.") from None
    found = from_bytes(data, path.name, most)
    return Text(found.text, found.draft, path.name, path.resolve())


def from_bytes(data: bytes, name: str, most: int) -> Text:
    """In the format that `name` says, or as Markdown if there is no name."""
    called, form = name or "The text", format_of(name or ".md")
    if advice := unsupported(name):
        raise InvalidInputError(f"{called} cannot be read. {advice}")
    if len(data) > (MOST_BYTES if form.binary else min(BYTES_A_CHARACTER * (most + 1), MOST_BYTES)):
        raise _too_long(called, most)
    try:
        if form.function == "read_pdf" and count_pages(data) * CHARACTERS_A_PAGE > most:
            raise _too_long(called, most)
        draft = read_draft(data, name or ".md", Recogniser(name, silent) if ocr_installed() else None)
    except Unreadable as error:
        cause = re.sub(r",? or exclude (?:it|the file)", "", str(error))
        raise InvalidInputError(f"{called} cannot be read. {cause}") from None
    said = "".join(block.view.replace(HIDDEN, "") for block in draft.blocks)
    if draft.notes and not said.strip():  # a scan, say
        raise InvalidInputError(f"{called} cannot be read. {draft.notes[0]}")
    _refuse_unless_it_fits(said, most, called)
    return Text(draft.text, draft, name)


def as_pasted(text: Text) -> str:
    """What a file says, as Markdown that a person can edit."""
    if format_of(text.name).module in ("markdown", "text"):
        return text.text
    lines, heading = [], None
    for passage in cut(text.draft, text.name, ""):
        if passage["heading"] and passage["heading"] != heading:
            lines.append(f"# {passage['heading'].rpartition(' > ')[2]}")
        heading, sentences = passage["heading"], [sentence["plain"] for sentence in passage["sentences"]]
        lines.append(
            " ".join(sentences) if passage["kind"] == "prose" else "\n".join(f"- {each}" for each in sentences)
        )
    return "\n\n".join(lines)


def _refuse_unless_it_fits(text: str, most: int, name: str) -> None:
    if len(text) > most:
        raise _too_long(name, most)
    if not any(map(str.isalnum, text)):
        raise InvalidInputError(f"{name} has no words. Give the sentences that are to be checked.")


def _too_long(name: str, most: int) -> InvalidInputError:
    return InvalidInputError(
        f"{name} is too long to check: the limit is {most:,} characters, {most // CHARACTERS_A_PAGE:,} pages of a PDF, "
        f"and {MOST_BYTES // 1_000_000} MB. Check it in parts. The setting check_chars raises the first two."
    )
