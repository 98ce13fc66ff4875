"""Every number in the extracted text is a number on the page, whatever the formatting."""

import io
import random
import re

import pptx
import pytest
import xlsxwriter
from reportlab.platypus import Paragraph, SimpleDocTemplate, Spacer

from quoth.documents.passage import plain_text
from quoth.documents.read import parse_document
from tests.documents.making import run, saved, word, zipped

TAGS = {"super": "sup", "sub": "sub", "struck": "strike", "bold": "b", "hidden": "span hidden"}
RAISED, LOWERED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"), str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
NUMBER = re.compile("[0-9]+|[⁰¹²³⁴-⁹]+|[₀-₉]+")


def random_line(chance, looks):
    """Pieces of text with their looks. A number may be in several pieces, with other figures right beside it."""
    line = [("The sum is", "")]
    for _ in range(chance.randint(1, 4)):
        line.append((" about ", ""))
        for _ in range(chance.randint(0, 1)):
            line.append(
                (str(chance.randint(1, 99)), chance.choice([look for look in looks if look in ("struck", "hidden")]))
            )
        line += [(str(chance.randint(1, 99)), chance.choice(["", "bold"])) for _ in range(chance.randint(1, 2))]
        line.append((str(chance.randint(1, 99)), chance.choice(looks)))
    return [*line, (" in all.", "")]


def on_the_page(line):
    shown = {"super": RAISED, "sub": LOWERED}
    return "".join(text.translate(shown.get(look, {})) for text, look in line if look not in ("struck", "hidden"))


def tagged(line):
    return "".join(f"<{TAGS[look]}>{text}</{TAGS[look].split()[0]}>" if look else text for text, look in line)


def as_pdf(lines):
    file = io.BytesIO()
    SimpleDocTemplate(file).build([part for line in lines for part in (Paragraph(tagged(line)), Spacer(1, 12))])
    return file.getvalue()


def as_rtf(lines):
    words = {"super": r"\super ", "sub": r"\sub ", "struck": r"\strike ", "hidden": r"\v ", "bold": r"\b ", "": ""}
    body = "\\par ".join("".join(f"{{{words[look]}{text}}}" for text, look in line) for line in lines)
    return f"{{\\rtf1 {body}}}".encode()


def as_odt(lines):
    looks = {"super": 'text-position="super"', "sub": 'text-position="-33% 58%"', "bold": 'font-weight="bold"'}
    looks |= {"struck": 'text-line-through-style="solid"', "hidden": 'display="none"'}
    styles = "".join(
        f'<style family="text" name="{look}"><text-properties {how}/></style>' for look, how in looks.items()
    )
    body = "".join(
        "<p>" + "".join(f'<span style-name="{look}">{text}</span>' for text, look in line) + "</p>" for line in lines
    )
    return zipped({"META-INF/manifest.xml": "", "content.xml": f"<a>{styles}<body><text>{body}</text></body></a>"})


def as_pptx(lines):
    looks = {"super": {"baseline": "30000"}, "sub": {"baseline": "-25000"}, "struck": {"strike": "sngStrike"}}
    deck = pptx.Presentation()
    frame = deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text_frame
    for line in lines:
        paragraph = frame.add_paragraph()
        for text, look in line:
            piece = paragraph.add_run()
            piece.text, piece.font.bold = text, look == "bold"
            piece.font._element.attrib.update(looks.get(look, {}))
    return saved(deck)


def as_xlsx(lines):
    looks = {
        "super": {"font_script": 1},
        "sub": {"font_script": 2},
        "struck": {"font_strikeout": 1},
        "bold": {"bold": 1},
    }
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for number, line in enumerate([[("Sums", ""), (":", "")], *lines]):
            sheet.write_rich_string(
                number, 0, *(each for text, look in line for each in (book.add_format(looks.get(look, {})), text))
            )
    return file.getvalue()


WRITERS = {
    "docx": lambda lines: word(*([run(*piece) for piece in line] for line in lines)),
    "html": lambda lines: "".join(f"<p>{tagged(line)}" for line in lines).encode(),
    "md": lambda lines: "\n\n".join(re.sub("</?strike>", "~~", tagged(line)) for line in lines).encode(),
    "pdf": as_pdf,
    "rtf": as_rtf,
    "odt": as_odt,
    "pptx": as_pptx,
    "xlsx": as_xlsx,
}


@pytest.mark.parametrize("kind", WRITERS)
def test_the_numbers_are_those_on_the_page(kind):
    chance = random.Random(kind)
    looks = [look for look in TAGS if look != "hidden" or kind not in ("pdf", "pptx", "xlsx")]
    lines = [random_line(chance, looks) for _ in range(120)]
    extracted = " ".join(map(plain_text, parse_document(WRITERS[kind](lines), f"a.{kind}").passages))
    assert NUMBER.findall(extracted) == NUMBER.findall(" ".join(map(on_the_page, lines)))
