"""A folder that is watched is not scanned, and still no change is missed."""

import os
import sys
from contextlib import closing

import pytest

from quoth.documents.files.discovery import Folder
from quoth.index import watching
from quoth.settings import load_settings

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux folders are watched")


def edit_keeping_size_and_time(root):
    before = (root / "a.md").stat()
    (root / "a.md").write_text("two")
    os.utime(root / "a.md", ns=(before.st_atime_ns, before.st_mtime_ns))


def edit_through_a_link_outside(root):
    (root.parent / "link").hardlink_to(root / "a.md")
    (root.parent / "link").write_text("longer")


def swap_a_folder_further_up(root):
    root.parent.rename(root.parent.with_name("old"))
    root.mkdir(parents=True)
    (root / "other.md").write_text("new")


CHANGES = [
    edit_keeping_size_and_time,
    edit_through_a_link_outside,
    swap_a_folder_further_up,
    lambda root: (root / "empty" / "new.md").write_text("new"),
    lambda root: (root / "sub" / "b.md").unlink(),
    lambda root: (root / "sub").rename(root / "moved"),
    lambda root: (root / ".quothignore").write_text("sub/"),
    lambda root: (root.parent / "rules").write_text("a.md"),
]


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setattr(watching, "WORTH_WATCHING", 1)
    root = tmp_path / "top" / "docs"
    for folder in ("empty", "sub"):
        (root / folder).mkdir(parents=True)
    for name in ("a.md", "sub/b.md", "../rules"):
        (root / name).write_text("one")
    (root / ".gitignore").symlink_to(root.parent / "rules")
    return root


def counted(root):
    scans = []
    return scans, closing(watching.WatchedFolder(lambda: scans.append(1) or Folder(root, root / "home").scan()))


@pytest.mark.parametrize("change", CHANGES)
def test_every_kind_of_change_ends_the_rest(root, change, monkeypatch):
    monkeypatch.setattr(watching, "_local_devices", lambda _: {root.stat().st_dev})  # tests may run on an overlay
    scans, watched = counted(root)
    with watched as folder:
        for _ in range(9):
            folder.scan()
        assert len(scans) == 3
        change(root)
        assert folder.scan() == Folder(root, root / "home").scan()
        assert len(scans) == 4


def test_a_disk_that_other_machines_may_write_to_is_always_scanned(root, monkeypatch):
    monkeypatch.setattr(watching, "_LOCAL_DISKS", set())
    scans, watched = counted(root)
    with watched as folder:
        for _ in range(9):
            folder.scan()
    assert len(scans) == 9


def test_only_local_disks_count():
    mounts = b"1 0 8:1 / / rw shared:1 - ext4 /dev/sda1 rw\n2 1 0:52 / /mnt/a\\040b rw - nfs4 host:/ rw\n"
    assert watching._local_devices(mounts) == {os.makedev(8, 1)}


def test_an_index_of_several_watched_folders_follows_an_edit(root, open_index, monkeypatch):
    monkeypatch.setattr(watching, "_local_devices", lambda _: {root.stat().st_dev})
    monkeypatch.setattr("quoth.index.freshness.SETTLING_NS", 0)
    index = open_index(load_settings(corpus=[root / "sub", root / "empty"], home=root / "home"))
    for _ in range(4):
        index.refresh()
    assert index._upkeep._folder._watch
    (root / "empty" / "new.md").write_text("Kettles boil.")
    assert index.refresh().added == ["empty/new.md"]
