import io

import docx
import pytest
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from quoth.documents.files.discovery import Folder
from quoth.documents.limits import Unreadable
from quoth.documents.read import parse_document, reader_version
from quoth.documents.viewing.outline import outline
from tests.documents.making import picture, png, saved

LINES = "The boiler was serviced in March and the", "engineer charged 120 pounds for it."
SENTENCE = " ".join(LINES)


@pytest.fixture
def with_ocr(without_ocr, monkeypatch):
    pytest.importorskip("rapidocr")
    monkeypatch.setattr("quoth.documents.files.kinds.ocr_installed", lambda: True)


def stamped_scan():
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=(300, 100))
    canvas.drawImage(ImageReader(picture(*LINES)), 0, 0, 300, 100)
    canvas.drawString(10, 8, "Scanned with an app")
    canvas.save()
    return file.getvalue()


def pasted_scan(*paragraphs):
    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    document.add_picture(io.BytesIO(png(picture(*LINES))))
    return saved(document)


SCANS = {"a.pdf": stamped_scan, "a.png": lambda: png(picture(*LINES)), "a.docx": pasted_scan}


@pytest.mark.parametrize("name", SCANS)
def test_without_the_extra_a_scan_is_named_with_the_fix(name):
    with pytest.raises(Unreadable, match=r"'ocr' extra.*quoth doctor"):
        parse_document(SCANS[name](), name)


def test_without_the_extra_a_picture_is_skipped_with_the_fix_and_no_warning(tmp_path):
    (tmp_path / "a.png").write_bytes(b"")
    listing = Folder(tmp_path, tmp_path / "home").scan()
    assert "quoth doctor" in listing.skipped["a.png"] and not listing.problems


@pytest.mark.parametrize("name", SCANS)
def test_text_is_recognised_marked_and_reported(with_ocr, name):
    steps = []
    passage = parse_document(SCANS[name](), name, lambda *step: steps.append(step)).passages[-1]
    assert (passage["text"], passage["ocr"]) == (SENTENCE, True)
    assert steps == [(f"Recognising text in {name}", done, 1) for done in (0, 1)]


def test_recognised_text_comes_last_so_that_a_viewer_needs_none(with_ocr):
    data = pasted_scan("See the letter.")
    document = parse_document(data, "a.docx")
    assert document.text.startswith(outline(data, "a.docx").text)
    assert [passage.get("ocr") for passage in document.passages] == [None, True]


def test_installing_the_extra_makes_only_possible_scans_be_read_again(monkeypatch):
    before = reader_version("a.pdf"), reader_version("a.md")
    monkeypatch.setattr("quoth.documents.files.kinds.ocr_installed", lambda: True)
    assert (reader_version("a.pdf") != before[0], reader_version("a.md")) == (True, before[1])
