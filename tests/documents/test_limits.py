import zipfile

import pytest

from quoth.documents import limits
from quoth.documents.limits import Unreadable, UnreadableForNow


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.docx", b"not a zip", "damaged, or not really a Word document"),
        ("a.pptx", b"", "damaged"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
        *(
            (f"a.{kind}", "neither this nor that", "damaged")
            for kind in ("epub", "odt", "xls", "rtf", "eml", "mbox", "srt")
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
