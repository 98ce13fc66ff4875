"""The real graph, encoders and index over a small corpus. Only the chat model, or its server, is scripted."""

from contextlib import ExitStack, closing

import pytest

from quoth.app import App
from quoth.graph.compiled import compile_app
from quoth.index.index import Index
from quoth.models.encoders import Encoders
from quoth.settings import Settings
from tests.planners.chat.scripts import DOCUMENTS
from tests.planners.chat.stand_in import StandInOllama


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    corpus = tmp_path_factory.mktemp("shop")
    for name, text in DOCUMENTS.items():
        (corpus / name).write_text(text, encoding="utf-8")
    settings = Settings(corpus=corpus, home=tmp_path_factory.mktemp("index"))
    with closing(Encoders(settings)) as encoders, closing(Index(settings, encoders.embedder)) as index:
        yield corpus, encoders, index


@pytest.fixture
def graph_with(shop, tmp_path):
    """Builds a graph that consults its model always, unless told otherwise."""
    corpus, encoders, index = shop
    with ExitStack() as opened:

        def build(model=None, tools=(), **settings):
            named, given = (model, None) if isinstance(model, str) else (None, model)
            chosen = Settings(**{"corpus": corpus, "home": tmp_path, "model": named, "consult": "always", **settings})
            graph = compile_app(App(chosen, encoders=encoders, index=index, model=given, tools=tools))
            opened.callback(graph.close)
            return graph

        yield build


@pytest.fixture
def ollama():
    with StandInOllama() as server:
        yield server
