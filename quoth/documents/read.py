"""Reading one file: choosing its reader, and turning whatever goes wrong into a reason."""

import re
import stat
import unicodedata
from importlib import import_module
from itertools import pairwise
from pathlib import Path, PurePosixPath

from quoth.decoding import NotTextError, decode
from quoth.documents import limits
from quoth.documents.cutting.passages import cut
from quoth.documents.cutting.pieces import HEADING_CHARACTERS
from quoth.documents.cutting.sentences import visible
from quoth.documents.files import kinds
from quoth.documents.files.kinds import format_of
from quoth.documents.formats.scans import Recogniser
from quoth.documents.formats.text import read_text
from quoth.documents.limits import Unreadable, UnreadableForNow
from quoth.documents.passage import Document, Passage
from quoth.documents.structure.blocks import ENTRY_LEVEL, Draft
from quoth.progress import Progress, silent

READER_VERSION = 8  # raise it whenever the same file would give other passages

_MOST_NAMED = 10
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\n)+(?:[\w+/]{40}|Proc-Type|Version)")


def reader_version(source: str) -> str:
    """What a file's passages depend on besides its bytes. When this changes, the file must be read again."""
    return f"{READER_VERSION}+ocr" if format_of(source).may_be_scan and kinds.ocr_installed() else str(READER_VERSION)


def read_document(path: Path, source: str) -> Document:
    """The file at `path`, known as `source`. Raises `Unreadable`, whatever is wrong with it."""
    return parse_document(load_bytes(path), source)


def load_bytes(path: Path) -> bytes:
    """A file's bytes. Raises `Unreadable` past the size limit, and `UnreadableForNow` if it cannot be opened."""
    most = _most_bytes(path.name)
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableForNow("It is not a regular file. Exclude it.")
        if status.st_size <= most and len(data := path.read_bytes()) <= most:
            return data
    except PermissionError:
        raise UnreadableForNow("It may not be read. Change its permissions, or exclude it.") from None
    except OSError as error:
        raise UnreadableForNow(f"It could not be opened ({error.strerror}). Check the file, or exclude it.") from None
    raise limits.too_large(f"more than {most // limits.MEGABYTE} MB")


def parse_document(data: bytes, source: str, progress: Progress = silent) -> Document:
    """The document in `data`, whose format `source` names. Raises `Unreadable`, whatever is wrong with it."""
    draft = read_draft(data, source, Recogniser(source, progress) if kinds.ocr_installed() else None)
    return Document(source, draft.text, cut(draft, source, _title(draft, source)), draft.notes, _left_out(draft))


def parse_appended(data: bytes, source: str, old_text: str, last: list[Passage]) -> Document | None:
    """For a log that only grew: its whole text, and its passages from one of `last` on. None if all must be parsed."""
    if format_of(source).function != "read_code":
        return None
    from quoth.documents.formats.source_code import SHORT_CODE_CHARACTERS, code_blocks

    # A block starts at an anchor. The last one may rest on a line that was not yet complete.
    starts = [passage for before, passage in pairwise(last) if passage["block"] != before["block"]]
    starts = [passage for passage in starts if old_text.find("\n", passage["offset"]) >= 0]
    try:
        text = decode(data)
    except NotTextError:
        return None
    if not starts or len(old_text) <= SHORT_CODE_CHARACTERS or not text.startswith(old_text):
        return None
    first = starts[-1]
    if _PRIVATE_KEY.search(text, max(0, first["offset"] - 200)):
        return None
    passages = cut(Draft(text, code_blocks(text, first["offset"])), source, first["title"])
    for passage in passages:
        passage["position"] += first["position"]
        passage["block"] += first["block"]
    return Document(source, text, passages) if passages and passages[-1]["position"] < limits.PASSAGES else None


def passages_from_text(text: str, source: str) -> list[Passage]:
    """Passages of a tool's plain text. They have no title and no lines."""
    draft = read_text(text)
    draft.has_lines = False
    return cut(draft, source, "")


def read_draft(data: bytes, name: str, recogniser: Recogniser | None = None) -> Draft:
    """What the reader for a file of this name makes of the bytes. Raises `Unreadable`."""
    form = format_of(name, data)
    if len(data) > (most := _most_bytes(name)):
        raise limits.too_large(f"more than {most // limits.MEGABYTE} MB")
    reader = getattr(import_module(f"quoth.documents.formats.{form.module}"), form.function)
    try:
        draft: Draft = reader(data if form.binary else decode(data), *[recogniser] * form.may_be_scan)
    except Unreadable:
        raise
    except NotTextError as error:
        raise Unreadable(str(error)) from None
    except MemoryError:
        raise UnreadableForNow("There was not enough memory to read it. Split it, or exclude it.") from None
    except RecursionError:
        raise Unreadable("It is nested too deeply. Flatten it, or exclude it.") from None
    except Exception as error:  # parsers raise anything at a damaged file, and one file must not stop the rest
        raise Unreadable(f"It is damaged, or not really {form.name}. Open it and save it again.") from error
    if _PRIVATE_KEY.search(draft.text):
        raise Unreadable("It holds a private key. Take the key out, or exclude the file.")
    return draft


def _most_bytes(name: str) -> int:
    return limits.BINARY_BYTES if format_of(name).large else limits.TEXT_BYTES


def _left_out(draft: Draft) -> list[str]:
    lines = []
    for what, names in draft.left_out.items():
        named = [name for name in names if name]
        more = f" and {len(named) - _MOST_NAMED:,} more" if len(named) > _MOST_NAMED else ""
        lines.append(f"Left out: {what}" + (f" ({', '.join(named[:_MOST_NAMED])}{more})." if named else "."))
    return lines


def _title(draft: Draft, source: str) -> str:
    blocks = draft.blocks if format_of(source).has_title else []
    headings = (visible(block.view) for block in blocks if block.kind == "heading" and block.level < ENTRY_LEVEL)
    stem = unicodedata.normalize("NFC", PurePosixPath(source).stem)
    title = visible(draft.title or "") or next(filter(None, headings), "") or re.sub(r"[-_\s]+", " ", stem).strip()
    return (f"{title} ({draft.aliases})" if draft.aliases else title)[:HEADING_CHARACTERS]
