"""Asking in the page, and what can be done with a reply."""

import json
import threading

from tests.planners.chat.scripts import choose, scripted
from tests.server.page.browsing import COMMAND_OR_PATH, DOGS, FERRY, OTHER_SUM, SUM, ask, expect, press, submit
from tests.server.serving import REFUND, TOKENS
from tests.server.stand_in_wiki import stand_in_wiki


def lit(page):
    return page.locator(".node.taken")


def test_every_suggestion_is_answered_and_leaves_no_thread(serve, visit):
    client = serve()
    questions = client.get("/suggestions").json()
    assert len(questions) >= 3
    page = visit(client, suggestions=True)
    suggestions = page.locator("#suggestions button")
    expect(suggestions).to_have_text(questions)
    assert client.get("/threads").json() == []
    for question in questions[1:]:
        assert client.post("/ask", json={"question": question}).json()["status"] == "answered"
    suggestions.first.click()
    expect(page.locator(".reply.sure")).to_be_visible()


def test_by_keyboard_a_citation_opens_its_document_at_the_quote(serve, visit):
    page = visit(serve())
    expect(page.locator("#corpus")).to_contain_text("documents")
    page.keyboard.type(f"{REFUND}\n")
    expect(page.locator("#document mark").first).to_be_visible()
    for _ in ("fork", "replay", "copy", "wrong", "right", "citation"):
        page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#document")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".citation").last).to_be_focused()
    page.keyboard.press("/")
    expect(page.get_by_label("Question", exact=True)).to_be_focused()


def test_a_reply_is_copied_marked_and_exported(serve, visit, harbour):
    page = visit(serve(**harbour), permissions=["clipboard-read", "clipboard-write"])
    answer = ask(page, FERRY)
    press(answer, "Copy")
    expect(page.locator("#toast")).to_contain_text("Copied")
    copied = page.evaluate("navigator.clipboard.readText()").splitlines()
    assert {"The ferry leaves at seven in the morning. [1]", "[1] ferry.pdf, page 2"} <= set(copied)
    press(answer, "Right")
    expect(answer.get_by_role("button", name="Right")).to_have_attribute("aria-pressed", "true")
    expect(answer.get_by_role("button", name="Right")).to_be_focused()

    page.get_by_label("Strictness").select_option("1")
    refusal = ask(page, "Which vet issues the health certificate for a dog?")
    expect(refusal.locator(".badge")).to_have_text("No answer found")
    nearest = refusal.locator(".reference", has_text="costs four pounds")  # with no markup
    press(nearest, "This was the answer")
    expect(nearest.locator(".pick")).to_have_attribute("aria-pressed", "true")
    page.reload()
    expect(page.locator('#turns [aria-pressed="true"]')).to_have_text(["Right", "This was the answer", "Wrong"])

    def downloaded(name):
        with page.expect_download() as download:
            press(page, name)
        return download.value.path().read_text()

    right, missed = map(json.loads, downloaded("Download my marks").splitlines())
    assert (right["sources"], missed["history"], missed["kind"]) == (["ferry.pdf"], [FERRY], "marked wrong")
    assert f"## 1. {FERRY}" in downloaded("Download this thread")


def test_the_library_lists_filters_and_opens_and_limits_a_question(serve, visit, harbour):
    client = serve(**harbour)
    page = visit(client)
    press(page, "Library")
    expect(page.locator("#documents .file")).to_have_count(5)
    page.locator("#skipped summary").click()
    expect(page.locator("#skipped li")).to_contain_text(["Save it as DOCX"])
    page.get_by_label("Filter documents").fill("RULES lug")
    expect(page.locator("#documents li")).to_have_text(["rules1", "luggage.html"])
    page.get_by_label("Ask only rules", exact=True).check()
    page.get_by_label("Length").select_option("brief")
    page.get_by_label("Strictness").select_option("0.25")
    expect(ask(page, DOGS)).to_contain_text("four pounds")
    expect(ask(page, FERRY)).not_to_contain_text("seven")
    (thread,) = client.get("/threads").json()
    choices = client.get(f"/threads/{thread['thread_id']}/replay").json()[0]["choices"]
    assert (choices["files"], choices["length"], choices["strictness"]) == (["rules"], "brief", 0.25)
    press(page, "Stop limiting to rules")
    expect(page.get_by_label("Ask only rules", exact=True)).not_to_be_checked()


def test_the_library_follows_the_folder_and_shows_progress(serve, visit, tmp_path, monkeypatch):
    page = visit(serve({f"note {number}.md": "Kettles boil." for number in range(14)}))
    press(page, "Library")
    expect(page.locator("#documents button")).to_have_count(14)
    (tmp_path / "docs/new.md").write_text("Pots brew.")
    monkeypatch.setattr("quoth.index.index.Index.progress", ("Embedding passages", 250, 1000))
    press(page, "Library")
    expect(page.locator("#indexing")).to_have_text("Indexing passages: 250 of 1,000")
    expect(page.locator("#corpus")).to_contain_text("15 documents")


def test_the_steps_are_folded_away_light_up_and_follow_the_open_citation(serve, visit, harbour, slow):
    page = visit(serve(**harbour, **slow.settings))
    first = ask(page, FERRY)
    expect(page.locator("#source")).to_be_visible()
    expect(page.locator("#graph")).to_be_hidden()
    submit(page, slow.question)
    press(page.locator(".waiting"), "Steps")
    expect(lit(page)).to_have_text(["start", "retrieve", "plan"])
    slow.released.set()
    expect(lit(page)).to_have_count(7)
    page.locator("#steps summary").nth(2).click()
    expect(page.locator("#steps [open] pre")).to_contain_text("gallery")

    page.clock.install(time=0)
    page.clock.pause_at(3_600)
    page.get_by_role("button", name="Replay").last.click()
    for node in ("retrieve", "plan", "act", "observe", "plan", "answer"):
        expect(page.locator(".node.current")).to_have_text(node)
        page.clock.run_for(450)
    first.locator(".citation").first.click()
    expect(page.locator("#path-turn")).to_have_text(FERRY)
    expect(lit(page)).to_have_text(["start", "retrieve", "plan", "answer", "end"])


def test_a_running_question_is_stopped(serve, visit, slow):
    page = visit(serve(**slow.settings))
    submit(page, slow.question)
    assert slow.entered.wait(60)
    press(page, "Stop")
    expect(page.locator(".unanswered")).to_contain_text("You stopped")
    slow.released.set()
    ask(page, SUM)
    expect(page.locator(".question")).to_have_text([SUM])


def test_nothing_typed_or_marked_is_lost_and_escape_closes_the_source_from_the_box(serve, visit, harbour):
    client = serve(**harbour, question_chars=50)
    page, held = visit(client), []
    box = page.get_by_label("Question", exact=True)
    first, second = ask(page, SUM), ask(page, FERRY)
    expect(page.locator("#source")).to_be_visible()
    submit(page, "why " * 20)
    expect(page.locator("#overlong")).to_contain_text("79 characters, and a question may have 50")
    page.keyboard.press("Escape")
    expect(page.locator("#proof")).to_be_hidden()
    expect(box).to_be_focused()
    page.reload()
    expect(box).to_have_value("why " * 20)
    expect(page.locator("article")).to_have_count(2)

    page.route("**/marks/1", lambda route: held.append(route), times=1)
    for turn, verdict in ((first, "Right"), (second, "Right"), (first, "Wrong"), (second, "Wrong"), (first, "Right")):
        press(turn, verdict)
    with page.expect_response(lambda reply: reply.url.endswith("/marks/2") and "wrong" in reply.request.post_data):
        held[0].continue_()
    expect(page.locator('#turns [aria-pressed="true"]')).to_have_text(["Right", "Wrong"])


def test_a_frozen_server_is_reported_and_stop_frees_the_page(serve, visit, monkeypatch):
    from quoth.server.access import Access  # it needs the extra that `serve` looks for

    frozen, entered, thawed = threading.Event(), threading.Event(), threading.Event()

    def freeze(access, token, admit=Access.admit):  # on the event loop, so nothing else is answered either
        if frozen.is_set():
            entered.set()
            thawed.wait(120)
        return admit(access, token)

    monkeypatch.setattr(Access, "admit", freeze)
    page = visit(serve())
    page.clock.install()
    page.reload()
    expect(page.locator("#corpus")).to_contain_text("documents")
    try:
        frozen.set()
        submit(page, SUM)
        assert entered.wait(60)
        for _ in ("a probe that was under way", "the next is sent", "and given up"):
            page.clock.fast_forward(11_000)
        expect(page.get_by_role("alert")).to_contain_text("not answering")
        press(page, "Stop")
        expect(page.locator(".unanswered")).to_contain_text("You stopped")
        submit(page, OTHER_SUM)
    finally:
        thawed.set()
    expect(page.locator(".answer").last).to_contain_text("10")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_chat_models_answer_is_cited_and_its_failure_names_no_command(serve, visit, harbour):
    model = scripted(choose("ferry leaves"), *[ConnectionError("down")] * 4)
    page = visit(serve(**harbour, model=model, consult="always"))
    turn = ask(page, FERRY)
    turn.get_by_role("button", name="Citation 1").click()
    expect(page.locator(".box")).to_be_visible()
    page.locator("#steps-summary").click()
    page.locator("#steps summary", has_text="plan").click()
    expect(page.locator("#steps [open]")).to_contain_text("Chat model")
    expect(ask(page, DOGS)).not_to_contain_text(COMMAND_OR_PATH)


def test_an_outside_source_is_marked_and_linked(serve, visit):
    with stand_in_wiki() as wiki:
        page = visit(serve(**wiki.settings))
        ask(page, "Who painted the Night Watch?").get_by_role("button", name="not from your documents").click()
    expect(page.locator("#source-note a")).to_have_attribute("href", f"{wiki.base}/index.php?oldid=33")


def test_it_asks_for_a_token_until_one_is_right_and_sends_it_for_pictures(serve, visit, harbour):
    page = visit(serve(api_tokens=TOKENS, **harbour))
    for token, note in (("wrong", "until you close"), (TOKENS["ann"], "not accepted")):
        expect(page.locator("#sign-in-note")).to_contain_text(note)
        page.get_by_label("Token", exact=True).fill(token)
        page.keyboard.press("Enter")
    expect(page.locator("#corpus")).to_contain_text("ann")
    ask(page, FERRY)
    expect(page.locator(".page img")).to_be_visible()


def test_a_reply_shows_its_limit_and_a_refusal_its_guess(serve, visit, harbour):
    page = visit(serve(**harbour))
    expect(ask(page, "What is on page 2 of ferry.pdf?").locator(".limit")).to_have_text("Only in ferry.pdf, page 2")
    page.get_by_label("Strictness").select_option("1")
    refusal = ask(page, "Is a dog expensive to bring, in any document?")
    expect(refusal.locator("h3").first).to_have_text("Best guess, which may not answer")
    expect(refusal.locator(".guess")).to_contain_text("costs four pounds")
    expect(refusal.locator(".limit")).to_have_count(0)
