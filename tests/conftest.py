"""Every test runs apart from the user's own settings, home and working directory."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

pytest_plugins = ["tests.services", "tests.threads.fixtures", "tests.planners.chat.fixtures"]

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def apart_from_the_user(tmp_path_factory, monkeypatch):
    scratch = tmp_path_factory.mktemp("user")
    for name in list(os.environ):
        if name.startswith(("QUOTH_", "OTEL_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(scratch / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(scratch / "data"))
    monkeypatch.chdir(scratch)


@pytest.fixture(scope="session")
def sample_corpus():
    return ROOT / "corpus"


@pytest.fixture(scope="session")
def sample_graph(sample_corpus, tmp_path_factory):
    """The real graph over the sample corpus. Shared, so each test picks its own thread ids."""
    from quoth import build_graph

    graph = build_graph(corpus=sample_corpus, home=tmp_path_factory.mktemp("home"))
    yield graph
    graph.close()
