"""A corpus to edit, and indexes of it on each back end."""

import uuid

import pytest

from quoth.index.index import Index
from quoth.models.encoders import Encoders
from quoth.settings import Settings
from tests.index.parts import Corpus, WordEmbedder


@pytest.fixture
def corpus(tmp_path):
    return Corpus(tmp_path / "docs")


@pytest.fixture
def local(corpus, tmp_path):
    return Settings(corpus=corpus.folder, home=tmp_path / "home")


@pytest.fixture
def shared(local, postgres_url, chroma_url):
    servers = {"postgres_url": postgres_url, "chroma_url": chroma_url, "corpus_name": uuid.uuid4().hex}
    return local.model_copy(update=servers)


@pytest.fixture(params=["local", "shared"])
def settings(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def open_index():
    opened = []

    def open_(settings, embedder=None, *, changes=None, **options):
        opened.append(Index(settings.model_copy(update=changes), embedder or WordEmbedder(), **options))
        return opened[-1]

    yield open_
    for index in opened:
        index.close()


@pytest.fixture
def index(settings, open_index):
    return open_index(settings)


@pytest.fixture(scope="session")
def real_embedder():
    encoders = Encoders(Settings())
    yield encoders.embedder
    encoders.close()
