"""Which tables a question may be about, and the text around each. No encoder is called."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from quoth.documents.passage import Passage, context_of, passage_key, plain_text
from quoth.index.protocol import SearchIndex
from quoth.tables.cells import Table
from quoth.tables.labels import terms_of
from quoth.tables.periods import mentions
from quoth.tables.running_text import read_text
from quoth.tables.tables import read_table

MOST_TABLES = 4
MOST_DOCUMENTS = 2  # whose running text is read for figures
MOST_ROWS = 2_000  # of a longer table, only the rows that a search found are read
BLOCKS_BEFORE, BLOCKS_AFTER = 8, 2

_ANNOUNCES = re.compile(r":$|\b(?:tables?|following|follows|below)\b", re.IGNORECASE)


def tables_among(found: Sequence[Passage], index: SearchIndex) -> Iterator[Table]:
    """The tables that these passages are rows of, in the same order."""
    places = dict.fromkeys((row["source"], row["block"]) for row in found if _is_row(row))
    for source, block in list(places)[:MOST_TABLES]:
        rows = [row for row in index.block(source, block) if _is_row(row)]
        if is_partial := len(rows) > MOST_ROWS:
            keys = {passage_key(passage) for passage in found}
            rows = [row for row in rows if passage_key(row) in keys]
        if not rows:
            continue  # the file changed after it was searched
        before = _prose_beside(index, source, range(block - 1, block - 1 - BLOCKS_BEFORE, -1))
        after = _prose_beside(index, source, range(block + 1, block + 1 + BLOCKS_AFTER))
        table = read_table(rows, _introduction(rows[0], before))
        around = [*before, *after, *(each for each in found if each["source"] == source and each["kind"] != "row")]
        corner = rows[0]["header"]["cells"][:1] if "header" in rows[0] else []
        text = " ".join([source, context_of(rows[0]), *corner, *dict.fromkeys(map(plain_text, around))])
        table.nearby = frozenset(terms_of(text))
        table.periods_around = frozenset(mention.period for mention in mentions(text))
        table.is_partial = is_partial
        yield table


def texts_among(found: Sequence[Passage]) -> Iterator[Table]:
    """The figures in the running text of these passages, a document at a time."""
    prose = {passage_key(passage): passage for passage in found if passage["kind"] in ("prose", "list")}
    for source in list(dict.fromkeys(passage["source"] for passage in prose.values()))[:MOST_DOCUMENTS]:
        passages = [passage for passage in prose.values() if passage["source"] == source]
        table = read_text(passages)
        table.nearby = frozenset(terms_of(" ".join([source, *map(plain_text, passages)])))
        table.periods_around = frozenset(m.period for each in passages for m in mentions(context_of(each)))
        yield table


def _is_row(passage: Passage) -> bool:
    return passage["kind"] == "row" and len(passage.get("cells", [])) > 1 and not passage.get("tool")


def _prose_beside(index: SearchIndex, source: str, blocks: range) -> list[Passage]:
    """The text in these blocks, nearest first, as far as the next table."""
    passages: list[Passage] = []
    for block in blocks:
        found = index.block(source, block) if block >= 0 else []
        if any(passage["kind"] == "row" for passage in found):
            break
        passages += found
    return passages


def _introduction(row: Passage, before: Sequence[Passage]) -> str:
    """What a table is about. The sentence just above it may be only a footnote, so look for one that announces it."""
    same_part = (passage for passage in before if passage["heading"] == row["heading"])
    sentences = [sentence["plain"] for passage in same_part for sentence in passage["sentences"]]
    announcing = [text for text in sentences if _ANNOUNCES.search(text) or _is_title(text)]
    lead = row.get("lead", "")
    place = context_of({**row, "lead": "" if announcing or re.search(r"\d.*\d[,.%]|^\(", lead) else lead})
    return ". ".join([PurePosixPath(row["source"]).stem, place, *announcing])


def _is_title(text: str) -> bool:
    return len(text.split()) <= 8 and not text.endswith(".")
