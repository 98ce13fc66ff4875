"""The library, with more in it than fits."""

from tests.server.page.browsing import LONG_NAME, expect, press

IS_WHOLE = "name => name.scrollWidth <= name.clientWidth"


def test_folders_fold_names_are_whole_and_ticks_are_counted_and_cleared(serve, visit):
    archive = {f"archive/{number}.md": "" for number in range(120)}  # with no text, so they cost nothing to index
    page = visit(serve({**archive, LONG_NAME: "Kettles boil.", "top.md": "<!-- to be written -->"}))
    press(page, "Library")
    files, folder = page.locator("#documents .file"), page.get_by_role("button", name="archive, 120 documents")
    expect(files).to_have_count(2)
    assert files.first.locator("button").evaluate(IS_WHOLE)
    folder.press("Enter")
    expect(files).to_have_count(102)
    expect(folder).to_be_focused()
    press(page, "Show more (20 left)")
    expect(files).to_have_count(122)

    for name in ("7.md", "top.md"):
        press(page, name)
        expect(page.locator("#source-title")).to_have_text(name)
        expect(page.locator("#source-note")).to_contain_text("has no text that quoth can quote")
    page.get_by_label("Ask only archive/7.md").check()
    folder.click()
    expect(files).to_have_count(2)
    expect(page.get_by_label("Ask only archive", exact=True)).to_have_js_property("indeterminate", True)
    for name in ("archive", "top.md"):
        page.get_by_label(f"Ask only {name}", exact=True).check()
    expect(page.locator("#ticked")).to_have_text("121 documents ticked")
    expect(page.locator("#scope-count")).to_have_text("Only in these 2")
    press(page.locator("#scope"), "Clear all")
    expect(page.locator("#documents :checked")).to_have_count(0)

    page.get_by_label("Filter documents").fill("11")
    expect(files).to_have_count(11)
    page.keyboard.press("Escape")
    expect(page.locator("#proof")).to_be_hidden()
    expect(page.get_by_label("Filter documents")).to_have_value("11")

    page.locator("h1").click()
    page.keyboard.press("Shift+Tab")
    expect(page.get_by_role("link", name="Skip")).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(page.get_by_label("Question", exact=True)).to_be_focused()
