"""Keeping the catalog in step with the files on disk."""

import hashlib
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from quoth.documents import limits
from quoth.documents.discovery import FileStat
from quoth.documents.passage import Document
from quoth.documents.read import READER_VERSION, Unreadable, read_document
from quoth.index.activity import Activity
from quoth.index.catalog import Catalog, Reading
from quoth.index.report import Report
from quoth.index.snapshot import Snapshot
from quoth.index.stores import DamagedError
from quoth.index.terms import TERMS_VERSION
from quoth.progress import Progress

# Two writes within one tick of a file system's clock leave the same times behind. FAT's tick is two seconds.
SETTLING_NS = 2_500_000_000
FILES_WAIT = 900.0  # seconds to wait for another run that is reading the files
_PASSAGES_A_COMMIT = 4_000


class _Seen(NamedTuple):
    signature: str
    content: str


class Freshness:
    """Finds what changed and reads it. Contents decide; sizes and times only save looking at them."""

    def __init__(self, catalog: Catalog, snapshot: Callable[[], Snapshot], activity: Activity) -> None:
        self._catalog = catalog
        self._snapshot = snapshot
        self._activity = activity
        # As part of each signature and hash, a new version makes every file look changed.
        self._recipe = f"{READER_VERSION}.{TERMS_VERSION}"
        self._seen: dict[str, _Seen] = {}  # the stored signatures may be those of another replica's copies
        self._agreed: tuple[str, Mapping[str, FileStat]] | None = None

    def is_current(self, files: Mapping[str, FileStat], generation: str) -> bool:
        """Whether neither the files nor the index have changed since they last agreed."""
        return self._agreed == (generation, files)

    def update(self, scan: Callable[[], Mapping[str, FileStat]]) -> Report:
        """Bring the catalog up to date. Gives the files that were added, changed and removed."""
        with self._catalog.database.lock("files", FILES_WAIT):
            self._catalog.database.follow()
            # Scanned under the lock: a list from before the wait would undo what its last holder did.
            now, files, before = time.time_ns(), scan(), self._snapshot()
            seen = self._seen = {source: self._look(source, stat, before, now) for source, stat in files.items()}
            stored = before.files
            stale = [name for name in files if name not in stored or stored[name].content != seen[name].content]
            gone = [name for name in stored if name not in files]
            if gone:
                self._catalog.replace([], gone)
            with self._activity.reporting() as progress:
                self._read({source: files[source] for source in stale}, progress)
            after = self._snapshot()
            if after.files.keys() != files.keys():
                raise DamagedError("it was replaced while it was being written")
            touched = {
                name: look for name, look in seen.items() if look.signature not in ("", after.files[name].signature)
            }
            if touched or not self._catalog.state()[1]:
                self._catalog.settle(touched)
            self._agreed = (after.generation, files) if all(look.signature for look in seen.values()) else None
        had, read = set(before.sources), [source for source in stale if source not in after.problems]
        return Report(
            added=[source for source in read if source not in had],
            changed=[source for source in read if source in had],
            removed=sorted(had.difference(after.sources)),
        )

    def _look(self, source: str, stat: FileStat, snapshot: Snapshot, now: int) -> _Seen:
        # A program can put back a file's size and modification time, but not its change time.
        signature = f"{self._recipe} {stat.size} {stat.mtime_ns} {stat.ctime_ns} {stat.inode}"
        for known in (self._seen.get(source), snapshot.files.get(source)):
            if known and known.signature == signature:
                return _Seen(signature, known.content)
        if stat.size > limits.BINARY_BYTES:
            return _Seen(signature, f"{self._recipe} too large")
        try:
            with Path(stat.path).open("rb") as file:
                content = hashlib.file_digest(file, "sha256").hexdigest()[:32]
        except OSError:
            return _Seen("", f"{self._recipe} cannot be opened")
        settled = min(abs(now - stat.mtime_ns), abs(now - stat.ctime_ns)) > SETTLING_NS
        return _Seen(signature if settled else "", f"{self._recipe} {content}")

    def _read(self, files: Mapping[str, FileStat], progress: Progress) -> None:
        pending: list[Reading] = []
        passages = 0
        for done, (source, stat) in enumerate(files.items()):
            progress("Reading files", done, len(files))
            signature, content = self._seen[source]
            try:
                pending.append(Reading(read_document(Path(stat.path), source), content, signature))
            except Unreadable as error:
                pending.append(Reading(Document(source, "", []), content, signature, str(error)))
            passages += len(pending[-1].document.passages) + 1
            if passages >= _PASSAGES_A_COMMIT or done + 1 == len(files):
                self._catalog.replace(pending)
                pending, passages = [], 0
        if files:
            progress("Reading files", len(files), len(files))
