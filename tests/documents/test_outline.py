import pytest

from quoth.documents.read import parse_document
from quoth.documents.viewing.outline import outline
from tests.documents.making import contract, run, word

PAGES = {
    "a.md": b"* Bring **warm** socks",
    "tags.md": b'* Bring <strong class="x">warm</strong> socks',
    "a.html": b"<ul><li>Bring <b>warm</b>\n socks</ul>",
    "a.docx": word(["Bring ", run("warm", "bold"), " socks"]),
}


@pytest.mark.parametrize("name", PAGES)
def test_emphasis_is_given_with_its_offsets(name):
    text, [block] = outline(PAGES[name], name)
    assert [(each["text"], each["style"]) for each in block["runs"]] == [("Bring ", ""), ("warm", "b"), (" socks", "")]
    assert all(text[each["start"] : each["end"]] == each["text"] for each in block["runs"])


def test_lists_have_their_depth_and_tables_their_header():
    blocks = outline(b"# T\n\n3. a\n   - b\n\n|x|y|\n|-|-|\n|1|2|\n", "a.md").blocks
    assert [(block["kind"], block["level"], block["marker"], block.get("header")) for block in blocks] == [
        *[("heading", 1, "", None), ("list", 0, "3.", None), ("list", 1, "", None)],
        *[("row", 0, "", True), ("row", 0, "", False)],
    ]


def test_the_outline_shows_all_the_text_that_is_indexed():
    data = contract()
    text, blocks = outline(data, "a.docx")
    assert text == parse_document(data, "a.docx").text
    assert " ".join("".join(each["text"] for each in block["runs"]) for block in blocks).split() == text.split()
