"""Writing files, texts and passages to the database. Every change of content starts a new generation."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from quoth.documents.passage import Document, Passage, searchable_text
from quoth.index.catalog import FileRecord
from quoth.index.language import is_foreign
from quoth.index.packing import packed
from quoth.index.stores import IndexDatabase, digest_of, key_of, keys_in
from quoth.index.terms import terms

_TEXT_PART = 1 << 16  # characters; a text is stored in parts, so that one that grows is not written again


class StoredPrefix(NamedTuple):
    """The stored file that a longer one begins with."""

    file: FileRecord
    characters: int
    outdated: list[Passage]  # its last passages, which were read again


@dataclass(frozen=True)
class Reading:
    """A file as it was just read. With `earlier`, the document has only the passages from the outdated ones on."""

    document: Document
    content: str = ""
    size: int = 0
    signature: str = ""
    problem: str = ""
    retry_at: int = 0
    earlier: StoredPrefix | None = None


def replace_files(database: IndexDatabase, readings: Sequence[Reading], removed: Sequence[str] = ()) -> None:
    """Store files in place of their older versions and forget others, all at once."""
    with database.transaction(under="files"):
        database.execute("UPDATE state SET generation = ?", [secrets.token_hex(8)])
        for source in [*removed, *(reading.document.source for reading in readings if not reading.earlier)]:
            for (file,) in database.execute("SELECT id FROM files WHERE source = ?", [source]):
                database.drop_terms(file)
                _delete(database, file)
        for reading in readings:
            _insert(database, reading)


def end_pass(database: IndexDatabase, signatures: Mapping[str, tuple[str, str]]) -> None:
    """Note that all files were looked at. Those touched and not changed get a new signature, given their content."""
    with database.transaction():
        database.execute_many(
            "UPDATE files SET signature = ? WHERE source = ? AND content = ?",
            [(signature, source, content) for source, (signature, content) in signatures.items()],
        )
        database.execute("UPDATE state SET settled = 1")


def retry_now(database: IndexDatabase) -> None:
    """Make the files with a passing problem due to be read again."""
    with database.transaction():
        if database.execute("UPDATE files SET retry_at = 1 WHERE retry_at > 1 RETURNING id"):
            database.execute("UPDATE state SET generation = ?", [secrets.token_hex(8)])


def _delete(database: IndexDatabase, file: int, position: int = 0, character: int = 0) -> None:
    """Delete a file's record, its passages from one position on, and its text from one character on."""
    lowest, highest = keys_in(file)
    first = key_of(file, position, 0)
    for table, start in (("passages", first), ("headers", first), ("texts", lowest + character)):
        database.execute(f"DELETE FROM {table} WHERE key BETWEEN ? AND ?", [start, highest])
    database.execute("DELETE FROM files WHERE id = ?", [file])


def _insert(database: IndexDatabase, reading: Reading) -> None:
    document = reading.document
    if earlier := reading.earlier:
        outdated = [terms(searchable_text(passage)) for passage in earlier.outdated]
        file, first = earlier.file.id, earlier.file.passages - len(outdated)
        character = earlier.characters - earlier.characters % _TEXT_PART
        terms_kept = earlier.file.terms - sum(map(len, outdated))
        database.drop_terms_from(file, first, {term for its_terms in outdated for term in its_terms})
        _delete(database, file, first, character)
    else:
        [(file,)] = database.execute("UPDATE state SET last_file = last_file + 1 RETURNING last_file")
        first = character = terms_kept = 0
    texts = [searchable_text(passage) for passage in document.passages]
    found = [terms(text) for text in texts]
    keys = [key_of(file, position, len(its_terms)) for position, its_terms in enumerate(found, first)]
    record = FileRecord(
        id=file,
        source=document.source,
        content=reading.content,
        size=reading.size,
        signature=reading.signature,
        problem=reading.problem,
        retry_at=reading.retry_at,
        notes="\n".join(document.notes),
        left_out="\n".join(document.left_out),
        passages=first + len(texts),
        terms=terms_kept + sum(map(len, found)),
        not_english=earlier.file.not_english if earlier and first else int(is_foreign(document)),
    )
    database.execute(f"INSERT INTO files ({', '.join(record._fields)}) VALUES ({', '.join('?' * len(record))})", record)
    database.execute_many(
        "INSERT INTO texts (key, body) VALUES (?, ?)",
        (
            (keys_in(file)[0] + at, packed(document.text[at : at + _TEXT_PART]))
            for at in range(character, len(document.text) + 1, _TEXT_PART)
        ),
    )
    headers: list[tuple[int, bytes]] = []
    bodies = _bodies(keys, document.passages, headers)
    database.execute_many(
        "INSERT INTO passages (key, block, digest, body) VALUES (?, ?, ?, ?)",
        zip(keys, (passage["block"] for passage in document.passages), map(digest_of, texts), bodies, strict=True),
    )
    if headers:
        database.execute_many("INSERT INTO headers (key, body) VALUES (?, ?)", headers)
    database.add_terms(file, dict(zip(keys, found, strict=True)))


def _bodies(keys: Sequence[int], passages: Sequence[Passage], headers: list[tuple[int, bytes]]) -> Iterator[bytes]:
    """The passages, packed. A table's header goes into `headers` once, and its rows hold only its key."""
    header = None
    for key, passage in zip(keys, passages, strict=True):
        if "header" not in passage:
            yield packed(passage, compress="cells" in passage)
            continue
        if passage["header"] is not header and passage["header"] != header:
            header = passage["header"]
            headers.append((key, packed(header, compress=True)))
        yield packed({**passage, "header": headers[-1][0]}, compress=True)
