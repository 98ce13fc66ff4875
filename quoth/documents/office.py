"""What Word, Excel and PowerPoint files share: a zip archive that must be measured before it is unpacked."""

import zipfile
from io import BytesIO

from quoth.documents import limits

_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"  # also what a password-protected file is wrapped in
_MOST_PARTS = 50_000


def check_archive(data: bytes) -> None:
    """Raise `Unreadable` for an encrypted or oversized file. zipfile unpacks no more than a part declares."""
    if data.startswith(_OLD_CONTAINER):
        raise limits.Unreadable("It has a password, or is in the old Office format. Save a copy without either.")
    with zipfile.ZipFile(BytesIO(data)) as archive:
        parts = archive.infolist()
    if len(parts) > _MOST_PARTS:
        raise limits.too_large(f"more than {_MOST_PARTS:,} parts")
    text = sum(part.file_size for part in parts if part.filename.lower().endswith((".xml", ".rels")))
    if text > limits.UNPACKED_BYTES:
        raise limits.too_large(f"more than {limits.UNPACKED_BYTES // limits.MEGABYTE} MB of text and markup unpacked")
    if sum(part.file_size for part in parts) > limits.UNPACKED_BYTES + limits.BINARY_BYTES:
        raise limits.too_large(
            f"more than {(limits.UNPACKED_BYTES + limits.BINARY_BYTES) // limits.MEGABYTE} MB unpacked"
        )
