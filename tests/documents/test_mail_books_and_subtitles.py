from email.message import EmailMessage

import pytest

from quoth.documents import limits
from quoth.documents.citing import cite_whole, excerpts
from quoth.documents.limits import Unreadable
from quoth.documents.passage import plain_text
from tests.documents.making import word, zipped


def message(subject="Boiler", body="It will cost £1,250.", **options):
    mail = EmailMessage()
    mail["From"], mail["Subject"], mail["Date"] = "Zoë Quill <zoe@example.org>", subject, "Tue, 4 Mar 2025 09:00 +0000"
    mail.set_content(body, **options)
    return mail


@pytest.mark.parametrize("options", [{"cte": "quoted-printable"}, {"cte": "base64"}, {"charset": "iso-8859-15"}])
def test_a_mail_is_cited_by_sender_date_and_subject(read, options):
    body = read("a.eml", bytes(message(**options))).passages[-1]
    assert (body["text"], body["date"]) == ("It will cost £1,250.", "2025-03-04")
    assert cite_whole(body).place == "a.eml, Zoë Quill, 2025-03-04, “Boiler”"


def test_the_html_of_a_mail_is_preferred_since_it_shows_what_is_struck_out(said):
    mail = message(body="It is £5040.")
    mail.add_alternative("<p>It is £<s>50</s>40.", subtype="html", charset="iso-8859-1")
    assert said("a.eml", bytes(mail))[3:] == ["It is £40."]


def test_attachments_are_read_or_named(read):
    mail = message()
    for name, data in {
        "terms.docx": word(["Pay within a week."]),
        "old.doc": b"x",
        "all.zip": b"x",
        "id_rsa": b"x",
    }.items():
        mail.add_attachment(data, "application", "octet-stream", filename=name)
    mail.add_attachment(message("Earlier", "The old one leaks."))
    document = read("a.eml", bytes(mail))
    places = {passage["text"]: passage["heading"] for passage in document.passages}
    assert places["Pay within a week."].endswith("“Boiler”, attachment terms.docx")
    assert places["The old one leaks."].endswith("“Earlier”")
    assert document.notes == ["The attachment old.doc is not read. The .doc format is not read. Save it as DOCX."]
    assert document.left_out == ["Left out: attachments (all.zip, id_rsa)."]


def test_a_mailbox(read, monkeypatch):
    mails = [message("One", "From here on it is free."), message("Two", "Not any more.")]
    box = b"".join(
        b"From zoe Tue Mar  4 09:00:00 2025\n" + bytes(mail).replace(b"\n\nFrom", b"\n\n>From") for mail in mails
    )
    bodies = [
        (each["heading"][-4:-1], each["text"]) for each in read("a.mbox", box).passages if each["kind"] == "prose"
    ]
    assert bodies == [("One", "From here on it is free."), ("Two", "Not any more.")]
    monkeypatch.setattr(limits, "MESSAGES", 1)
    with pytest.raises(Unreadable, match="more than 1 messages"):
        read("a.mbox")


BOOK = {
    "META-INF/container.xml": '<container><rootfile full-path="book/all.opf"/></container>',
    "book/all.opf": '<package><title>Bees</title><item id="a" href="a%20b.xhtml"/><item id="b" href="b.xhtml"/>'
    '<itemref idref="b"/><itemref idref="a"/></package>',
    "book/a b.xhtml": '<title/><link href="s.css"/><h1>Hives</h1><p>They hold 10<span class="up">4</span> bees.</p>',
    "book/b.xhtml": "<h1>Queens</h1><p>She lives for years.</p>",
    "book/s.css": ".up { vertical-align: super }",
}


def test_a_book_is_read_in_its_own_order(read):
    assert [(each["title"], each["heading"], plain_text(each)) for each in read("a.epub", zipped(BOOK)).passages] == [
        ("Bees", "Queens", "She lives for years."),
        ("Bees", "Hives", "They hold 10⁴ bees."),
    ]


def test_a_protected_book_is_named_as_such(read):
    with pytest.raises(Unreadable, match="copy-protected"):
        read("a.epub", zipped(BOOK | {"META-INF/encryption.xml": '<e><CipherReference URI="book/b.xhtml"/></e>'}))


SUBTITLES = {
    "a.srt": "1\n00:00:01,000 --> 00:00:04,000\nWelcome.\n\n2\n00:00:04,000 --> 00:00:07,000\nThe <i>tower</i> is\n\n"
    "3\n00:00:07,000 --> 00:00:09,000\n48\nmetres high.\n\n4\n01:00:09,000 --> 01:00:10,000\nBO: Thanks.\n",
    "a.vtt": "WEBVTT\n\nNOTE draft\n\nfirst-cue\n00:01.000 --> 00:04.000 line:0\n<v Ada>Welcome.</v>\n\n"
    "00:04.000 --> 00:07.000\nThe tower is\n\n00:07.000 --> 00:09.000\n48 metres high.\n\n"
    "01:00:09.000 --> 01:00:10.000\n<v Bo>Thanks.\n",
}


@pytest.mark.parametrize(("name", "speaker"), [("a.srt", ""), ("a.vtt", ", Ada")])
def test_subtitles_are_sentences_cited_by_time_and_speaker(read, name, speaker):
    first, second = read(name, SUBTITLES[name]).passages
    [tower] = excerpts(first, [1])
    assert (tower.citation.quote, tower.citation.place) == (
        "The tower is 48 metres high.",
        f"{name}, 00:00:04{speaker}",
    )
    assert cite_whole(second).heading.lower() == "01:00:09, bo"
