"""Mail, one message (.eml) or many (.mbox), cited by sender, date and subject."""

import email
import email.policy
import email.utils
import re
from email.message import EmailMessage
from typing import Any

from quoth.decoding import NotTextError, decode
from quoth.documents import limits
from quoth.documents.cutting.sentences import shortened, visible
from quoth.documents.files.kinds import format_of, not_a_document, unsupported
from quoth.documents.formats.html_tree import parse_html
from quoth.documents.formats.scans import Recogniser
from quoth.documents.formats.text import read_text
from quoth.documents.formats.webpage import add_page
from quoth.documents.passage import About
from quoth.documents.read import read_draft
from quoth.documents.structure.blocks import Draft
from quoth.documents.structure.extract import Extract

_SEPARATOR = re.compile(rb"^From \S++ ++\w{3} ++\w{3} [^\n]*+\n", re.MULTILINE)
_ESCAPED_FROM = re.compile(rb"^>(>*+From )", re.MULTILINE)
_QUOTE_MARKS = re.compile(r"^>[> ]*+", re.MULTILINE)
_HEADER_CHARACTERS = 500
_DEEPEST = 5  # messages within messages


def read_message(data: bytes, recogniser: Recogniser | None) -> Draft:
    out = Extract()
    message = _parsed(data)
    if not any(name in message for name in ("from", "to", "subject", "date", "content-type")):
        raise ValueError("no mail headers")
    _add_message(out, message, recogniser)
    return out.draft(_header(message, "subject"))


def read_mailbox(data: bytes, recogniser: Recogniser | None) -> Draft:
    """Every message of an mbox file. The standard library's `mailbox` is not used, since it needs a path."""
    before, *messages = _SEPARATOR.split(data, limits.MESSAGES + 1)
    if before.strip():
        raise ValueError("no separator line")
    if len(messages) > limits.MESSAGES:
        raise limits.too_large(f"more than {limits.MESSAGES:,} messages")
    out = Extract()
    for message in messages:
        _add_message(out, _parsed(_ESCAPED_FROM.sub(rb"\1", message)), recogniser)
    return out.draft("Mail")


def _parsed(data: bytes) -> Any:
    # The parser takes more than linear time over a long header, and no more of one is shown.
    def short_header(name: str, value: str) -> Any:
        return email.policy.default.header_factory(name, value[: 4 * _HEADER_CHARACTERS])

    return email.message_from_bytes(data, policy=email.policy.default.clone(header_factory=short_header))


def _header(message: EmailMessage, name: str) -> str:
    try:
        text = str(message.get(name, ""))
    except (ValueError, IndexError, AttributeError, TypeError, RecursionError):  # a malformed address
        text = next((value for key, value in message.raw_items() if key.lower() == name), "")
    return shortened(visible(text.encode(errors="replace").decode()), _HEADER_CHARACTERS)


def _add_message(out: Extract, message: Any, recogniser: Recogniser | None, depth: int = 0) -> None:
    sender, subject = _header(message, "from"), _header(message, "subject")
    sent = email.utils.parsedate(_header(message, "date"))
    date = "{:04}-{:02}-{:02}".format(*sent) if sent else ""
    name, address = email.utils.parseaddr(sender)
    place = ", ".join(filter(None, [name or address, date, subject and f"“{shortened(subject, 100)}”"])) or "Message"
    out.close_sections()
    out.place, out.about = place, About(date=date) if date else About()
    about = out.about
    lines = {
        "From": sender,
        "To": _header(message, "to"),
        "Cc": _header(message, "cc"),
        "Date": date,
        "Subject": subject,
    }
    attached = [part for part in _leaves(message) if not _is_body(part)]
    lines["Attachments"] = ", ".join(filter(None, map(_file_name, attached)))
    out.add("list", "\n".join(f"{label}: {value}" for label, value in lines.items() if value))
    for part in _leaves(message):
        out.close_sections()
        out.place, out.about = place, about
        if _is_body(part):
            _add_body(out, part)
        elif part.get_content_type() == "message/rfc822" and depth < _DEEPEST:
            _add_message(out, part.get_payload(0), recogniser, depth + 1)
        else:
            _add_attachment(out, part, recogniser)


def _leaves(part: Any) -> list[Any]:
    """The bodies and attachments. Of alternatives, the HTML is taken: plain text has lost what is struck out."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        return [part]
    choices = [_leaves(inner) for inner in part.get_payload()]
    if part.get_content_subtype() == "alternative":
        for wanted in ("text/html", "text/plain"):
            if chosen := next(
                (each for each in choices if any(leaf.get_content_type() == wanted for leaf in each)), None
            ):
                return chosen
    return [leaf for leaves in choices for leaf in leaves]


def _is_body(part: Any) -> bool:
    return part.get_content_type() in ("text/plain", "text/html") and not (part.is_attachment() or part.get_filename())


def _file_name(part: Any) -> str:
    return shortened(visible((part.get_filename() or "").encode(errors="replace").decode()), 100)


def _add_body(out: Extract, part: Any) -> None:
    try:
        if part.get_content_subtype() == "html":
            add_page(out, parse_html(part.get_payload(decode=True), part.get_content_charset()))
            return
        text = part.get_content() if part.get_content_charset() else decode(part.get_payload(decode=True))
    except (LookupError, NotTextError, limits.Unreadable):
        out.notes.append(f"The text of the message {out.place} is damaged. Export it again.")
        return
    text = text.replace("\r\n", "\n").replace("\0", " ")
    if str(part.get_param("format", "")).lower() == "flowed":
        text = text.replace(" \n", "" if str(part.get_param("delsp", "")).lower() == "yes" else " ")
    out.add_draft(read_text(_QUOTE_MARKS.sub("", text).strip()))


def _add_attachment(out: Extract, part: Any, recogniser: Recogniser | None) -> None:
    name = _file_name(part)
    if not name or not_a_document(name) or part.is_multipart():
        out.leave_out("attachments", name or part.get_content_type())
        return
    try:
        if reason := unsupported(name):
            raise limits.Unreadable(reason)
        if format_of(name).module == "mail":
            raise limits.Unreadable("It is mail within mail. Save it as a file of its own.")
        draft = read_draft(part.get_payload(decode=True), name, recogniser)
    except limits.UnreadableForNow:
        raise
    except limits.Unreadable as error:
        out.notes.append(f"The attachment {name} is not read. {error}")
        return
    draft.notes = [f"In the attachment {name}: {note}" for note in draft.notes]
    out.place = f"{out.place}, attachment {name}"
    out.add_draft(draft)
