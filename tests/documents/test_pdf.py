import io

import pytest
from PIL import Image
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from quoth.documents import limits
from quoth.documents.citing import cite_whole
from quoth.documents.limits import Unreadable
from quoth.documents.passage import plain_text
from quoth.documents.viewing.pdf_view import page_png, rectangles
from quoth.errors import NotFoundError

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
    assert "page 2" in note and "'ocr' extra" in note
    draw(SCAN, SCAN, SCAN)
    with pytest.raises(Unreadable, match=r"no text layer.*pages 1-3.*'ocr' extra"):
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


def test_raised_struck_and_hidden_text(tmp_path, read, said):
    text = "Up to 10<super>5</super> cells of H<sub>2</sub>O cost $40<super>1</super> "
    text += "for <strike>30</strike>60 <u>days</u>."
    SimpleDocTemplate(str(tmp_path / "a.pdf")).build(
        [Paragraph(text), Paragraph("Take 5 <font face=Symbol>μ</font>g.")]
    )
    assert said("a.pdf") == ["Up to 10⁵ cells of H₂O cost $40¹ for 60 days.", "Take 5 \N{MICRO SIGN}g."]
    assert read("a.pdf").left_out == ["Left out: struck-out text."]


def test_form_values_comments_and_page_labels(tmp_path, read):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    for x, y, text in [
        (60, 700, "Monthly rent:"),
        (60, 670, "Tenant:"),
        (80, 600, "Pets are allowed."),
        (290, 30, "xi"),
    ]:
        canvas.drawString(x, y, text)
    canvas.acroForm.textfield(value="950", x=200, y=694, height=20)
    canvas.acroForm.choice(value="Ann Lee", options=["Bo", "Ann Lee"], x=200, y=664, height=20)
    canvas.acroForm.checkbox(checked=True, x=60, y=597, size=14)
    canvas.textAnnotation("Ask about the dog.", Rect=(300, 590, 320, 610))
    canvas.drawString(60, 500, "Not shown.", mode=3)
    canvas.addPageLabel(0, "ROMAN_LOWER", 11)
    canvas.save()
    passages = read("a.pdf").passages
    expected = ["Monthly rent: 950", "Tenant: Ann Lee", "☒ Pets are allowed.", "Comment: Ask about the dog."]
    assert list(map(plain_text, passages)) == expected
    assert cite_whole(passages[0]).place == "a.pdf, page 1 (printed xi)"


def test_a_hanging_quotation_mark_does_not_splice_columns(draw, said):
    left = column(
        "The wall was built from local stone",
        "and when it was finished the wall",
        "measured 410 metres to the lamp",
        "at its far end.",
    )
    right = column(
        "The chapel is older than the wall",
        "and the words over its door read",
        "“Safe home” in letters that are",
        "much worn by the rain.",
        x=300,
    )
    right[2] = (296, *right[2][1:])
    draw(left + right)
    assert said("a.pdf") == [" ".join(text for _, _, text in side) for side in (left, right)]


@pytest.mark.parametrize("row_by_row", [False, True])
def test_prose_beside_a_table_stays_apart_from_it(draw, said, row_by_row):
    prose = column(
        "The ferry leaves the north pier at",
        "seven in the morning and calls at",
        "both of the islands before it turns",
        "round at the lighthouse.",
    )
    table = column("Route", "North", "South", "West", x=330) + column("Fare", "4", "5", "6", x=430)
    draw(sorted(prose + table, key=lambda line: -line[1]) if row_by_row else prose + table)
    rows = ["Route: North; Fare: 4", "Route: South; Fare: 5", "Route: West; Fare: 6"]
    assert said("a.pdf") == [" ".join(text for _, _, text in prose), *rows]


@pytest.mark.parametrize(
    ("end", "start", "whole"),
    [("Bring your own equip-", "ment.", "Bring your own equipment."), ("The fee is", "£40.", "The fee is £40.")],
)
def test_a_sentence_across_pages_is_whole_and_has_rectangles_on_both(draw, read, tmp_path, end, start, whole):
    draw(column("It is a long walk.", end, top=100), column(start + " Dogs are welcome."))
    passage = read("a.pdf").passages[0]
    sentence = passage["sentences"][-1]
    assert sentence["plain"] == whole
    span = passage["offset"] + sentence["start"], passage["offset"] + sentence["end"]
    first, second = rectangles((tmp_path / "a.pdf").read_bytes(), *span)
    assert (first["page"], second["page"]) == (1, 2)
    assert (first["left"], first["top"], second["top"]) == pytest.approx((0.1, 0.887, 0.157), abs=0.005)
    assert second["width"] < 0.06


def test_a_page_is_drawn_within_bounds_however_large(draw, tmp_path):
    draw(column("Large."), pagesize=(14_000, 14_000))
    data = (tmp_path / "a.pdf").read_bytes()
    assert max(Image.open(io.BytesIO(page_png(data, 1))).size) < 1_500
    with pytest.raises(NotFoundError):
        page_png(data, 2)


def test_invoice_numbers_are_not_page_numbers(draw, said):
    draw(*([(60, 780, f"Invoice {1040 + n}"), (60, 700, f"For job {n}."), (290, 30, str(n))] for n in (1, 2, 3)))
    assert said("a.pdf")[2:4] == ["Invoice 1042", "For job 2."]


def test_large_figures_and_a_figures_labels_are_not_headings(tmp_path, read):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    lines = [
        (20, 60, 780, "Review"),
        (10, 60, 750, "It was a year of steady growth for us and for all our members in the region."),
    ]
    lines += [
        (24, 60, 700, "£310,000"),
        (10, 60, 685, "Net profit"),
        (16, 350, 600, "Pump"),
        (10, 60, 500, "We thank you."),
    ]
    for size, x, y, text in lines:
        canvas.setFontSize(size)
        canvas.drawString(x, y, text)
    canvas.save()
    passages = read("a.pdf").passages
    assert {passage["heading"] for passage in passages} == {"Review"}
    assert passages[0]["sentences"][1]["plain"] == "£310,000 Net profit"


def test_the_rest_of_a_schedule_has_no_header(draw, said):
    draw(
        column("Week 6", "Week 7", "Week 8")
        + column("Bees", "Wasps", "Ants", x=200)
        + column("Quiz", "Essay", "Exam", x=300)
    )
    assert said("a.pdf") == ["Week 6; Bees; Quiz", "Week 7; Wasps; Essay", "Week 8; Ants; Exam"]


def test_a_header_printed_on_each_page_is_the_tables_not_the_pages(tmp_path, read):
    rows = [["Client", "State", "Sum"], *([f"Client {number}", "paid", f"{number}.00"] for number in range(70))]
    SimpleDocTemplate(str(tmp_path / "a.pdf")).build([Table(rows, rowHeights=30, repeatRows=1)])
    passages = read("a.pdf").passages
    assert [passage["cells"] for passage in passages] == rows[1:]
    assert {(passage["block"], passage["header"]["text"]) for passage in passages} == {(0, "Client | State | Sum")}
