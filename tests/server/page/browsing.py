"""What the tests of the page share: a corpus, and the user's gestures."""

import json
import re

from tests.server.documents import pdf_of, word_file, workbook

try:
    from playwright.sync_api import expect
except ImportError:
    expect = None  # `browser` skips the tests
else:
    expect.set_options(timeout=60_000)

WIDE, NARROW = {"width": 1360, "height": 820}, {"width": 390, "height": 760}
LONG_NAME = f"rules/{'terms-and-conditions-' * 9}of-carriage.md"
FERRY = "When does the ferry leave in the morning?"
DOGS = "How much does a ticket for a dog cost?"
FARE = "What is the fare to Orrin?"
SUM, OTHER_SUM = "What is 6 * 7?", "What is 5 + 5?"
FILES = {
    "ferry.pdf": lambda: pdf_of(
        "Tickets are sold on the pier.",
        "The ferry leaves at seven in the morning.",
        "Bicycles are stored on the lower deck, beside the engine room.",
    ),
    "fares.xlsx": lambda: workbook(
        [["Destination", "Fare"], *([f"Stop {n}", n] for n in range(2, 40)), ["Orrin", 14], ["Skerry", 19]]
    ),
    "rules/bicycles.docx": word_file,
    "rules/luggage.html": "<h1>Luggage</h1><p>Bags go <em>under</em> the seat.</p><ol><li>Label them</li></ol>",
    LONG_NAME: "# Terms\n\n## Dogs\n\nA ticket for a dog costs **four** pounds.\n\n- Keep it on a lead\n",
    "old.doc": "A format that is not read.",
}
COMMAND_OR_PATH = re.compile(r"quoth (?:index|threads|serve|doctor)|--\w|QUOTH_|path|max_")


def submit(page, question):
    page.get_by_label("Question", exact=True).fill(question)
    page.keyboard.press("Enter")


def ask(page, question):
    """Returns the turn, once it is answered."""
    before = page.locator(".reply footer").count()
    submit(page, question)
    expect(page.locator(".reply footer")).to_have_count(before + 1)
    return page.locator("article").nth(before)


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def thread_link(page, words):
    return page.locator("#thread-list a", has_text=words)


def put_turn(client, thread_id, question):
    return client.post("/ask", json={"question": question, "thread_id": thread_id}).json()


def rewrite_records(graph, changes_by_turn):
    """Gives stored replies other outcomes, so that no test of their looks rests on a model's confidence."""
    database = graph.app.storage.database
    for turn, record in database.execute("SELECT turn, record FROM quoth_turns"):
        changed = json.dumps(json.loads(record) | changes_by_turn.get(turn, {}))
        database.execute("UPDATE quoth_turns SET record = ? WHERE turn = ?", [changed, turn])
