"""From the rows of a table to a `Table`: what each column holds, which rows head a section, and what dates what."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import groupby, takewhile, zip_longest
from typing import Literal

from quoth.documents.passage import Passage
from quoth.tables.amounts import decimal_mark, read_amount, reads_either_way
from quoth.tables.labels import Label, label, weigh
from quoth.tables.lazy import LazyList
from quoth.tables.periods import Period, is_day_first, joined, period_in, reads_as_two_dates, split_period, without_time
from quoth.tables.table import Column, Row, Series, Table

LONGEST_STATEMENT = 200  # rows; a longer table is read only as a list
_SAMPLE = 50  # cells that show what a column holds

_TOTAL = re.compile(r"^(?:grand |sub-?)?totals?\b|\btotals?\W{0,3}$", re.IGNORECASE)
_IDENTIFIER = re.compile(r"\b(?:id|code|sku|zip|ref|phone|account|invoice|order)$|\w (?:no\.?|#|number)$", re.I)
_IS_TIME = re.compile(r"\b(?:year|date|period|month|quarter|fy)\b", re.IGNORECASE)


def parse_table(rows: Sequence[Passage], introduction: str) -> Table:
    """These rows, which are of one table and in order. `introduction` says what it is about."""
    parts = [_columns(header, list(part)) for header, part in groupby(rows, _header)]
    first, *others = columns = parts[0]
    corner = first.name if first.holds != "figures" else ""
    dated = [column.name for column in others if column.period]
    table = Table(first.rows[0].source, "rows", label(". ".join([introduction, corner, *dated])), columns=columns)
    totals = _totals(columns)
    is_short = len(rows) <= LONGEST_STATEMENT
    is_grid = all(column.holds == "figures" for column in others) and len(set(first.texts)) == len(first.texts)
    has_sections = is_short and any(_heads_section(columns, at) for at in range(len(first.texts)))
    has_balances = first.holds == "names" and all(split_period(first.texts[0]))  # "Held at 1 May 2024"
    # With no name in its corner it is a statement of figures, unless some rows hold words, as in a comparison.
    is_named = first.name or (not dated and any(map(_is_worded, zip(*(each.texts for each in others), strict=True))))
    if is_named and len(parts) == 1 and not (has_sections or has_balances or (dated and is_grid and is_short)):
        table.entries = frozenset(range(len(rows))) - totals
    if is_short and (not table.entries or dated or (is_grid and first.holds == "names")):
        series: dict[object, Series] = {}
        for found in (found for part in parts for found in _series(part)):
            if (kept := series.setdefault((found.name, found.section, found.column), found)) is not found:
                kept.cells += [cell for cell in found.cells if all(cell.period != own.period for own in kept.cells)]
        table.series = [each for each in series.values() if any(cell.amount for cell in each.cells)]
        _link_totals(table.series)
    return table


def parse_column(name: str, texts: Sequence[str], rows: Sequence[Row], usual_mark: str | None = ".") -> Column:
    """A column, by its header and a sample of its cells. `usual_mark` is the decimal mark if they do not show it."""
    filled = list(filter(None, texts))
    sample = filled[:: max(1, len(filled) // _SAMPLE)]
    words, period = split_period(name)
    column = Column(name, words, _holds(name, sample, period), texts, rows, period=period, dates=[None] * len(texts))
    if column.holds == "figures":
        mark = decimal_mark(filled[:1000]) or usual_mark
        # Where nothing settles it, three digits after a mark are read as thousands.
        column.decimal_mark = mark or ("," if "." in "".join(sample) else ".")
        column.is_guessed = not mark and any(map(reads_either_way, sample))
    elif column.holds == "dates":
        day_first = is_day_first(filled)
        column.dates = _dates(texts, day_first)
        column.is_guessed = day_first is None and any(map(reads_as_two_dates, sample))
    return column


def _dates(texts: Sequence[str], day_first: bool | None = None) -> Sequence[Period | None]:
    read = cache(period_in)
    return LazyList(len(texts), lambda at: read(without_time(texts[at]), day_first))


def _is_worded(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and all(cell[:1].isalpha() and not read_amount(cell) for cell in cells)


def _holds(name: str, sample: Sequence[str], period: Period | None) -> Literal["figures", "dates", "names"]:
    dates = [text for text in sample if (split := split_period(text))[1] and not split[0]]
    if not period and 2 * len(dates) > len(sample) and (_IS_TIME.search(name) or not dates[0].isdecimal()):
        return "dates"
    figures = sum(read_amount(text) is not None for text in sample)
    return "figures" if 3 * figures > len(sample) and not _IDENTIFIER.search(name) else "names"


def _columns(header: Sequence[str], passages: Sequence[Passage]) -> list[Column]:
    source, positions = passages[0]["source"], [passage["position"] for passage in passages]
    rows = LazyList(len(positions), lambda at: Row(source, positions[at]))
    texts = list(zip_longest(header, *(passage["cells"] for passage in passages), fillvalue=""))
    # A file that is separated by semicolons is most often so because its commas are decimal.
    usual_mark = None if passages[0]["text"].count(";") >= len(texts) - 1 else "."
    mark = decimal_mark(cell for passage in passages[:_SAMPLE] for cell in passage["cells"]) or usual_mark
    first, *others = columns = [parse_column(name, cells, rows, mark) for name, *cells in texts]
    if first.holds == "figures" and (all(each.holds == "figures" for each in others) or _are_serials(first.texts)):
        first.holds = "dates" if all(split_period(text)[1] for text in first.texts[:3]) else "names"
        first.dates = _dates(first.texts) if first.holds == "dates" else first.dates
    first.period = first.period if first.holds == "figures" else None
    # A year and a month may stand in two columns.
    dates = reduce(_both, [each.dates for each in columns if each.holds == "dates"] or [first.dates])
    for at, column in enumerate(columns):
        column.at = at
        column.dates = _both(column.dates, dates) if column.holds == "dates" else dates
    # Where no label comes again for another period, "2024 restated" and "2025" are the same series.
    dated = [column for column in others if column.period]
    if dated and len(dated) in (len({each.label for each in dated}), len({each.period for each in dated})):
        dated = list({column.period: column for column in reversed(dated)}.values())
        shortest = min((column.label for column in dated), key=lambda each: len(each.terms))
        shared = shortest if all(shortest.terms <= column.label.terms for column in dated) else Label()
        for column in dated:
            column.label = shared
    return columns


def _both(first: Sequence[Period | None], second: Sequence[Period | None]) -> Sequence[Period | None]:
    return first if first is second else LazyList(len(first), lambda at: joined(first[at], second[at]))


def _are_serials(texts: Sequence[str]) -> bool:
    """Whether whole numbers number the rows and are no quantities: they go up, or are all as long."""
    numbers = [text for text in texts[:_SAMPLE] if read_amount(text)]
    is_whole = all(map(str.isdecimal, numbers))
    return is_whole and (numbers == sorted(numbers, key=int) or len(set(map(len, numbers))) == 1 < len(numbers[0]) - 1)


def _totals(columns: Sequence[Column]) -> set[int]:
    """The rows whose only words say "total", and a last row that has figures and no words."""
    worded = [column.texts for column in columns if column.holds != "figures"]
    if not worded:
        return set()
    rows = enumerate(zip(*worded, strict=True))
    totals = {at for at, row in rows if row.count("") == len(worded) - 1 and _TOTAL.search("".join(row))}
    last = len(worded[0]) - 1
    return totals | ({last} if last > 1 and not any(texts[last] for texts in worded) else set())


def _heads_section(columns: Sequence[Column], at: int) -> str:
    """A row's text, if it is a heading. In a list, a row with only a name is an entry whose values are missing."""
    filled = [column for column in columns if column.texts[at]]
    text = filled[0].texts[at] if len(filled) == 1 else ""
    if columns[0].name and not any(column.period for column in columns):
        return text if text.endswith(":") or (columns[0].holds == "names" and split_period(text)[1]) else ""
    return text if not read_amount(text) or split_period(text)[1] else ""


def _series(columns: Sequence[Column]) -> Iterator[Series]:
    """A series of one cell for each figure under one header."""
    worded = [column.texts for column in columns if column.holds == "names"]
    texts = [". ".join(each[at] for each in worded if each[at]) for at in range(len(columns[0].texts))]
    has_years = any(column.period and column.period.year for column in columns)
    names, dates = zip(*((label(text), None) if has_years else split_period(text) for text in texts), strict=True)
    repeats = Counter(names)
    section, begun, dated_by, dated_at = "", -2, split_period(columns[0].name)[1], None
    for at, (text, name) in enumerate(zip(texts, names, strict=True)):
        if heading := _heads_section(columns, at):
            words, period = split_period(heading)
            if period and period.year and weigh(words.terms) < 2:
                section, dated_by, dated_at = "", period, at
            else:
                section, begun = heading, at
            continue
        period = dates[at] or columns[0].dates[at] or (dated_at is None and _closing_year(at, dates)) or dated_by
        is_total = bool(_TOTAL.search(text)) or (at > 1 and not text and not columns[0].dates[at])
        name = name or label("total" if is_total else "")
        is_balance = bool(dates[at]) and "balanc" in name.terms  # the total of the movements before it
        above = (dated_at, begun if section and repeats[name] > 1 else None)
        row = columns[0].rows[at]._replace(above=tuple(columns[0].rows[n].position for n in above if n is not None))
        for column in columns:
            if column.holds == "figures" and column.texts[at]:
                cell = column.cells[at]._replace(period=joined(column.period, period), row=row)
                cell = cell if cell.amount else cell._replace(amount=read_amount(cell.text))  # here a dash is zero
                yield Series(name, label(section), column.label, [cell], is_total or is_balance)


def _link_totals(series: Sequence[Series]) -> None:
    """Tie each row to its total: the next that is called so, or that is the sum of the rows above it."""
    open_rows: dict[object, list[Series]] = {}
    figures = {each: {cell.period: cell.amount.size for cell in each.cells if cell.amount} for each in series}
    for each in series:
        above = open_rows.setdefault((each.column, each.is_percent), [])
        left, parts = dict(figures[each]), 0
        for count, part in enumerate(reversed(above), 1):
            left = {period: value - figures[part].get(period, 0) for period, value in left.items()}
            if count > 1 and not any(left.values()) and (each.is_total or len(set(figures[each].values())) > 1):
                parts = count
                break
        if each.is_total and not parts:
            parts = len(list(takewhile(lambda part: not part.is_total, reversed(above))))
        each.is_total |= bool(parts)
        for _ in range(parts):
            above.pop().total = each
        above.append(each)


def _closing_year(at: int, dates: Sequence[Period | None]) -> Period | None:
    """Movements between an opening and a closing balance belong to the year that the closing one ends."""
    closing = next(filter(None, dates[at:]), None) if any(dates[:at]) else None
    return Period(closing.fiscal_year) if closing and closing.year else None


def _header(row: Passage) -> list[str]:
    return row["header"]["cells"] if "header" in row else []
