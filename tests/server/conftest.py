"""Real graphs that share one set of loaded encoders."""

import threading
from contextlib import ExitStack, closing

import pytest
from langchain_core.tools import tool

from quoth.app import App
from quoth.graph.compiled import compile_app
from quoth.index.index import Index
from quoth.models.encoders import Encoders
from quoth.settings import Settings
from tests.server.serving import served


@pytest.fixture(scope="package")
def encoders():
    with closing(Encoders(Settings())) as encoders:
        yield encoders


@pytest.fixture(scope="package")
def sample_index(encoders, sample_corpus, tmp_path_factory):
    settings = Settings(corpus=sample_corpus, home=tmp_path_factory.mktemp("index"))
    with closing(Index(settings, encoders.embedder)) as index:
        yield index


@pytest.fixture
def make_graph(encoders, sample_index, sample_corpus, tmp_path):
    """Over the sample corpus, or over `files`, texts or bytes by name."""
    with ExitStack() as stack:

        def make_graph(files=None, checkpointer="home", **given):
            parts = {name: given.pop(name) for name in ("model", "tools", "index", "vectors") if name in given}
            for name, content in (files or {}).items():
                folder = given.setdefault("corpus", tmp_path / "docs")
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
            settings = Settings(**{"corpus": sample_corpus, "home": tmp_path / "home", **given})
            index = None if "corpus" in given else sample_index
            app = stack.enter_context(App(settings, encoders=encoders, **{"index": index, **parts}))
            return compile_app(app, checkpointer)

        yield make_graph


@pytest.fixture
def serve(make_graph):
    """Takes what `make_graph` does, and gives a client of the running server."""
    pytest.importorskip("fastapi", reason="the 'serve' extra is not installed")
    with ExitStack() as stack:
        yield lambda *args, **given: stack.enter_context(served(make_graph(*args, **given)))


class SlowLookup:
    """A tool that holds a turn in `act` until the test lets it go."""

    question = "Who painted the Night Watch?"

    def __init__(self):
        self.entered, self.released = threading.Event(), threading.Event()

        @tool
        def gallery(query: str) -> str:
            """Look up a painting."""
            self.entered.set()
            self.released.wait(120)
            return "Rembrandt painted the Night Watch in 1642."

        gallery.metadata = {"read_only": True, "lookup": True}
        self.settings = {"tools": [gallery], "tool_timeout": 120}


@pytest.fixture
def slow(serve):  # after `serve`, so that it lets go before the server waits for its turns
    lookup = SlowLookup()
    yield lookup
    lookup.released.set()
