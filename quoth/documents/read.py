"""Reading one file: choosing its reader, and turning whatever goes wrong into a reason."""

import re
import stat
import unicodedata
from importlib import import_module
from pathlib import Path, PurePosixPath

from quoth.documents import limits
from quoth.documents.blocks import Draft
from quoth.documents.cutting import HEADING_CHARACTERS, cut
from quoth.documents.decoding import decode
from quoth.documents.formats import Format, format_of
from quoth.documents.limits import Unreadable
from quoth.documents.passage import Document, Passage
from quoth.documents.sentences import visible
from quoth.documents.text import read_text

__all__ = ["READER_VERSION", "Unreadable", "passages_from_text", "read_document"]

READER_VERSION = 2  # raise it whenever the same file would give other passages

_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\n)+(?:[\w+/]{40}|Proc-Type|Version)")


def read_document(path: Path, source: str) -> Document:
    """The file at `path`, known as `source`. Raises `Unreadable`, whatever is wrong with it."""
    form = format_of(path.name)
    try:
        draft = _draft(path, form)
    except Unreadable:
        raise
    except PermissionError:
        raise Unreadable("It may not be read. Change its permissions, or exclude it.") from None
    except RecursionError:
        raise Unreadable("It is nested too deeply. Flatten it, or exclude it.") from None
    except Exception as error:  # parsers raise anything at a damaged file, and one file must not stop the rest
        if isinstance(error, OSError) and error.filename:
            raise Unreadable(f"It could not be opened ({error.strerror}). Check the file, or exclude it.") from None
        raise Unreadable(f"It is damaged, or not really {form.name}. Open it and save it again.") from error
    return Document(source, draft.text, cut(draft, source, _title(draft, source)), draft.notes)


def passages_from_text(text: str, source: str) -> list[Passage]:
    """Passages of a tool's plain text. They have no title and no lines."""
    draft = read_text(text)
    draft.has_lines = False
    return cut(draft, source, "")


def _draft(path: Path, form: Format) -> Draft:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise Unreadable("It is not a regular file. Exclude it.")
    most = limits.BINARY_BYTES if form.binary else limits.TEXT_BYTES
    if status.st_size > most:
        raise limits.too_large(f"more than {most // limits.MEGABYTE} MB")
    reader = getattr(import_module(f"quoth.documents.{form.module}"), form.function)
    draft: Draft = reader(path if form.binary else _text(path))
    return draft


def _text(path: Path) -> str:
    text = decode(path.read_bytes())
    if _PRIVATE_KEY.search(text):
        raise Unreadable("It holds a private key. Take the key out, or exclude the file.")
    return text


def _title(draft: Draft, source: str) -> str:
    headings = (visible(block.view) for block in draft.blocks if block.kind == "heading")
    stem = unicodedata.normalize("NFC", PurePosixPath(source).stem)
    title = visible(draft.title or "") or next(filter(None, headings), "") or re.sub(r"[-_\s]+", " ", stem).strip()
    return title[:HEADING_CHARACTERS]
