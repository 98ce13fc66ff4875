"""Which series of a statement a phrase names: the one whose labels explain most of its words and add fewest."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product

from quoth.tables.labels import Label, alike, weigh, weight
from quoth.tables.matching import Match, Matcher, Sides
from quoth.tables.periods import Period
from quoth.tables.request import Phrase, TableRequest
from quoth.tables.table import Cell, Series, Table

# What a word of the question is worth, by where it is found. In a row's or a column's label it is worth 1.
IN_SECTION = 0.8
AS_SYNONYM = 0.65
IN_CAPTION = 0.5
OF_TOTAL = 0.75  # a row called "Total" is the total of whatever the table is about
NEARBY = 0.3
IN_ORDER = 0.2  # for two words that are neighbours in a label too
# What it costs when the question leaves out the whole of a label.
ROW_UNSAID = 0.8
WORD_UNSAID = 0.05
COLUMN_UNSAID = 0.4
SECTION_UNSAID = 0.08
ANOTHER_ITEM = 0.3  # reading "X and Y" as two things must explain more than reading it as one
NOT_PARALLEL = 0.5

_AND = re.compile(r",? (?:and|plus|as well as|or)\b|,(?=.*\b(?:and|or)\b)| & | \+ ", re.IGNORECASE)


class LabelMatcher(Matcher):
    """A `Matcher` for a table's `series`."""

    def __init__(self, table: Table, request: TableRequest) -> None:
        names = frozenset(term for term in table.terms if weight(term) == 1) - set(map(str, table.years))
        question = Phrase(request.phrase.text, names)
        super().__init__(table, replace(request, phrase=question))
        for stretch in (period for period in table.periods if period.years > 1):
            years = [Period(stretch.year + step) for step in range(stretch.years)]
            if set(years) <= set(self.span):  # they share a column
                self.span = [stretch if each == years[0] else each for each in self.span if each not in years[1:]]
        synonyms = (alike(term) for term in question.terms if term not in table.terms)
        self._initials = _spelled_out(question.text, table)
        self.used.update(self._initials)
        self._said = frozenset(self._terms(question)).union(*synonyms)
        # The words of a row that is named in full mean that row, whatever the text around the table says.
        names_said = (each.name.needed for each in table.series if each.name.needed <= self._said and not each.is_total)
        self._parts = frozenset[str]().union(*names_said)
        self._ranked: dict[str, list[Match]] = {}
        self._items: dict[str, list[Match]] = {}

    def ranked(self, phrase: Phrase) -> list[Match]:
        """Every series, the best for a phrase first."""
        if phrase.text not in self._ranked:
            own = self._terms(phrase)
            matches = [self._match(series, phrase, own) for series in self.table.series]
            self._ranked[phrase.text] = sorted(matches, key=lambda match: -match.score)
        return self._ranked[phrase.text]

    def items(self, phrase: Phrase) -> list[Match]:
        # "Wages and salaries" is one thing if a row is called so, and else two.
        if phrase.text not in self._items:
            readings = [self._best_pair(left, right, list_right=True) for left, right in phrase.splits(_AND)]
            self._items[phrase.text] = max([self.ranked(phrase)[:1], *readings], key=_total_score)
        return self._items[phrase.text]

    def sides(self, connector: re.Pattern[str], surely_two: bool) -> Sides | None:
        readings = []
        for left, right in self.request.phrase.splits(connector):
            if pair := self._best_pair(left, right):
                firsts, seconds = self.items(left), self.items(right)
                readings.append((firsts if firsts[1:] else pair[:1], seconds if seconds[1:] else pair[1:]))
        best = max(readings, key=lambda reading: _total_score(reading[0] + reading[1]), default=None)
        is_better = best and _total_score(best[0] + best[1]) > _total_score(self.ranked(self.request.phrase)[:1])
        return best if surely_two or is_better else None

    def peers(self, match: Match) -> list[Series]:
        # The parts of a total; else the rest of its column, or of its row, that the question says as much about.
        mine, said = match.series, self._said
        like = [series for series in self.table.series if series.terms & said == mine.terms & said]
        down = [each for each in self.table.series if each.total is mine]
        down = down or [each for each in like if each.column == mine.column and not each.is_total]
        across = [each for each in like if (each.name, each.section) == (mine.name, mine.section)]
        across = [each for each in across if each.is_percent == mine.is_percent and each.periods == mine.periods]
        across = [each for each in across if "total" not in each.column.terms]
        return across if across[1:] and len(down) < 2 else down

    def whole(self, part: Match) -> list[Series]:
        # Its total down the column, or the one at the end of its row, or else the column added up.
        mine, series = part.series, self.table.series
        across = [each for each in series if each.name == mine.name and "total" in each.column.needed - mine.terms]
        column = [each for each in series if (each.column, each.section) == (mine.column, mine.section)]
        return [mine.total] if mine.total else across[:1] or (column if self.table.kind == "rows" else [])

    def cells(self, series: Series, period: Period | None) -> list[Cell]:
        if period and period.year and not any(own.year for own in series.periods):
            if period.year not in self.table.years_around:  # a table without years is of one that its text names
                return []
            period = None if period == Period(period.year) or not series.periods else period._replace(year=0)
        if not period or period in series.periods:
            return [cell for cell in series.cells if not period or cell.period == period]
        # "At 31 December 2024" is the column headed 2024, and the other way round.
        return super().cells(series, period) or [
            cell
            for cell in series.cells
            if cell.period == (Period(period.year) if period.day else period)
            or (cell.period and period == Period(cell.period.fiscal_year))
        ]

    def has_rival(self, match: Match, shown: Sequence[Cell]) -> bool:
        mine = match.series.cells
        if len({(cell.period, cell.amount) for cell in mine}) > len({cell.period for cell in mine}):
            return True  # two sentences, alike in their words, with different figures
        return any(
            rival.score > match.score - WORD_UNSAID
            and not set(rival.series.cells) & set(shown)
            and [cell.text for cell in rival.series.cells] != [cell.text for cell in mine]
            for rival in self.ranked(match.phrase)[:4]
        )

    def _terms(self, phrase: Phrase) -> list[str]:
        return [term for each in phrase.terms for term in self._initials.get(each, [each])]

    def _best_pair(self, left: Phrase, right: Phrase, list_right: bool = False) -> list[Match]:
        """The best series for each of two phrases, if they are different series and each is named by its own words."""
        readings = [list(pair) for pair in product(self.ranked(left)[:4], self.ranked(right)[:4])]
        if list_right and len(rest := self.items(right)) > 1:
            readings += [[first, *rest] for first in self.ranked(left)[:4]]
        distinct = (each for each in readings if len({match.series for match in each if match.found}) == len(each))
        return max(distinct, key=_total_score, default=[])

    def _match(self, series: Series, phrase: Phrase, own: Sequence[str]) -> Match:
        score = sum(weight(term) * self._value(term, series) for term in set(own))
        score += IN_ORDER * len(series.pairs.intersection(pairwise(own)))
        row_named = self._named(series.name)
        if series.is_total and series.name.terms <= {"total", "grand", "subtot", "balanc"}:
            row_named = max(row_named, 0.8)
        if self.table.kind == "sentences":
            score -= ROW_UNSAID / 2 * (1 - row_named)
            row_named = row_named and 0.7 + 0.3 * row_named  # nobody asks with all the words of a clause
        else:
            score -= ROW_UNSAID * (1 - row_named) + WORD_UNSAID * min(weigh(series.name.needed - self._said), 4)
            score -= SECTION_UNSAID * (1 - self._named(series.section))
            score -= COLUMN_UNSAID * (1 - self._named(series.column)) * min(1.0, weigh(series.column.needed))
        found = frozenset(term for term in own if term in series.terms or alike(term) & series.terms)
        return Match(series, phrase, found, score, row_named)

    def _value(self, term: str, series: Series) -> float:
        if term in series.name.terms or term in series.column.terms:
            return 1.0
        if term in series.above:
            return NEARBY if self.table.kind == "sentences" else IN_SECTION
        if alike(term) & series.terms:
            return AS_SYNONYM
        if term in self.table.caption.terms:
            return OF_TOTAL if series.is_total and weight(term) == 1 and term not in self._parts else IN_CAPTION
        return NEARBY if term in self.table.nearby and term not in self._parts else 0.0

    def _named(self, label: Label) -> float:
        return weigh(label.needed & self._said) / weigh(label.needed) if label else 1.0


def _spelled_out(question: str, table: Table) -> dict[str, Sequence[str]]:
    """Initials in the question, such as "R&D", by the words of a label that they stand for."""
    unknown = {word.lower().replace("&", "") for word in re.findall(r"\b[A-Z][A-Z&]+\b", question)}
    unknown = unknown.difference(*(each.needed for one in table.series for each in (one.name, one.section, one.column)))
    names = {series.name.sequence for series in table.series if unknown}
    runs = sorted(name[at : at + size] for name in names for size in (2, 3, 4) for at in range(4))
    return {initials: run for run in runs if (initials := "".join(term[0] for term in run)) in unknown}


def _total_score(matches: Sequence[Match]) -> float:
    """How well several matches explain a question. Things asked about together mostly differ in only one label."""
    pairs = list(pairwise(match.series for match in matches))
    is_parallel = all(
        (one.name != other.name) + (one.column != other.column) <= (one.section == other.section or other.is_total)
        or (one.name, one.column) == (other.name, other.column)
        for one, other in pairs
    )
    costs = ANOTHER_ITEM * len(pairs) + NOT_PARALLEL * (not is_parallel)
    return sum(match.score for match in matches) - costs if matches else float("-inf")
