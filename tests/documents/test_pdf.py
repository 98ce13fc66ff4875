import pytest
from PIL import Image
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from quoth.documents import limits
from quoth.documents.passage import plain_text
from quoth.documents.read import Unreadable

SCAN = "scan"


@pytest.fixture
def draw(tmp_path):
    """Writes a.pdf from pages of (x, y, text)."""

    def draw(*pages, **options):
        canvas = Canvas(str(tmp_path / "a.pdf"), **options)
        for page in pages:
            if page == SCAN:
                canvas.drawInlineImage(Image.new("L", (8, 8)), 0, 0, 500, 700)
            else:
                for x, y, text in page:
                    canvas.drawString(x, y, text)
            canvas.showPage()
        canvas.save()

    return draw


def column(*lines, x=60, top=700):
    return [(x, top - 14 * number, line) for number, line in enumerate(lines)]


def test_wrapped_lines_and_hyphens_are_joined(draw, said):
    draw(column("Every member gets the equip-", "ment for a self-", "guided walk."))
    assert said("a.pdf") == ["Every member gets the equipment for a self-guided walk."]


@pytest.mark.parametrize("row_by_row", [False, True])
def test_two_columns_are_read_in_order(draw, said, row_by_row):
    left = column(
        "The ferry leaves the north pier at", "seven in the morning. It calls at", "both of the islands before it turns"
    )
    right = column("round at the lighthouse. Tickets are", "sold on board, and bicycles travel", "free.", x=320)
    title = [(150, 740, "A short guide to the ferries of the outer sound.")]
    draw(title + (sorted(left + right, key=lambda line: -line[1]) if row_by_row else left + right))
    assert said("a.pdf")[1:] == [
        "The ferry leaves the north pier at seven in the morning.",
        "It calls at both of the islands before it turns round at the lighthouse.",
        "Tickets are sold on board, and bicycles travel free.",
    ]


def test_running_headers_go_and_a_sentence_is_cited_where_it_starts(draw, read):
    bodies = ["The pier opens at six and", "closes at ten. Dogs are welcome.", "Gate 3 is shut."]
    draw(
        *([(60, 800, "Ferry Guide"), (60, 700, body), (280, 30, f"Page {n} of 3")] for n, body in enumerate(bodies, 1))
    )
    assert [(passage["page"], passage["text"], passage["line"]) for passage in read("a.pdf").passages] == [
        (1, "The pier opens at six and closes at ten.", None),
        (2, "Dogs are welcome.", None),
        (3, "Gate 3 is shut.", None),
        (1, "Ferry Guide", None),
    ]


def test_pages_that_differ_only_in_a_number_are_not_headers(draw, said):
    draw(*([(60, 750, f"Gate {n} opens at six."), (60, 700, f"It serves pier {n}.")] for n in (1, 2, 3)))
    assert len(said("a.pdf")) == 6


@pytest.mark.parametrize(("numbers", "kept"), [([1, 1, 2, 2, 2], False), ([2, 1, 2, 1, 1], True), (range(3, 8), True)])
def test_dots_that_lead_to_pages_are_contents_and_other_dots_are_not(draw, said, numbers, kept):
    draw(column(*(f"Green tea . . . . . . {number}" for number in numbers)), column("The pot is warmed first."))
    text = " ".join(said("a.pdf"))
    assert ("Green tea" in text) == kept and "The pot is warmed first." in text


def test_headings_and_tables(tmp_path, read):
    styles = getSampleStyleSheet()
    rows = [["Route", "Fare"], *([f"Island {number}", f"{number}.50"] for number in range(1, 61))]
    story = [Paragraph("Fares", styles["Heading1"]), Paragraph("These are the fares for one adult."), Table(rows)]
    SimpleDocTemplate(str(tmp_path / "a.pdf")).build(story)
    passages = read("a.pdf").passages
    assert [plain_text(row) for row in passages[1:]] == [f"Route: {route}; Fare: {fare}" for route, fare in rows[1:]]
    assert (passages[-1]["page"], passages[-1]["heading"]) == (2, "Fares")


@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE", "BOTTOM"])
def test_wrapped_cells_stay_in_their_row(tmp_path, said, alignment):
    rows = [["Route", "Note"], ["North", "Runs in\nsummer only"], ["South", "Daily"], ["West", "Calls at\nthe light"]]
    SimpleDocTemplate(str(tmp_path / "a.pdf")).build([Table(rows, style=[("VALIGN", (0, 0), (-1, -1), alignment)])])
    assert said("a.pdf") == [f"Route: {route}; Note: {' '.join(note.split())}" for route, note in rows[1:]]


def test_scanned_pages_are_named(draw, read):
    draw(column("Some text."), SCAN, column("More text."))
    [note] = read("a.pdf").notes
    assert "page 2" in note and ".[ocr]" in note
    draw(SCAN, SCAN, SCAN)
    with pytest.raises(Unreadable, match=r"no text layer.*pages 1-3.*\[ocr\]"):
        read("a.pdf")


def test_encrypted_and_damaged_files_are_reported(draw, read, tmp_path):
    draw(column("Secret."), encrypt="password")
    with pytest.raises(Unreadable, match="encrypted"):
        read("a.pdf")
    with pytest.raises(Unreadable, match="damaged"):
        read("cut.pdf", (tmp_path / "a.pdf").read_bytes()[:200])


@pytest.mark.parametrize(("limit", "value", "reason"), [("PAGES", 1, "1 pages"), ("PDF_SECONDS", 0, "0 seconds")])
def test_limits(draw, read, monkeypatch, limit, value, reason):
    draw(column("One."), column("Two."))
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(Unreadable, match=reason):
        read("a.pdf")
