from email.message import EmailMessage

import pytest

from quoth.documents import limits
from quoth.documents.citing import cite_whole, excerpts
from quoth.documents.files.kinds import not_a_document
from quoth.documents.limits import Unreadable
from quoth.documents.passage import plain_text
from tests.documents.making import book, word, zipped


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


def test_times_without_leading_zeros(read):
    text = "WEBVTT\n\n0:0:0.0 --> 0:0:2.5\n<v Ada>Welcome.</v>\n\n1:2:3.40 --> 1:2:9.0\n<v Bo>Thanks.</v>\n"
    assert [(each["heading"], each["text"]) for each in read("a.vtt", text).passages] == [
        ("00:00:00, Ada", "Welcome."),
        ("01:02:03, Bo", "Thanks."),
    ]


@pytest.mark.parametrize(
    "mark",
    [
        '<span epub:type="pagebreak">7</span>',
        '<a role="doc-pagebreak">A-7</a>',
        '<span epub:type="pagebreak" title="7"/>',
        '<span class="pagenum"><a id="p7"/>[Pg 7]</span>',
    ],
)
def test_a_page_marker_is_not_text(said, mark):
    assert said("a.epub", book(f"<p>Add {mark}25 ml.</p>")) == ["Add 25 ml."]


def test_text_that_only_starts_a_new_page_is_kept(said):
    assert said("a.html", '<div class="pagebreak">Stir well.</div><p class="pagebreak">25</p>') == ["Stir well.", "25"]


def test_chapters_are_found_by_their_media_type(read, said):
    assert said("a.epub", book("<p>Stir well.</p>", "one")) == ["Stir well."]
    picture = read("a.epub", book("<svg/>", "one.xml", "image/svg+xml"))
    assert picture.left_out == ["Left out: chapters that are pictures (one.xml)."]


@pytest.mark.parametrize(
    ("options", "body", "sentences"),
    [
        ("", ">20 kg is extra.\n>=€9 is free.", [">20 kg is extra.", ">=€9 is free."]),
        ("", "> Is it over the\n> 20 kg?\nYes.", ["Is it over the 20 kg?", "Yes."]),
        ("", "Bo wrote:\n\n>20 kg is fine.", ["Bo wrote:", "20 kg is fine."]),
        ("", "> Note this.\n>\n> >20 kg is extra.", ["Note this.", ">20 kg is extra."]),
        ("", ">> Is it far?\n> No.", ["Is it far?", "No."]),
        (
            "; format=flowed",
            ">> The fee is \n>> 20 a day. \n> Fine.\nGood.",
            ["The fee is 20 a day.", "Fine.", "Good."],
        ),
        ("; format=flowed", "Bags of \n >20 kg are extra.", ["Bags of >20 kg are extra."]),
        ("; format=flowed", " >ten kg is extra.", [">ten kg is extra."]),
        ("; format=flowed; delsp=yes", "> It is 1, \n> 200 in  \n> all.", ["It is 1,200 in all."]),
    ],
)
def test_quote_marks_and_soft_line_breaks(said, options, body, sentences):
    assert said("a.eml", f"Content-Type: text/plain{options}\n\n{body}\n") == sentences


def test_a_sign_is_no_quotation_in_markdown_either(said):
    assert said("a.md", ">20 kg is extra.\n\n> 20 kg is fine.") == [">20 kg is extra.", "20 kg is fine."]


@pytest.mark.parametrize("name", ["2025-March.txt", "Inbox", "mbox", "a.mbox"])
@pytest.mark.parametrize(
    "separator", ["From bo at example.org  Tue Mar  4 09:00:00 2025", "From - Tue Mar 04 09:00:00 +0000 2025", "From "]
)
def test_an_archive_is_cut_only_where_a_message_begins(read, name, separator):
    body = "From now and for ever it is free.\n\nFrom Leeds\nTo: York\n"
    archive = f"{separator}\nFrom: bo at example.org (Bo Marsh)\nSubject: Fares\n\n{body}\n" * 2
    bodies = [each for each in read(name, archive).passages if each["kind"] == "prose"]
    assert [(each["heading"], plain_text(each)) for each in bodies] == [
        ("Bo Marsh, “Fares”", " ".join(body.split()))
    ] * 2


def test_apple_mails_own_files(said):
    source = bytes(message())
    assert said("1.emlx", b"%d   \n%s<?xml?><plist>7</plist>" % (len(source), source))[-1] == "It will cost £1,250."
    assert not_a_document("table_of_contents")


@pytest.mark.parametrize(("kind", "name"), [("pkcs7-signature", "smime.p7s"), ("pgp-signature", None)])
def test_a_signature_is_no_attachment(read, kind, name):
    mail = message()
    mail.add_attachment(bytes(range(256)), "application", kind, filename=name)
    document = read("a.eml", bytes(mail).replace(b"multipart/mixed", b"multipart/signed"))
    assert document == read("a.eml", bytes(message()))


def test_a_signature_in_the_text_is_dropped(said):
    signature = "-----BEGIN PGP SIGNATURE-----\n\niQEzBAEB\n-----END PGP SIGNATURE-----"
    body = f"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n- -5 is the least.\n{signature}\n"
    assert said("a.eml", bytes(message(body=body)))[3:] == ["-5 is the least."]


def test_an_encrypted_message_is_named_as_such(read):
    [note] = read("a.eml", "Subject: Pay\nContent-Type: application/pkcs7-mime; name=smime.p7m\n\nMIAG").notes
    assert "encrypted" in note
