import json

import pytest

from quoth.documents.limits import Unreadable
from quoth.documents.passage import plain_text


def node(name, x, y, size=100, **more):
    return {"id": name, "x": x, "y": y, "width": size, "height": size, **more}


def test_a_canvas_is_read_by_card(read):
    nodes = [
        node("b", 0, 500, type="text", text="Pack **two** tents."),
        node("a", 0, 0, type="text", text="# Ferry\nIt leaves at nine."),
        node("g", -10, 400, 300, type="group", label="Kit"),
        node("c", 900, 900, type="link", url="https://example.org/map"),
    ]
    edges = [{"fromNode": "b", "toNode": "a", "label": "the night before"}, {"fromNode": "a", "toNode": "c"}]
    passages = read("a.canvas", json.dumps({"nodes": nodes, "edges": edges})).passages
    assert [(each["heading"], plain_text(each)) for each in passages] == [
        ("Card 1 > Ferry", "It leaves at nine."),
        ("Card 2 > Kit", "Pack two tents."),
        ("Card 3", "https://example.org/map"),
        ("Arrows", "Pack two tents → Ferry: the night before"),
    ]
    assert {each["title"] for each in passages} == {"a"}


def test_an_empty_canvas_and_a_damaged_one(read):
    assert read("a.canvas", "").passages == read("a.canvas", "{}").passages == []
    with pytest.raises(Unreadable, match="not really a canvas"):
        read("a.canvas", '{"nodes": [')


SAVED = """From: <Saved by Blink>
Content-Type: multipart/related; type="text/html"; boundary="B"

--B
Content-Type: text/html
Content-Transfer-Encoding: quoted-printable
Content-Location: https://example.org/shop/

<meta charset=3D"utf-8"><title>Shop</title><link rel=3Dstylesheet href=3D"../a.css"><h1>Tents</h1>
<p>One costs =C2=A3<i class=3Dold>90</i>7=
5.
--B
Content-Type: text/css
Content-Location: https://example.org/a.css

.old { text-decoration: line-through }
--B
Content-Type: text/css
Content-Location: https://example.org/frame.css

p { display: none }
--B
Content-Type: text/html

<p>An advertisement.
--B--
"""


@pytest.mark.parametrize("name", ["a.mhtml", "a.mht"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_saved_page_is_read_with_its_own_styles(read, name, line_end):
    document = read(name, SAVED.replace("=\n", "=  \n").replace("\n", line_end))
    assert [(each["title"], each["heading"], each["text"]) for each in document.passages] == [
        ("Shop", "Tents", "One costs £75.")
    ]
    assert not document.notes
