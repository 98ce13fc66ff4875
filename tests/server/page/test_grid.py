"""A grid on the page."""

import shutil
from pathlib import Path

import pytest

from tests.conftest import ROOT
from tests.server.page.browsing import NARROW, expect, press

LEASES = ROOT / "examples" / "leases"
RENT, DEPOSIT = "Rent: How much is the rent?", "Deposit: How much is the deposit?"


def add(page, question):
    page.get_by_label("Question for a new column").fill(question)
    page.keyboard.press("Enter")
    expect(page.get_by_label("Question for a new column")).to_have_value("")
    expect(page.locator("#stop-grid")).to_be_hidden()


def opened(page, question):
    press(page, "Grid")
    add(page, question)
    return page


def names(page):
    return page.locator("#grid-rows th")


def test_columns_are_added_and_removed_and_rows_sorted_and_filtered(serve, visit):
    page = opened(visit(serve(corpus=LEASES)), RENT)
    add(page, DEPOSIT)
    expect(page.locator("#grid-rows td:nth-child(3)")).to_contain_text(["£1,325", "Not found", "£1,600"])
    press(page, "Rent")  # as text, £925 would come last
    expect(names(page)).to_have_text(["canal-wharf.txt", "birch-lane.md", "mill-cottage.md"])
    for _ in range(2):
        press(page, "Deposit")
    expect(names(page)).to_have_text(["mill-cottage.md", "birch-lane.md", "canal-wharf.txt"])
    page.get_by_label("Filter rows").fill("1,325")
    expect(names(page)).to_have_text(["birch-lane.md"])
    page.get_by_label("Filter rows").fill("")
    page.get_by_label("Which rows").select_option("silent")
    expect(names(page)).to_have_text(["canal-wharf.txt"])
    page.get_by_label("Which rows").select_option("")

    press(page, "Remove the column Rent")
    expect(page.locator("#grid-head .sort")).to_have_text(["Document", "Deposit"])
    press(page, "Choose documents")
    page.get_by_label("Ask only mill-cottage.md").check()
    press(page, "Use the ticked documents")
    expect(names(page)).to_have_text(["mill-cottage.md"])
    press(page, "Delete the grid")
    press(page.locator("#confirm"), "Delete")
    expect(page.locator("#grid-list option")).to_have_text(["New grid"])


def test_a_cell_opens_its_quote_and_its_correction_outlasts_a_restart(serve, visit):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright", reason="axe is not installed").Axe()
    page = opened(visit(serve(corpus=LEASES)), DEPOSIT)
    page.get_by_role("button", name="£1,325").click()
    expect(page.locator("#document mark").first).to_contain_text("pays a deposit of £1,325")
    press(page.locator("#cell"), "Right")
    expect(page.locator("td[data-standing=confirmed]")).to_contain_text("Marked right")
    page.get_by_label("Correction").fill("<img src=x onerror=alert(1)> £1,300")
    press(page, "Correct it")
    expect(page.locator("td[data-standing=corrected]")).to_contain_text("<img src=x")
    violations = axe.run(page).response["violations"]
    assert [each["id"] for each in violations if each["impact"] in ("serious", "critical")] == []
    page.reload()
    expect(page.locator("td[data-standing=corrected]")).to_contain_text("£1,300")

    page = visit(serve(corpus=LEASES))
    press(page, "Grid")
    page.get_by_label("Your grids").select_option(label="Deposit")
    with page.expect_download() as download:
        press(page, "CSV")
    assert '£1,300",Corrected by a person' in Path(download.value.path()).read_text(encoding="utf-8")


def test_cells_fill_as_they_come_and_a_stopped_grid_goes_on(serve, visit):
    page = visit(serve(corpus=LEASES))
    press(page, "Grid")
    page.get_by_label("Question for a new column").fill("\n".join(f"What is rule {n} on rent?" for n in range(20)))
    press(page, "Add a column")
    expect(page.locator("#grid-rows td[data-standing]").first).to_be_visible()
    press(page, "Stop")
    page.locator("#fill-grid").click()
    expect(page.locator("#grid-rows td[data-standing]")).to_have_count(60)
    expect(page.locator("#fill-grid")).to_be_hidden()


def test_a_changed_document_empties_its_row_and_an_unread_one_says_why(serve, visit, tmp_path):
    folder = shutil.copytree(LEASES, tmp_path / "leases")
    page = opened(visit(serve(corpus=folder)), RENT)
    (folder / "mill-cottage.md").write_text("# Mill Cottage\n\nThe rent is $90 a week.\n")
    (folder / "broken.docx").write_bytes(b"no")
    page.reload()
    expect(page.locator("td.unread")).to_contain_text("damaged")
    press(page, "Fill 1 empty cell")
    expect(page.locator("#grid-rows")).to_contain_text("$90")


def test_on_a_phone_a_refused_question_is_kept_and_nothing_overflows(serve, visit):
    page = opened(visit(serve(corpus=LEASES, grid_cells=3), viewport=NARROW), RENT)
    page.get_by_label("Question for a new column").fill(DEPOSIT)
    page.keyboard.press("Enter")
    expect(page.locator("#grid-error")).to_have_text(
        "3 documents by 2 questions is more than 3 cells. Choose fewer documents or questions."
    )
    expect(page.get_by_label("Question for a new column")).to_have_value(DEPOSIT)
    page.get_by_role("button", name="£925").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= NARROW["width"]
    page.locator("#cell .link").first.click()
    expect(page.locator("#document mark").first).to_contain_text("£925")
    press(page, "Close")
    expect(page.locator("#cell")).to_be_visible()
