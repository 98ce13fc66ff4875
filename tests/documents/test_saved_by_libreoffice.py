"""The same three documents read alike in every format that LibreOffice saves them in."""

import shutil
import subprocess

import pytest

from quoth.documents.passage import plain_text
from quoth.documents.read import parse_document
from tests.documents import making

SAVED_AS = {
    "docx": {"odt": "writer8", "rtf": "Rich Text Format", "pdf": "writer_pdf_Export", "docx": "MS Word 2007 XML"},
    "pptx": {"odp": "impress8", "pptx": "Impress MS PowerPoint 2007 XML"},
    "xlsx": {"ods": "calc8", "xls": "MS Excel 97", "xlsx": "Calc MS Excel 2007 XML"},
}
# `--convert-to` takes one format at a time, and each start costs seconds.
MACRO = """<script:module xmlns:script="http://openoffice.org/2000/script"
 script:name="Module1" script:language="StarBasic">
Sub Convert(source, target, filterName)
Dim opening(0) As New com.sun.star.beans.PropertyValue, saving(0) As New com.sun.star.beans.PropertyValue
opening(0).Name = "Hidden" : opening(0).Value = True
saving(0).Name = "FilterName" : saving(0).Value = filterName
file = StarDesktop.loadComponentFromURL(source, "_blank", 0, opening())
file.storeToURL(target, saving())
file.close(True)
End Sub
Sub Main
{jobs}
StarDesktop.terminate()
End Sub
</script:module>"""


@pytest.fixture(scope="module")
def originals():
    return {"docx": making.contract(), "pptx": making.deck(), "xlsx": making.workbook()}


@pytest.fixture(scope="module")
def copies(originals, tmp_path_factory):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    folder = tmp_path_factory.mktemp("libreoffice")
    jobs = []
    for kind, data in originals.items():
        (folder / f"original.{kind}").write_bytes(data)
        for target, name in SAVED_AS[kind].items():
            jobs.append(f'Convert("{folder.as_uri()}/original.{kind}", "{folder.as_uri()}/saved.{target}", "{name}")')
    office = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    subprocess.run([*office, "--terminate_after_init"], check=True, capture_output=True)  # makes the profile
    (folder / "profile/user/basic/Standard/Module1.xba").write_text(MACRO.format(jobs="\n".join(jobs)))
    subprocess.run([*office, "macro:///Standard.Module1.Main"], check=True, capture_output=True, timeout=200)
    return {path.suffix[1:]: path.read_bytes() for path in folder.glob("saved.*")}


@pytest.fixture
def document(request, originals):
    who, kind = request.param.split()
    return parse_document((originals if who == "original" else request.getfixturevalue("copies"))[kind], f"a.{kind}")


def each(kind):
    return pytest.mark.parametrize(
        "document", [f"original {kind}", *(f"saved {to}" for to in SAVED_AS[kind])], indirect=True
    )


def sentences(document):
    return [sentence["plain"] for passage in document.passages for sentence in passage["sentences"]]


@each("docx")
def test_a_contract(document):
    said, kind = sentences(document), document.source[2:]
    expected = [
        *["2.2 A late payer owes these sums:", "(a) a fee of 9 pounds."],
        *["The limit is 10⁵ cells of H₂O.", "Notice takes 60 days.", "The dose is 50 μg a day."],
        *["Tenant: Ada Quill", "Landlord: Bo Marsh", "Plan: Basic; Region: EU; Price: 5"],
        "Plan: Basic; Region: US; Price: 6",
    ]
    if kind != "pdf":  # which is saved without comments, and draws the rest
        expected += [
            "☒ Pets stay.",
            "Parking: No",
            "Comment by Ada: The deposit is 450.",
        ]
    if kind == "rtf":  # which is saved without the box's state
        expected[expected.index("☒ Pets stay.")] = "[unread tick box] Pets stay."
    assert [sentence for sentence in expected if sentence not in said] == []
    assert "700" not in document.text and "Left out: struck-out text." in document.left_out
    [clause] = [passage for passage in document.passages if "by transfer" in passage["text"]]
    assert clause["heading"].endswith("2. Rent > Clause 2.1")


@each("pptx")
def test_a_deck(document):
    passages = [passage for passage in document.passages if passage["text"] != "Walkers"]  # a title that it may add
    assert [(passage["heading"], plain_text(passage)) for passage in passages] == [
        ("Slide 1 > Limits", "Up to 10⁵ for 6 days."),
        ("Slide 1, notes > Limits", "Start at six."),
        ("Slide 3 > Plans", "Plan: Basic; Region: EU; Price: 5"),
        ("Slide 3 > Plans", "Plan: Basic; Region: US; Price: 6"),
        ("Slide 3 > Plans", "May; Walkers: 12"),
        ("Slide 3 > Plans", "June; Walkers: 14"),
    ]
    assert "Left out: hidden slides (2)." in document.left_out and not document.notes


@each("xlsx")
def test_a_workbook(document):
    *rows, comment = sentences(document)
    assert rows == ["Item: Rope; Code: 02134-1234; Count: 10⁵", "Item: Rope; Code: 7; Count: 60"]
    assert comment.startswith("Comment") and comment.endswith(": Ask first.")
    assert set(document.left_out) == {
        *["Left out: hidden columns (Stock).", "Left out: hidden rows (Stock, row 4)."],
        *["Left out: hidden sheets (Secret).", "Left out: struck-out text."],
    }
