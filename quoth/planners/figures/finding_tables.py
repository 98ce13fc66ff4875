"""Which tables a question may be about, and the text around each. No encoder is called."""

from collections.abc import Iterator, Sequence

from quoth.documents.passage import Passage, context_of, passage_key, plain_text
from quoth.planners.figures.cells import Table
from quoth.planners.figures.labels import terms_of
from quoth.planners.figures.periods import mentions
from quoth.planners.figures.running_text import read_text
from quoth.planners.figures.tables import read_table
from quoth.search.ranking import Catalogued

MOST_TABLES = 4
MOST_DOCUMENTS = 2  # whose running text is read for figures
MOST_ROWS = 2_000  # of a longer table, only the rows that a search found are read
BLOCKS_AROUND = range(-8, 3)


def tables_among(found: Sequence[Passage], index: Catalogued) -> Iterator[Table]:
    """The tables that these passages are rows of, in the same order."""
    places = dict.fromkeys((row["source"], row["block"]) for row in found if _is_row(row))
    for source, block in list(places)[:MOST_TABLES]:
        rows = [row for row in index.block(source, block) if _is_row(row)]
        if is_partial := len(rows) > MOST_ROWS:
            keys = {passage_key(passage) for passage in found}
            rows = [row for row in rows if passage_key(row) in keys]
        if not rows:
            continue  # the file changed after it was searched
        table = read_table(rows)
        around = [passage for step in BLOCKS_AROUND if step for passage in _prose(index, source, block + step)]
        around += [passage for passage in found if passage["source"] == source and passage["kind"] != "row"]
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


def _prose(index: Catalogued, source: str, block: int) -> list[Passage]:
    return [passage for passage in index.block(source, block) if passage["kind"] != "row"] if block >= 0 else []
