"""Keeping the catalog in step with the files on disk."""

import hashlib
import math
import os
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from quoth.documents import limits
from quoth.documents.files.discovery import FileStat
from quoth.documents.limits import Unreadable, UnreadableForNow
from quoth.documents.passage import Document
from quoth.documents.read import load_bytes, parse_appended, parse_document, reader_version
from quoth.index.activity import Activity
from quoth.index.catalog import Catalog, FileRecord
from quoth.index.catalog_writes import Reading, StoredPrefix, end_pass, replace_files
from quoth.index.report import IndexReport
from quoth.index.snapshot import Snapshot
from quoth.index.stores import DamagedError, keys_in
from quoth.index.terms import TERMS_VERSION
from quoth.progress import Progress

# Two writes within one tick of a file system's clock leave the same times behind. FAT's tick is two seconds.
SETTLING_NS = 2_500_000_000
FILES_WAIT = 900.0  # seconds to wait for another run that is reading the files
_PASSAGES_A_COMMIT = 4_000
_WORTH_TAKING_UP = 50_000  # bytes; a shorter file is read again from its start
_LAST_PASSAGES = 64  # that a reader is given to find its place in
_RETRY_AFTER = 20  # times as long as the failure took, so that a PDF that times out does not hold up each question


class _Seen(NamedTuple):
    signature: str
    content: str


class Freshness:
    """Finds what changed and reads it. Contents decide; sizes and times only save looking at them."""

    def __init__(self, catalog: Catalog, snapshot: Callable[[], Snapshot], activity: Activity) -> None:
        self._catalog = catalog
        self._database = catalog.database
        self._snapshot = snapshot
        self._activity = activity
        self._seen: dict[str, _Seen] = {}  # the stored signatures may be those of another replica's copies
        self._agreed: tuple[str, Mapping[str, FileStat]] | None = None

    def is_current(self, files: Mapping[str, FileStat], snapshot: Snapshot) -> bool:
        """Whether neither the files nor the index have changed since they last agreed."""
        agreed = self._agreed == (snapshot.generation, files)
        return agreed and not any(_is_worth_retrying(file, files[file.source]) for file in snapshot.unread)

    def update(self, scan: Callable[[], Mapping[str, FileStat]]) -> IndexReport:
        """Bring the catalog up to date. Gives the files that were added, changed and removed."""
        with self._database.lock("files", FILES_WAIT):
            self._database.reopen_if_replaced()
            # Scanned under the lock: a list from before the wait would undo what its last holder did.
            now, files, before = time.time_ns(), scan(), self._snapshot()
            self._seen = {source: seen for source, seen in self._seen.items() if source in files}
            stale = {name: stat for name, stat in files.items() if self._is_stale(before.files.get(name), stat, now)}
            if gone := [name for name in before.files if name not in files]:
                replace_files(self._database, [], gone)
            self._read_all(stale, before.files, now)
            after = self._snapshot()
            if after.files.keys() != files.keys():
                raise DamagedError("it was replaced while it was being written")
            seen = self._seen.items()
            touched = {name: look for name, look in seen if look.signature not in ("", after.files[name].signature)}
            if touched or not self._catalog.state()[1]:
                end_pass(self._database, touched)
            self._agreed = (after.generation, files) if all(look.signature for _, look in seen) else None
        had, read = set(before.sources), [source for source in stale if source not in after.problems]
        return IndexReport(
            added=[source for source in read if source not in had],
            changed=[source for source in read if source in had],
            removed=sorted(had.difference(after.sources)),
        )

    def _is_stale(self, stored: FileRecord | None, stat: FileStat, now: int) -> bool:
        if stored is None or _is_worth_retrying(stored, stat):
            return True
        return bool(stored.content) and self._look(stored.source, stat, now, stored).content != stored.content

    def _look(self, source: str, stat: FileStat, now: int, stored: FileRecord | None = None) -> _Seen:
        """The file's content, which is hashed only if its signature is a new one."""
        # A program can put back a file's size and modification time, but not its change time.
        signature = f"{_recipe(source)} {stat.size} {stat.mtime_ns} {stat.ctime_ns} {stat.inode}"
        for known in (self._seen.get(source), stored):
            if known and known.signature == signature:
                seen = _Seen(signature, known.content)
                break
        else:
            content = _hash_of_file(source, stat)
            settled = min(abs(now - stat.mtime_ns), abs(now - stat.ctime_ns)) > SETTLING_NS
            seen = _Seen(signature if content and settled else "", content)
        self._seen[source] = seen
        return seen

    def _read_all(self, files: Mapping[str, FileStat], stored: Mapping[str, FileRecord], now: int) -> None:
        pending: list[Reading] = []
        passages = 0
        with self._activity.reporting() as progress:
            for done, (source, stat) in enumerate(files.items()):
                progress("Reading files", done, len(files))
                pending.append(self._read(source, stat, stored.get(source), now, progress))
                passages += len(pending[-1].document.passages) + 1
                if passages >= _PASSAGES_A_COMMIT or done + 1 == len(files):
                    replace_files(self._database, pending)
                    pending, passages = [], 0
            if files:
                progress("Reading files", len(files), len(files))

    def _read(self, source: str, stat: FileStat, stored: FileRecord | None, now: int, progress: Progress) -> Reading:
        try:
            data = load_bytes(Path(stat.path))
        except Unreadable as error:
            self._seen.pop(source, None)
            return Reading(Document(source, "", []), problem=str(error))
        # The file may have changed since it was looked at, so what is stored is the hash of the bytes that are parsed.
        content = _hash_of_bytes(source, data)
        if self._look(source, stat, now).content != content:
            self._seen[source] = _Seen("", content)
        reading = Reading(Document(source, "", []), content, len(data), self._seen[source].signature)
        started = time.monotonic()
        try:
            if stored and (appended := self._read_appended(data, stored)):
                return replace(reading, document=appended[0], earlier=appended[1])
            return replace(reading, document=parse_document(data, source, progress))
        except UnreadableForNow as error:
            retry_at = math.floor(time.time() + _RETRY_AFTER * (time.monotonic() - started))
            return replace(reading, problem=str(error), retry_at=retry_at)
        except Unreadable as error:
            return replace(reading, problem=str(error))

    def _read_appended(self, data: bytes, stored: FileRecord) -> tuple[Document, StoredPrefix] | None:
        """The end of a file that has only grown, if its reader can take up from the stored passages."""
        grown = _WORTH_TAKING_UP <= stored.size < len(data) and stored.passages
        if not grown or _hash_of_bytes(stored.source, memoryview(data)[: stored.size]) != stored.content:
            return None
        text = self._catalog.text(stored.id) or ""
        last = self._catalog.passages_in(keys_in(stored.id, stored.passages - _LAST_PASSAGES))
        if document := parse_appended(data, stored.source, text, last):
            outdated = [passage for passage in last if passage["position"] >= document.passages[0]["position"]]
            return document, StoredPrefix(stored, len(text), outdated)
        return None


def _is_worth_retrying(stored: FileRecord, stat: FileStat) -> bool:
    """Whether what kept a file from being read may have passed."""
    if stored.content:
        return 0 < stored.retry_at <= time.time()
    try:
        load_bytes(Path(stat.path))
    except Unreadable as error:
        return str(error) != stored.problem
    return True


def _recipe(source: str) -> str:
    # As part of each signature and hash, a new version makes every file look changed.
    return f"{reader_version(source)}.{TERMS_VERSION}"


def _hash_of_bytes(source: str, data: bytes | memoryview) -> str:
    return f"{_recipe(source)} {hashlib.sha256(data).hexdigest()[:32]}"


def _hash_of_file(source: str, stat: FileStat) -> str:
    """Empty if the file cannot be read, or is no longer the one that `stat` describes."""
    if stat.size > limits.BINARY_BYTES:
        return ""
    try:
        with Path(stat.path).open("rb") as file:
            digest, now = hashlib.file_digest(file, "sha256"), os.fstat(file.fileno())
    except OSError:
        return ""
    # Windows lists no inodes.
    same = (now.st_size, now.st_mtime_ns) == (stat.size, stat.mtime_ns) and stat.inode in (0, now.st_ino)
    return f"{_recipe(source)} {digest.hexdigest()[:32]}" if same else ""
