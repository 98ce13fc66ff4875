"""Threads in the page, and what happens to a question when things go wrong around it."""

from tests.server.page.browsing import (
    COMMAND_OR_PATH,
    OTHER_SUM,
    SUM,
    ask,
    expect,
    press,
    put_turn,
    submit,
    thread_link,
)
from tests.server.serving import served


def test_a_fork_is_made_once_and_told_apart_and_the_dialog_names_what_is_deleted(serve, visit):
    client = serve()
    page = visit(client)
    ask(page, SUM), ask(page, OTHER_SUM)
    page.reload()
    expect(page.locator(".answer")).to_contain_text(["42", "10"])
    page.get_by_role("button", name="Fork").first.dblclick(delay=60)
    expect(page.locator("#thread-origin")).to_contain_text("up to question 1")
    expect(page.locator("#thread-list a")).to_contain_text([f"Fork{SUM}1 question", f"{SUM}2 questions"])
    assert len(client.get("/threads").json()) == 2
    press(page, f"Delete the fork {SUM}")
    expect(page.get_by_role("dialog", name="Delete this fork?")).to_contain_text(SUM)
    press(page, "Delete")
    expect(page.locator("#welcome")).to_be_visible()
    assert [thread["turns"] for thread in client.get("/threads").json()] == [2]

    client.delete(f"/threads/{client.get('/threads').json()[0]['thread_id']}")
    page.go_back()
    expect(page.locator("#thread-note")).to_contain_text("has been deleted")
    expect(page.locator("#conversation")).not_to_contain_text(COMMAND_OR_PATH)


def test_threads_past_the_hundredth_are_paged_to_and_found(make_graph, serve, visit):
    client = serve()
    put_turn(client, "oldest", SUM)
    transcripts = make_graph().app.storage.transcripts
    corpus = client.get("/threads").json()[0]["corpus"]
    for number in range(110):
        checkpoint = {"channel_values": {"question": f"Filler {number}"}, "ts": "2999-01-01T00:00:00+00:00"}
        transcripts.note(("local", f"t{number}"), corpus, checkpoint)
    page = visit(client)
    for shown in (50, 100):
        expect(page.locator("#thread-list a")).to_have_count(shown)
        press(page, "Show older threads")
    expect(page.locator("#thread-list a").nth(110)).to_contain_text(SUM)
    page.get_by_label("Search threads").fill("6 * 7")
    expect(page.locator("#thread-list a")).to_have_count(1)


def test_a_thread_chosen_while_the_server_was_away_opens_when_it_is_back(make_graph, visit):
    graph = make_graph()
    with served(graph) as client:
        put_turn(client, "one", SUM), put_turn(client, "two", OTHER_SUM)
        page = visit(client)
        thread_link(page, SUM).click()
        expect(page.locator(".answer")).to_contain_text("42")
    thread_link(page, OTHER_SUM).click()
    expect(page.get_by_role("alert")).to_contain_text("not answering")
    expect(page.get_by_role("alert")).not_to_contain_text(COMMAND_OR_PATH)
    with served(graph, client.base_url.port):
        thread_link(page, OTHER_SUM).click()
        expect(page.locator(".question")).to_have_text([OTHER_SUM])
        expect(page.get_by_role("alert")).to_be_hidden()
        ask(page, "What is 1 + 2?")
        expect(page.locator('#thread-list [aria-current="true"]')).to_contain_text(f"{OTHER_SUM}2 questions")


def test_an_answer_arrives_after_a_visit_to_another_thread_or_a_reload(serve, visit, slow):
    client = serve(**slow.settings)
    put_turn(client, "other", SUM)
    page = visit(client)

    def visit_another():
        thread_link(page, SUM).click()
        expect(page.locator(".answer")).to_contain_text("42")
        thread_link(page, "No answer yet").click()

    for interruption in (visit_another, page.reload):
        slow.entered.clear(), slow.released.clear()
        press(page, "New thread")
        submit(page, slow.question)
        assert slow.entered.wait(60)
        interruption()
        expect(page.locator("article:has(.waiting) .question")).to_have_text(slow.question)
        slow.released.set()
        expect(page.locator(".answer")).to_contain_text("Rembrandt")
        expect(page.locator("article")).to_have_count(1)


def test_an_interrupted_first_question_is_named_and_can_be_asked_again(make_graph, serve, visit):
    make_graph().invoke({"question": SUM}, {"configurable": {"thread_id": "t"}}, interrupt_before=["act"])
    page = visit(serve())
    thread_link(page, f"{SUM}No answer yet").click()
    press(page, "Ask again")
    expect(page.locator(".answer")).to_contain_text("42")
    expect(page.locator("article")).to_have_count(1)


def test_a_turn_from_a_second_tab_shows_in_the_first(serve, visit):
    page = visit(serve())
    ask(page, SUM)
    second = page.context.new_page()
    second.goto(page.url)
    expect(second.locator(".answer")).to_have_count(1)
    ask(second, OTHER_SUM)
    expect(page.locator(".answer")).to_contain_text(["42", "10"])


def test_a_failed_question_is_kept_beside_the_one_being_typed(serve, visit):
    page, held = visit(serve(max_body_bytes=1024)), []
    box = page.get_by_label("Question", exact=True)
    page.route("**/ask", lambda route: held.append(route), times=1)
    submit(page, SUM)
    box.fill("And the next")
    expect(page.locator(".waiting")).to_be_visible()
    held[0].abort()
    expect(page.locator("article:has(.unanswered) .question")).to_have_text(SUM)
    expect(box).to_have_value("And the next")
    press(page, "Ask again")
    expect(page.locator(".answer")).to_contain_text("42")
    submit(page, "why " * 300)
    expect(page.locator(".unanswered")).to_contain_text("too long")
    expect(box).to_have_value(("why " * 300).strip())
