"""Bytes to text, however the file was saved."""

import codecs
import re

from quoth.errors import QuothError

_USUAL = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# A "£" in Windows-1252 is a letter in these, so they are believed only of text that reads like one of their languages.
_OTHER_LATIN = ("cp1250", "cp1254", "cp1257")
_READS_LIKE_A_LANGUAGE = 0.1  # in chardet's confidence
# A few accents in Windows-1252 can pass for any of these, so they are offered only for text full of high bytes.
_OTHER_SCRIPTS = ("cp1251", "cp1253", "cp1255", "cp1256", "cp932", "euc-jp", "gb18030", "big5", "cp949")
_TERMINAL_CODES = bytes.maketrans(b"\a\b\v\f\x1a\x1b", b" " * 6)  # these do not make a log binary
_ASCII = bytes(range(128))
_XML_CHARSET = re.compile(rb"""<\?xml\s[^<>]{0,50}?encoding\s*+=\s*+["'](?!utf-16|ucs|unicode)([\w:.-]{1,40})""", re.I)


class NotTextError(QuothError):
    """The bytes are not text. The message leaves the file's name to the caller."""


def decode(data: bytes, charset: str | None = None) -> str:
    """Return the text, with `\\n` for every line end. Raises `NotTextError` for binary data.

    A `charset` that came with the bytes, or that an XML file declares, means what browsers take it to mean.
    """
    import webencodings

    declared = _XML_CHARSET.match(data)
    encoding = webencodings.lookup(charset or (declared[1].decode() if declared else ""))
    if encoding is None:
        text = data.decode(_detected(data), "replace")
    else:  # browsers read GBK as its superset, which the library leaves to its caller
        text, _ = webencodings.decode(data, "gb18030" if encoding.name == "gbk" else encoding)
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", " ")


def _detected(data: bytes) -> str:
    import chardet

    high_bytes = len(data.translate(None, _ASCII))
    found = chardet.detect(
        data.translate(_TERMINAL_CODES),
        max_bytes=len(data) + 1,
        include_encodings=_USUAL + _OTHER_LATIN + (_OTHER_SCRIPTS if high_bytes > 12 + len(data) / 10 else ()),
        prefer_superset=True,
    )
    if found["encoding"] is None:
        raise NotTextError("It is binary, not text. Save it as text, or exclude it.")
    is_doubtful = codecs.lookup(found["encoding"]).name in _OTHER_LATIN and found["confidence"] < _READS_LIKE_A_LANGUAGE
    return "cp1252" if is_doubtful else found["encoding"]
