import datetime
import re

import docx
import openpyxl
import pptx
import pytest
import xlsxwriter
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from quoth.documents.formats.office.cell_text import cell_text
from quoth.documents.passage import plain_text
from tests.documents.making import deck, fill, run, saved, unzipped, word, workbook, zipped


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


@pytest.mark.parametrize(
    ("number_format", "shown"),
    [
        (None, "2024-01-01"),
        ("m/d/yyyy", "2024-01-01"),
        ("mmm-yy", "Jan-24"),
        ("dd.mm", "01.01"),
        ("General", "2024-01-01"),
    ],
)
def test_a_charts_dates_are_not_shown_as_serials(tmp_path, said, number_format, shown):
    deck, data = pptx.Presentation(), CategoryChartData()
    data.categories = [datetime.date(2024, 1, 1)]
    data.categories.number_format = number_format
    data.add_series("Walkers", [12])
    shape = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 900, 900, data)
    shape.chart.category_axis.tick_labels.number_format = "d/m/yyyy"  # counts where the dates have no format
    deck.save(tmp_path / "a.pptx")
    assert said("a.pptx") == [f"{shown}; Walkers: 12"]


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
        ("Sums, row 1", "Total; [unread formula]"),
    ]
    assert document.passages[1]["header"]["text"] == "Item | Off | Until"
    assert document.passages[1]["header"]["place"] == "Sheet, row 3"
    assert document.passages[-1]["unread"] and "[unread formula]" in document.notes[0]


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
        (0, '"Yes";"Yes";"No"', "No"),
        (5, ";;;", ""),
        ("x", ";;;", ""),
        (21341234, "00000-0000", "02134-1234"),
        (5551234567, "[<=9999999]###-####;(###) ###-####", "(555) 123-4567"),
        (12, 'General" kg"', "12 kg"),
        (1_500_000, '[>=1000000]0.0,,"M";0', "1.5M"),
        (0, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$-"),
        (2.5, "# ?/?", "2 1/2"),
        (0.3125, "?/16", "5/16"),
        (12345.678, "0.00E+00", "1.23E+04"),
        (0.00099999, "0.0E+0", "1.0E-3"),
        (-0.001, "0.00", "0.00"),
        (1234567.891, "#,##0.0#", "1,234,567.89"),
        (7, "@", "7"),
        ("Ada", '"Dr "@', "Dr Ada"),
        (datetime.datetime(2024, 3, 1, 9, 30), "d/m/yy hh:mm", "2024-03-01 09:30"),
        (datetime.datetime(2024, 3, 1, 9, 30), "mmm-yy", "Mar-24"),
        (datetime.datetime(2024, 3, 1), "[$-F800]dddd, mmmm d, yyyy", "Friday, March 1, 2024"),
        (datetime.time(21, 5), "h:mm AM/PM", "9:05 PM"),
        (datetime.time(0, 1, 43, 680_000), "mm:ss.0", "01:43.7"),
        (datetime.timedelta(hours=26, minutes=5), "[h]:mm", "26:05"),
    ],
)
def test_cells_read_as_they_are_shown(value, number_format, shown):
    assert cell_text(value, number_format) == shown


def math(**parts):
    return "".join(
        f"<m:{name}>{part if part[0] == '<' else f'<m:r><m:t>{part}</m:t></m:r>'}</m:{name}>"
        for name, part in parts.items()
    )


@pytest.mark.parametrize(
    ("parts", "shown"),
    [
        (["Add 2", math(oMath=math(f=math(num="1", den="2"))), " litres."], "Add 2 1/2 litres."),
        ([math(oMath=math(f=math(num="a+b", den="2n")))], "(a+b)/(2n)"),
        ([math(oMath=math(f=math(num="1", den="2")) + "<m:r><m:t>x</m:t></m:r>")], "(1/2)x"),
        ([math(oMath=math(rad=math(deg="3", e=math(sSup=math(e="x", sup="n+1")))))], "³√(x^(n+1))"),
        (["The 21", run("st", "super"), " of May, V", run("max", "sub")], "The 21st of May, V_(max)"),
        (["Take 5 ", run("m", '<w:rFonts w:ascii="Symbol"/>'), "g."], "Take 5 μg."),
        (["Grade ", '<w:r><w:sym w:font="Wingdings 3" w:char="F041"/></w:r>', "4"], "Grade [unread symbol]4"),
        (
            [
                "Name: ",
                f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('Type')}</w:sdtContent></w:sdt>",
            ],
            "Name:",
        ),
        (
            ['<w:sdt><w:sdtPr><w14:checkbox><w14:checked w14:val="1"/></w14:checkbox></w:sdtPr></w:sdt>', " Paid"],
            "☒ Paid",
        ),
        (["The o\ufb03ce is open."], "The office is open."),
    ],
)
def test_what_is_not_plain_text_in_a_line(said, parts, shown):
    assert said("a.docx", word(parts)) == [shown]


def test_a_footnote_keeps_its_mark(read):
    parts = unzipped(word(["The fee is $40", '<w:r><w:footnoteReference w:id="7"/></w:r>', " a year."]))
    note = f'<w:footnote w:id="7"><w:p>{run("For adults.")}</w:p></w:footnote>'
    parts["word/notes.xml"] = f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>"
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/footnotes"
    link = f'<Relationship Id="n" Type="{kind}" Target="notes.xml"/></Relationships>'
    links = "word/_rels/document.xml.rels"
    parts[links] = parts[links].replace(b"</Relationships>", link.encode())
    assert placed(read("a.docx", zipped(parts))) == [(None, "The fee is $40¹ a year."), ("Footnotes", "¹ For adults.")]


@pytest.mark.parametrize(
    ("name", "make"), [("a.docx", lambda: word(["Fine."])), ("a.pptx", deck), ("a.xlsx", workbook)]
)
def test_strict_open_xml_reads_the_same(said, name, make):
    usual = re.compile(rb"http://schemas.openxmlformats.org/(officeDocument|\w+ml)/2006/")
    strict = {part: usual.sub(rb"http://purl.oclc.org/ooxml/\1/", data) for part, data in unzipped(make()).items()}
    assert said(name, zipped(strict)) == said(name, make()) != []


def test_a_shape_among_alternatives_is_read(said):
    parts = unzipped(deck())
    namespace = b"http://schemas.openxmlformats.org/markup-compatibility/2006"
    choice = b'<mc:AlternateContent xmlns:mc="' + namespace + rb'"><mc:Choice>\g<0></mc:Choice></mc:AlternateContent>'
    parts["ppt/slides/slide1.xml"] = re.sub(rb"<p:sp>.*?</p:sp>", choice, parts["ppt/slides/slide1.xml"])
    assert said("a.pptx", zipped(parts))[0] == "Up to 10⁵ for 6 days."


def test_a_placeholder_zero_is_not_a_result(tmp_path, said):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["Region", "Sales"], ["North", 0], ["South", 8], ["Total", "=B2+B3"]]):
            sheet.write_row(number, 0, row)
    assert [row.partition("; ")[2] for row in said("a.xlsx")] == ["Sales: 0", "Sales: 8", "Sales: [unread formula]"]


@pytest.mark.parametrize(
    ("numbers", "value", "shown"),
    [
        ([44], -1200.5, "$(1,200.50)"),
        ([43], 0, "-"),
        ([47, 80], 83.46 / 86_400, "01:23.5"),
        ([46, 79], 1.5, "36:00:00"),
        ([14, *range(27, 32), *range(34, 37), *range(50, 59), 71, 81], 45_352, "2024-03-01"),
        ([33, 34, 35, 52, 53, 55, 56], 0.75, "18:00:00"),
        ([32, 75], 0.75, "18:00"),
        ([62], 1200.5, "1,200.50"),
        ([67], 0.25, "25%"),
    ],
)
def test_a_format_that_is_named_only_by_its_number(said, numbers, value, shown):
    book = openpyxl.Workbook()
    for column, number in enumerate(numbers, 1):
        cell = book.active.cell(1, column, value)
        cell.number_format = "0"
        cell._style.numFmtId = number
    assert said("a.xlsx", saved(book)) == ["; ".join([shown] * len(numbers))]


def test_a_year_of_an_era_reads_as_the_common_year():
    assert cell_text(datetime.date(2024, 3, 1), '[$-411]ggge"年"m"月"d"日"') == "2024年3月1日"
