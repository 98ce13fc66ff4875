"""Tables in PDFs: ruled, unruled and tagged."""

import pytest
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from quoth.documents.passage import plain_text
from tests.documents.raw_pdf import tagged_pdf

GRID = ("GRID", (0, 0), (-1, -1), 0.5, "black")
BOLD_HEADER = ("FONTNAME", (0, 0), (-1, 0), "Helvetica-Bold")


@pytest.fixture
def table(tmp_path, read):
    """The passages of a PDF that holds one table."""

    def table(rows, *style, **options):
        SimpleDocTemplate(str(tmp_path / "a.pdf")).build([Table(rows, style=list(style), **options)])
        return read("a.pdf").passages

    return table


def texts(passages):
    return [*map(plain_text, passages)]


@pytest.mark.parametrize("lines", [[GRID], []])
def test_rows_keep_the_header_after_a_section_and_are_cited_under_it(table, lines):
    rows = [["Tree", "Clay", "Chalk"], ["Trees that keep their leaves in winter"], ["Holly", "Good", "Fair"]]
    rows += [["Yew", "Fair", "Good"], ["Trees that drop their leaves in autumn"], ["Alder", "Good", "Poor"]]
    sections = [("SPAN", (0, at), (-1, at)) for at in (1, 4)] + [
        ("FONTNAME", (0, at), (0, at), "Times-Bold") for at in (1, 4)
    ]
    found = {plain_text(row): row["heading"] for row in table(rows, BOLD_HEADER, *sections, *lines)}
    assert found["Tree: Yew; Clay: Fair; Chalk: Good"] == rows[1][0]
    assert found["Tree: Alder; Clay: Good; Chalk: Poor"] == rows[4][0]


def test_a_merged_cell_belongs_to_each_row_and_column_that_it_covers(table):
    rows = [["Day", "Hall", "Gym", "Pool"], ["Monday", "Choir", "Closed", ""], ["Friday", "", "Judo", "Lanes"]]
    rows += [["Sunday", "Market", "Yoga", "Polo"]]
    assert texts(table(rows, GRID, BOLD_HEADER, ("SPAN", (2, 1), (3, 1)), ("SPAN", (1, 1), (1, 2))))[:2] == [
        "Day: Monday; Hall: Choir; Gym: Closed; Pool: Closed",
        "Day: Friday; Hall: Choir; Gym: Judo; Pool: Lanes",
    ]


def test_a_group_header_names_each_of_its_columns(table):
    rows = [["Port", "Summer", "", "Winter", ""], ["", "Out", "Back", "Out", "Back"]]
    rows += [["Oban", "early", "late", "noon", "none"], ["Uig", "dawn", "dusk", "late", "late"]]
    spans = ("SPAN", (0, 0), (0, 1)), ("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0))
    first = texts(table(rows, GRID, ("FONTNAME", (0, 0), (-1, 1), "Helvetica-Bold"), *spans))[0]
    assert first == "Port: Oban; Summer Out: early; Summer Back: late; Winter Out: noon; Winter Back: none"


@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize("padding", [0, 3])
def test_a_wrapped_first_cell_stays_in_its_row_though_it_goes_on_with_a_capital(table, alignment, padding):
    rows = [["Walk", "Length in\nmiles", "Climb in\nfeet"], ["Round the shore of\nLoch Ard", "7", "300"]]
    rows += [["Glen path", "4", "150"], ["To the summit of\nBen Venue", "9", "2,400"], ["Pier", "1", "0"]]
    style = [(f"{side}PADDING", (0, 0), (-1, -1), padding) for side in ("TOP", "BOTTOM")]
    assert texts(table(rows, BOLD_HEADER, ("VALIGN", (0, 0), (-1, -1), alignment), *style)) == [
        f"Walk: {' '.join(walk.split())}; Length in miles: {miles}; Climb in feet: {feet}"
        for walk, miles, feet in rows[1:]
    ]


def test_records_that_share_one_ruled_box_are_parted(table):
    rows = [["Item", "Count", "Sum"], ["Rope", "2", "18.00"], ["Buoy", "1", "45.50"], ["Oar", "4", "96.00"]]
    lines = [("BOX", (0, 0), (-1, -1), 1, "black"), ("LINEBELOW", (0, 0), (-1, 0), 1, "black")]
    found = texts(table(rows, *lines, ("LINEAFTER", (0, 0), (-1, -1), 1, "black")))
    assert found == [f"Item: {item}; Count: {count}; Sum: {total}" for item, count, total in rows[1:]]


def test_a_record_of_two_lines_is_one_row(table):
    rows = [["Boat", "Berth", "Owner"], ["Length", "Type", "Fee"]]
    for number, name in enumerate(["Tern", "Skua", "Gull"], 1):
        rows += [[name, f"{number}", "Ames"], [f"{number + 6} m", "Sloop", f"£{number}00"]]
    assert texts(table(rows))[1] == "Boat: Skua; Berth: 2; Owner: Ames; Length: 8 m; Type: Sloop; Fee: £200"


@pytest.mark.parametrize("style", [[], [GRID]])
@pytest.mark.parametrize(
    "rows",
    [
        [["Holly", "Good", "Fair"], ["Yew", "Fair", "Good"], ["Alder", "Good", "Poor"]],
        [["Anna", "Oboe", "Leeds"], ["Ben", "Viola", "York"], ["Cleo", "Harp", "Hull"]],
    ],
)
def test_a_first_row_that_nothing_marks_as_a_header_labels_nothing(table, rows, style):
    assert texts(table(rows, *style)) == ["; ".join(row) for row in rows]


def test_a_ruled_form_repeats_no_cell(table):
    rows = [["Name:", "Ada Quill", "", ""], ["Town:", "Ely", "Code:", "CB7"], ["Boat:", "Tern", "", ""]]
    found = texts(table(rows, GRID, ("SPAN", (1, 0), (3, 0)), ("SPAN", (1, 2), (3, 2))))
    assert found == ["Name: Ada Quill", "Town: Ely; Code: CB7", "Boat: Tern"]


def test_paragraphs_in_ruled_boxes_beside_their_titles_are_sentences(table):
    long = " ".join(f"Rule {number} holds on all the paths." for number in range(15))
    passages = table([["Paths", Paragraph(long)], ["Gates", Paragraph("Shut them.")]], GRID, colWidths=[80, 300])
    assert "Rule 7 holds on all the paths." in [each["plain"] for part in passages for each in part["sentences"]]


def test_a_charts_scale_does_not_join_the_rows_beside_it(tmp_path, read):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    rows = [("Month", "Rain"), ("April", "52"), ("May", "47"), ("June", "61"), ("July", "38")]
    for at, (month, rain) in enumerate(rows):
        height = 700 - 16 * at
        canvas.drawString(60, height, month)
        canvas.drawString(160, height, rain)
        canvas.drawRightString(300, height, str(80 - 20 * at))
        canvas.line(306, height + 4, 500, height + 4)
    canvas.drawString(360, 720, "Rain by month")
    canvas.save()
    document = read("a.pdf")
    assert texts(document.passages) == [*(f"Month: {month}; Rain: {rain}" for month, rain in rows[1:]), "Rain by month"]
    assert document.left_out == ["Left out: the scales and lines of charts (page 1)."]


def cell(x, y, *lines, role="TD", span=1):
    return (role, [(x, y - 12 * at, line) for at, line in enumerate(lines)], span)


def test_tags_say_which_lines_make_a_cell_and_which_row_is_the_header(said):
    rows = [
        [cell(60, 700, "Anna", role="TH"), cell(200, 700, "Ben", role="TH"), cell(340, 700, "Cleo", role="TH")],
        [cell(60, 688, "Oboe", "Flute"), cell(200, 688, "Viola", "Cello"), cell(340, 688, "Harp", "Lute")],
        [cell(60, 664, "Away", span=2), cell(340, 664, "Here")],
    ]
    assert said("a.pdf", tagged_pdf([("Table", [("TR", row) for row in rows])])) == [
        "Anna: Oboe Flute; Ben: Viola Cello; Cleo: Harp Lute",
        "Anna: Away; Ben: Away; Cleo: Here",
    ]


def test_tags_that_put_cells_in_the_wrong_columns_are_not_believed(said):
    rows = [[cell(200, 700, "Fare"), cell(60, 700, "Route")], [cell(60, 680, "North"), cell(200, 680, "4.50")]]
    assert said("a.pdf", tagged_pdf([("Table", [("TR", row) for row in rows])])) == ["Route: North; Fare: 4.50"]
