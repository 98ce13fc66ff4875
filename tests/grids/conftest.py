"""Real graphs over a copy of the example leases."""

import shutil
from contextlib import ExitStack

import pytest

from quoth.app import App
from quoth.graph.compiled import compile_app
from quoth.settings import Settings
from tests.conftest import ROOT


@pytest.fixture
def leases(tmp_path):
    return shutil.copytree(ROOT / "examples" / "leases", tmp_path / "leases")


@pytest.fixture
def start(sample_graph, leases, tmp_path):
    """Each call is like a restart: a new graph over the same home."""
    with ExitStack() as stack:

        def start(**given):
            parts = {name: given.pop(name) for name in ("model", "nodes") if name in given}
            settings = Settings(**{"corpus": leases, "home": tmp_path / "home", **given})
            return compile_app(stack.enter_context(App(settings, encoders=sample_graph.app.encoders, **parts)))

        yield start
