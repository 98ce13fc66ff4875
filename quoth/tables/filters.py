"""Which entries of a list a question keeps: by the values that it names, by bounds on figures, and by dates."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from quoth.tables.labels import terms_of, weight
from quoth.tables.names import NAME_WORDS
from quoth.tables.operations import LackingError
from quoth.tables.periods import Period, without
from quoth.tables.request import Bound, Phrase
from quoth.tables.table import Column, Table

_NEGATION = re.compile(r"n[’']t\b|\b(?:never|except|excluding|without|outside|other than|apart from)\b", re.IGNORECASE)
_OPEN_RANGES: dict[str, Callable[[Period, Period], bool]] = {
    "after": lambda date, limit: date.start > limit.end,
    "since": lambda date, limit: date.start >= limit.start,
    "before": lambda date, limit: date.end < limit.start,
    "until": lambda date, limit: date.end <= limit.end,
    "up to": lambda date, limit: date.end <= limit.end,
}
_OPEN_RANGE = re.compile(rf"\b({'|'.join(_OPEN_RANGES)}) (?:the )?$", re.IGNORECASE | re.ASCII)


class Filter(NamedTuple):
    """The rows that pass one condition."""

    column: Column
    rows: frozenset[int]
    text: str  # "Status is unpaid"
    terms: tuple[str, ...] = ()  # of the question
    is_choice: bool = False  # it names a value, so another in the same column is an alternative


def by_values(table: Table, phrase: Phrase, guesses: list[str]) -> list[Filter]:
    """A filter for each value that the phrase names, in its order. "Kettle lid" is that value, and not "Kettle" too."""
    columns = [column for column in table.columns if column.holds == "names" and column.may_have(phrase.terms)]
    said = list(_unnegated(terms_of(_NEGATION.sub(" not ", without(phrase.text, phrase.dates))), columns))
    filters: list[Filter] = []
    at = 0
    while at < len(said):
        runs = (tuple(said[at:end]) for end in range(min(at + NAME_WORDS, len(said)), at, -1))
        run, hits = next(
            ((run, hits) for run in runs if (hits := _columns_holding(run, said[:at], columns, table))), ((), [])
        )
        if hits:
            named = [hit for hit in hits if hit[0].label.terms & set(said)] or hits
            column, values = named[0]
            guesses += [f"{column.name} was taken, not {named[1][0].name}"] if named[1:] else []
            rows, is_whole = column.rows_with(values), values == column.names.called(run)
            text = f"is {column.texts[min(rows)]}" if is_whole else f"has '{_as_written(run, column, min(rows))}'"
            before = [term for term in said[:at] if term not in column.label.terms][-1:]
            goes_on = bool(filters) and filters[-1].column is column and not filters[-1].is_choice
            if before == ["not"] or (goes_on and set(before) <= set(filters[-1].terms)):
                text = text.replace("is", "is not", 1) if is_whole else text.replace("has", "lacks", 1)
                negated = ("not", *run, f"un{run[0]}", f"non{run[0]}", *terms_of("never except excluding without"))
                filters.append(Filter(column, table.entries - rows, f"{column.name} {text}", (*negated, "other")))
            else:
                filters.append(Filter(column, rows, f"{column.name} {text}", run, is_choice=True))
        at += len(run) or 1
    if said.count("not") > sum("not" in each.terms for each in filters):
        raise LackingError("it is not clear what to leave out")
    return filters


def by_bound(column: Column, bound: Bound) -> Filter:
    """The rows whose figure passes a bound."""
    rows = frozenset(at for at, amount in enumerate(column.amounts) if amount and bound.admits(amount.size))
    return Filter(column, rows, f"{column.name} is {bound.said[0]}", terms_of(bound.said[0]))


def by_dates(column: Column, phrase: Phrase, periods: Sequence[Period]) -> Filter:
    """The rows in some periods, between two, or before or after one."""
    first, last = periods[0], periods[-1]
    dates = set(filter(None, set(column.dates)))
    if first.year and not any(date.year for date in dates):
        periods = [period._replace(year=0) for period in periods]
        first, last = periods[0], periods[-1]
    if phrase.is_range:
        kept = {date for date in dates if first.start <= date.start and date.end <= last.end}
        text = f"from {first} to {last}"
    elif len(phrase.dates) == 1 and (word := _OPEN_RANGE.search(phrase.text[: phrase.dates[0].start])):
        kept = {date for date in dates if _OPEN_RANGES[word[1].lower()](date, first)}
        text = f"{word[0].lower()}{first}"
    else:
        kept = {date for date in dates if any(period.holds(date) for period in periods)}
        text = f"in {' or '.join(map(str, periods))}"
    if not kept:
        raise LackingError(f"it has nothing {text}")
    rows = frozenset(at for at, date in enumerate(column.dates) if date in kept)
    return Filter(column, rows, f"dated {text}", terms_of(text)[:1])


def _columns_holding(
    run: tuple[str, ...], before: Sequence[str], columns: Sequence[Column], table: Table
) -> list[tuple[Column, list[str]]]:
    """The columns that have these words as a value or, failing that, in some values: "Ada" for "Ada Quill"."""
    if len(run) == 1 and run[0].isdecimal() and len(run[0]) < 3:  # more often a quantity than "week 3"
        columns = [column for column in columns if before and before[-1] in column.label.terms]
    # Titles vary: "water bill" is also "water bill, final notice".
    exact = [column for column in columns if table.kind != "files" or column is not table.columns[0]]
    if whole := [(column, values) for column in exact if (values := column.names.called(run))]:
        return whole
    if all(weight(term) < 1 or term in table.terms or term in table.caption.terms for term in run) or "not" in run:
        return []
    return [(column, values) for column in columns if (values := list(column.names.having(run)))]


def _unnegated(terms: Sequence[str], columns: Sequence[Column]) -> Iterator[str]:
    """The terms, with "unpaid" as "not paid" if the table knows only the latter."""

    def is_known(term: str) -> bool:
        return any(any(column.names.having((term,))) for column in columns)

    for term in terms:
        root = re.sub("^(?:un|non)(?=.)", "", term)
        yield from ("not", root) if root != term and is_known(root) and not is_known(term) else (term,)


def _as_written(run: tuple[str, ...], column: Column, row: int) -> str:
    return " ".join(word for word in column.texts[row].split() if set(terms_of(word)) & set(run))
