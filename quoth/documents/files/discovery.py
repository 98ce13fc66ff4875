"""Which files of a corpus are read, and why the others are not."""

import os
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from quoth.decoding import NotTextError, decode
from quoth.documents import limits
from quoth.documents.files.kinds import not_a_document, unsupported
from quoth.errors import QuothError

_IGNORE_FILES = (".gitignore", ".quothignore")  # the later one wins
_TOOL_FOLDERS = frozenset({"node_modules", "__pycache__", "site-packages", "__MACOSX"})
_JUNCTION_TAG = 0xA0000003  # IO_REPARSE_TAG_MOUNT_POINT, which `stat` defines only on Windows


class FileStat(NamedTuple):
    """Where a file is, and what changes when it is written to."""

    path: str
    size: int
    mtime_ns: int
    ctime_ns: int
    inode: int


@dataclass
class Listing:
    """One look at the corpus, keyed by source name. A skipped folder is one entry, ending in "/"."""

    files: dict[str, FileStat] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)  # all that is not read, with the reason
    problems: dict[str, str] = field(default_factory=dict)  # those of `skipped` that a user should be warned of
    looked_at: list[str] = field(default_factory=list)  # the paths, besides the files', that this depends on

    def warn(self, source: str, reason: str) -> None:
        self.skipped[source] = self.problems[source] = reason


class _IgnoreFile(NamedTuple):
    """An ignore file. Its text is kept so that an edit makes it another rule."""

    folder: str
    name: str
    text: str


class _NameCheck(NamedTuple):
    source: str
    reason: str | None = None  # to skip it
    problem: bool = False


class Folder:
    """A corpus on disk. It is scanned before every question, so what follows from a name alone is remembered."""

    def __init__(self, corpus: Path, home: Path, include: Sequence[str] = (), exclude: Sequence[str] = ()) -> None:
        self._corpus = corpus.resolve()
        self._home = str(home.resolve())
        self._include = _patterns(include, "include") if include else None
        self._exclude = _patterns(exclude, "exclude")
        self._specs: dict[str, GitIgnoreSpec] = {}
        self._checked_names: dict[str, tuple[tuple[_IgnoreFile, ...], dict[str, _NameCheck]]] = {}
        self._last_files: dict[str, FileStat] = {}

    def scan(self) -> Listing:
        """The corpus as it is now. Raises `QuothError` if it is missing or closed to us."""
        listing = Listing()
        try:
            if self._corpus.is_file():
                self._single_file(listing)
            else:
                self._walk(str(self._corpus), "", (), listing)
        except (FileNotFoundError, NotADirectoryError):
            raise QuothError(f"The corpus {self._corpus} does not exist. Name a folder with --corpus.") from None
        except OSError as error:
            raise QuothError(
                f"The corpus {self._corpus} cannot be read ({error.strerror}). Check its permissions."
            ) from None
        self._last_files = listing.files
        return listing

    def _single_file(self, listing: Listing) -> None:
        listing.looked_at.append(str(self._corpus))
        source, status = _valid_unicode(self._corpus.name), self._corpus.stat()
        if reason := not_a_document(source) or unsupported(source):
            listing.warn(source, reason)
        else:
            listing.files[source] = FileStat(
                str(self._corpus), status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
            )

    def _walk(self, path: str, prefix: str, rules: tuple[_IgnoreFile, ...], listing: Listing) -> None:
        listing.looked_at.append(path)
        with os.scandir(path) as found:
            entries = {entry.name: entry for entry in found}
        if prefix and "pyvenv.cfg" in entries:
            listing.skipped[prefix] = "It is a Python environment."
            return
        listing.looked_at += [entries[name].path for name in _IGNORE_FILES if name in entries]
        rules += tuple(_ignore_file(entries[name], prefix) for name in _IGNORE_FILES if name in entries)
        known_rules, known = self._checked_names.get(prefix, (rules, {}))
        if known_rules != rules or len(known) > 2 * len(entries):
            known = {}
        self._checked_names[prefix] = rules, known
        files, before = listing.files, self._last_files
        for name in sorted(entries):
            entry = entries[name]
            is_file = entry.is_file(follow_symlinks=False)
            key = name if is_file or not entry.is_dir(follow_symlinks=False) else name + "/"
            source, reason, problem = known.get(key) or known.setdefault(key, self._check_name(prefix, key, rules))
            try:
                if reason:
                    listing.skipped[source] = reason
                    if problem:
                        listing.problems[source] = reason
                elif is_file:
                    s = entry.stat(follow_symlinks=False)
                    now = (entry.path, s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino)
                    # Thousands of new objects for each question would keep the garbage collector busy.
                    files[source] = last if (last := before.get(source)) and last == now else FileStat(*now)
                else:
                    self._not_a_file(entry, source, rules, listing)
            except FileNotFoundError:
                continue  # deleted since the folder was listed
            except OSError as error:
                listing.warn(source, f"It cannot be opened ({error.strerror}). Check its permissions, or exclude it.")

    def _not_a_file(
        self, entry: os.DirEntry[str], source: str, rules: tuple[_IgnoreFile, ...], listing: Listing
    ) -> None:
        if entry.is_symlink() or _is_junction(entry):
            self._link(entry, source, listing)
        elif not source.endswith("/"):
            listing.skipped[source] = "It is not a regular file."
        elif entry.path == self._home:
            listing.skipped[source] = "It is quoth's home."
        elif source.count("/") > limits.NESTING:
            listing.warn(source, f"It lies more than {limits.NESTING} folders deep. Move it up.")
        else:
            try:
                self._walk(entry.path, source, rules, listing)
            except QuothError as error:  # without its ignore file, we would read what was meant to stay out
                listing.warn(source, str(error))

    def _link(self, entry: os.DirEntry[str], source: str, listing: Listing) -> None:
        """No link is followed, so there are no loops, and no way out of the corpus or round an ignore file."""
        target = Path(os.path.realpath(entry.path))
        if not target.is_relative_to(self._corpus):
            listing.warn(source, "It is a link that leads out of the corpus. Copy its target in, or exclude it.")
        elif not os.path.exists(target):  # noqa: PTH110 (Path.exists raises for some links)
            listing.warn(source, "It is a link that leads nowhere. Mend it, or exclude it.")
        elif any(part.startswith(".") for part in target.relative_to(self._corpus).parts):
            listing.warn(source, "It is a link to something hidden. Copy its target in, or exclude it.")
        else:
            listing.skipped[source] = "It is a link. Its target counts under its own name."

    def _check_name(self, prefix: str, name: str, rules: tuple[_IgnoreFile, ...]) -> _NameCheck:
        source = prefix + _valid_unicode(name)
        if name.startswith("."):
            return _NameCheck(source, "It is hidden.")
        if self._exclude.match_file(_composed(source)):
            return _NameCheck(source, "It matches an exclude pattern.")
        for rule in reversed(rules):
            ignored = self._spec(rule).check_file(_composed(source[len(rule.folder) :])).include
            if ignored:
                return _NameCheck(source, f"It is listed in {rule.folder}{rule.name}.")
            if ignored is not None:
                break
        if name.endswith("/"):
            return _NameCheck(source, "It holds installed or generated files." if name[:-1] in _TOOL_FOLDERS else None)
        # People write `*.pdf` and mean REPORT.PDF too.
        spellings = (_composed(source), _composed(source).lower())
        if self._include is not None and not any(map(self._include.match_file, spellings)):
            return _NameCheck(source, "It matches no include pattern.")
        if self._exclude.match_file(spellings[1]):
            return _NameCheck(source, "It matches an exclude pattern.")
        if reason := not_a_document(name):
            return _NameCheck(source, reason)
        return _NameCheck(source, unsupported(name), problem=True)

    def _spec(self, rule: _IgnoreFile) -> GitIgnoreSpec:
        if rule.text not in self._specs:
            self._specs[rule.text] = GitIgnoreSpec.from_lines(filter(_is_pattern, _composed(rule.text).split("\n")))
        return self._specs[rule.text]


def _is_junction(entry: os.DirEntry[str]) -> bool:
    """Whether this is Windows's other kind of link to a folder, which Python lists as an ordinary folder."""
    return getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) == _JUNCTION_TAG


def _ignore_file(entry: os.DirEntry[str], prefix: str) -> _IgnoreFile:
    try:
        text = decode(Path(entry.path).read_bytes()) if entry.is_file() else ""
    except (OSError, NotTextError):
        raise QuothError(f"{prefix}{entry.name} cannot be read. Make it readable and save it as UTF-8.") from None
    return _IgnoreFile(prefix, entry.name, text)


def _is_pattern(line: str) -> bool:
    """Git passes over a line that it cannot parse, where pathspec raises."""
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True


def _patterns(patterns: Iterable[str], setting: str) -> GitIgnoreSpec:
    lines = [_composed(pattern).removeprefix("./") for pattern in patterns]
    for line in lines:
        if not _is_pattern(line):
            raise QuothError(f"The {setting} pattern '{line}' is not valid. Write it as in a .gitignore file.")
    return GitIgnoreSpec.from_lines(lines)


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _valid_unicode(name: str) -> str:
    """Bytes that are not UTF-8 are spelled out, as in `caf\\xe9.md`."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")
