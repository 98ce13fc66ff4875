"""The web page in Chromium."""

import io
import shutil

import pytest

from tests.server.serving import REFUND, TOKENS
from tests.server.stand_in_wiki import stand_in_wiki

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
expect = playwright.expect
expect.set_options(timeout=60_000)

# The browser's own background traffic has no address to go to.
LOOPBACK_ONLY = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-quic", "--disable-gpu"]


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        pytest.skip("Chromium is not on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=LOOPBACK_ONLY)


@pytest.fixture
def visit(serve, browser):
    """Opens a server's page. No test may leave a script error, a blocked resource or a request to anywhere else."""
    faults, pages = [], []

    def visit(client, **options):
        page, url = browser.new_page(**{"viewport": {"width": 1360, "height": 820}, **options}), str(client.base_url)
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
        page.goto(url)
        pages.append(page)
        return page

    yield visit
    for page in pages:
        page.close()
    assert faults == []


def ask(page, question):
    before = page.locator(".reply footer").count()
    page.get_by_label("Question").fill(question)
    page.keyboard.press("Enter")
    expect(page.locator(".reply footer")).to_have_count(before + 1)
    return page.locator("article").last


def lit(page):
    return page.locator(".node.taken")


def test_by_keyboard_a_citation_opens_its_document_at_the_quote(serve, visit):
    page = visit(serve())
    expect(page.locator("#corpus")).to_contain_text("documents")
    page.keyboard.type(f"{REFUND}\n")
    expect(page.locator(".answer")).to_contain_text("30 days")
    for _ in ("fork", "replay", "citation"):
        page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator('.line[data-line="5"] mark')).to_have_text("Refunds are possible for **30 days**")
    expect(page.locator("#document")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".citation").last).to_be_focused()
    page.keyboard.press("/")
    expect(page.get_by_label("Question")).to_be_focused()


def test_a_refusal_shows_its_reason_and_the_nearest_passages(serve, visit):
    page = visit(serve())
    turn = ask(page, "Which bank handles the refunds?")
    expect(turn.locator(".badge")).to_contain_text("Refused: no")
    turn.locator(".citation").first.click()
    expect(page.locator("#source-title")).to_have_text("policies/refunds.md")
    expect(page.locator('[data-node="refuse"]')).to_contain_class("taken")


def test_the_graph_lights_up_as_a_turn_runs_and_again_on_replay(serve, visit, slow):
    page = visit(serve(**slow.settings))
    page.get_by_label("Question").fill(slow.question)
    page.keyboard.press("Enter")
    expect(lit(page)).to_have_text(["start", "retrieve", "plan"])
    slow.released.set()
    whole = ["start", "retrieve", "plan", "act", "observe", "answer", "end"]
    expect(lit(page)).to_have_count(len(whole))
    page.locator("#steps summary").nth(2).click()
    expect(page.locator("#steps [open] pre")).to_contain_text(f'gallery {{"query":"{slow.question}"}}')

    page.clock.install(time=0)
    page.clock.pause_at(3_600)
    page.get_by_role("button", name="Replay").click()
    for node in ("retrieve", "plan", "act", "observe", "plan", "answer"):
        expect(page.locator(".node.current")).to_have_text(node)
        page.clock.run_for(450)
    expect(lit(page)).to_have_count(len(whole))


def test_threads_survive_a_reload_and_are_forked_and_deleted(serve, visit):
    page = visit(serve())
    ask(page, "What is 6 * 7?"), ask(page, "What is 5 + 5?")
    page.reload()
    expect(page.locator(".answer")).to_contain_text(["42", "10"])
    page.get_by_role("button", name="Fork").first.click()
    expect(page.locator("#thread-list small")).to_contain_text(["1 turn · fork", "2 turns"])
    expect(page.locator("article")).to_have_count(1)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").first.click()
    expect(page.locator("#welcome")).to_be_visible()
    page.locator("#thread-list a", has_text="2 turns").click()
    expect(page.locator("article")).to_have_count(2)
    expect(page.locator("#thread-list li")).to_have_count(1)


def test_markup_in_a_document_a_name_or_a_question_stays_text(serve, visit):
    sentence = "The kettle boils in <b>four</b> minutes <img src=x onerror=alert(1)>."
    page = visit(serve({"<i>.txt": f"🫖🫖 <script>alert(2)</script>\n\n{sentence}\n"}))
    turn = ask(page, "How many minutes does the <u>kettle</u> boil in?")
    turn.locator(".citation").first.click()
    expect(page.locator("mark").last).to_have_text(sentence)
    expect(page.locator("#document")).to_contain_text("<script>alert(2)</script>")
    expect(page.locator("#thread-list")).to_contain_text("<u>kettle</u>")
    assert page.locator("body :is(script, i, u, img[onerror]), #document b, .answer b").count() == 0


def test_a_pdf_opens_at_its_page_and_a_changed_file_says_so(serve, visit, tmp_path):
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(pdf := io.BytesIO())
    for text in ("Tickets are sold on the pier.", "The ferry leaves at seven in the morning.", "Dogs travel free."):
        canvas.drawString(60, 500, text)
        canvas.showPage()
    canvas.save()
    page = visit(serve({"ferry.pdf": pdf.getvalue(), "other.md": "Kettles boil."}))
    citation = ask(page, "When does the ferry leave?").locator(".citation")
    citation.click()
    expect(page.locator("#source-place")).to_have_text("page 2")
    expect(page.locator("#document")).to_have_text("The ferry leaves at seven in the morning.")
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#document")).to_have_text("Dogs travel free.")
    (tmp_path / "docs/ferry.pdf").unlink()
    citation.click()
    expect(page.locator("#source-note")).to_contain_text("Only the quote can be shown")


def test_an_outside_source_is_marked_and_linked(serve, visit):
    with stand_in_wiki() as wiki:
        page = visit(serve(**wiki.settings))
        ask(page, "Who painted the Night Watch?").get_by_role("button", name="not from your documents").click()
    expect(page.locator("#source-note a")).to_have_attribute("href", f"{wiki.base}/index.php?oldid=33")


def test_it_asks_for_a_token_until_one_is_right(serve, visit):
    page = visit(serve(api_tokens=TOKENS))
    for token, note in (("wrong", "until you close"), (TOKENS["ann"], "not accepted")):
        expect(page.locator("#sign-in-note")).to_contain_text(note)
        page.get_by_label("Token", exact=True).fill(token)
        page.keyboard.press("Enter")
    expect(page.locator("#corpus")).to_contain_text("ann")


def test_an_error_is_shown_and_the_question_is_not_lost(serve, visit):
    page = visit(serve(max_body_bytes=1024))
    page.get_by_label("Question").fill("why " * 300 + "not?")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("over 1024 bytes")
    expect(page.get_by_label("Question")).to_have_value("why " * 300 + "not?")


def test_a_narrow_dark_screen_shows_one_pane_at_a_time(serve, visit):
    page = visit(serve(), viewport={"width": 340, "height": 700}, color_scheme="dark")
    turn = ask(page, REFUND)
    expect(page.locator("#proof")).to_be_hidden()
    turn.locator(".citation").first.click()
    expect(page.locator("mark").first).to_be_in_viewport()
    expect(turn).to_be_hidden()
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, background.removeprefix("rgb(").rstrip(")").split(","))) < 60
    page.get_by_role("navigation", name="Views").get_by_text("Ask").click()
    expect(turn).to_be_visible()
