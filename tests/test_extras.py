"""The command for a missing extra works with no clone, and stays out of what is stored or sent."""

import os
import re
import shlex
import subprocess
import sys
import tomllib
from importlib.metadata import PathDistribution

import pytest

from quoth.cli.main import main
from quoth.documents.formats import scans
from quoth.documents.limits import UnreadableForNow
from quoth.extras import how_to_install
from tests.conftest import ROOT

METADATA = """Name: quoth
Requires-Dist: numpy<3,>=2
Requires-Dist: psycopg[binary]<4,>=3.2; extra == "postgres"
Requires-Dist: psycopg-pool<4,>=3.3; extra == "postgres"
Requires-Dist: rapidocr<4,>=3.10; extra == "ocr"
"""
EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]


@pytest.fixture
def installed_by(tmp_path, monkeypatch):
    """Make the records of these installers the only ones of quoth. None stands for what a build left in a clone."""

    def install(*installers):
        folders = [tmp_path / f"{at}.dist-info" for at in range(len(installers))]
        for folder, installer in zip(folders, installers, strict=True):
            folder.mkdir()
            (folder / "METADATA").write_text(METADATA)
            if installer:
                (folder / "INSTALLER").write_text(f"{installer}\n")
        monkeypatch.setattr("importlib.metadata.distributions", lambda name: map(PathDistribution, folders))

    return install


def command_for(extra):
    return how_to_install(extra).partition(": ")[2]


@pytest.mark.parametrize("extra", ["serve", "mcp", "ocr", "openai", "postgres"])
def test_the_command_names_what_the_extra_requires_and_never_quoth(extra):
    def parts(requirement):  # the metadata has the bounds in another order
        return sorted(re.split(r",|(?<=[\w\]])(?=[<>=])", requirement))

    named = re.findall(r'"([^"]+)"', command_for(extra).rpartition(" install ")[2])
    assert sorted(map(parts, named)) == sorted(map(parts, EXTRAS[extra]))


@pytest.mark.skipif(os.name == "nt", reason="needs sh")
def test_a_shell_runs_this_python_with_each_requirement_whole(installed_by, tmp_path, monkeypatch):
    python = tmp_path / "Ann's $HOME (2)"
    python.write_text('#!/bin/sh\nprintf "%s\\n" "$@"')
    python.chmod(0o755)
    installed_by("pip")
    monkeypatch.setattr("sys.executable", str(python))
    monkeypatch.setattr("quoth.extras.find_spec", lambda name: True)
    given = subprocess.check_output(command_for("postgres"), shell=True, text=True, cwd=tmp_path)
    assert given.splitlines() == ["-m", "pip", "install", "psycopg[binary]<4,>=3.2", "psycopg-pool<4,>=3.3"]


@pytest.mark.parametrize(
    ("installers", "has_pip", "start"),
    [
        (["pip"], True, r'C:\"Program Files"\env\python.exe -m pip install'),
        (["pip"], False, r'pip --python C:\"Program Files"\env\python.exe install'),
        (["uv"], False, r'uv pip install --python C:\"Program Files"\env\python.exe'),
        ([None, "uv"], False, r'uv pip install --python C:\"Program Files"\env\python.exe'),
    ],
)
def test_the_command_suits_the_installer_and_windows(installed_by, monkeypatch, installers, has_pip, start):
    installed_by(*installers)
    with monkeypatch.context() as patch:
        patch.setattr("quoth.extras.find_spec", lambda name: has_pip)
        patch.setattr("sys.platform", "win32")
        patch.setattr("sys.executable", r"C:\Program Files\env\python.exe")
        command = command_for("ocr")
    assert command == f'{start} "rapidocr<4,>=3.10"'


@pytest.mark.parametrize("installers", [[], ["pip"]], ids=["never installed", "installed before the extra was added"])
def test_source_that_has_no_record_of_the_extra_is_installed_from_its_folder(installed_by, installers):
    installed_by(*installers)
    assert "source folder" in how_to_install("mcp")
    assert shlex.split(command_for("mcp"))[-2:] == ["install", ".[mcp]"]


def test_a_skipped_scan_points_to_the_doctor_who_gives_the_command(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("quoth.documents.files.kinds.ocr_installed", lambda: False)
    (docs := tmp_path / "docs").mkdir()
    (docs / "a.md").write_text("The rent is due on Monday.")
    (docs / "b.png").write_bytes(b"")
    where = ["--corpus", str(docs), "--home", str(tmp_path / "home")]
    assert main(["index", "--json", *where]) == 0
    report = capsys.readouterr().out
    assert "quoth doctor" in report and sys.executable not in report
    assert main(["doctor", *where]) == 0
    assert how_to_install("ocr") in capsys.readouterr().out


def test_only_the_doctor_tells_the_cause_of_an_incomplete_extra(sample_corpus, tmp_path, monkeypatch, capsys):
    (tmp_path / "rapidocr.py").write_text("")  # the ImportError then has this file's path
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, "rapidocr", None)  # so that what was there is put back
    monkeypatch.delitem(sys.modules, "rapidocr")
    monkeypatch.setattr("quoth.documents.files.kinds.ocr_installed", lambda: True)
    with pytest.raises(UnreadableForNow, match="quoth doctor") as stored:
        scans._engine.__wrapped__()
    assert str(tmp_path) not in str(stored.value)
    assert main(["doctor", "--corpus", str(sample_corpus), "--home", str(tmp_path / "home")]) == 2
    [line] = [line for line in capsys.readouterr().out.splitlines() if line.startswith("FAIL")]
    assert str(tmp_path / "rapidocr.py") in line and line.endswith(how_to_install("ocr"))
