import zipfile

import openpyxl
import pytest

from quoth.documents import limits
from quoth.documents.limits import Unreadable, UnreadableForNow
from tests.documents import making


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.docx", b"not a zip", "damaged, or not really a Word document"),
        ("a.pptx", b"", "damaged"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
        *(
            (f"a.{kind}", "neither this nor that", "damaged")
            for kind in ("epub", "odt", "xls", "rtf", "eml", "mbox", "srt", "mhtml", "emlx", "canvas")
        ),
        ("a.ipynb", "{", "damaged"),
        ("a.dat", bytes(range(256)), "binary"),
        ("a.json", "[" * 5_000, "nest"),
        ("a.yaml", "[" * 500 + "]" * 500, "nest"),
        ("a.md", ">" * 5_000 + " deep", "nest"),
        ("a.html", "<div>" * 5_000 + "deep", "nest"),
        ("a.ipynb", "[" * 100_000, "nest"),
        ("a.csv", "x," * 2_000, "columns"),
        ("a.txt", "-----BEGIN RSA " + "PRIVATE KEY-----\n" + "A" * 64, "private key"),
        ("missing.md", None, "could not be opened"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_that_cannot_be_read_gives_its_reason(read, name, content, reason):
    with pytest.raises(Unreadable, match=reason):
        read(name, content)


def test_an_oversized_file_is_refused_by_its_size(tmp_path, read):
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(limits.TEXT_BYTES + 1)
    with pytest.raises(Unreadable, match="more than 20 MB"):
        read("a.txt")


def test_an_archive_is_measured_before_it_is_unpacked(tmp_path, read, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MEGABYTE)
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 2 * limits.MEGABYTE)
    with pytest.raises(Unreadable, match="unpacked"):
        read("a.docx")


@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.csv", "a.html", "a.rst", "a.json", "a.yaml", "a.py"])
def test_an_empty_file_has_no_passages(read, name):
    assert read(name, "").passages == read(name, " \n\n").passages == []


def test_a_fault_that_may_pass_is_told_from_one_in_the_bytes(read):
    with pytest.raises(UnreadableForNow):
        read("absent.md")
    with pytest.raises(Unreadable) as lasting:
        read("a.docx", b"not a zip")
    assert not isinstance(lasting.value, UnreadableForNow)


def rows(times):
    book = openpyxl.Workbook()
    for number in range(times):
        book.active.append([number])
    return making.saved(book)


REPEATED = {
    **dict.fromkeys(["a.txt", "a.md", "a.rst"], lambda times: "It is a line.\n\n" * times),
    "a.srt": lambda times: "00:00:01,000 --> 00:00:02,000\nIt is a line.\n\n" * times,
    "a.html": lambda times: "<div><p><b>It is a line.</b></p></div>" * times,
    "a.epub": lambda times: making.book("<p>It is a line.</p>" * times),
    "a.rtf": lambda times: "{\\rtf1 " + "It is a line.\\par " * times + "}",
    "a.odt": lambda times: making.open_document(f"<text>{'<p>It is a line.</p>' * times}</text>"),
    "a.docx": lambda times: making.word(*[["It is a line."]] * times),
    "a.mbox": lambda times: ("From \nSubject: A\n\n" + "It is a line.\n\n" * (times // 2)) * 2,
    "a.xlsx": rows,
}


@pytest.fixture
def nothing_is_read(monkeypatch):
    monkeypatch.setattr("quoth.documents.structure.blocks.Block.__init__", lambda *_, **__: pytest.fail("It was read"))


@pytest.mark.parametrize("name", REPEATED)
def test_too_many_paragraphs_are_refused_before_one_is_read(read, monkeypatch, request, name):
    monkeypatch.setattr(limits, "PASSAGES", 50)
    assert read(name, REPEATED[name](40)).passages
    request.getfixturevalue("nothing_is_read")
    with pytest.raises(Unreadable, match="more than 50 paragraphs"):
        read(name, REPEATED[name](52))


@pytest.mark.parametrize("name", ["a.epub", "a.odt", "a.docx", "a.mbox", "a.rtf"])
def test_too_much_text_is_refused_before_it_is_read(read, monkeypatch, nothing_is_read, name):
    monkeypatch.setattr(limits, "TEXT_BYTES", 500)
    with pytest.raises(Unreadable, match="MB of text"):
        read(name, REPEATED[name](60))
