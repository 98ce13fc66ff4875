"""The order of a PDF's text, and what stands in its way."""

import pytest
from reportlab.pdfgen.canvas import Canvas

from quoth import build_graph
from tests.documents.raw_pdf import pdf, tagged_pdf


@pytest.fixture
def canvas(tmp_path):
    return Canvas(str(tmp_path / "a.pdf"), pagesize=(900, 800))


def write(canvas, *lines, x=60, top=700, size=10, step=12):
    canvas.setFont("Helvetica", size)
    for at, line in enumerate(lines):
        canvas.drawString(x, top - step * at, line)


RUNNING = [
    "The harbour board shall keep a register of all the",
    "boats that lie at its moorings for more than",
    "30 days in any year, and shall show it to any",
    "person who asks. The fee for a copy may not be",
    "more than the cost of making it.",
]


@pytest.mark.parametrize("x", [20, 44, 400])
def test_line_numbers_are_no_part_of_the_text(canvas, said, x):
    for at, line in enumerate(RUNNING):
        write(canvas, str(11 + at), x=x, top=700 - 22 * at)
        write(canvas, line, top=700 - 22 * at)
    canvas.save()
    assert " ".join(said("a.pdf")) == " ".join(RUNNING)


def test_the_numbers_of_a_lists_items_are_kept(canvas, said):
    write(canvas, *"1234", x=30)
    write(canvas, *(f"Bring the {thing} down to the slipway." for thing in ("oars", "sails", "ropes", "buoys")))
    canvas.save()
    assert said("a.pdf")[2] == "3; Bring the ropes down to the slipway."


def test_a_sentence_goes_on_past_a_figure_and_a_footnote(canvas, said):
    write(canvas, *RUNNING[:2])
    write(canvas, "North pier", x=120, top=640, size=7)
    write(canvas, "Figure 2. The moorings.", top=600)
    write(canvas, "1 See the act of 1902, which set up the board.", top=560, size=7)
    write(canvas, "thirty days in any year, and shall show it to any", *RUNNING[3:], x=330)
    canvas.save()
    assert (
        said("a.pdf")[0]
        == f"{RUNNING[0]} {RUNNING[1]} thirty days in any year, and shall show it to any person who asks."
    )


def test_a_masthead_is_not_the_top_of_a_column(canvas, said):
    write(canvas, "Harbour News", top=760)
    write(canvas, "Issue 12", x=330, top=760)
    canvas.line(60, 740, 600, 740)
    write(canvas, *RUNNING[:3])
    write(canvas, *RUNNING[3:], "Dogs must be on a lead along the whole quay.", x=330)
    canvas.save()
    assert " ".join(RUNNING) in " ".join(said("a.pdf"))


def test_the_pages_of_a_spread_are_read_in_turn(canvas, said):
    left = ["Who may moor?", "Members", "Guests", "", "For how long?", "A day", "A week", "A year"]
    right = ["Which boats?", "", "Yachts", "Punts", "Canoes", "", "At what cost?", "Free"]
    write(canvas, *left, step=16)
    write(canvas, *right, x=520, step=16)
    canvas.save()
    assert " ".join(said("a.pdf")).split() == " ".join(left + right).split()


def test_tags_give_the_order_and_the_headings(read):
    elements = [
        ("H1", [(300, 700, "Boats")]),
        ("P", [(300, 688, "Boats lie at"), (300, 676, "Town Quay.")]),
        ("H1", [(60, 700, "Cars")]),
        ("P", [(60, 688, "Cars park in"), (60, 676, "Mill Lane.")]),
    ]
    passages = read("a.pdf", tagged_pdf(elements)).passages
    assert [(each["heading"], each["text"].split()[-1]) for each in passages] == [("Boats", "Quay."), ("Cars", "Lane.")]
    assert not any(each.get("order_in_doubt") for each in passages)


def test_text_that_is_printed_over_other_text_is_in_doubt(canvas, read):
    write(canvas, *RUNNING)
    write(canvas, *reversed([line.upper() for line in RUNNING]), x=64)
    canvas.showPage()
    write(canvas, "Fees are set each spring.", *RUNNING)
    canvas.save()
    assert {(each["page"], "order_in_doubt" in each) for each in read("a.pdf").passages} == {(1, True), (2, False)}


def test_drawn_tick_boxes_keep_their_state(canvas, said):
    write(
        canvas, "Oars are on board.", "Flares are on board.", "Charts are on board.", "The hull is red.", x=80, step=20
    )
    for height in (700, 680, 660):
        canvas.rect(60, height - 1, 10, 10)
    canvas.lines([(61, 704, 64, 700), (64, 700, 71, 711)])
    write(canvas, "X", x=62, top=660)
    canvas.setFillColor("red")
    canvas.rect(60, 639, 10, 10, fill=1)  # a legend's colour
    canvas.save()
    assert said("a.pdf")[:3] == ["☒ Oars are on board.", "☐ Flares are on board.", "☒ Charts are on board."]
    assert "☐ The hull" not in " ".join(said("a.pdf"))


def test_a_space_is_seen_where_the_font_misstates_a_letters_width(said):
    widths = {" ": 278, "i": 222, "l": 222, "t": 278, "f": 278, "r": 333, "s": 500, "c": 500, "k": 800, "T": 611}
    font = f"/FirstChar 32 /LastChar 122 /Widths [{' '.join(str(widths.get(chr(at), 556)) for at in range(32, 123))}]"
    content = "BT /F1 10 Tf 60 700 Td [(The deck) (is brok) 300 (en and the dock) (shut)] TJ ET"
    assert said("a.pdf", pdf(content, font=font)) == ["The deck is broken and the dock shut"]


def test_letters_that_are_all_spaced_out_are_one_word(said):
    assert said("a.pdf", pdf("BT /F1 10 Tf 3 Tc 60 700 Td (HARBOUR) Tj ET"))[0].replace(" ", "") == "HARBOUR"


@pytest.mark.parametrize(
    ("lines", "whole"),
    [
        (["The board made this rule in its order 2018–", "23 of last May."], "order 2018–23 of"),
        (["The whole of the register is shown at https://", "example.org/boats today."], "https://example.org/boats"),
        (["The board may waive the fee that is set in paragraph", "(a) of this rule."], "paragraph (a) of"),
    ],
)
def test_a_line_break_does_not_part_a_number_an_address_or_a_reference(canvas, said, lines, whole):
    write(canvas, *lines)
    canvas.save()
    assert whole in said("a.pdf")[0]


def test_a_large_figure_goes_with_its_label_and_is_no_heading(canvas, read):
    write(canvas, *RUNNING)
    for top, label, figure in [(600, "BOATS MOORED", "1,240 boats"), (540, "FEES TAKEN", "£3.1 million")]:
        write(canvas, label, top=top, size=8)
        write(canvas, figure, top=top - 22, size=22)
    canvas.save()
    passages = read("a.pdf").passages
    assert [each["plain"] for each in passages[-1]["sentences"]][-2:] == [
        "BOATS MOORED 1,240 boats",
        "FEES TAKEN £3.1 million",
    ]
    assert not passages[-1]["heading"]


def test_an_answer_from_a_page_in_doubt_says_so_and_is_marked_for_review(canvas, tmp_path, tmp_path_factory):
    write(canvas, "The harbour office opens at nine.", top=760)
    write(canvas, *RUNNING)
    write(canvas, *reversed([line.upper() for line in RUNNING]), x=64)
    canvas.save()
    with build_graph(corpus=tmp_path, home=tmp_path_factory.mktemp("home")) as graph:
        reply = graph.invoke({"question": "When does the harbour office open?"}, {"configurable": {"thread_id": "t"}})
    assert "at nine" in reply["answer"] and reply["needs_human_review"]
    assert [warning["code"] for warning in reply["warnings"]] == ["order_in_doubt"]


def test_a_reference_whose_entries_start_with_code_is_not_in_doubt(canvas, read):
    write(canvas, *(f"int open_{name} (char *path) opens the {name} file." for name in "abcde"), step=40)
    canvas.save()
    assert not any(each.get("order_in_doubt") for each in read("a.pdf").passages)
