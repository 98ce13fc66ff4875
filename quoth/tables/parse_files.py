"""Many short files of one kind, such as bills, as one list: a row for each file, a column for each label."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from quoth.documents.passage import Passage, plain_text
from quoth.tables.labels import label, terms_of, weight
from quoth.tables.names import NAME_WORDS
from quoth.tables.parse_table import parse_column
from quoth.tables.parse_text import figures_in
from quoth.tables.periods import Period, joined, mentions, without
from quoth.tables.table import Column, Row, Table

_LABELLED = re.compile(r"([^:]{1,40}):\s+(\S.{0,60})")
_LINE_OR_PAIR = re.compile(r"\n|; ")


class FormValue(NamedTuple):
    """Something that a file states."""

    name: str
    text: str
    row: Row


class Form(NamedTuple):
    """What one file states."""

    title: FormValue
    period: Period | None
    values: dict[frozenset[str], FormValue]  # by the telling words of the label, so "Total due" is "Amount due"


def parse_form(passages: Sequence[Passage]) -> Form:
    """The title, date and labelled values of a file."""
    first, path = passages[0], PurePosixPath(passages[0]["source"])
    opening = first["text"].partition("\n")[0]
    is_title = first["kind"] == "prose" and len(opening.split()) <= NAME_WORDS and not re.search(r":|\.$", opening)
    title = ". ".join([first["title"], opening if is_title else "", path.parent.name, path.stem])
    dates = mentions(title)
    named = max((date.period for date in dates), key=lambda period: sum(map(bool, period)), default=None)
    stated = next((date.period for passage in passages for date in mentions(plain_text(passage))), None)
    values: dict[frozenset[str], FormValue] = {}
    for value in (value for passage in passages for value in _values(passage)):
        terms = label(value.name).needed
        key = frozenset(term for term in terms if weight(term) == 1) or terms
        if key and values.setdefault(key, value).text != value.text:
            values[key] = value._replace(text=f"{values[key].text[:40]} or {value.text}")  # no figure, so no sum
    words = " ".join(list(dict.fromkeys(re.findall(r"[^\W_]+", without(title, dates).lower())))[:NAME_WORDS])
    return Form(FormValue("File", words, Row(first["source"], first["position"])), joined(named, stated), values)


def parse_files(forms: Sequence[Form]) -> Table:
    """The files as a list, with the values that two or more of them state."""
    titles = [form.title for form in forms]
    columns = [Column("the title", label(""), "names", [each.text for each in titles], [each.row for each in titles])]
    for key, count in Counter(key for form in forms for key in form.values).items():
        if count > 1:
            values = [form.values.get(key, form.title._replace(name="", text="")) for form in forms]
            name = next(value.name for value in values if value.name)
            columns.append(parse_column(name, [value.text for value in values], [value.row for value in values]))
    for column in columns:
        column.dates = column.dates if column.holds == "dates" else [form.period for form in forms]
    shared = set.intersection(*(set(title.text.split()) for title in titles))
    entries = frozenset(range(len(forms)))
    return Table(titles[0].row.source, "files", label(" ".join(sorted(shared))), columns=columns, entries=entries)


def _values(passage: Passage) -> Iterator[FormValue]:
    """From a row, its last cell; from a line such as "Status: paid", its value; from a sentence, its figures."""
    for at, sentence in enumerate(passage["sentences"]):
        row = Row(passage["source"], passage["position"], at)
        lines = _LINE_OR_PAIR.split(passage["text"][sentence["start"] : sentence["end"]].replace("*", ""))
        pairs = [pair for line in lines if (pair := _LABELLED.fullmatch(line.strip(" \t\r-.")))]
        if cells := [cell for cell in passage.get("cells", []) if cell]:
            yield from [FormValue(cells[0].rstrip(":"), cells[-1], row)] if cells[1:] else []
        elif pairs:
            yield from (FormValue(pair[1], pair[2], row) for pair in pairs)
        elif passage["kind"] != "code":
            for name, cell in figures_in(sentence["plain"], row):
                yield FormValue(" ".join(filter(terms_of, re.findall(r"\w+", name.text))), cell.text, row)
