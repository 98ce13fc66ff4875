"""From the rows of a table to labelled cells: which columns name a row, which rows head a section, what dates what."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from quoth.documents.passage import Passage
from quoth.selecting.finding import Quote
from quoth.tables.amounts import CURRENCY, decimal_mark, read_amount, reads_either_way
from quoth.tables.cells import Cell, Series, Table
from quoth.tables.labels import Label, label, terms_of, weigh
from quoth.tables.periods import Period, is_day_first, mentions, sole_period, without

SAMPLE_ROWS = 50  # that show what a column holds
NAME_WORDS = 8  # longer text in a later column describes a row and does not name it

_TOTAL = re.compile(r"\s*(?:grand |sub-?)?totals?\b|.*\btotals?\W*$", re.IGNORECASE)
_IDENTIFIER = re.compile(r"\b(?:id|code|sku|zip|ref)\b|(?:\w (?:no\.?|#))$", re.IGNORECASE)
_IS_TIME = re.compile(r"\b(?:year|date|period|month|quarter|fy)\b", re.IGNORECASE)


@dataclass(frozen=True)
class _Column:
    """What a column is called, and what it is for."""

    at: int
    label: Label
    period: Period | None
    holds: str  # "figures", "names", "dates" or "words"
    mark: str | None  # its decimal mark, if anything shows it
    in_percent: bool  # accountants put the sign only on the first figure and the last


@dataclass(frozen=True)
class _Section:
    """What the last row without figures said of the rows under it."""

    text: str = ""
    quote: Quote | None = None
    period: Period | None = None
    period_quote: Quote | None = None


def read_table(rows: Sequence[Passage], introduction: str) -> Table:
    """The cells of these rows, which are of one table and in order. `introduction` says what it is about."""
    day_first = is_day_first(cell for row in rows for cell in row["cells"])
    series: dict[object, Series] = {}
    corners: list[str] = []
    remarks: list[str] = []
    groups: set[str] = set()
    is_records = True
    for header, members in groupby(rows, _header):
        part = list(members)
        columns = _columns(header, part, day_first)
        for found in _read_part(part, _lined_up(columns), header[0] if header else "", day_first):
            key = (found.names, found.section, found.column)
            if series.setdefault(key, found) is not found:
                series[key].cells += found.cells
        corners += header[:1]
        remarks += [name for name, column in zip(header, columns, strict=False) if column.period]
        is_records &= not any(column.period for column in columns) and not _has_balances(part)
        groups.update(term for column in columns if _repeats(column, part) for term in column.label.terms)
    caption = label(". ".join([introduction, *corners, *remarks]))
    is_records &= not any(each.section for each in series.values()) and bool(corners and corners[0])
    return Table(rows[0]["source"], list(series.values()), caption, groups=frozenset(groups), is_records=is_records)


def _columns(header: Sequence[str], rows: Sequence[Passage], day_first: bool | None) -> list[_Column]:
    table_mark = decimal_mark(cell for row in rows[:SAMPLE_ROWS] for cell in row["cells"])
    # A file that is separated by semicolons is most often so because its commas are decimal.
    usual_mark = None if rows[0]["text"].count(";") >= len(rows[0]["cells"]) - 1 else "."
    if [name.lower() for name in header[1:5]] == ["first", "second", "third", "fourth"]:
        header = [header[0], "Q1", "Q2", "Q3", "Q4", *header[5:]]
    columns = []
    for at in range(max(len(row["cells"]) for row in rows)):
        name = header[at] if at < len(header) else ""
        texts = [text for row in rows if (text := _text(row, at))]
        words, period = _split(name, day_first) if at else (label(name), None)
        holds = _holds(at, name, texts[:SAMPLE_ROWS], period, day_first)
        in_percent = bool(texts) and "%" in texts[0] and "%" in texts[-1] and not re.search(CURRENCY, "".join(texts))
        columns.append(_Column(at, words, period, holds, decimal_mark(texts) or table_mark or usual_mark, in_percent))
    if any(column.holds in ("names", "dates") for column in columns[1:]) and _are_quantities(rows):
        columns[0] = replace(columns[0], holds="figures")
    return columns


def _are_quantities(rows: Sequence[Passage]) -> bool:
    """Whether the first column holds figures. Order numbers and years do not count: they go up, or are all as long."""
    texts = [text for row in rows[:SAMPLE_ROWS] if (text := _text(row, 0))]
    if not all(map(read_amount, texts)) or not all(map(re.compile(r"[^a-z]+", re.IGNORECASE).fullmatch, texts)):
        return False
    if not all(map(str.isdecimal, texts)):
        return True
    return len(set(map(len, texts))) > 1 and texts != sorted(texts, key=int)


def _lined_up(columns: Sequence[_Column]) -> list[_Column]:
    """If each period has one column, "2024 restated" and "2025" are the same series."""
    dated = [column for column in columns if column.period]
    if len({column.period for column in dated}) < len(dated):
        return list(columns)
    shortest = min((column.label for column in dated), key=lambda each: len(each.terms), default=Label())
    shared = shortest if all(shortest.terms <= column.label.terms for column in dated) else Label()
    return [replace(column, label=shared) if column.period else column for column in columns]


def _holds(at: int, name: str, texts: Sequence[str], period: Period | None, day_first: bool | None) -> str:
    if not at:
        return "names"
    dates = [text for text in texts if (found := mentions(text, day_first)) and not without(text, found).strip()]
    if not period and texts and len(dates) == len(texts) and (_IS_TIME.search(name) or not dates[0].isdecimal()):
        return "dates"
    if 3 * sum(read_amount(text) is not None for text in texts) > len(texts) and not _IDENTIFIER.search(name):
        return "figures"
    return "names" if not period and all(len(text.split()) <= NAME_WORDS for text in texts) else "words"


def _read_part(
    rows: Sequence[Passage], columns: Sequence[_Column], corner: str, day_first: bool | None
) -> Iterator[Series]:
    """A series of one cell for each cell under one header."""
    dated_columns = sum(bool(column.period and column.period.year) for column in columns) > 0
    dates = [None if dated_columns else _row_period(row, columns, day_first) for row in rows]
    whole = _split(corner, day_first)[1]
    for at, (row, section) in enumerate(_in_sections(rows, columns)):
        if section is None:
            continue
        first = _text(row, 0) if columns[0].holds == "names" else ""
        names = {column.at: label(_text(row, column.at)) for column in columns if column.holds == "names"}
        if dates[at] and mentions(first, day_first):
            names[0] = _split(first, day_first)[0]
        is_total = bool(_TOTAL.match(first)) or (at > 1 and not dates[at] and not any(names.values()))
        is_total |= bool(dates[at]) and "balanc" in names.get(0, Label()).terms
        names[0] = names.get(0) or label("total" if is_total else "")
        period = dates[at] or section.period or _closing_period(at, rows, dates) or whole
        quotes = [*filter(None, [section.period_quote]), Quote.whole(row)]
        for column in columns[columns[0].holds == "names" :]:
            if text := _text(row, column.at):
                amount = read_amount(text, column.mark or _not_in(text)) if column.holds == "figures" else None
                amount = amount._replace(unit="%") if amount and column.in_percent and not amount.unit else amount
                unsure = not column.mark and reads_either_way(text)
                cell = Cell(text, amount, _joined(column.period, period), row["position"], quotes, unsure)
                others = tuple(name for place, name in names.items() if name and place != column.at)
                yield Series(others, label(section.text), column.label, is_total, [cell], section.quote)


def _in_sections(rows: Sequence[Passage], columns: Sequence[_Column]) -> Iterator[tuple[Passage, _Section | None]]:
    """Each row with its section, or with None if it heads one. A section ends with its total."""
    section, just_begun = _Section(), False
    # In a list of records, a row with nothing but its name is an entry whose values are missing.
    is_list = bool(columns[0].label) and not any(column.period for column in columns) and len(rows) > 30
    for row in rows:
        filled = [(at, text) for at, text in enumerate(row["cells"]) if text]
        at, text = filled[0]
        if len(filled) == 1 and (not at or not read_amount(text) or mentions(text)):
            words, period = _split(text, None)
            if period and period.year and weigh(words.terms) < 2:
                section = _Section(period=period, period_quote=Quote.whole(row))
                text = without(text, mentions(text))
            if words and not (is_list and not text.endswith(":") and not text.isupper()):
                section = replace(section, text=f"{section.text} {text}" if just_begun else text)
                section = replace(section, quote=Quote.whole(row))
            just_begun = True
            yield row, None
            continue
        just_begun = False
        yield row, section
        total = set(terms_of(_text(row, 0))) - {"total"}
        if (_TOTAL.match(_text(row, 0)) or not row["cells"][0]) and total <= label(section.text).terms:
            section = replace(section, text="", quote=None)


def _row_period(row: Passage, columns: Sequence[_Column], day_first: bool | None) -> Period | None:
    """The period in a row's date column or in its label. A year and a month may stand in two columns."""
    texts = [_text(row, column.at) for column in columns if column.holds == "dates"]
    first = _text(row, 0) if columns[0].holds == "names" else ""
    if not (first.isdecimal() and columns[0].label and not _IS_TIME.search(" ".join(columns[0].label.sequence))):
        texts.insert(0, first)
    period = None
    for text in texts:
        period = _joined(period, sole_period(text, mentions(text, day_first)))
    return period


def _closing_period(at: int, rows: Sequence[Passage], dates: Sequence[Period | None]) -> Period | None:
    """Movements between an opening and a closing balance belong to the year that the closing one ends."""
    if _TOTAL.match(_text(rows[at], 0)) or not any(dates[max(0, at - 15) : at]):
        return None
    closing = next(filter(None, dates[at : at + 15]), None)
    if not (closing and closing.year):
        return None
    return Period(closing.year - (closing.month == 1 and 0 < closing.day <= 7))


def _joined(first: Period | None, second: Period | None) -> Period | None:
    """The first period, with what it lacks taken from the second: "Q1" under "2024"."""
    if not (first and second):
        return first or second
    if not first.year:
        return replace(first, year=second.year)
    return replace(second, year=first.year) if first == Period(first.year) and not second.year else first


def _split(text: str, day_first: bool | None) -> tuple[Label, Period | None]:
    """A header's words and its period. "2019 over 2018" has no one period, so its years stay words."""
    found = mentions(text, day_first)
    period = sole_period(text, found)
    return label(without(text, found) if period else text), period


def _has_balances(rows: Sequence[Passage]) -> bool:
    """Whether it opens with a row such as "Held at 1 May 2024". Balances do not add up, as entries do."""
    words, period = _split(_text(rows[0], 0), None)
    return bool(words and period and period.day)


def _repeats(column: _Column, rows: Sequence[Passage]) -> bool:
    texts = [text for row in rows if (text := _text(row, column.at))]
    return column.holds == "names" and len(set(texts)) < len(texts)


def _not_in(text: str) -> str:
    """Where nothing settles it, three digits after a mark are read as thousands."""
    return "," if "." in text else "."


def _header(row: Passage) -> list[str]:
    return row["header"]["cells"] if "header" in row else []


def _text(row: Passage, at: int) -> str:
    return row["cells"][at] if at < len(row["cells"]) else ""
