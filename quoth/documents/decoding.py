"""Bytes to text, however the file was saved."""

import codecs
import re

from quoth.documents.limits import Unreadable

_SAMPLE = 65_536
_MARKS = (  # UTF-32 first: its little-endian mark starts like UTF-16's
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile(r"[\x00-\x07\x0e-\x19\x1c-\x1f]")
# In Western text, accented letters stand among plain ones, and signs such as ³ do not stand inside words.
_NOT_WESTERN = re.compile(r"[\xc0-\xff]{4}|[^\x00-\x7f\xa0]{5}|[a-zA-Z][³¹¿±¶¼¾£¥][a-z]|Ã[\xa1-\xbf]")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_UNKNOWN = "Its text encoding cannot be told. Save it as UTF-8."
_BINARY = "It is binary, not text. Save it as text, or exclude it."


def decode(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16 or cp1252, with `\\n` for every line end. Raises `Unreadable`."""
    text = _characters(data).rstrip("\0\x1a")
    sample = text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > len(sample) / 20 or text.count("\0") > len(text) / 20:
        raise Unreadable(_BINARY)
    text = text.replace("\0", " ")  # a few, as a fixed-width export or a crash leaves them
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _characters(data: bytes) -> str:
    marked = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    encoding = marked or _unmarked_utf16(data) or "utf-8"
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        if not encoding.startswith("utf-8"):
            raise Unreadable(_UNKNOWN if marked else _BINARY) from None
    if b"\0" in data:
        raise Unreadable(_BINARY)
    return _mostly_utf8(data) or _western(data)


def _unmarked_utf16(data: bytes) -> str | None:
    """Spaces, digits and line ends put zeros in UTF-16. The right byte order is the one that reads as text."""
    sample = data[:_SAMPLE]
    if len(data) % 2 or b"\0" not in sample or _is_utf8_beyond_ascii(data):
        return None
    readings = {name: sample.decode(name, "replace") for name in ("utf-16-le", "utf-16-be")}
    odd = {name: sum(map(_is_odd, text)) for name, text in readings.items()}
    plain = {name: len(text.encode("ascii", "ignore")) for name, text in readings.items()}
    best = max(readings, key=lambda name: plain[name] - 3 * odd[name])
    # One stray zero in ordinary text would otherwise read as a page of Chinese.
    stray_zero = sample.isascii() and sample.count(b" ") > 2 * plain[best]
    return None if stray_zero or odd[best] > len(sample) / 100 else best


def _is_utf8_beyond_ascii(data: bytes) -> bool:
    """UTF-16 is hardly ever that by chance."""
    return not data.isascii() and data.decode("utf-8", "ignore").encode() == data


def _is_odd(character: str) -> bool:
    return character == "\ufffd" or not (character.isprintable() or character.isspace())


def _mostly_utf8(data: bytes) -> str | None:
    """UTF-8 into which a little cp1252 was pasted."""
    text = data.decode("utf-8-sig", "surrogateescape")
    strays = len(_STRAY_BYTE.findall(text))
    if len(text) - len(text.encode("ascii", "ignore")) < 3 * strays:
        return None
    return _STRAY_BYTE.sub(lambda stray: bytes([ord(stray[0]) - 0xDC00]).decode("cp1252", "replace"), text)


def _western(data: bytes) -> str:
    """cp1252 decodes almost any bytes, so the result must also look like a Western language."""
    try:
        text = data.decode("cp1252")
    except UnicodeDecodeError:
        raise Unreadable(_UNKNOWN) from None
    foreign = len(text) - len(text.encode("ascii", "ignore"))
    odd = sum(len(match[0]) for match in _NOT_WESTERN.finditer(text) if len(set(match[0])) > 1)
    if odd > foreign / 4 or "â€" in text:
        raise Unreadable(_UNKNOWN)
    return text
