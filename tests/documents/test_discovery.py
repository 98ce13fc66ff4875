import json
import os
import sys

import pytest

from quoth.documents.files import discovery
from quoth.documents.files.discovery import Folder
from quoth.errors import QuothError


@pytest.fixture
def corpus(tmp_path):
    return tmp_path / "corpus"


def write(root, *names, text="Text."):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def folder(corpus, **patterns):
    return Folder(corpus, corpus / "home", **patterns)


def test_skips_by_design_are_listed_but_are_not_problems(corpus):
    unwanted = [".env", "id_rsa", "site.PEM", "~$plan.docx", "logo.png", "uv.lock"]
    write(corpus, "Größe 表.MD", "old.doc", ".git/config", "home/threads", "env/pyvenv.cfg", *unwanted)
    listing = folder(corpus).scan()
    assert list(listing.files) == ["Größe 表.MD"]
    assert set(listing.skipped) == {"old.doc", ".git/", "home/", "env/", *unwanted}
    assert listing.problems == {"old.doc": "The .doc format is not read. Save it as DOCX."}


def test_ignore_files_nest_as_in_git(corpus):
    write(corpus, "a.log", "build/x.md", "sub/keep.log", "sub/b.log", "sub/top.md", "top.md", "draft.md")
    write(corpus, ".gitignore", text="\ufeff*.log\r\nbuild/\r\n/top.md\r\n!\r\n")
    write(corpus, "sub/.gitignore", text="!keep.log")
    write(corpus, ".quothignore", text="draft.md\n!/a.log")
    listing = folder(corpus).scan()
    assert set(listing.files) == {"a.log", "sub/keep.log", "sub/top.md"}
    assert listing.skipped["build/"] == "It is listed in .gitignore."


def test_a_repeated_scan_notices_edits(corpus):
    write(corpus, "sub/a.md", "sub/b.md")
    write(corpus, ".gitignore", text="a.md")
    watched = folder(corpus)
    assert list(watched.scan().files) == ["sub/b.md"]
    write(corpus, ".gitignore", text="b.md")
    write(corpus, "sub/a.md", text="Longer text.")
    assert {source: stat.size for source, stat in watched.scan().files.items()} == {"sub/a.md": 12}


def test_include_and_exclude(corpus):
    write(corpus, "a.md", "b.txt", "sub/C.MD", "old/d.md", "cafe\u0301.md")
    assert set(folder(corpus, include=["*.md"], exclude=["./old", "café.md"]).scan().files) == {"a.md", "sub/C.MD"}


def test_no_link_is_followed(corpus, tmp_path):
    write(tmp_path, "outside.md", "corpus/a.md", "corpus/.env")
    for name, target in {
        "out.md": "../outside.md",
        "loop": ".",
        "self": "self",
        "b.md": "a.md",
        "c.md": ".env",
    }.items():
        (corpus / name).symlink_to(target)
    os.mkfifo(corpus / "pipe")
    listing = folder(corpus).scan()
    assert list(listing.files) == ["a.md"]
    assert set(listing.problems) == {"out.md", "self", "c.md"}


def test_a_single_file_and_a_missing_corpus(corpus):
    write(corpus, "a.md", "b.md")
    assert list(folder(corpus / "a.md").scan().files) == ["a.md"]
    with pytest.raises(QuothError, match="does not exist"):
        folder(corpus / "gone").scan()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8_still_gives_a_valid_source(corpus):
    write(corpus, os.fsdecode(b"caf\xe9.md"))
    assert json.dumps(list(folder(corpus).scan().files), ensure_ascii=False).encode() == rb'["caf\\xe9.md"]'


def test_a_windows_junction_is_a_link(tmp_path, monkeypatch):
    """Windows lists a junction as a folder, and tells it apart only by a tag."""
    (tmp_path / "corpus/shared").mkdir(parents=True)
    (tmp_path / "corpus/shared/secret.md").write_text("Not ours.")
    folder = Folder(tmp_path / "corpus", tmp_path / "home")
    assert list(folder.scan().files) == ["shared/secret.md"]
    monkeypatch.setattr(discovery, "_is_junction", lambda entry: entry.name == "shared")
    monkeypatch.setattr(discovery.os.path, "realpath", lambda path, **options: str(tmp_path / "elsewhere"))
    listing = folder.scan()
    assert not listing.files and "leads out of the corpus" in listing.problems["shared/"]
