import datetime

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from quoth.documents.cell_text import cell_text
from quoth.documents.passage import plain_text


def fill(table, rows):
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text


def placed(document):
    return [(passage["heading"], plain_text(passage)) for passage in document.passages]


def test_word_headings_lists_and_tables(tmp_path, read):
    document = docx.Document()
    document.add_heading("Handbook", 0)
    document.add_heading("Gear", 1)
    document.add_paragraph("Bring:")
    document.add_paragraph("Boots", style="List Bullet")
    table = document.add_table(3, 2)
    fill(table, [["Item", "Price"], ["Rope", "4"], ["", "5"]])
    table.cell(1, 0).merge(table.cell(2, 0))
    document.sections[0].footer.paragraphs[0].text = "Valid until May"
    document.save(tmp_path / "a.DOCX")
    assert placed(read("a.DOCX")) == [
        ("Handbook > Gear", "Bring: Boots"),
        ("Handbook > Gear", "Item: Rope; Price: 4"),
        ("Handbook > Gear", "Item: Rope; Price: 5"),
        ("Page footer", "Valid until May"),
    ]


def test_word_reads_as_if_tracked_changes_were_accepted(tmp_path, said):
    document = docx.Document()
    paragraph = document.add_paragraph("The limit is ")._p
    paragraph.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>ten.</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>six.</w:t></w:r></w:ins>"))
    document.save(tmp_path / "a.docx")
    assert said("a.docx") == ["The limit is six."]


def test_slides(tmp_path, read):
    deck = pptx.Presentation()
    first, second, third = (deck.slides.add_slide(deck.slide_layouts[layout]) for layout in (1, 6, 5))
    first.shapes.title.text = "Plan"
    first.placeholders[1].text = "Pack\nWalk"
    first.notes_slide.notes_text_frame.text = "Start at six."
    fill(second.shapes.add_table(2, 2, 0, 0, 900, 900).table, [["Item", "Price"], ["Rope", "4"]])
    data = CategoryChartData()
    data.categories = ["May"]
    data.add_series("Walkers", [12])
    second.shapes.add_group_shape().shapes.add_chart(XL_CHART_TYPE.PIE, 0, 1000, 900, 900, data)
    third.shapes.title.text = "Back by Sunday"
    deck.save(tmp_path / "a.pptx")
    assert placed(read("a.pptx")) == [
        ("Slide 1 > Plan", "Pack Walk"),
        ("Slide 1, notes > Plan", "Start at six."),
        ("Slide 2", "Item: Rope; Price: 4"),
        ("Slide 2", "May; Walkers: 12"),
        ("Slide 3 > Back by Sunday", "Back by Sunday"),
    ]


def test_sheets(tmp_path, read):
    book = openpyxl.Workbook()
    for row in [["Spring offers"], [], ["Item", "Off", "Until"], ["Rope", 0.15, datetime.date(2024, 3, 1)], [None, 2]]:
        book.active.append(row)
    book.active["B4"].number_format = "0%"
    book.active.merge_cells("A4:A5")
    book.create_sheet("Sums").append(["Total", "=1+1"])
    book.save(tmp_path / "a.xlsx")
    document = read("a.xlsx")
    assert placed(document) == [
        ("Sheet, row 1", "Spring offers"),
        ("Sheet, row 4", "Item: Rope; Off: 15%; Until: 2024-03-01"),
        ("Sheet, row 5", "Item: Rope; Off: 2"),
        ("Sums, row 1", "Total"),
    ]
    assert document.passages[1]["header"]["text"] == "Item | Off | Until"
    assert document.notes == ["Sheet 'Sums' has formulas with no saved result. Open it and save it again."]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (1234.5, '"$"#,##0.00', "$1,234.50"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (-1234.5, "#,##0_);[Red](#,##0)", "(1,235)"),
        (-3, "0;[Red]0", "-3"),
        (0.125, "0.0%", "12.5%"),
        (501, "00000", "00501"),
        (2_500_000, '0.0,,"M"', "2.5M"),
        (datetime.datetime(2024, 3, 1, 9, 30), "d/m/yy h:mm", "2024-03-01 09:30"),
    ],
)
def test_cells_read_as_they_are_shown(value, number_format, shown):
    assert cell_text(value, number_format) == shown
