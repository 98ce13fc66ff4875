"""Bytes to text, however the file was saved."""

from quoth.errors import QuothError

# Central European and other Latin code pages are not offered: they would turn a Windows-1252 "£" into "Ł".
_USUAL = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# A few accents in Windows-1252 can pass for any of these, so they are offered only for text full of high bytes.
_OTHER_SCRIPTS = ("cp1251", "cp1253", "cp1255", "cp1256", "cp932", "euc-jp", "gb18030", "big5", "cp949")
_TERMINAL_CODES = bytes.maketrans(b"\a\b\v\f\x1a\x1b", b" " * 6)  # these do not make a log binary
_ASCII = bytes(range(128))


class NotTextError(QuothError):
    """The bytes are not text. The message leaves the file's name to the caller."""


def decode(data: bytes) -> str:
    """Return the text, with `\\n` for every line end. Raises `NotTextError` for binary data."""
    import chardet

    high_bytes = len(data.translate(None, _ASCII))
    encoding = chardet.detect(
        data.translate(_TERMINAL_CODES),
        max_bytes=len(data) + 1,
        include_encodings=_USUAL + (_OTHER_SCRIPTS if high_bytes > 12 + len(data) / 10 else ()),
        prefer_superset=True,
    )["encoding"]
    if encoding is None:
        raise NotTextError("It is binary, not text. Save it as text, or exclude it.")
    return data.decode(encoding, "replace").replace("\r\n", "\n").replace("\r", "\n").replace("\0", " ")
