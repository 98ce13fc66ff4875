"""Which tables a question may be about. Each is parsed once for each version of its file."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile
from pathlib import PurePosixPath

from quoth.documents.passage import Passage, context_of, plain_text, searchable_text
from quoth.index.protocol import SearchIndex
from quoth.index.terms import terms, words
from quoth.tables.amounts import read_amount
from quoth.tables.cache import Cache
from quoth.tables.labels import label, terms_of, weight
from quoth.tables.parse_files import Form, parse_files, parse_form
from quoth.tables.parse_table import LONGEST_STATEMENT, parse_table
from quoth.tables.parse_text import parse_text
from quoth.tables.periods import mentions
from quoth.tables.request import TableRequest
from quoth.tables.table import Table

KEYWORD_HITS = 20
MOST_TABLES = 8
MOST_DOCUMENTS = 2  # whose running text is read for figures
MOST_FILES = 2_000  # that are read as one list
LONGEST_FORM = 60  # passages; a longer file is no bill
_BEFORE, _AFTER = 12, 2  # passages around a table

_ANNOUNCES = re.compile(r":$|\b(?:tables?|following|follows|below)\b", re.IGNORECASE)

_tables = Cache[Table](lambda table: 500 + sum(len(column.texts) for column in table.columns))
_forms = Cache[Form](lambda form: 50 + len(form.values))


def is_row(passage: Passage) -> bool:
    """Whether a passage is a row of a table in the corpus."""
    return passage["kind"] == "row" and len(passage.get("cells", [])) > 1 and not passage.get("tool")


def likely_tables(
    request: TableRequest, files: Sequence[str], found: Sequence[Passage], index: SearchIndex
) -> list[Table]:
    """The tables that a search touches and, for a calculation, the figures in sentences and in files of one kind."""
    hits = [*found, *index.by_keywords(request.question, KEYWORD_HITS, files)]
    if not request.calculates:
        # A look-up needs only the rows that a search finds, unless it lists all that pass a filter.
        lists = request.says(r"^(?:list|show|which \w+s)\b") or bool(request.phrase.periods)
        return list(_tables_among(hits, index, whole=lists))
    if len(files) != 1 and (many := _files_among(hits, request, files, index)):
        members = {row.source for row in many.columns[0].rows}
        return [many, *_tables_among([each for each in hits if each["source"] not in members], index, whole=True)]
    prose = [each for each in found or hits[:6] if each["kind"] in ("prose", "list") and not each.get("tool")]
    sources = list(dict.fromkeys(each["source"] for each in prose))[:MOST_DOCUMENTS]
    texts = [parse_text([each for each in prose if each["source"] == source]) for source in sources]
    return [*_tables_among(hits, index, whole=True), *texts]


def _tables_among(found: Sequence[Passage], index: SearchIndex, whole: bool) -> Iterator[Table]:
    """The tables that these passages are rows of. Unless `whole`, a long one has only those rows."""
    places: dict[tuple[str, int], dict[int, Passage]] = {}
    for row in filter(is_row, found):
        places.setdefault((row["source"], row["block"]), {})[row["position"]] = row
    for (source, block), rows in list(places.items())[:MOST_TABLES]:
        far = [at for at in (min(rows) + LONGEST_STATEMENT, min(rows) - LONGEST_STATEMENT) if at >= 0 and not whole]
        if any(each["block"] == block for at in far for each in index.stretch(source, at, at)):
            table = parse_table([rows[at] for at in sorted(rows)], _introduction(rows[min(rows)], []))
            yield replace(table, is_partial=True)
        elif cached := _tables.get((source, index.version(source), block), partial(_whole_table, index, source, block)):
            yield cached


def _whole_table(index: SearchIndex, source: str, block: int) -> Table | None:
    passages = index.block(source, block)
    if not (rows := list(filter(is_row, passages))):
        return None  # the file changed after it was searched
    first, last = rows[0]["position"], rows[-1]["position"]
    before = _up_to_a_table(index.stretch(source, first - _BEFORE, first - 1)[::-1] if first else [])
    after = _up_to_a_table(index.stretch(source, last + 1, last + _AFTER))
    table = parse_table(rows, _introduction(rows[0], before))
    around = [table.caption.text, *map(plain_text, before + after)]
    table.nearby = frozenset(terms_of(" ".join(around)))
    table.years_around = frozenset(mention.period.year for text in around for mention in mentions(text))
    table.place = f"lines {rows[0]['line']}-{rows[-1]['line']}" if rows[0]["line"] else ""
    table.is_partial = any(each["kind"] != "row" for each in passages)  # a very long row is stored as prose
    return table


def _files_among(
    found: Sequence[Passage], request: TableRequest, files: Sequence[str], index: SearchIndex
) -> Table | None:
    """Files of a kind that the question names by a word of their titles, if they state a figure under one label."""
    said = {term for term in request.phrase.terms if weight(term) == 1}
    titled = [each for each in found if said & label(f"{each['source']} {each['title']}").terms or files]
    sources = list(dict.fromkeys(each["source"] for each in titled if not each.get("tool")))
    seeds = _forms_of(sources, index) if sources[1:] else []
    shared = Counter(key for form in seeds for key, value in form.values.items() if read_amount(value.text))
    key = max(shared, key=lambda each: (shared[each] > 1, len(each & said), shared[each]), default=frozenset())
    seeds = [form for form in seeds if key in form.values]
    # Pages of a manual share a label here and there; bills share it nearly all.
    if len(seeds) < max(2, len(sources) / 2) or not _is_about_all(request, seeds):
        return None
    # The search brought only some. The rest have the same label or, if they put it otherwise, a like title.
    kind = said.intersection(*(label(form.title.text).terms for form in seeds))
    kind_words = [word for word in words(request.question) if kind.intersection(terms_of(word))]
    hits = index.by_keywords(" ".join([seeds[0].values[key].name, *kind_words]), 10 * MOST_FILES, files)
    held = ((each["source"], set(terms(searchable_text(each)))) for each in hits)
    sources = sorted({source for source, own in held if key <= own or (kind and kind <= own)})
    if len(sources) > MOST_FILES or len(hits) == 10 * MOST_FILES:
        return None
    forms = _forms_of(sources, index)
    forms = [each for each in forms if key in each.values or (kind and kind <= label(each.title.text).terms)]
    return parse_files(forms) if forms[1:] else None


def _is_about_all(request: TableRequest, some: Sequence[Form]) -> bool:
    """Whether a question is about files together. Three years' travel policies do not add up to one allowance."""
    if request.says(r"\bm(?:ax|in)imum number\b"):  # a limit that one of them states
        return False
    titles = {term for form in some for term in terms_of(form.title.text)}
    is_plural = any(word.endswith("s") and titles.intersection(terms_of(word)) for word in words(request.question))
    is_compared = bool(request.cues.keys() & {"highest", "lowest", "average"}) and len(some) > 2
    is_over_time = len(request.phrase.periods) + request.says(r"\btotal\b") > 1
    return is_plural or is_compared or is_over_time or request.says(r"\b(?:all|both|across|in total|altogether)\b")


def _forms_of(sources: Sequence[str], index: SearchIndex) -> list[Form]:
    def read(source: str) -> Form | None:
        passages = index.stretch(source, 0, LONGEST_FORM)
        return parse_form(passages) if 0 < len(passages) <= LONGEST_FORM else None

    return [form for each in sources if (form := _forms.get((each, index.version(each)), partial(read, each)))]


def _up_to_a_table(passages: Sequence[Passage]) -> list[Passage]:
    return list(takewhile(lambda passage: passage["kind"] != "row", passages))


def _introduction(row: Passage, before: Sequence[Passage]) -> str:
    """What a table is about. The sentence just above it may be only a footnote, so look for one that announces it."""
    sentences = [each["plain"] for near in before if near["heading"] == row["heading"] for each in near["sentences"]]
    announcing = [text for text in sentences if _ANNOUNCES.search(text) or (len(text) < 60 and text[-1:] != ".")]
    return ". ".join([PurePosixPath(row["source"]).stem, context_of({**row, "lead": ""}), *announcing])
