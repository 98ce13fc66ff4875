"""What stands before a paragraph and is not saved as its text: tick boxes, ordinals and drop caps."""

import docx
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from quoth.documents.structure.numbering import numeral
from tests.documents import making


def word_list(number_format, text, font="Arial"):
    document = docx.Document()
    level = (
        f'<w:lvl w:ilvl="0"><w:start w:val="2"/><w:numFmt w:val="{number_format}"/><w:lvlText w:val="{text}"/>'
        f'<w:rPr><w:rFonts w:ascii="{font}"/></w:rPr></w:lvl>'
    )
    numbering = document.part.numbering_part.element
    numbering.insert(0, parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="70">{level}</w:abstractNum>'))
    numbering.append(parse_xml(f'<w:num {nsdecls("w")} w:numId="70"><w:abstractNumId w:val="70"/></w:num>'))
    making.add(document, '<w:pPr><w:numPr><w:numId w:val="70"/></w:numPr></w:pPr>', "floor")
    return making.saved(document)


def open_list(settings, font="Arial"):
    style = (
        f'<list-style name="L"><level level="1" {settings}><text-properties font-name="{font}"/></level></list-style>'
    )
    return making.open_document('<text><list style-name="L"><list-item><p>floor</p></list-item></list></text>', style)


def slide_list(bullet, font):
    deck = pptx.Presentation()
    frame = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9).text_frame
    frame.text = "floor"
    for setting in (f'buFont typeface="{font}"', f'buChar char="{bullet}"'):
        frame.paragraphs[0]._pPr.append(pptx.oxml.parse_xml(f"<a:{setting} {nsdecls('a')}/>"))
    return making.saved(deck)


@pytest.mark.parametrize(
    ("bullet", "font", "shown"),
    [
        ("☒", "Arial", "☒ floor"),
        ("\uf0a8", "Wingdings", "☐ floor"),
        ("þ", "Wingdings", "☑ floor"),
        ("\uf0fb", "Wingdings", "✗ floor"),
        ("\uf0b7", "Symbol", "floor"),
        ("\uf0a7", "Wingdings", "floor"),
    ],
)
def test_a_bullet_is_kept_if_it_says_something(said, bullet, font, shown):
    assert said("a.docx", word_list("bullet", bullet, font)) == [shown]
    assert said("a.odt", open_list(f'bullet-char="{bullet}"', font)) == [shown]
    assert said("a.pptx", slide_list(bullet, font)) == [shown]
    assert said("a.rtf", rf"{{\rtf1{{\fonttbl{{\f1 {font};}}}}{{\listtext\f1\u{ord(bullet)}?\tab}}floor}}") == [shown]


@pytest.mark.parametrize(
    ("in_word", "in_open_document", "shown"),
    [
        ("ordinal", "1st, 2nd, 3rd, ...", "2nd floor"),
        ("ordinalText", "First, Second, Third, ...", "Second floor"),
        ("cardinalText", "One, Two, Three, ...", "Two floor"),
    ],
)
def test_ordinals_and_numbers_in_words(said, in_word, in_open_document, shown):
    assert said("a.docx", word_list(in_word, "%1")) == [shown]
    assert said("a.odt", open_list(f'num-format="{in_open_document}" start-value="2"')) == [shown]


def test_larger_ordinals():
    assert [numeral(number, "1st") for number in (11, 12, 21, 23, 100, 112)] == [
        "11th",
        "12th",
        "21st",
        "23rd",
        "100th",
        "112th",
    ]
    assert [numeral(number, "First") for number in (12, 20, 41, 100, 1_203)] == [
        *["Twelfth", "Twentieth", "Forty-first", "One hundredth", "One thousand two hundred third"]
    ]


def test_a_drop_cap_begins_its_paragraph(said):
    cap = ['<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>', making.run("U", '<w:position w:val="-11"/>')]
    assert said("a.docx", making.word(cap, ["nsafe ice is marked."])) == ["Unsafe ice is marked."]
    source = r"{\rtf1\pard\dropcapli3\dropcapt1{\dn11 U\par}\pard nsafe ice is marked.\par}"
    assert said("a.rtf", source) == ["Unsafe ice is marked."]
