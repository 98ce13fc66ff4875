"""The files, texts and passages in the database."""

import hashlib
import json
import secrets
import unicodedata
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from quoth.documents.passage import Document, Passage, searchable_text
from quoth.index.language import is_foreign
from quoth.index.stores import LONGEST, DamagedError, IndexDatabase, key_of, keys_in
from quoth.index.terms import terms

T = TypeVar("T")


class FileRecord(NamedTuple):
    """What the index knows of one file."""

    id: int  # a new one each time the file is read
    source: str
    content: str  # a hash of its bytes
    signature: str  # its size, times and inode when it was hashed; empty if they could not be trusted
    problem: str  # why it could not be read, or empty
    notes: str  # one a line
    passages: int
    terms: int
    not_english: int


@dataclass(frozen=True)
class Reading:
    """A file as it was just read."""

    document: Document
    content: str
    signature: str
    problem: str = ""


class Catalog:
    """Reads and writes documents. Every change of content starts a new generation."""

    def __init__(self, database: IndexDatabase) -> None:
        self.database = database

    def state(self) -> tuple[str, bool]:
        """The generation, and whether a pass over all the files has ever been finished."""
        rows = self.database.execute("SELECT generation, settled FROM state")
        if len(rows) != 1:
            raise DamagedError("its state is missing")
        return rows[0][0], bool(rows[0][1])

    def files(self) -> dict[str, FileRecord]:
        """Every file, in order of name."""
        rows = self.database.execute(f"SELECT {', '.join(FileRecord._fields)} FROM files")
        return {row[1]: FileRecord(*row) for row in sorted(rows, key=lambda row: row[1])}

    def text(self, file: int) -> str | None:
        """A document's whole text, unless it has just been replaced."""
        rows = self.database.execute("SELECT body FROM texts WHERE file = ?", [file])
        return _unpacked(rows[0][0]) if rows else None

    def passages(self, keys: Sequence[int]) -> dict[int, Passage]:
        """Those of the passages that still exist."""
        rows = rows_for(self.database, "SELECT key, body FROM passages WHERE key IN ({})", keys)
        return {key: _unpacked(body) for key, body in rows}

    def passages_in(self, file: int, block: int | None = None) -> list[Passage]:
        """A file's passages in order, or those of one of its blocks."""
        narrowed, values = ("", []) if block is None else ("AND block = ?", [block])
        sql = f"SELECT body FROM passages WHERE key BETWEEN ? AND ? {narrowed} ORDER BY key"
        return [_unpacked(body) for (body,) in self.database.execute(sql, [*keys_in(file), *values])]

    def passages_between(self, file: int, first: int, last: int) -> list[Passage]:
        """A file's passages from one position to another, both included."""
        keys = [key_of(file, max(first, 0), 0), min(key_of(file, 0, 0) + key_of(0, last, LONGEST), keys_in(file)[1])]
        rows = self.database.execute("SELECT body FROM passages WHERE key BETWEEN ? AND ? ORDER BY key", keys)
        return [_unpacked(body) for (body,) in rows]

    def containing(self, file: int, text: str) -> Iterator[Passage]:
        """The file's passages whose text or heading holds the string, whatever its case and spacing."""
        wanted = _folded(text)
        # Parsing every passage would cost far more than looking for one word in it as it is stored.
        word = json.dumps(max(wanted.split(), key=len), ensure_ascii=False)[1:-1]
        sql = "SELECT body FROM passages WHERE key BETWEEN ? AND ? ORDER BY key"
        for (body,) in self.database.execute(sql, keys_in(file)):
            if word in unicodedata.normalize("NFC", _checked(body).decode(errors="surrogatepass")).casefold():
                passage = _unpacked(body)
                if wanted in _folded(passage["text"]) or wanted in _folded(passage["heading"] or ""):
                    yield passage

    def verify(self) -> None:
        """Check every stored text against its checksum."""
        sql = "SELECT body FROM passages WHERE key BETWEEN ? AND ? UNION ALL SELECT body FROM texts WHERE file = ?"
        for file in self.files().values():
            for (body,) in self.database.execute(sql, [*keys_in(file.id), file.id]):
                _checked(body)

    def replace(self, readings: Sequence[Reading], removed: Sequence[str] = ()) -> None:
        """Store files in place of their older versions and forget others, all at once."""
        with self.database.transaction():
            self.database.execute("UPDATE state SET generation = ?", [secrets.token_hex(8)])
            for source in [*removed, *(reading.document.source for reading in readings)]:
                _delete(self.database, source)
            for reading in readings:
                _insert(self.database, reading)

    def settle(self, signatures: Mapping[str, tuple[str, str]]) -> None:
        """End a pass. Files that were touched and not changed get their new signature, given their content."""
        with self.database.transaction():
            self.database.execute_many(
                "UPDATE files SET signature = ? WHERE source = ? AND content = ?",
                [(signature, source, content) for source, (signature, content) in signatures.items()],
            )
            self.database.execute("UPDATE state SET settled = 1")


def batches(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    """The items in order, so many at a time."""
    return (items[start : start + size] for start in range(0, len(items), size))


def rows_for(database: IndexDatabase, sql: str, among: Sequence[Any], first: Sequence[Any] = ()) -> list[Any]:
    """The rows of a query that ends in `IN ({})`, for a list of any length."""
    return [
        row
        for batch in batches(among, 500)
        for row in database.execute(sql.format(", ".join("?" * len(batch))), [*first, *batch])
    ]


def _delete(database: IndexDatabase, source: str) -> None:
    for (file,) in database.execute("SELECT id FROM files WHERE source = ?", [source]):
        database.drop_terms(file)
        database.execute("DELETE FROM passages WHERE key BETWEEN ? AND ?", keys_in(file))
        database.execute("DELETE FROM texts WHERE file = ?", [file])
        database.execute("DELETE FROM files WHERE id = ?", [file])


def _insert(database: IndexDatabase, reading: Reading) -> None:
    document = reading.document
    texts = [searchable_text(passage) for passage in document.passages]
    found = [terms(text) for text in texts]
    [(file,)] = database.execute("UPDATE state SET last_file = last_file + 1 RETURNING last_file")
    record = FileRecord(
        id=file,
        source=document.source,
        content=reading.content,
        signature=reading.signature,
        problem=reading.problem,
        notes="\n".join(document.notes),
        passages=len(texts),
        terms=sum(map(len, found)),
        not_english=int(is_foreign(document)),
    )
    keys = [key_of(file, position, len(its_terms)) for position, its_terms in enumerate(found)]
    database.execute(f"INSERT INTO files ({', '.join(record._fields)}) VALUES ({', '.join('?' * len(record))})", record)
    database.execute("INSERT INTO texts (file, body) VALUES (?, ?)", [file, _packed(document.text)])
    database.execute_many(
        "INSERT INTO passages (key, block, digest, body) VALUES (?, ?, ?, ?)",
        (
            (key, passage["block"], digest_of(text), _packed(passage))
            for key, passage, text in zip(keys, document.passages, texts, strict=True)
        ),
    )
    database.add_terms(file, dict(zip(keys, found, strict=True)))


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def digest_of(text: str) -> int:
    """What passages with the same searchable text have in common: the id of their one vector."""
    return int.from_bytes(hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()) >> 1


def _packed(value: Passage | str) -> bytes:
    # SQLite does not notice a changed byte inside a value, and that would be a false quote: hence the checksum.
    data = json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="surrogatepass")
    return zlib.crc32(data).to_bytes(4) + data


def _unpacked(body: object) -> Any:
    return json.loads(_checked(body).decode(errors="surrogatepass"))


def _checked(body: object) -> bytes:
    if not isinstance(body, bytes) or zlib.crc32(body[4:]).to_bytes(4) != body[:4]:
        raise DamagedError("a stored text has changed")
    return body[4:]
