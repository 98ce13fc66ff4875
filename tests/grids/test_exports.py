"""A grid as a file."""

import csv
import io
import shutil
import subprocess

import lxml.html
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from quoth import Grid, QuothError
from quoth.grids.records import Cell, Row
from quoth.records import Citation
from quoth.storage.grids import CellMark

FORMULAS = ["=SUM(1,2)", "+44 20 7946 0000", "-5%", "@home"]


def answered(short, sure=True, **more):
    quote = f"It is {short}."
    citations = [Citation(source="a.md", quote=quote, lines=(3, 3))]
    return Cell(
        status="answered", answer=f"{quote} [1]", short=short, citations=citations, needs_human_review=not sure, **more
    )


def grid_of(*cells, source="a.md", label=None):
    questions = [f"Question {number}?" for number in range(len(cells))]
    labels = [label or question for question in questions]
    return Grid(questions=questions, labels=labels, rows=[Row(source=source, cells=cells)], grid_id="g")


MIXED = grid_of(
    answered("£5,000"),
    answered("Scotland", sure=False),
    Cell(status="refused", reason="not_answered", answer="No passage answers it."),
    answered("May", mark=CellMark(verdict="wrong", correction="June")),
    None,
)


def csv_lines(grid):
    return list(csv.reader(io.StringIO(grid.export("csv").decode("utf-8-sig"), newline="")))


def test_the_workbook_has_answers_with_their_quotes_behind_and_beside_them():
    book = openpyxl.load_workbook(io.BytesIO(MIXED.export(".XLSX")))
    answers = book["Answers"]
    assert [cell.value for cell in answers[2]] == ["a.md", "£5,000", "Scotland", "Not found", "June", "Not asked"]
    assert (answers.freeze_panes, answers.auto_filter.ref) == ("B2", "A1:F2")
    assert [cell.fill.patternType for cell in answers[2][1:4]] == [None, "solid", None]
    assert answers["C2"].comment.text == "Check it\nIt is Scotland.\na.md, line 3"
    assert [cell.value for cell in book["Quotes"][5]][2:6] == ["June", "Corrected by a person", "It is May.", "line 3"]


@pytest.mark.parametrize("suffix", ["csv", "md", "html"])
def test_a_silent_cell_stays_silent_and_shows_its_guess_as_one(suffix):
    guess = Citation(source="a.md", quote="It may be May.", preview="It may be May.", lines=(7, 7), guess=True)
    cell = Cell(status="refused", reason="not_answered", answer="No answer.", nearest=[guess])
    assert (cell.text, cell.standing, cell.remark) == ("Not found", "silent", "Worth a look")
    exported = grid_of(cell).export(suffix).decode()
    assert "A guess: It may be May" in exported and "line 7" in exported


def test_the_csv_has_the_answers_first_and_then_what_backs_them():
    assert MIXED.export("csv").startswith(b"\xef\xbb\xbfDocument,Question 0?,")
    row = dict(zip(*csv_lines(MIXED), strict=True))
    parts = ("", " (standing)", " (quote)", " (place)")
    assert [row[f"Question 1?{part}"] for part in parts] == ["Scotland", "Check it", "It is Scotland.", "line 3"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_spreadsheet_program_shows_the_very_text(suffix, tmp_path):
    if not (program := shutil.which("soffice")):
        pytest.skip("LibreOffice is not on the PATH")
    texts = [*FORMULAS, "007", "3-5", "Zoë’s £5"]
    grid_of(*map(answered, texts), source="=cmd.md").save(tmp_path / f"grid.{suffix}")
    command = [program, f"-env:UserInstallation={tmp_path.as_uri()}/profile", "--headless", "--convert-to", "html"]
    if suffix == "csv":  # with no window, LibreOffice does not look for the byte-order mark
        command.append("--infilter=CSV:44,34,76")
    subprocess.run([*command, f"grid.{suffix}"], cwd=tmp_path, check=True, capture_output=True)
    cells = lxml.html.parse(tmp_path / "grid.html").xpath("(//tr)[2]/td")
    for note in (each for cell in cells for each in cell.xpath("comment")):
        note.drop_tree()
    assert [cell.text_content().strip().removeprefix("'") for cell in cells[:8]] == ["=cmd.md", *texts]


@given(st.text(st.characters(codec="utf-8"), min_size=1) | st.sampled_from([*FORMULAS, "<b>a|b</b>", "[a](b) *c*"]))
def test_any_text_stays_text_in_every_format(text):
    grid = grid_of(answered(text), source=text, label=text)
    assert not [cell for line in csv_lines(grid) for cell in line if cell.lstrip().startswith(("=", "+", "-", "@"))]
    book = openpyxl.load_workbook(io.BytesIO(grid.export("xlsx")))
    assert {cell.data_type for sheet in book for row in sheet for cell in row if cell.value} == {"s"}
    tags = {"table", "thead", "tbody", "tr", "th", "td", "h1", "p", "blockquote"}
    page = lxml.html.fromstring(grid.export("html")).body
    assert {each.tag for each in page.iterdescendants()} <= tags | {"small", "details", "summary", "cite"}
    markdown = lxml.html.fromstring(MarkdownIt("js-default", {"html": True}).render(grid.export("md").decode()))
    assert {each.tag for each in markdown.iterdescendants()} <= tags | {"h2", "strong"}
    assert len(markdown.xpath("//td")) == 2


def test_markdown_and_html_mark_doubt_in_words():
    assert "| £5,000 | Scotland *(check it)* | *Not found* |" in MIXED.export("md").decode()
    doubtful = lxml.html.fromstring(MIXED.export("html")).find_class("doubtful")
    assert [each.text_content() for each in doubtful] == ["ScotlandIt is Scotland.line 3Check it"]


def test_another_suffix_is_refused(tmp_path):
    with pytest.raises(QuothError, match=r"\.csv, \.xlsx, \.md or \.html"):
        MIXED.save(tmp_path / "grid.xls")
    assert not (tmp_path / "grid.xls").exists()
