"""The real graph over the sample corpus. The index and the encoders are shared; each test has its own storage."""

import io
from contextlib import closing, nullcontext

import pytest

from quoth import Threads
from quoth.app import App
from quoth.cli.main import main
from quoth.graph.compiled import compile_app
from quoth.index.index import Index
from quoth.models.encoders import Encoders
from quoth.progress import silent
from quoth.settings import Settings

PARTS = ("store", "model", "tools", "nodes", "documents", "retriever", "reranker")


@pytest.fixture(scope="session")
def search_parts(sample_corpus, tmp_path_factory):
    settings = Settings(corpus=sample_corpus, home=tmp_path_factory.mktemp("index"))
    with closing(Encoders(settings, silent)) as encoders, closing(Index(settings, encoders.embedder, silent)) as index:
        yield encoders, index


@pytest.fixture
def make_graph(search_parts, sample_corpus, tmp_path, request):
    """Each call is like a restart: a new graph over the same home."""

    def make_graph(**given):
        checkpointer = given.pop("checkpointer", "home")
        parts = {name: given.pop(name) for name in PARTS if name in given}
        settings = Settings(**{"corpus": sample_corpus, "home": tmp_path / "home", **given})
        encoders, index = search_parts
        app = App(settings, encoders=encoders, index=None if "corpus" in given else index, **parts)
        request.addfinalizer(app.close)
        return compile_app(app, checkpointer)

    return make_graph


@pytest.fixture
def graph(make_graph, backend):
    """On each back end in turn."""
    return make_graph(**backend)


@pytest.fixture
def threads(graph):
    return Threads(graph)


@pytest.fixture
def quoth(graph, capsys, monkeypatch):
    """Runs a command on the test's graph, whose encoders are loaded already, and gives all that it printed."""
    monkeypatch.setattr("quoth.cli.session.open_graph", lambda *args, **kwargs: nullcontext(graph))

    def quoth(*arguments, typed=(), code=0):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        settings = graph.app.settings
        assert main([*arguments, "--home", str(settings.home), "--corpus", str(settings.corpus)]) == code
        return "".join(capsys.readouterr())

    return quoth
