"""Outcomes at a glance, a narrow screen, and accessibility."""

import pytest

from tests.server.page.browsing import DOGS, FARE, FERRY, NARROW, ask, expect, press, put_turn, rewrite_records

DISAGREEMENT = {"code": "sources_disagree", "message": "Two documents give different values."}
ON_ONE_PAGE = {"source": "ferry.pdf", "page": 1, "quote": "Tickets are sold on the pier."}
OUTCOMES = {
    1: {"needs_human_review": False},
    2: {"needs_human_review": True},
    3: {"warnings": [DISAGREEMENT], "answer": "Four. [1]\nFive. [2]", "citations": [ON_ONE_PAGE] * 2},
}


def test_outcomes_look_different_and_nothing_serious_is_found_by_axe(make_graph, serve, visit, harbour):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright", reason="axe is not installed").Axe()
    client = serve(**harbour)
    for question in (FERRY, FARE, DOGS, "Which vet issues the health certificate for a dog?"):
        put_turn(client, "t", question)
    rewrite_records(make_graph(**harbour), OUTCOMES)
    page = visit(client, reduced_motion="reduce")

    def check(scheme):
        page.emulate_media(color_scheme=scheme)
        found = axe.run(page).response["violations"]
        serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
        assert [
            (fault["id"], fault["nodes"][0]["html"], fault["nodes"][0]["failureSummary"]) for fault in serious
        ] == []

    page.locator("#thread-list a").click()
    badges = page.locator(".badge")
    expect(badges).to_contain_text(["Answer", "This may be it", "The sources disagree", "No answer found"])
    assert len(set(badges.evaluate_all("all => all.map(badge => getComputedStyle(badge).color)"))) == 4
    expect(page.locator(".disagree .citation .marker")).to_have_text(["1–2"])
    page.locator("article").nth(1).locator(".citation").click()
    page.locator("#steps-summary").click()
    expect(page.locator("tr.marked, .node.taken[data-node=answer]")).to_have_count(2)
    check("dark")
    press(page, "Library")
    page.get_by_label("Ask only rules", exact=True).check()
    page.locator(".citation").first.click()
    expect(page.locator(".box")).to_be_visible()
    check("light")
    page.set_viewport_size(NARROW)
    press(page, "Threads")
    page.get_by_role("button", name="Delete").click()
    check("light")


def test_on_a_phone_back_returns_names_are_cut_short_and_the_focus_is_kept(serve, visit, harbour):
    page = visit(serve(**harbour), viewport=NARROW, color_scheme="dark", has_touch=True)
    turn = ask(page, DOGS)
    marker = turn.get_by_role("button", name="Citation 1")
    assert min(marker.bounding_box()[side] for side in ("width", "height")) >= 44
    assert turn.locator(".citation").bounding_box()["height"] < 60
    marker.tap()
    expect(page.locator("mark").first).to_be_in_viewport()
    expect(turn).to_be_hidden()
    assert page.locator("#proof > header").bounding_box()["height"] < 60
    assert page.evaluate("document.documentElement.scrollWidth") == NARROW["width"]
    page.go_back()
    expect(marker).to_be_focused()

    turn.get_by_role("button", name="Replay").press("Enter")
    expect(page.locator("#steps-summary")).to_be_focused()
    page.keyboard.press("Escape")
    expect(turn.get_by_role("button", name="Replay")).to_be_focused()
    press(page, "Threads")
    page.get_by_role("button", name="Delete").press("Enter")
    page.keyboard.press("Tab"), page.keyboard.press("Enter")
    expect(page.locator("#thread-list li")).to_have_count(0)
    expect(page.get_by_role("button", name="New thread")).to_be_focused()
