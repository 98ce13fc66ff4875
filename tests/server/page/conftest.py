"""Chromium, on the page of a real server."""

import shutil
from contextlib import closing

import pytest

from quoth.index.index import Index
from quoth.settings import Settings
from tests.server.page.browsing import FILES, WIDE

# The browser's own background traffic has no address to go to.
LOOPBACK_ONLY = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-quic", "--disable-gpu"]


@pytest.fixture(scope="package")
def browser():
    sync_playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").sync_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=LOOPBACK_ONLY)


@pytest.fixture(scope="package")
def harbour(encoders, tmp_path_factory):
    """The settings for a corpus with a document in each format, indexed once."""
    corpus = tmp_path_factory.mktemp("harbour")
    for name, content in FILES.items():
        (corpus / name).parent.mkdir(exist_ok=True)
        (corpus / name).write_bytes(content() if callable(content) else content.encode())
    with closing(Index(Settings(corpus=corpus, home=tmp_path_factory.mktemp("index")), encoders.embedder)) as index:
        yield {"corpus": corpus, "index": index}


@pytest.fixture
def visit(serve, browser):
    """Opens a server's page. No test may leave a script error, a blocked resource or a request to anywhere else."""
    faults, contexts = [], []

    def visit(client, suggestions=False, **options):
        context, url = browser.new_context(**{"viewport": WIDE, **options}), str(client.base_url)
        contexts.append(context)
        context.on("weberror", lambda raised: faults.append(raised.error))
        context.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        context.on("request", lambda sent: sent.url.removeprefix("blob:").startswith(url) or faults.append(sent.url))
        if not suggestions:  # each costs a question
            context.route("**/suggestions", lambda route: route.fulfill(json=[]))
        page = context.new_page()
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
