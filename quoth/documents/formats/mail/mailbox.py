"""Many messages in one file: an mbox, or a mailing list's archive."""

import codecs
import re

from quoth.documents import limits
from quoth.documents.files.kinds import MAIL_SEPARATOR
from quoth.documents.formats.mail.message import add_message, check_bodies
from quoth.documents.formats.mail.mime import parse_mime, with_line_feeds
from quoth.documents.formats.scans import Recogniser
from quoth.documents.structure.blocks import Draft
from quoth.documents.structure.extract import Extract

_SEPARATOR = re.compile(rb"\n" + MAIL_SEPARATOR)
_ESCAPED_FROM = re.compile(rb"\n>(>*+From )")


def read_mailbox(data: bytes, recogniser: Recogniser | None) -> Draft:
    """Every message. The standard library's `mailbox` needs a path, and cuts at any line that starts with "From"."""
    data = with_line_feeds(data).removeprefix(codecs.BOM_UTF8)
    before, *sources = _SEPARATOR.split(b"\n" + data, limits.MESSAGES + 1)
    if before.strip():
        raise ValueError("no separator line")
    if len(sources) > limits.MESSAGES:
        raise limits.too_large(f"more than {limits.MESSAGES:,} messages")
    out = Extract()
    for message in check_bodies(parse_mime(_ESCAPED_FROM.sub(rb"\n\1", source)) for source in sources):
        add_message(out, message, recogniser)
    return out.draft("Mail")
