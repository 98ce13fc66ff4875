"""Figures in sentences, set out like a table: each is labelled by its own clause and dated by the nearest period."""

import re
from collections.abc import Iterator, Sequence

from quoth.documents.passage import Passage, context_of, plain_text
from quoth.tables.amounts import CURRENCY, SCALES, read_amount
from quoth.tables.labels import Label, label, weigh
from quoth.tables.periods import Mention, Period, mentions, without
from quoth.tables.table import Cell, Row, Series, Table

_LONGEST_SENTENCE = 600  # characters
_FIGURE = re.compile(
    rf"(?<![\w.,/(-])(?:{CURRENCY} ?)?\d+(?:[.,]\d+)*(?: ?(?:%|per ?cent\b|[€£](?!\d))| (?:{'|'.join(SCALES)})\b"
    r"|(?:k|m|bn)\b| ?(?:[kmc]?[gm]|[KMGT]i?B|[mk]?Wh?|ml|lbs?|oz"
    r"|(?:second|minute|hour|day|week|month|year|pound|dollar|euro)s?|EUR|USD|GBP)\b)?"
    r"(?![\w/-]|[.,]\d)"
)
_IN_A_LIST = re.compile(r",? (?:and )?")
_BETWEEN_CLAUSES = re.compile(r"[,;(]|\b(?:and|but|while|whereas|compared|versus|against|of which)\b")
# "rose by 4%" and "an increase of $3" give a movement, not the figure that moved.
_MOVED = r"(?:increase|decrease|decline|rose|fell|grew|dropped|up|down|growth|reduction)[ds]?"
_MOVEMENT_BEFORE = re.compile(rf"\b{_MOVED}(?: by| of)?(?: about| approximately)? $|\bby $", re.IGNORECASE)
_MOVEMENT_AFTER = re.compile(rf" {_MOVED}\b(?! from)", re.IGNORECASE)
_FILLER = re.compile(rf"\b(?:{_MOVED}|respectively|same|prior|previous|only|extra|additional)\b", re.IGNORECASE)


def parse_text(passages: Sequence[Passage]) -> Table:
    """The figures in these passages, which are of one document."""
    series: dict[object, Series] = {}
    for passage in passages:
        for at, sentence in enumerate(passage["sentences"]):
            text = sentence["plain"][:_LONGEST_SENTENCE]
            for name, cell in figures_in(text, Row(passage["source"], passage["position"], at)):
                about = label(_FIGURE.sub(" ", without(text, mentions(text))))
                currency, unit = (cell.amount.currency, cell.amount.unit) if cell.amount else ("", "")
                column = label("price, cost" if currency else "")  # "soup is $7" says so without either word
                series.setdefault((name.needed, currency, unit), Series(name, about, column)).cells.append(cell)
    caption = label(". ".join(dict.fromkeys(map(context_of, passages))))
    table = Table(passages[0]["source"], "sentences", caption, list(series.values()))
    table.nearby = label(" ".join(map(plain_text, passages))).terms
    table.years_around = frozenset(each.period.year for passage in passages for each in mentions(context_of(passage)))
    return table


def figures_in(sentence: str, row: Row) -> Iterator[tuple[Label, Cell]]:
    """Each figure of a sentence, with the words of its clause."""
    sentence = sentence[:_LONGEST_SENTENCE]
    dates = mentions(sentence)
    text = without(sentence, dates)
    figures = list(_FIGURE.finditer(text))
    kept = [at for at, figure in enumerate(figures) if not _is_movement(figure, text)]
    periods = _periods([figures[at] for at in kept], dates, sentence)
    name = Label()
    for run in _runs(figures, text):
        first, last = run[0], run[-1]
        before = text[figures[first - 1].end() if first else 0 : figures[first].start()]
        after = text[figures[last].end() : figures[last + 1].start() if last + 1 < len(figures) else None]
        if first:
            before = _BETWEEN_CLAUSES.split(before, maxsplit=1)[-1]
        after = _BETWEEN_CLAUSES.split(after, maxsplit=1)[0] if last in kept else ""
        own = label(_FILLER.sub(" ", f"{before} {after}"))
        # In "sales were $5 in 2024 and $6 in 2025", the second figure has no words of its own.
        name = own if not name or weigh(own.terms - name.terms) >= 1 else name
        for at in run:
            if at in kept and name and (amount := read_amount(figures[at][0])):
                yield name, Cell(figures[at][0], amount, periods[kept.index(at)], row)


def _runs(figures: Sequence[re.Match[str]], text: str) -> list[list[int]]:
    """The figures' positions, with those of a list such as "9, 12 and 15" together."""
    runs: list[list[int]] = []
    for at, figure in enumerate(figures):
        if not (at and _IN_A_LIST.fullmatch(text[figures[at - 1].end() : figure.start()])):
            runs.append([])
        runs[-1].append(at)
    return runs


def _is_movement(figure: re.Match[str], text: str) -> bool:
    return bool(_MOVEMENT_BEFORE.search(text[: figure.start()]) or _MOVEMENT_AFTER.match(text, figure.end()))


def _periods(figures: Sequence[re.Match[str]], dates: Sequence[Mention], sentence: str) -> list[Period | None]:
    """The period of each figure: in their order if they pair up, or else the last before the next figure."""
    if last_year := re.search(r"\((\d{4}):", sentence):  # "$5 (2024: $4)" is of 2025
        return [Period(int(last_year[1]) + (figure.start() < last_year.start())) for figure in figures]
    if dates and len(figures) % len(dates) == 0 and (len(figures) == len(dates) or "respectively" in sentence):
        return [dates[at % len(dates)].period for at in range(len(figures))]
    ends = [*(figure.start() for figure in figures[1:]), len(sentence)][: len(figures)]
    return [next((date.period for date in reversed(dates) if date.start < end), None) for end in ends]
