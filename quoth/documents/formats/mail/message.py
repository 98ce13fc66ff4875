"""One message, cited by sender, date and subject."""

import email.utils
import re
from collections.abc import Iterable
from typing import Any

from quoth.decoding import NotTextError, decode
from quoth.documents import limits
from quoth.documents.cutting.sentences import shortened, visible
from quoth.documents.files.kinds import format_of, not_a_document, unsupported
from quoth.documents.formats.html_tree import parse_html
from quoth.documents.formats.mail.mime import charset_of, content_of, file_name, header_text, parse_mime
from quoth.documents.formats.mail.plain_body import plain_body
from quoth.documents.formats.scans import Recogniser
from quoth.documents.formats.sizes import count_blocks
from quoth.documents.formats.text import read_text
from quoth.documents.formats.webpage import add_page
from quoth.documents.passage import About
from quoth.documents.read import read_draft
from quoth.documents.structure.blocks import Draft, check_count
from quoth.documents.structure.extract import Extract

_SIGNATURE_TYPE = re.compile(r"application/(?:(?:x-)?pkcs7-signature|pgp-signature|pgp-keys)")
_SEALED_TYPE = re.compile(r"application/(?:x-)?pkcs7-mime|multipart/encrypted")
_NOT_TEXT = re.compile(rb"<(style|script)\b.*?(?:</\1|\Z)|<[^<>]*+>", re.DOTALL | re.IGNORECASE)
_PARAGRAPH_TAG = re.compile(rb"<(?:p|li)\b[^<>]*+>\s*+[^<\s]", re.IGNORECASE)
_APPLE_NOTES = re.compile(rb"<\?xml.{0,300}?<plist", re.DOTALL)
_SHOWN = ("from", "to", "cc", "date", "subject")
_HEADER_CHARACTERS = 500
_DEEPEST = 5  # messages within messages


def read_message(data: bytes, recogniser: Recogniser | None) -> Draft:
    out = Extract()
    [message] = check_bodies([parse_mime(data)])
    if not any(name in message for name in ("from", "to", "subject", "date", "content-type")):
        raise ValueError("no mail headers")
    add_message(out, message, recogniser)
    return out.draft(_header(message, "subject"))


def read_apple_message(data: bytes, recogniser: Recogniser | None) -> Draft:
    """An .emlx file has the message's length on its first line, and Apple Mail's own notes after the message."""
    rest = data.partition(b"\n")[2]
    notes = _APPLE_NOTES.match(rest, max(rest.rfind(b"<?xml"), 0))  # the length is wrong once line ends have changed
    return read_message(rest[: notes.start()] if notes else rest, recogniser)


def check_bodies(messages: Iterable[Any]) -> list[Any]:
    """The messages, unless their text is past a limit. Measuring it takes far less time than reading it."""
    checked, characters, blocks = [], 0, 0
    for message in messages:
        for part in filter(_is_body, _leaves(message)):
            body = content_of(part)
            if part.get_content_subtype() == "html":
                blocks += len(_PARAGRAPH_TAG.findall(body))
                body = b" ".join(_NOT_TEXT.sub(b"", body).split())
            else:
                blocks += count_blocks(body.decode("latin-1"))
            characters += len(body.decode(errors="ignore"))
        characters += sum(len(f"{name}: {message[name]}"[:_HEADER_CHARACTERS]) for name in _SHOWN if name in message)
        checked.append(message)
        limits.check_text(characters)
        check_count(blocks + len(checked))
    return checked


def _header(message: Any, name: str) -> str:
    return shortened(visible(header_text(message, message.get(name, ""))), _HEADER_CHARACTERS)


def add_message(out: Extract, message: Any, recogniser: Recogniser | None, depth: int = 0) -> None:
    """Its main headers, its text, and what is attached to it."""
    sender, subject = _header(message, "from"), _header(message, "subject")
    sent = email.utils.parsedate(_header(message, "date"))
    date = "{:04}-{:02}-{:02}".format(*sent) if sent else ""
    name, address = (visible(header_text(message, each)) for each in _name_and_address(message.get("from", "")))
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
        elif _SEALED_TYPE.fullmatch(part.get_content_type()):
            out.notes.append(f"The message {place} is encrypted or sealed. Open it, and save its text.")
        elif part.get_content_type() == "message/rfc822" and depth < _DEEPEST:
            add_message(out, part.get_payload(0), recogniser, depth + 1)
        else:
            _add_attachment(out, part, recogniser)


def _name_and_address(sender: str) -> tuple[str, str]:
    """Archives of lists write "ada at example.org (Ada)"."""
    return email.utils.parseaddr(re.sub(r"^(\S++) at (?=\S+ \()", r"\1@", sender)[:_HEADER_CHARACTERS])


def _leaves(part: Any) -> list[Any]:
    """The bodies and attachments. Of alternatives, the HTML is taken: plain text has lost what is struck out."""
    kind = part.get_content_type()
    if _SIGNATURE_TYPE.fullmatch(kind):
        return []
    if not (kind.startswith("multipart/") and part.is_multipart()) or _SEALED_TYPE.fullmatch(kind):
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
    return part.get_content_type() in ("text/plain", "text/html") and not (
        part.get_content_disposition() == "attachment" or file_name(part)
    )


def _file_name(part: Any) -> str:
    return shortened(visible(file_name(part)), 100)


def _add_body(out: Extract, part: Any) -> None:
    data, charset = content_of(part), charset_of(part)
    try:
        if part.get_content_subtype() == "html":
            add_page(out, parse_html(data, charset))
            return
        text = decode(data, charset)
    except (NotTextError, limits.Unreadable):
        out.notes.append(f"The text of the message {out.place} is damaged. Export it again.")
        return
    form, deletes_space = (str(part.get_param(name, "")).lower() for name in ("format", "delsp"))
    out.add_draft(read_text(plain_body(text, flowed=form == "flowed", deletes_space=deletes_space == "yes")))


def _add_attachment(out: Extract, part: Any, recogniser: Recogniser | None) -> None:
    name = _file_name(part)
    if not name or not_a_document(name) or part.is_multipart():
        out.leave_out("attachments", name or part.get_content_type())
        return
    try:
        if reason := unsupported(name):
            raise limits.Unreadable(reason)
        data, charset = content_of(part), charset_of(part)
        form = format_of(name, data)
        if form.is_mail:
            raise limits.Unreadable("It is mail within mail. Save it as a file of its own.")
        if charset and part.get_content_maintype() == "text" and not form.large:
            data = decode(data, charset).encode("utf-8-sig")  # the mark overrules what the file itself declares
        draft = read_draft(data, name, recogniser)
    except limits.UnreadableForNow:
        raise
    except (limits.Unreadable, NotTextError) as error:
        out.notes.append(f"The attachment {name} is not read. {error}")
        return
    draft.notes = [f"In the attachment {name}: {note}" for note in draft.notes]
    out.place = f"{out.place}, attachment {name}"
    out.add_draft(draft)
