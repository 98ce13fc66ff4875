"""MIME messages: their parts, and their headers as text.

The standard library finds the parts. Its own decoding is not used, since it takes a charset's name at its word.
"""

import email
import email.errors
import email.header
import email.policy
import quopri
import re
from typing import Any

from quoth.decoding import NotTextError, decode

_LONGEST_HEADER = 2_000  # parsing one takes more than linear time, and no more of one is shown
_PADDED_BREAK = re.compile(r"=[ \t]++(?=\r?\n)")
_ENCODED_WORDS = re.compile(r"=\?[^?\s]++\?[bq]\?[^?]*+\?=(?:\s*+=\?[^?\s]++\?[bq]\?[^?]*+\?=)*+", re.IGNORECASE)


class _RawHeaders(email.policy.Compat32):
    def header_fetch_parse(self, name: str, value: str) -> str:
        return value[:_LONGEST_HEADER]


def parse_mime(data: bytes) -> Any:
    return email.message_from_bytes(with_line_feeds(data), policy=_RawHeaders())


def with_line_feeds(data: bytes) -> bytes:
    """Old Mac programs end their lines with a carriage return alone."""
    return data if b"\n" in data else data.replace(b"\r", b"\n")


def content_of(part: Any) -> bytes:
    """A part's bytes. The library's quoted-printable does not allow for the spaces that servers add to a line."""
    if part.get("content-transfer-encoding", "").strip().lower() == "quoted-printable":
        source = part.get_payload()
        if source.isascii():
            return quopri.decodestring(_PADDED_BREAK.sub("=", source).encode())
    content: bytes = part.get_payload(decode=True)
    return content


def header_text(part: Any, value: str) -> str:
    """One of a part's headers, or a piece of it, with its raw bytes and its encoded words read."""
    if not value.isascii():
        # UTF-8 is the standard for raw bytes, and older programs write them in the charset of the text.
        raw = value.encode("ascii", "surrogateescape")
        is_utf8 = raw.decode(errors="replace").encode() == raw
        value = _text(raw, "utf-8" if is_utf8 else next(filter(None, map(charset_of, part.walk())), None))
    return _ENCODED_WORDS.sub(_decoded_words, value)


def charset_of(part: Any) -> str | None:
    """The charset that a part declares. Programs write "us-ascii" where they have not looked, so that is none."""
    charset: str | None = part.get_content_charset()
    return None if charset == "us-ascii" else charset


def file_name(part: Any) -> str:
    name = part.get_param("filename", header="content-disposition") or part.get_param("name", "")
    if isinstance(name, tuple):  # it came with a charset of its own
        charset, _, text = name
        return _text(text.encode("latin-1", "surrogateescape"), charset)
    return header_text(part, name)


def _decoded_words(words: re.Match[str]) -> str:
    try:
        pieces = email.header.decode_header(" ".join(words[0].split()))
    except email.errors.HeaderParseError:
        return words[0]
    # A language may follow the charset's name, after a star.
    return "".join(_text(raw, (charset or "").partition("*")[0]) for raw, charset in pieces)


def _text(raw: bytes, charset: str | None) -> str:
    try:
        return decode(raw, charset)
    except NotTextError:
        return "\ufffd"
