"""Skipping the scan of a large folder while Linux vouches that nothing in it has changed.

The kernel queues an event before the write returns, so an empty queue is as good as a scan. That holds only for
local disks. Anywhere else, and at any doubt, every question scans.
"""

import ctypes
import os
import select
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from quoth.documents.files.discovery import Listing
from quoth.forking import is_forked, refuse_if_forked

WORTH_WATCHING = 1_000  # files; fewer are scanned in a few milliseconds
_RETRY_SECONDS = 600  # after watching proved impossible, which costs as much as a scan to find out
_LOCAL_DISKS = {"ext2", "ext3", "ext4", "xfs", "btrfs", "f2fs", "zfs", "tmpfs"}
_ANY_CHANGE = 0xFCE  # every inotify event but opening, reading, and closing after reading
_MOUNTS = Path("/proc/self/mountinfo")
_MOST_WATCHES = Path("/proc/sys/fs/inotify/max_user_watches")


class WatchedFolder:
    """Gives the last listing again for as long as it is sure to be true."""

    def __init__(self, scan: Callable[[], Listing]) -> None:
        self._scan = scan
        self._guard = threading.Lock()
        self._listing = Listing()
        self._at_rest = False  # the last two scans agreed; a folder that keeps changing is not worth watching
        self._next_try = 0.0
        self._watch: _Watch | None = None

    def scan(self) -> Listing:
        """The corpus as it is now. The caller must not change the listing."""
        refuse_if_forked()
        with self._guard:
            if self._watch and self._watch.is_quiet():
                return self._listing
            before, watch = self._listing, None
            at_rest = self._at_rest and not self._watch and time.monotonic() >= self._next_try
            self._stop()
            if at_rest and len(before.files) >= WORTH_WATCHING and sys.platform == "linux":
                try:
                    watch = _Watch(before)  # ahead of the scan, or a change between the two would be missed
                except OSError:
                    self._next_try = time.monotonic() + _RETRY_SECONDS
            try:
                self._listing = self._scan()
                self._at_rest = self._listing == before
                if self._at_rest:
                    self._watch, watch = watch, None
            finally:
                if watch:
                    watch.close()
            return self._listing

    def close(self) -> None:
        """Stop watching the folder."""
        if not is_forked():
            with self._guard:
                self._stop()

    def _stop(self) -> None:
        if self._watch:
            self._watch.close()
            self._watch = None


class _Watch:
    """An inotify watch on all that a listing depends on. Raises `OSError` where that would not be certain."""

    def __init__(self, listing: Listing) -> None:
        self._folders = listing.looked_at
        self._mounts, self._identities = _MOUNTS.read_bytes(), _identities(self._folders)
        # Each file has a watch of its own, since its folder's would miss a write through a hard link elsewhere.
        paths = [*self._folders, *(file.path for file in listing.files.values())]
        if not self._folders or 4 * len(paths) > int(_MOST_WATCHES.read_text()):  # editors need watches too
            raise OSError("too many files")
        local = _local_devices(self._mounts)
        if any(device not in local for device, _ in _identities(paths)):
            raise OSError("another machine may write here")
        libc = ctypes.CDLL(None)
        if (descriptor := libc.inotify_init1(os.O_CLOEXEC)) < 0:
            raise OSError("no inotify")
        self._queue = os.fdopen(descriptor, "rb", buffering=0)
        if any(libc.inotify_add_watch(descriptor, os.fsencode(path), _ANY_CHANGE) < 0 for path in paths):
            self.close()
            raise OSError("a file cannot be watched")

    def is_quiet(self) -> bool:
        """Whether nothing was written, and no mount or move further up has put other folders in these places."""
        events = select.poll()
        events.register(self._queue, select.POLLIN)
        with suppress(OSError):
            return not events.poll(0) and (self._mounts, self._identities) == (
                _MOUNTS.read_bytes(),
                _identities(self._folders),
            )
        return False

    def close(self) -> None:
        self._queue.close()


def _identities(paths: Sequence[str]) -> list[tuple[int, int]]:
    return [(status.st_dev, status.st_ino) for status in map(os.stat, paths)]


def _local_devices(mounts: bytes) -> set[int]:
    rows = [line.split() for line in mounts.decode(errors="replace").splitlines()]
    return {os.makedev(*map(int, row[2].split(":"))) for row in rows if row[row.index("-") + 1] in _LOCAL_DISKS}
