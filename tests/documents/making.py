"""Documents for the tests, made with the libraries that people use."""

import io
import zipfile

import docx
import pptx
import xlsxwriter
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image, ImageDraw, ImageFont
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

LOOKS = {
    "super": '<w:vertAlign w:val="superscript"/>',
    "sub": '<w:vertAlign w:val="subscript"/>',
    "struck": "<w:strike/>",
    "hidden": "<w:vanish/>",
    "bold": "<w:b/>",
    "": "",
}


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def run(text, look=""):
    return f'<w:r><w:rPr>{LOOKS.get(look, look)}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def add(document, *parts):
    """A paragraph of plain texts and pieces of WordprocessingML."""
    inner = "".join(part if part.startswith("<") else run(part) for part in parts)
    document.element.body.sectPr.addprevious(parse_xml(f"<w:p {nsdecls('w', 'm', 'w14')}>{inner}</w:p>"))


def word(*paragraphs):
    document = docx.Document()
    for parts in paragraphs:
        add(document, *parts)
    return saved(document)


def form_field(kind, data):
    return (
        f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:name w:val="f"/><w:enabled/>{data}</w:ffData>'
        "</w:fldChar></w:r>"
        f'<w:r><w:instrText> {kind} </w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )


def fill(table, rows):
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text


def contract():
    """A Word document with one of each thing that is not plain text."""
    document = docx.Document()
    levels = "".join(
        f'<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for level, (kind, text) in enumerate([("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")])
    )
    numbering = document.part.numbering_part.element
    numbering.insert(0, parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="70">{levels}</w:abstractNum>'))
    numbering.append(parse_xml(f'<w:num {nsdecls("w")} w:numId="70"><w:abstractNumId w:val="70"/></w:num>'))
    clauses = [(0, "Keys"), (1, "Keys are kept at the desk."), (0, "Rent"), (1, "Rent is paid by transfer.")]
    for level, text in [*clauses, (1, "A late payer owes these sums:"), (2, "a fee of 9 pounds.")]:
        style = '<w:pStyle w:val="Heading1"/>' * (level == 0)
        add(document, f'<w:pPr>{style}<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="70"/></w:numPr></w:pPr>', text)
    document.add_heading("Terms", 1)
    add(document, "The limit is 10", run("5", "super"), " cells of H", run("2", "sub"), "O.")
    add(document, "Notice takes ", run("30", "struck"), "60 days.", run(" We would accept 700.", "hidden"))
    add(document, "The dose is 50 ", '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>', "g a day.")
    add(
        document,
        form_field("FORMCHECKBOX", '<w:checkBox><w:sizeAuto/><w:default w:val="0"/><w:checked/></w:checkBox>'),
        " Pets stay.",
    )
    choices = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="Yes"/><w:listEntry w:val="No"/></w:ddList>'
    add(document, "Parking: ", form_field("FORMDROPDOWN", choices))
    document.add_comment(document.add_paragraph("The hall is booked.").runs, "The deposit is 450.", author="Ada")
    fill(
        document.add_table(3, 2, "Table Grid"),
        [["Tenant", "Ada Quill"], ["Landlord", "Bo Marsh"], ["Start date", "1 May 2025"]],
    )
    document.add_paragraph("These are the plans.")
    plans = document.add_table(3, 3, "Table Grid")
    fill(plans, [["Plan", "Region", "Price"], ["Basic", "EU", "5"], ["", "US", "6"]])
    plans.cell(1, 0).merge(plans.cell(2, 0))
    return saved(document)


def deck():
    slides = pptx.Presentation()
    first, hidden, third = (slides.slides.add_slide(slides.slide_layouts[layout]) for layout in (1, 1, 5))
    first.shapes.title.text, hidden.shapes.title.text, third.shapes.title.text = "Limits", "Old price", "Plans"
    hidden.element.set("show", "0")
    paragraph = first.placeholders[1].text_frame.paragraphs[0]
    for text, look in [
        ("Up to 10", {}),
        ("5", {"baseline": "30000"}),
        (" for ", {}),
        ("3", {"strike": "sngStrike"}),
        ("6 days.", {}),
    ]:
        piece = paragraph.add_run()
        piece.text = text
        piece.font._element.attrib.update(look)
    first.notes_slide.notes_text_frame.text = "Start at six."
    table = third.shapes.add_table(3, 3, 0, 2_000_000, 6_000_000, 900_000).table
    fill(table, [["Plan", "Region", "Price"], ["Basic", "EU", "5"], ["", "US", "6"]])
    table.cell(1, 0).merge(table.cell(2, 0))
    data = CategoryChartData()
    data.categories = ["May", "June"]
    data.add_series("Walkers", [12, 14])
    third.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, 0, 4_000_000, 2_000_000, 2_000_000, data)
    return saved(slides)


def workbook():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet, look = book.add_worksheet("Stock"), book.add_format
        rows = [["Item", "Cost", "Code", "Count"], ["Rope", 3, 21341234], ["", 4, 7, 2], ["Old tent", 5, 8, 99]]
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        sheet.merge_range("A2:A3", "Rope")
        sheet.write("C2", 21341234, look({"num_format": "00000-0000"}))
        sheet.write_rich_string("D2", "10", look({"font_script": 1}), "5")
        sheet.write_rich_string("D3", look({"font_strikeout": True}), "30", "60")
        sheet.write_comment("C3", "Ask first.")
        sheet.set_row(3, options={"hidden": True})
        sheet.set_column(1, 1, options={"hidden": True})
        secret = book.add_worksheet("Secret")
        secret.write_row(0, 0, ["Margin", 40])
        secret.hide()
    return file.getvalue()


def picture(*lines, size=(900, 300)):
    image = Image.new("RGB", size, "white")
    for number, line in enumerate(lines):
        ImageDraw.Draw(image).text((40, 40 + 44 * number), line, "black", ImageFont.load_default(32))
    return image


def png(image):
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def book(chapter, name="a.xhtml", media_type="application/xhtml+xml"):
    package = f'<package><item id="a" href="{name}" media-type="{media_type}"/><itemref idref="a"/></package>'
    container = '<container><rootfile full-path="all.opf"/></container>'
    return zipped({"META-INF/container.xml": container, "all.opf": package, name: chapter})


def open_document(body, styles=""):
    return zipped({"META-INF/manifest.xml": "", "content.xml": f"<a>{styles}<body>{body}</body></a>"})
