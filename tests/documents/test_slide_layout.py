"""Text in columns stays under its own heading."""

import pptx
import pytest

from quoth.documents.passage import plain_text
from tests.documents import making

UNIT = 100_000
TOURS = [
    ("Harbour tour", "It takes 2 hours."),
    ("Castle tour", "It takes 5 hours."),
    ("Cave tour", "It takes 7 hours."),
]


def as_pptx(boxes, grouped=0):
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    made = [shapes.add_textbox(*(round(UNIT * each) for each in box[:4])) for box in boxes]
    for shape, box in zip(made, boxes, strict=True):
        shape.text_frame.text = box[4]
    if grouped:
        shapes.add_group_shape(made[:grouped])
    return making.saved(deck)


def as_odp(boxes):
    frames = (
        f'<frame x="{x}cm" y="{y}cm" width="{width}cm" height="{height}cm"><text-box><p>{text}</p></text-box></frame>'
        for x, y, width, height, text in boxes
    )
    return making.open_document(f"<presentation><page>{''.join(frames)}</page></presentation>")


@pytest.fixture(params=["pptx", "odp"])
def sections(request, read):
    def sections(boxes):
        passages = read(f"a.{request.param}", {"pptx": as_pptx, "odp": as_odp}[request.param](boxes)).passages
        return [(each["heading"].partition(" > ")[2], plain_text(each)) for each in passages]

    return sections


def columns(top=10, gap=0, tours=TOURS, height=15):
    headings = [(30 * at, top + at / 10, 28, 4, name) for at, (name, _) in enumerate(tours)]
    return headings + [(30 * at, top + 4 + gap, 28, height, text) for at, (_, text) in enumerate(tours)]


def under_headings(tours):
    return [(name, f"{name} {text}") for name, text in tours]


@pytest.mark.parametrize("gap", [-1, 0, 8])
@pytest.mark.parametrize("height", [4, 15])
def test_columns(sections, gap, height):
    assert sections(columns(gap=gap, height=height)) == under_headings(TOURS)


def test_lines_above_and_below_belong_to_no_column(sections):
    boxes = [*columns(), (0, 0, 88, 5, "We have three tours."), (38, 40, 12, 3, "Dogs may come."), (0, 0, 90, 60, "")]
    assert sections(boxes) == [("", "We have three tours."), *under_headings(TOURS), ("", "Dogs may come.")]


def test_two_rows_of_cards(sections):
    more = [("Farm tour", "It takes 1 hour."), ("Mill tour", "It takes 3 hours."), ("Mine tour", "It takes 9 hours.")]
    assert sections(columns() + columns(top=32, tours=more)) == under_headings(TOURS + more)


def test_labels_keep_the_values_beside_them(sections):
    rows = [[(0, 5 * at, 15, 4, name), (20, 5 * at, 50, 4, text)] for at, (name, text) in enumerate(TOURS)]
    assert sections([box for row in rows for box in row]) == [("", " ".join(" ".join(tour) for tour in TOURS))]


def test_grouped_headings_stay_with_their_text(read):
    passages = read("a.pptx", as_pptx(columns(), grouped=3)).passages
    assert [plain_text(each) for each in passages] == [text for _, text in under_headings(TOURS)]
