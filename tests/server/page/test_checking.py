"""Checking a text on the page."""

from pathlib import Path

import pytest

from tests.server.page.browsing import NARROW, expect, press, thread_link

TEXT = (
    "# Travel\n\nThe ferry departs at 7 in the morning. A ticket for a dog costs five pounds.\n"
    "The ferry has a `<img src=x onerror=alert(1)>` cinema."
)
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.getElementById("check").dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
}"""


def check(page, text):
    press(page, "Check a text")
    page.get_by_label("Text to check").fill(text)
    press(page, "Check")


def test_each_sentence_is_marked_and_opens_its_evidence(serve, visit, harbour):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright", reason="axe is not installed").Axe()
    page = visit(serve(**harbour))
    check(page, TEXT)
    expect(page.locator("#check-summary")).to_have_text("1 supported, 1 contradicted, 1 not found")
    expect(page.locator("#claims .badge")).to_contain_text(["Supported", "Contradicted", "Not found"])
    expect(page.locator("#claims .contradicted mark")).to_have_text(["five", "four"])
    assert page.locator("#claims img").count() == 0

    page.locator("#claims .contradicted .claim").click()
    expect(page.locator("#document mark").first).to_contain_text("A ticket for a dog costs")
    assert [
        each["id"] for each in axe.run(page).response["violations"] if each["impact"] in ("serious", "critical")
    ] == []

    page.reload()
    with page.expect_download() as download:
        press(page, "Save the report")
    assert "<mark>five</mark>" in Path(download.value.path()).read_text(encoding="utf-8")
    press(page, "Edit the text")
    expect(page.get_by_label("Text to check")).to_have_value(TEXT)

    thread_link(page, "The ferry departs").click()
    expect(page.locator("#turns .badge")).to_contain_text(["Supported", "Contradicted", "Not found"])


def test_on_a_phone_a_file_is_dropped_and_a_long_check_is_stopped(serve, visit, harbour):
    page = visit(serve(**harbour), viewport=NARROW)
    press(page, "Check a text")
    page.evaluate(DROP, ["old.doc", "x"])
    expect(page.locator("#check-error")).to_contain_text("Save it as DOCX")
    page.evaluate(DROP, ["long.txt", "The ferry departs at 7 in the morning. " * 300])
    expect(page.locator("#claims .badge").first).to_contain_text("Supported")
    press(page, "Stop")
    expect(page.locator("#check-summary")).to_contain_text("unchecked")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.locator("#claims .claim").first.click()
    expect(page.locator("#proof")).to_be_visible()
    page.go_back()
    expect(page.locator("#claims")).to_be_visible()
