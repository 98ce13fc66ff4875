"""How RTF spells its characters: as bytes in the code page of a font, or as Unicode escapes."""

import codecs
import re
from contextlib import suppress
from functools import cache, lru_cache

_SYMBOLS = {b"\\'": b"\\x", b"\\{": b"{", b"\\}": b"}", b"\\~": b" ", b"\\_": b"-", b"\\-": b""}  # as Python escapes
# A font's \fcharset, as a code page. 1 stands for the document's own, and 2 for a symbol font.
_CHARSETS = {0: 1252, 2: 28591, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258}
_CHARSETS |= {177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 254: 437, 255: 850}
_CHARSETS |= {77: 10000, 78: 10001, 79: 10003, 80: 10008, 81: 10002, 84: 10004, 85: 10006, 86: 10081, 87: 10021}
_CHARSETS |= {83: 10005, 88: 10029, 89: 10007}
_FAMILIES = {"ansi": 1252, "mac": 10000, "pc": 437, "pca": 850}
# The code pages that Python does not know as "cp" and their number.
_CODECS = {936: "gb18030", 54936: "gb18030", 10000: "mac_roman", 10001: "cp932", 10002: "cp950", 10003: "cp949"}
_CODECS |= {10004: "mac_arabic", 10006: "mac_greek", 10007: "mac_cyrillic", 10008: "gb18030", 10010: "mac_romanian"}
_CODECS |= {10021: "cp874", 10029: "mac_latin2", 10079: "mac_iceland", 10081: "mac_turkish", 10082: "mac_croatian"}
_CODECS |= {20866: "koi8_r", 21866: "koi8_u", **{28590 + part: f"iso8859_{part}" for part in range(1, 17)}}


class Fonts:
    """A document's fonts, by number."""

    WORDS = frozenset({"deff", "fcharset", "cpg", "ansicpg", *_FAMILIES})

    def __init__(self) -> None:
        self.default = 0
        self._names: dict[int, str] = {}
        self._codecs: dict[int, str] = {}
        self._usual_codec = "cp1252"

    def set(self, font: int, word: str, value: int) -> None:
        """Take in one of `WORDS`, met while `font` is the current one."""
        if word == "deff":
            self.default = value
        elif word == "fcharset" and value in _CHARSETS:
            self._codecs[font] = _codec(_CHARSETS[value])
        elif word == "cpg" and value:
            self._codecs[font] = _codec(value)
        elif page := _FAMILIES.get(word, value if word == "ansicpg" else 0):
            self._usual_codec = _codec(page)

    def add_to_name(self, font: int, text: str) -> None:
        self._names[font] = (self._names.get(font, "") + text)[:100]

    def name(self, font: int) -> str:
        return self._names.get(font, "").partition(";")[0]

    def codec(self, font: int) -> str:
        return self._codecs.get(font, self._usual_codec)


def _codec(page: int) -> str:
    """Of a code page that Python lacks, only ASCII is read, and the other characters are marked as unread."""
    with suppress(LookupError):
        return codecs.lookup(_CODECS.get(page, f"cp{page}")).name
    return "ascii"


@cache
def token_pattern(fallback_length: int) -> re.Pattern[bytes]:
    """A stretch of text with all its escapes, a control word and its number, a control symbol, or a brace."""
    # Some programs repeat the length of the fallback before each escape.
    text = rb"(?:[^\\{}]++|\\(?:u-?\d|'[0-9a-fA-F]{2}|[\\{}~_-]|uc%d ?(?=\\u-?\d)))++" % fallback_length
    return re.compile(rb"(%s)|\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\(.)|([{}])" % text, re.DOTALL)


@cache
def _escape_pattern(fallback_length: int) -> re.Pattern[bytes]:
    """A Unicode escape, with the characters that follow it for older programs."""
    fallback = rb"(?:[^\\\r\n]|[\r\n]*+(?:\\'..|\\[{}~_-]|[^\\]))?+" * fallback_length
    return re.compile(rb"\\u(?:c\d ?\\u)?(-?\d{1,10}+) ?" + fallback)


def spelled(text: bytes, codec: str, fallback_length: int) -> str:
    """What a stretch of text says. A character beyond 16 bits stays in two halves, which a brace may part."""
    text = text.replace(b"\\\\", b"\\'5c")
    if b"\\u" not in text:
        return _from_bytes(text, codec)
    pieces = _escape_pattern(fallback_length).split(text)
    said = [""] * len(pieces)
    between = {piece: _from_bytes(piece, codec) for piece in set(pieces[::2])}
    said[::2] = map(between.__getitem__, pieces[::2])
    said[1::2] = map(_character, pieces[1::2])
    return "".join(said)


def joined_halves(text: str) -> str:
    """The text with each pair of halves as one character, and a mark for a lone half."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@lru_cache(maxsize=8_192)
def _character(number: bytes) -> str:
    return chr(int(number) % 0x10000)


def _from_bytes(text: bytes, codec: str) -> str:
    text = text.translate(None, b"\r\n")
    if b"\\" in text:
        for symbol, meaning in _SYMBOLS.items():
            text = text.replace(symbol, meaning)
        text = text.decode("unicode_escape").encode("latin-1")
    return text.decode(codec, "replace")
