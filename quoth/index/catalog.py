"""Reading the files, texts and passages in the database."""

import json
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from pydantic_core import from_json

from quoth.documents.passage import Passage
from quoth.index.packing import json_of, unpacked
from quoth.index.stores import DamagedError, IndexDatabase, keys_in

T = TypeVar("T")

_IN_RANGE = "WHERE key BETWEEN ? AND ?"


class FileRecord(NamedTuple):
    """What the index knows of one file."""

    id: int  # a new one each time the file is read from its start
    source: str
    content: str  # the readers' version and a hash of the bytes that were read; empty if none could be
    size: int  # of those bytes
    signature: str  # the file's size, times and inode when it had them; empty if those could not be trusted
    problem: str  # why it could not be read, or empty
    retry_at: int  # when to try again after a problem that may pass, in seconds since 1970; 0 for never
    notes: str  # the parts that could not be read, one a line
    left_out: str  # the parts that the file itself hides, one a line
    passages: int
    terms: int
    not_english: int


class Catalog:
    """Reads documents. What another process has just replaced is left out."""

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
        rows = self.database.execute(f"SELECT body FROM texts {_IN_RANGE} ORDER BY key", keys_in(file))
        return "".join(unpacked(body) for (body,) in rows) if rows else None

    def passages(self, keys: Sequence[int]) -> dict[int, Passage]:
        """Passages by their keys."""
        return self._passages(rows_for(self.database, "SELECT key, body FROM passages WHERE key IN ({})", keys))

    def passages_in(self, keys: tuple[int, int], block: int | None = None) -> list[Passage]:
        """The passages in a range of keys, in order, or those of one block among them."""
        narrowed, values = ("", []) if block is None else ("AND block = ?", [block])
        sql = f"SELECT key, body FROM passages {_IN_RANGE} {narrowed} ORDER BY key"
        return list(self._passages(self.database.execute(sql, [*keys, *values])).values())

    def containing(self, file: int, text: str) -> Iterator[Passage]:
        """The file's passages whose text or heading holds the string, whatever its case and spacing."""
        wanted = " ".join(_folded(text).split())
        # Parsing every passage would cost far more than looking for one word in it as it is stored.
        word = json.dumps(max(wanted.split(), key=len), ensure_ascii=False)[1:-1]
        rows = self.database.execute(f"SELECT key, body FROM passages {_IN_RANGE} ORDER BY key", keys_in(file))
        for batch in batches(rows, 200):
            for passage in self._passages([row for row in batch if word in _folded(json_of(row[1]))]).values():
                if any(
                    wanted in " ".join(_folded(part).split()) for part in (passage["text"], passage["heading"] or "")
                ):
                    yield passage

    def verify(self) -> None:
        """Check every stored text against its checksum."""
        for file in self.files().values():
            for table in ("passages", "texts", "headers"):
                for (body,) in self.database.execute(f"SELECT body FROM {table} {_IN_RANGE}", keys_in(file.id)):
                    json_of(body)

    def _passages(self, rows: Sequence[tuple[Any, ...]]) -> dict[int, Passage]:
        """Unpack passages, and give each row the header whose key it holds."""
        passages = {key: _parsed(json_of(body)) for key, body in rows}
        bare = {key: passage for key, passage in passages.items() if isinstance(passage.get("header"), int)}
        wanted = list({row["header"] for row in bare.values()})
        found = rows_for(self.database, "SELECT key, body FROM headers WHERE key IN ({})", wanted)
        headers = {key: unpacked(body) for key, body in found}
        for key, row in bare.items():
            if row["header"] in headers:
                row["header"] = headers[row["header"]]
            else:
                del passages[key]
        return passages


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


def _parsed(text: str) -> Any:
    """Twice as quick as `json`, and a long table's passages share their keys. But it refuses a lone surrogate."""
    try:
        return from_json(text, cache_strings="keys")
    except (TypeError, ValueError):
        return json.loads(text)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()
