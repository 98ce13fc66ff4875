"""The source pane."""

import uuid

import pytest

from tests.server.page.browsing import COMMAND_OR_PATH, DOGS, FARE, FERRY, FILES, ask, expect, press, put_turn


def test_a_pdf_opens_at_its_page_and_keeps_its_highlight_when_pages_are_turned(serve, visit, harbour):
    page = visit(serve(**harbour))
    ask(page, FERRY)
    for turn, number, boxes in ((None, 2, 1), ("Next", 3, 0), ("Previous", 2, 1)):
        if turn:
            press(page, turn)
        expect(page.locator("#source-place")).to_have_text(f"page {number} of 3")
        expect(page.locator(".box")).to_have_count(boxes)
    expect(page.locator(".box")).to_be_in_viewport()
    picture, box = page.locator(".page img").bounding_box(), page.locator(".box").bounding_box()
    left, bottom = box["x"] - picture["x"], box["y"] + box["height"] - picture["y"]
    assert (left / picture["width"], bottom / picture["height"]) == pytest.approx((60 / 600, 200 / 800), abs=0.012)
    press(page, "Plain text")
    expect(page.locator("mark")).to_have_text("The ferry leaves at seven in the morning.")


def test_markdown_word_and_html_show_as_they_look_and_tables_as_tables(serve, visit, harbour):
    page = visit(serve(**harbour))
    document = page.locator("#document")
    expect(ask(page, DOGS).locator(".heading")).to_have_text("Terms › Dogs")
    expect(document.locator("h4, strong mark, li")).to_have_text(["Dogs", "four", "Keep it on a lead"])
    press(page, "Plain text")
    expect(document.locator('[data-line="5"] mark')).to_have_text("A ticket for a dog costs **four** pounds.")
    press(page, "Plain text")

    expect(ask(page, FARE).locator(".citation .place")).to_have_text(["fares.xlsx, Fares, row 40"])
    expect(document.locator("tr.marked td")).to_have_text(["40", "Orrin", "14"])
    expect(document.locator("tr.marked")).to_be_in_viewport()
    expect(document.get_by_role("columnheader", name="Destination")).to_be_in_viewport()

    press(page, "Library")
    press(page, "bicycles.docx")
    expect(document.locator("h3, h4, p strong, li")).to_have_text(["Bicycles", "folded", "Bring a lock"])
    press(page, "luggage.html")
    expect(document.locator("h3, h4, em, li")).to_have_text(["Luggage", "under", "1. Label them"])


def test_markup_in_a_document_a_name_or_a_question_stays_text(serve, visit):
    sentence = "The kettle boils in <b>four</b> minutes <img src=x onerror=alert(1)>."
    page = visit(serve({"<i>.txt": f"🫖🫖 <script>alert(2)</script>\n\n{sentence}\n"}))
    ask(page, "How many minutes does the <u>kettle</u> boil in?").locator(".citation").first.click()
    for _ in ("formatted", "plain"):
        expect(page.locator("mark").last).to_have_text(sentence)
        expect(page.locator("#document")).to_contain_text("<script>alert(2)</script>")
        assert page.locator("body :is(script, i, u, img[onerror]), #document b, .answer b").count() == 0
        press(page, "Plain text")
    expect(page.locator("#thread-list")).to_contain_text("<u>kettle</u>")


def test_a_changed_or_deleted_document_says_so_and_marks_nothing(serve, visit, tmp_path):
    text = "# Joining\n\nThe membership fee is £50\n"
    page = visit(serve({"club.md": text, "other.md": "Kettles boil."}))
    citation = ask(page, "How much is the membership fee?").locator(".citation")
    expect(page.locator("mark")).to_contain_text("£50")
    (tmp_path / "docs/club.md").write_text(text.replace("50", "500"))
    citation.click()
    expect(page.locator("#source-note")).to_contain_text("has changed")
    expect(page.locator("#source-note blockquote")).to_have_text("The membership fee is £50")
    expect(page.locator("#document")).to_contain_text("£500")
    expect(page.locator("mark")).to_have_count(0)
    press(page, "Ask again")
    expect(page.locator("mark")).to_contain_text("£500")
    (tmp_path / "docs/club.md").unlink()
    press(page, "Library")  # any look at the library checks the open quote again
    expect(page.locator("#source-note")).to_contain_text("no longer in the library")
    expect(page.locator("#source-note")).not_to_contain_text(COMMAND_OR_PATH)


def test_on_postgres_and_chroma_a_replica_without_the_files_shows_text_and_keeps_marks(
    serve, visit, postgres_url, chroma_url, tmp_path
):
    shared = {"postgres_url": postgres_url, "chroma_url": chroma_url, "corpus_name": uuid.uuid4().hex}
    with_files = serve({"ferry.pdf": FILES["ferry.pdf"]()}, **shared)
    put_turn(with_files, "first", FERRY)
    replica = serve(corpus=tmp_path / "absent", **shared)
    page = visit(replica)
    page.get_by_label("Search threads").fill("FERRY")
    page.locator("#thread-list a").click()
    page.locator(".citation").first.click()
    expect(page.locator("mark")).to_have_text("The ferry leaves at seven in the morning.")
    press(page, "Wrong")
    expect(page.get_by_role("button", name="Wrong")).to_have_attribute("aria-pressed", "true")
    assert with_files.get("/marks").json()["id"] == "first/1"
    assert replica.get("/source/page", params={"source": "ferry.pdf"}).status_code == 404
