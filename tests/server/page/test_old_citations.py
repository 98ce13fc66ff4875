"""A citation that is opened after its document or its thread has moved on."""

from tests.server.page.browsing import NARROW, ask, expect, press, thread_link

CLUB = "# Rowing club\n\nThe rowing club meets on Mondays.\n\nMembership of the rowing club costs £50 a year.\n"
BAKERY = "# Bakery\n\nThe bakery opens at six.\n\nA loaf from the bakery costs £3.\n"
MONTHS = ["January", "February", "March", "April", "May", "June", "July", "August", "September", "October"]
OUTLINED = "all => all.filter(each => getComputedStyle(each).outlineStyle !== 'none').length"


def test_a_changed_quote_marks_nothing_and_is_asked_again_in_its_own_context(serve, visit, tmp_path):
    client = serve({"club.md": CLUB, "bakery.md": BAKERY})
    page = visit(client)
    ask(page, "When does the rowing club meet?")
    page.get_by_label("Length").select_option("brief")
    follow_up = ask(page, "How much does it cost?")
    expect(follow_up).to_contain_text("£50")
    page.get_by_label("Length").select_option("full")
    expect(ask(page, "When does the bakery open?")).to_contain_text("six")

    edited = CLUB.replace("£50", "£65").replace("\n\n", "\n\nBring a towel.\n\nOars are lent.\n\n", 1)
    (tmp_path / "docs/club.md").write_text(edited)
    follow_up.locator(".citation").click()
    expect(page.locator("#source-note blockquote")).to_contain_text("£50")
    for _ in ("formatted", "plain"):
        expect(page.locator("#document")).to_contain_text("£65")
        assert page.locator("#document *").evaluate_all(OUTLINED) == page.locator("mark").count() == 0
        press(page, "Plain text")

    press(page, "Ask again")
    expect(page.locator(".answer")).to_contain_text(["Mondays", "£65"])
    copy, original = client.get("/threads").json()
    assert (copy["turns"], original["turns"]) == (2, 3)
    assert client.get(f"/threads/{copy['thread_id']}/replay?turn=2").json()[0]["choices"]["length"] == "brief"

    # So is a follow-up that never reached the server.
    page.route("**/ask", lambda route: route.abort(), times=1)
    page.get_by_label("Question", exact=True).fill("When does it meet?")
    page.keyboard.press("Enter")
    expect(page.locator(".unanswered")).to_be_visible()
    ask(page, "When does the bakery open?")
    press(page.locator(".unanswered"), "Ask again")
    expect(page.locator(".answer")).to_contain_text(["Mondays", "£65", "Mondays"])
    expect(thread_link(page, "Fork")).to_have_count(2)


def test_a_wide_table_opens_at_its_cell_and_is_changed_if_its_columns_are_swapped(serve, visit, tmp_path):
    rows = [["Town", *MONTHS], ["Orrin", *range(101, 111)], ["Skerry", *range(201, 211)]]
    table = "\n".join(",".join(map(str, row)) for row in rows)
    rule = "# Dogs\n\nDogs must stay on a lead on the upper deck [1]\n"
    page = visit(serve({"rainfall.csv": table, "dogs.md": rule}), viewport=NARROW)
    turn = ask(page, "What was the rainfall in Skerry in October?")
    turn.locator(".citation").click()
    expect(page.locator(".cited-cell")).to_have_text("210")
    expect(page.locator(".cited-cell")).to_be_in_viewport(ratio=1)

    (tmp_path / "docs/rainfall.csv").write_text(table.replace("September,October", "October,September"))
    page.reload()
    expect(page.locator("#source-note")).to_contain_text("columns have changed")
    expect(page.locator("#source-note blockquote")).to_contain_text("September,October")
    expect(page.locator("mark, .marked, .cited-cell")).to_have_count(0)
    page.keyboard.press("Escape")

    answer = ask(page, "Where must dogs stay on a lead?").locator(".answer")
    expect(answer).to_contain_text("upper deck [1]")
    expect(answer.locator(".marker")).to_have_count(1)
