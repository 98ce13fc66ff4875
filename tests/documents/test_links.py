"""A link's address is shown to those who ask for it, and to nobody else."""

import io

import docx
import pptx
import pytest
import xlsxwriter
from reportlab.platypus import Paragraph, SimpleDocTemplate

from quoth import build_graph
from quoth.documents.citing import with_addresses
from quoth.documents.passage import plain_text
from quoth.documents.read import parse_document
from quoth.questions.query import Query
from quoth.questions.wants import with_wants
from tests.documents import making
from tests.documents.making import run

URL = "https://example.org/book?a=1"
HTML = f'<p>Use <a href="{URL}">the <b>booking</b> page</a> today.'


def word_link():
    document = docx.Document()
    link = document.part.relate_to(URL, docx.opc.constants.RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    words = run("the ") + run("booking", "bold") + run(" page")
    making.add(document, "Use ", f'<w:hyperlink {making.nsdecls("r")} r:id="{link}">{words}</w:hyperlink>', " today.")
    return making.saved(document)


def word_field():
    def mark(kind):
        return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'

    instruction = "".join(f"<w:r><w:instrText>{part}</w:instrText></w:r>" for part in (" HYPER", f'LINK "{URL}" \\h'))
    return making.word(
        ["Use ", mark("begin"), instruction, mark("separate"), "the booking page", mark("end"), " today."]
    )


def slide():
    deck = pptx.Presentation()
    box = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9)
    for text, address in [("Use ", None), ("the booking page", URL), (" today.", None)]:
        piece = box.text_frame.paragraphs[0].add_run()
        piece.text, piece.hyperlink.address = text, address
    return making.saved(deck)


def pdf_link():
    file = io.BytesIO()
    SimpleDocTemplate(file).build([Paragraph(f'Use <a href="{URL}">the booking page</a> today.')])
    return file.getvalue()


FILES = {
    "a.md": lambda: f'Use [the **booking** page]({URL} "Book") today.',
    "reference.md": lambda: f"Use [the booking page][Book] today.\n\n[book]: {URL}",
    "tag.md": lambda: HTML,
    "a.rst": lambda: f"Use `the booking page <{URL}>`_ today.",
    "target.rst": lambda: f"Use `the booking page`_ today.\n\n.. _The booking page: {URL}",
    "a.html": lambda: HTML,
    "a.epub": lambda: making.book(HTML),
    "a.eml": lambda: f"Content-Type: text/html\n\n{HTML}",
    "attached.eml": lambda: f"Content-Type: text/html; name=a.html\n\n{HTML}",
    "a.rtf": lambda: rf'{{\rtf1 Use {{\field{{\*\fldinst HYPERLINK "{URL}"}}{{\fldrslt the booking page}}}} today.}}',
    "a.odt": lambda: making.open_document(f'<text><p>Use <a href="{URL}">the booking page</a> today.</p></text>'),
    "a.docx": word_link,
    "field.docx": word_field,
    "a.pptx": slide,
    "a.pdf": pdf_link,
}


@pytest.mark.parametrize("name", FILES)
def test_a_link_in_every_format(read, name):
    passage = read(name, FILES[name]()).passages[-1]
    assert plain_text(passage) == "Use the booking page today."
    assert plain_text(with_addresses(with_addresses(passage))) == f"Use the booking page ({URL}) today."


def test_links_in_cells():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["Room", "Seats", "Form"], ["Attic", 4], ["Cellar", 9]]):
            sheet.write_row(number, 0, row)
        sheet.write_url("C2", URL, string="Book")
        sheet.write_formula("C3", f'=HYPERLINK("{URL}","Book")', value="Book")
    assert [plain_text(with_addresses(row)) for row in parse_document(file.getvalue(), "a.xlsx").passages] == [
        f"Room: Attic; Seats: 4; Form: Book ({URL})",
        f"Room: Cellar; Seats: 9; Form: Book ({URL})",
    ]


@pytest.mark.parametrize(
    ("name", "text", "shown"),
    [
        ("a.html", f'Pay here, or book <a href="{URL}">here</a>.', f"Pay here, or book here ({URL})."),
        ("a.html", 'Ask <a href="mailto:ada@example.org">Ada</a>.', "Ask Ada (ada@example.org)."),
        ("a.html", 'See <a href="https://example.org/">example.org</a>.', "See example.org."),
        ("a.html", 'See <a href="#top">above</a> or <a href="javascript:go()">this</a>.', "See above or this."),
        ("a.md", f"Write `[a]({URL})` by ![the door]({URL}).", f"Write [a]({URL}) by the door."),
        ("a.md", f"|Room|Form|\n|-|-|\n|Attic|[Book]({URL})|", f"Room: Attic; Form: Book ({URL})"),
    ],
)
def test_where_an_address_stands(read, name, text, shown):
    assert plain_text(with_addresses(read(name, text).passages[-1])) == shown


@pytest.mark.parametrize(
    ("question", "asks"),
    [
        ("What is the URL of the booking page?", True),
        ("Where can I download the map?", True),
        ("What is Ada's email?", True),
        ("What is the link between sleep and memory?", False),
        ("How does the plan address noise?", False),
    ],
)
def test_which_questions_ask_for_a_link(question, asks):
    assert with_wants(Query(question)).asks_link is asks


def test_only_a_question_for_the_link_is_answered_with_it(tmp_path):
    (tmp_path / "a.html").write_text(f'<p>Rooms are reserved on <a href="{URL}">the booking page</a>.')
    with build_graph(corpus=tmp_path / "a.html", home=tmp_path / "home") as graph:
        asked, plain = (
            graph.invoke({"question": question}, {"configurable": {"thread_id": str(number)}})
            for number, question in enumerate(["What is the link to the booking page?", "Where are rooms reserved?"])
        )
    assert asked["answer"] == f"Rooms are reserved on the booking page ({URL}). [1]"
    assert plain["answer"] == "Rooms are reserved on the booking page. [1]"
    assert asked["citations"][0]["quote"] == "Rooms are reserved on the booking page."
