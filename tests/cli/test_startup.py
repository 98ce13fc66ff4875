"""A package whose `__init__` is put off behaves as it would have."""

import importlib
import sys

import pytest

from quoth.cli.startup import defer_packages


@pytest.fixture
def package(tmp_path, monkeypatch):
    (folder := tmp_path / "outer" / "heavy").mkdir(parents=True)
    (folder.parent / "__init__.py").write_text("")
    (folder / "__init__.py").write_text("from outer.heavy.client import CLIENT\nfrom outer.heavy.small import SMALL\n")
    (folder / "client.py").write_text("CLIENT = 1\n")
    (folder / "small.py").write_text("SMALL = 2\n")
    monkeypatch.syspath_prepend(tmp_path)
    defer_packages("outer.heavy")
    yield importlib.import_module("outer").heavy
    for name in [name for name in sys.modules if name.partition(".")[0] == "outer"]:
        del sys.modules[name]


def test_one_module_is_imported_without_the_others(package):
    assert importlib.import_module("outer.heavy.small").SMALL == 2
    assert "outer.heavy.client" not in sys.modules


def test_its_own_names_are_there_when_they_are_wanted(package):
    assert (package.CLIENT, package.SMALL) == (1, 2)
    assert not hasattr(package, "OTHER")


def test_a_package_that_a_later_version_lacks_is_passed_over(package):
    defer_packages("outer.gone")
    assert "outer.gone" not in sys.modules
