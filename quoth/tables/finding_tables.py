"""Which tables a question may be about. Each is parsed once for each version of its file."""

import re
import threading
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from pathlib import PurePosixPath
from typing import Generic, TypeVar

from quoth.documents.passage import Passage, context_of, plain_text
from quoth.index.protocol import SearchIndex
from quoth.index.terms import words
from quoth.tables.amounts import read_amount
from quoth.tables.labels import label, terms_of, weight
from quoth.tables.parse_files import Form, parse_files, parse_form
from quoth.tables.parse_table import LONGEST_STATEMENT, parse_table
from quoth.tables.parse_text import parse_text
from quoth.tables.periods import mentions
from quoth.tables.request import Request
from quoth.tables.table import Table

KEYWORD_HITS = 20
MOST_TABLES = 8
MOST_DOCUMENTS = 2  # whose running text is read for figures
MOST_FILES = 2_000  # that are read as one list
LONGEST_FORM = 60  # passages; a longer file is no bill
CACHED_CELLS = 1_000_000
_BEFORE, _AFTER = 12, 2  # passages around a table

_ANNOUNCES = re.compile(r":$|\b(?:tables?|following|follows|below)\b", re.IGNORECASE)

T = TypeVar("T")


class _Cache(Generic[T]):
    """Keeps what was used last, up to `CACHED_CELLS` in all, and always the newest."""

    def __init__(self, size: Callable[[T], int]) -> None:
        self._size, self._held, self._lock = size, 0, threading.Lock()
        self._kept: OrderedDict[object, T] = OrderedDict()

    def get(self, key: object, make: Callable[[], T | None]) -> T | None:
        with self._lock:
            if key not in self._kept:
                if (made := make()) is None:
                    return None
                self._kept[key] = made
                self._held += self._size(made)
            self._kept.move_to_end(key)
            while self._held > CACHED_CELLS and len(self._kept) > 1:
                self._held -= self._size(self._kept.popitem(last=False)[1])
            return self._kept[key]


_tables = _Cache[Table](lambda table: 500 + sum(len(column.texts) for column in table.columns))
_forms = _Cache[Form](lambda form: 50 + len(form.values))


def is_row(passage: Passage) -> bool:
    """Whether a passage is a row of a table in the corpus."""
    return passage["kind"] == "row" and len(passage.get("cells", [])) > 1 and not passage.get("tool")


def likely_tables(request: Request, files: Sequence[str], found: Sequence[Passage], index: SearchIndex) -> list[Table]:
    """The tables that a search touches and, for a calculation, the figures in sentences and in files of one kind."""
    hits = [*found, *index.by_keywords(request.question, KEYWORD_HITS, files)]
    if not request.calculates:
        # A look-up needs only the rows that a search finds, unless it lists all that pass a filter.
        lists = request.says(r"^(?:list|show|which \w+s)\b") or bool(request.phrase.periods)
        return list(_tables_among(hits, index, whole=lists))
    said = {term for term in request.phrase.terms if weight(term) == 1}
    many = _files_among(hits, said, files, index) if len(files) != 1 else None
    if many and _is_about_all(request, many):
        members = {row.source for row in many.columns[0].rows}
        return [many, *_tables_among([each for each in hits if each["source"] not in members], index, whole=True)]
    return [*_tables_among(hits, index, whole=True), *_texts_among(found or hits[:6])]


def _is_about_all(request: Request, files: Table) -> bool:
    """Whether a question is about files together. Three years' travel policies do not add up to one allowance."""
    titles = {term for text in files.columns[0].texts for term in terms_of(text)}
    is_plural = any(word.endswith("s") and titles.intersection(terms_of(word)) for word in words(request.question))
    is_compared = bool(request.cues.keys() & {"highest", "lowest", "average"}) and len(files.entries) > 2
    is_over_time = len(request.phrase.periods) + request.says(r"\btotal\b") > 1
    return is_plural or is_compared or is_over_time or request.says(r"\b(?:all|both|across|in total|altogether)\b")


def _tables_among(found: Sequence[Passage], index: SearchIndex, whole: bool) -> Iterator[Table]:
    """The tables that these passages are rows of. Unless `whole`, a long one has only those rows."""
    places: dict[tuple[str, int], dict[int, Passage]] = {}
    for row in filter(is_row, found):
        places.setdefault((row["source"], row["block"]), {})[row["position"]] = row
    for (source, block), rows in list(places.items())[:MOST_TABLES]:
        ends = (min(rows) + LONGEST_STATEMENT, min(rows) - LONGEST_STATEMENT)
        if not whole and any(
            each["block"] == block for at in ends if at >= 0 for each in index.stretch(source, at, at)
        ):
            table = parse_table([rows[at] for at in sorted(rows)], _introduction(rows[min(rows)], []))
            table.is_partial = True
            yield table
        elif cached := _whole_table(index, source, block):
            yield cached


def _texts_among(found: Sequence[Passage]) -> Iterator[Table]:
    """The figures in the running text of these passages, a document at a time."""
    prose = [passage for passage in found if passage["kind"] in ("prose", "list") and not passage.get("tool")]
    for source in list(dict.fromkeys(passage["source"] for passage in prose))[:MOST_DOCUMENTS]:
        yield parse_text([passage for passage in prose if passage["source"] == source])


def _files_among(found: Sequence[Passage], said: set[str], files: Sequence[str], index: SearchIndex) -> Table | None:
    """Files of a kind that the question names by a word of their titles, if they state a figure under one label."""
    titled = [each for each in found if said & label(f"{each['source']} {each['title']}").terms or files[1:]]
    sources = list(dict.fromkeys(each["source"] for each in titled if not each.get("tool")))
    seeds = _forms_of(sources, index) if sources[1:] else []
    shared = Counter(key for form in seeds for key, value in form.values.items() if read_amount(value.text))
    key = max(shared, key=lambda each: (shared[each] > 1, len(each & said), shared[each]), default=None)
    if key is None or shared[key] < 2:
        return None
    seeds = [form for form in seeds if key in form.values]
    # The search brought only some. The rest have the same label, or lie beside them under a like title.
    labelled = index.by_keywords(seeds[0].values[key].name, 5 * MOST_FILES, files)
    folders = {PurePosixPath(form.title.row.source).parent for form in seeds}
    beside = {source for source in files or index.sources() if PurePosixPath(source).parent in folders}
    others = beside | {each["source"] for each in labelled if key <= set(terms_of(plain_text(each)))}
    if len(others) > MOST_FILES or len(labelled) == 5 * MOST_FILES:
        return None
    kind = said.intersection(*(label(form.title.text).terms for form in seeds))
    forms = _forms_of(sorted(others), index)
    return parse_files(
        [each for each in forms if key in each.values or (kind and kind <= label(each.title.text).terms)]
    )


def _forms_of(sources: Sequence[str], index: SearchIndex) -> list[Form]:
    def read(source: str) -> Form | None:
        def make() -> Form | None:
            passages = (
                [] if index.stretch(source, LONGEST_FORM, LONGEST_FORM) else index.stretch(source, 0, LONGEST_FORM)
            )
            return parse_form(passages) if passages else None

        return _forms.get((source, index.version(source)), make)

    return list(filter(None, map(read, sources)))


def _whole_table(index: SearchIndex, source: str, block: int) -> Table | None:
    def make() -> Table | None:
        if not (rows := list(filter(is_row, index.block(source, block)))):
            return None  # the file changed after it was searched
        first, last = rows[0]["position"], rows[-1]["position"]
        before = _up_to_a_table(index.stretch(source, first - _BEFORE, first - 1)[::-1] if first else [])
        after = _up_to_a_table(index.stretch(source, last + 1, last + _AFTER))
        table = parse_table(rows, _introduction(rows[0], before))
        around = [table.caption.text, *map(plain_text, before + after)]
        table.nearby = frozenset(terms_of(" ".join(around)))
        table.years_around = frozenset(mention.period.year for text in around for mention in mentions(text))
        table.place = f"lines {rows[0]['line']}-{rows[-1]['line']}" if rows[0]["line"] else ""
        return table

    return _tables.get((source, index.version(source), block), make)


def _up_to_a_table(passages: Sequence[Passage]) -> list[Passage]:
    return list(takewhile(lambda passage: passage["kind"] != "row", passages))


def _introduction(row: Passage, before: Sequence[Passage]) -> str:
    """What a table is about. The sentence just above it may be only a footnote, so look for one that announces it."""
    sentences = [each["plain"] for near in before if near["heading"] == row["heading"] for each in near["sentences"]]
    announcing = [text for text in sentences if _ANNOUNCES.search(text) or (len(text) < 60 and text[-1:] != ".")]
    return ". ".join([PurePosixPath(row["source"]).stem, context_of({**row, "lead": ""}), *announcing])
