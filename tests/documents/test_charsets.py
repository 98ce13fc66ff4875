"""A declared character set means what browsers, and Word, take it to mean."""

import base64
from urllib.parse import quote

import pytest

from tests.documents.making import book

LABELS = [
    ("iso-8859-1", "cp1252", "It is €7 for 2–4 “nights”."),
    ("latin5", "cp1254", "It is €7 in Muğla."),
    ("ks_c_5601-1987", "cp949", "We meet at 뷁 서울."),
    ("Shift_JIS", "cp932", "We meet in room ② of 髙島."),
    ("x-sjis", "cp932", "We meet in 東京."),
    ("gb2312", "gb18030", "We meet 朱镕基 at 㐀."),
    ("big5", "big5hkscs", "We meet in 台北."),
    ("windows-874", "cp874", "We meet in เชียงใหม่."),
    ("tis-620", "cp874", "We meet 2–4 in เชียงใหม่."),
    ("iso-8859-8-i", "iso8859-8", "We meet in חיפה."),
]


def mail(label, body, kind="text/plain", more=""):
    head = f"Subject: A\nContent-Type: {kind}; charset={label}\nContent-Transfer-Encoding: base64\n{more}\n"
    return head.encode() + base64.b64encode(body)


WRAPPINGS = {
    "plain.eml": mail,
    "html.eml": lambda label, body: mail(label, b"<meta charset=koi8-r><p>" + body, "text/html"),
    "attached.eml": lambda label, body: mail(label, body, more="Content-Disposition: attachment; filename=a.txt\n"),
    "a.mbox": lambda label, body: b"From a Mon Mar  3 09:00:00 2025\n" + mail(label, body),
    "a.mhtml": lambda label, body: mail(label, b"<p>" + body, "text/html"),
    "a.html": lambda label, body: f"<meta charset='{label}'><p>".encode() + body,
    "a.epub": lambda label, body: book(f"<?xml version='1.0' encoding='{label}'?><html><p>".encode() + body),
    "a.xml": lambda label, body: f"<?xml version='1.0' encoding='{label}'?>\n\n".encode() + body,
}


@pytest.mark.parametrize("name", WRAPPINGS)
@pytest.mark.parametrize(("label", "codec", "text"), LABELS, ids=[label for label, _, _ in LABELS])
def test_a_label_in_every_format(said, name, label, codec, text):
    assert said(name, WRAPPINGS[name](label, text.encode(codec)))[-1] == text


@pytest.mark.parametrize(("label", "codec", "text"), LABELS, ids=[label for label, _, _ in LABELS])
def test_a_label_in_a_mails_headers(said, label, codec, text):
    raw = text.encode(codec)
    words = "\n ".join(f"=?{label}?B?{base64.b64encode(part).decode()}?=" for part in (raw[:12], raw[12:]))
    head = f"Subject: Re: {words}\nContent-Disposition: attachment; filename*={label}''{quote(raw)}zip\n\n"
    assert " ".join(said("a.eml", head)) == f"Subject: Re: {text} Attachments: {text}zip"


@pytest.mark.parametrize("codec", ["utf-8", "cp1251"])
def test_raw_bytes_in_a_header(said, codec):
    assert said("a.eml", "Subject: Счёт\nContent-Type: text/plain; charset=cp1251\n\n".encode(codec)) == [
        "Subject: Счёт"
    ]


@pytest.mark.parametrize("label", ["us-ascii", "unknown-8bit"])
def test_a_label_that_says_nothing(said, label):
    assert said("a.eml", mail(label, "It is £7 at the café.".encode()))[-1] == "It is £7 at the café."


def test_a_false_label_leaves_marks(read):
    [passage] = read("a.html", "<meta charset=utf-8><p>It is £7.".encode("cp1252")).passages
    assert (passage["text"], passage["unread"]) == ("It is [unread symbol]7.", True)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"\ansicpg1251{\fonttbl{\f0\fcharset204 A;}{\f1\fcharset0 B;}}\f0 \'e4\'e0 \f1 \'a39", "да £9"),
        (r"\ansi\deff1{\fonttbl{\f0\fcharset0 A;}{\f1\fcharset238 B;}}z\'b3 \f0 \'a3\plain \'b3", "zł £ł"),
        (r"\ansicpg1253{\fonttbl{\f0\fcharset1 A;}}\f0 \'e1", "α"),
        (r"\ansi{\fonttbl{\f0\cpg1251 A;}}\f0 \'e4", "д"),
        (r"\mac caf\'8e", "café"),
        (r"\pc caf\'82", "café"),
        (r"\mac\ansicpg10029 z\'b8", "zł"),
        (r"\ansi{\fonttbl{\f0\fcharset89 A;}}\f0 \'80", "А"),
        (r"\ansicpg65001 caf\'c3\'a9", "café"),
        (r"\ansicpg99999 caf\'e9", "caf[unread symbol]"),
        ("\\ansicpg932 \\'95\\\\\\'93\n\\'fa", "表日"),
        (r"\ansicpg1251{\fonttbl{\f0\fcharset2 Symbol;}}\f0 \'b35", "≥5"),
        (r"\u1076?\u1072\'3f \uc2\u26085\'93\'fa \uc0\u1076 \u1072 5", "да 日 да5"),
        (r"\uc1\u1076?\uc1\u1072?{\uc0\u233}\u233e", "даéé"),
        (r"\u-10179?\u-8704? {\u-10179?}{\u-8704?} \u-10179?x", "😀 😀 [unread symbol]x"),
        (r" 5\~kg non\_stop hy\-phen \u160\~x", "5 kg non-stop hyphen x"),
        (r"C:\\u12 \{a\} \\'41", r"C:\u12 {a} \'41"),
    ],
)
def test_rich_text(said, source, text):
    assert said("a.rtf", r"{\rtf1" + source + "}") == [text]
