"""The zip archives that Office, OpenDocument and EPUB files are. Each is measured before it is unpacked."""

import re
import zipfile
from collections.abc import Iterable
from io import BytesIO

from quoth.documents import limits

_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"  # also what a password-protected file is wrapped in
_MOST_PARTS = 50_000
_MARKUP = (".xml", ".rels", ".xhtml", ".html", ".htm", ".opf", ".css")
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w++)/")
_OTHER_MAIN_PART = re.compile(
    rb"application/vnd\.(?:ms-word\.\w++\.macroEnabled(?:Template)?|openxmlformats-officedocument\.wordprocessingml\.template)"
    rb"\.main\+xml"
)
_WORD_MAIN_PART = b"application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"


def open_archive(data: bytes) -> zipfile.ZipFile:
    """The archive. Raises `Unreadable` if it is encrypted or too large; zipfile unpacks only what a part declares."""
    if data.startswith(_OLD_CONTAINER):
        raise limits.Unreadable("It has a password, or is in the old Office format. Save a copy without either.")
    archive = zipfile.ZipFile(BytesIO(data))
    parts = archive.infolist()
    if len(parts) > _MOST_PARTS:
        raise limits.too_large(f"more than {_MOST_PARTS:,} parts")
    check_unpacked(part for part in parts if part.filename.lower().endswith(_MARKUP))
    most = limits.UNPACKED_BYTES + limits.BINARY_BYTES
    if sum(part.file_size for part in parts) > most:
        raise limits.too_large(f"more than {most // limits.MEGABYTE} MB unpacked")
    return archive


def check_unpacked(markup: Iterable[zipfile.ZipInfo]) -> None:
    """Refuse an archive in which these parts, which are to be parsed, are too large."""
    if sum(part.file_size for part in markup) > limits.UNPACKED_BYTES:
        raise limits.too_large(f"more than {limits.UNPACKED_BYTES // limits.MEGABYTE} MB of text and markup unpacked")


def usual_package(data: bytes) -> BytesIO:
    """An Office file as its libraries expect it. Strict Open XML, .dotx and .docm differ only in some names."""
    archive = open_archive(data)
    if not (
        _STRICT.search(archive.read("_rels/.rels")) or _OTHER_MAIN_PART.search(archive.read("[Content_Types].xml"))
    ):
        return BytesIO(data)
    renamed = BytesIO()
    with zipfile.ZipFile(renamed, "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            part = archive.read(name)
            if name.endswith((".xml", ".rels")):
                part = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", part)
                part = _OTHER_MAIN_PART.sub(_WORD_MAIN_PART, part)
            copy.writestr(name, part)
    return renamed
