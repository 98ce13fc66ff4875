import pytest

from quoth.testing import make_deps

LONG = "\n\n".join(f"Paragraph {number} is about kettles." for number in range(30))
DOCUMENTS = {"shop/Refunds.md": "Refunds take five days.", "a/notes.md": LONG, "b/notes.md": "Kettles are blue."}


def run(name, documents=DOCUMENTS, **arguments):
    toolbox = make_deps(documents, tool_output_chars=200).toolbox
    return toolbox.run(name, arguments, toolbox.tools, own_words="")


def texts(step):
    return [item["passage"]["text"] for item in step["found"]]


def test_search_finds_and_can_be_narrowed_to_a_file():
    assert texts(run("search_documents", query="refunds"))[0] == "Refunds take five days."
    assert texts(run("search_documents", query="kettles", source="b/notes.md")) == ["Kettles are blue."]
    assert "empty" in run("search_documents", query=" ? ")["output"]


def test_following_the_receipts_reads_a_document_whole_and_once():
    read, start = [], "0"
    while start:
        step = run("read_document", source="a/notes.md", start=int(start))
        assert len("".join(texts(step))) <= 200
        read += texts(step)
        start = step["output"].partition("start=")[2].rstrip(".")
    assert "\n\n".join(read) == LONG


@pytest.mark.parametrize("name", ["refunds.md", "./shop/Refunds.md", "shop\\refunds.md"])
def test_a_name_may_be_typed_loosely(name):
    assert texts(run("read_document", source=name)) == ["Refunds take five days."]


def test_an_error_names_the_valid_options():
    assert "a/notes.md, b/notes.md" in run("read_document", source="notes.md")["output"]
    assert "shop/Refunds.md" in run("read_document", source="shop/refund.md")["output"]
    assert "start must be from 0 to" in run("read_document", source="a/notes.md", start=-1)["output"]


def test_no_path_leads_outside_the_corpus(tmp_path, monkeypatch):
    (tmp_path / "private.md").write_text("A private note.")
    monkeypatch.chdir(tmp_path)
    for name in ("private.md", str(tmp_path / "private.md"), f"../{tmp_path.name}/private.md", ""):
        step = run("read_document", source=name)
        assert step["failed"] and "found" not in step


def test_the_listing_is_filtered_and_capped():
    assert texts(run("list_documents", containing="REFUND")) == ["1 document: shop/Refunds.md"]
    toolbox = make_deps({f"{number}.md": "Text." for number in range(45)}).toolbox
    listing = " ".join(texts(toolbox.run("list_documents", {}, toolbox.tools, None)))
    assert listing.startswith("45 documents") and listing.endswith("and 5 more")
