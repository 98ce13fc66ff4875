"""Which series a phrase names: the one whose labels explain most of its words and add fewest of their own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product

from quoth.tables.cells import Series, Table
from quoth.tables.labels import Label, alike, terms_of, weigh, weight
from quoth.tables.periods import Period
from quoth.tables.request import Phrase

# What a word of the question is worth, by where it is found.
IN_LABEL, IN_SECTION, IN_CAPTION, NEARBY = 1.0, 0.8, 0.5, 0.3
OF_TOTAL = 0.75  # a row called "Total" is the total of whatever the table is about
AS_SYNONYM = 0.65
IN_ORDER = 0.2  # for two words that are neighbours in a label too
FROM_OTHER_SIDE = 0.05  # in "sales in Spain and France", France is about sales as well
# What it costs when the question leaves out the whole of a label.
ROW_UNSAID, COLUMN_UNSAID, SECTION_UNSAID = 0.8, 0.4, 0.08
ANOTHER_ITEM = 0.3  # reading "X and Y" as two things must explain more than reading it as one
NOT_PARALLEL = 0.5

_AND = re.compile(r",? (?:and|plus|as well as|or)\b|,(?=.*\b(?:and|or)\b)| & | \+ ", re.IGNORECASE)
_MOST_CUTS = 12


@dataclass(frozen=True)
class Match:
    """How well a phrase names a series."""

    series: Series
    phrase: Phrase
    score: float
    found: frozenset[str]  # the phrase's terms that the series' own labels explain
    row_named: float  # the share of the row's label that the question says
    column_named: float


Sides = tuple[list[Match], str, list[Match]]  # two things, and the word between them


class Matcher:
    """Matches the parts of one question against one table."""

    def __init__(self, table: Table, question: Phrase, numeric: bool) -> None:
        self.table, self.question = table, question
        self._usable = [series for series in table.series if series.is_numeric or not numeric]
        self._ranked: dict[str, list[Match]] = {}
        self._items: dict[str, list[Match]] = {}

    def terms(self, phrase: Phrase) -> list[str]:
        """A phrase's terms, with initials spelled out, and any year that is a name here: "notes due 2031"."""
        years = [str(period.year) for period in phrase.periods if str(period.year) in self.year_names]
        return [term for each in phrase.terms for term in self._spelled_out.get(each, [each])] + years

    def periods(self, named: Sequence[Period]) -> list[Period]:
        """Those of a phrase's periods that are not names here. Years that share a column become one period."""
        periods = [self.table.dated(period) for period in named if str(period.year) not in self.year_names]
        for stretch in (period for period in self.table.periods if period.years > 1):
            years = [Period(stretch.year + step) for step in range(stretch.years)]
            if set(years) <= set(periods):
                periods = [stretch if each == years[0] else each for each in periods if each not in years[1:]]
        return periods

    @cached_property
    def year_names(self) -> set[str]:
        """The question's years that stand in a label and date no cell."""
        return {
            str(period.year) for period in self.question.periods if period.year not in self.table.years
        } & self.table.terms

    def ranked(self, phrase: Phrase) -> list[Match]:
        """The series that share a word with the question, best first."""
        if phrase.text not in self._ranked:
            own = self.terms(phrase)
            matches = [self._match(series, phrase, own) for series in self._candidates]
            self._ranked[phrase.text] = sorted(matches, key=lambda match: -match.score)
        return self._ranked[phrase.text]

    def items(self, phrase: Phrase) -> list[Match]:
        """The things that a phrase lists. "Wages and salaries" is one if a row is called so, and else two."""
        if phrase.text not in self._items:
            readings = [
                self._apart(left, right, list_right=True) for left, _, right in phrase.splits(_AND)[:_MOST_CUTS]
            ]
            self._items[phrase.text] = max([self.ranked(phrase)[:1], *readings], key=worth)
        return self._items[phrase.text]

    def sides(self, connector: re.Pattern[str]) -> Sides | None:
        """The best reading of the question as two different things with a connecting word between them."""
        readings = []
        for left, word, right in self.question.splits(connector)[:_MOST_CUTS]:
            if pair := self._apart(left, right):
                firsts, seconds = self.items(left), self.items(right)
                readings.append((firsts if firsts[1:] else pair[:1], word, seconds if seconds[1:] else pair[1:]))
        return max(readings, key=lambda reading: worth([*reading[0], *reading[2]]), default=None)

    def peers(self, match: Match) -> list[Series]:
        """The series that the question says just as much about: the rest of a column, or else of a row."""
        mine, said = match.series, self._said
        alike_series = [series for series in self._usable if series.terms & said == mine.terms & said]
        down = [each for each in alike_series if each.column == mine.column and not each.is_total]
        if mine.is_total:
            down = self.parts_of(mine)
        across = [each for each in alike_series if each.names == mine.names and each.section == mine.section]
        across = [each for each in across if each.is_percent == mine.is_percent and each.periods == mine.periods]
        across = [each for each in across if "total" not in each.column.terms]
        return down if len(down) > 1 or len(across) < 2 else across

    def entries(self, match: Match) -> list[Series]:
        """In a list of entries, "North" stands for every row that says North."""
        if not self.table.is_records or match.series.is_total:
            return [match.series]
        peers = [series for series in self.peers(match) if series.column == match.series.column]
        # "Kettle" is that row, if there is one, and not "Kettle lid" too.
        exact = [series for series in peers if any(name.needed <= self._said for name in series.names)]
        return exact or peers or [match.series]

    def parts_of(self, total: Series) -> list[Series]:
        """The rows that stand between a total and the one before it."""
        column = [series for series in self._usable if series.column == total.column]
        above = column[: column.index(total)]
        start = max((at + 1 for at, series in enumerate(above) if series.is_total), default=0)
        return above[start:] or [series for series in above if not series.is_total]

    def total_of(self, part: Series) -> Series | None:
        """The total that a series counts towards: the next one down its column, or the one at the end of its row."""
        below = self._usable[self._usable.index(part) + 1 :]
        across = (each for each in self._usable if each.names == part.names and "total" in each.column.needed)
        down = (each for each in below if each.is_total and each.column == part.column)
        totals = [each for each in (*down, *across) if each is not part and each.is_percent == part.is_percent]
        return totals[0] if totals else None

    @cached_property
    def _said(self) -> frozenset[str]:
        """The question's terms, and those that may stand for any which the table lacks."""
        terms = self.terms(self.question)
        synonyms = (alike(term) for term in terms if term not in self.table.terms)
        # A date may be part of a row's name: "Held at 31 March", under a column for each year.
        dates = (terms_of(self.question.text[start:end]) for period, start, end in self.question.dates if period.day)
        return frozenset(terms).union(*synonyms, *dates)

    @cached_property
    def _parts(self) -> frozenset[str]:
        """The terms of rows that the question names in full. They mean those rows, whatever the text nearby says."""
        names = (name for series in self._usable if not series.is_total for name in series.names)
        return frozenset().union(*(name.needed for name in names if name.needed <= self._said))

    @cached_property
    def _candidates(self) -> list[Series]:
        """Of a long table's many rows that the question says the same about, the first few stand for the rest."""
        kept: dict[object, list[Series]] = {}
        for series in self._usable:
            dated = self._has_periods(series, self.question.periods)
            like = kept.setdefault((series.terms & self._said, series.column, series.is_total, dated), [])
            if len(like) < 3 or len(self._usable) < 300:
                like.append(series)
        chosen = {series for like in kept.values() for series in like}
        return [series for series in self._usable if series in chosen]

    @cached_property
    def _spelled_out(self) -> dict[str, Sequence[str]]:
        """Initials in the question, such as "R&D", by the words of a label that they stand for."""
        capitals = {word.lower().replace("&", "") for word in re.findall(r"\b[A-Z][A-Z&]+\b", self.question.text)}
        unknown = capitals - self.table.terms
        labels = {each for series in self._usable for each in (*series.names, series.section)} if unknown else set()
        runs = (each.sequence[at : at + size] for each in labels for size in (2, 3, 4) for at in range(4))
        return {initials: run for run in sorted(runs) if (initials := "".join(term[0] for term in run)) in unknown}

    def _apart(self, left: Phrase, right: Phrase, list_right: bool = False) -> list[Match]:
        """The best series for each of two phrases, if they are different series and each is named by its own words."""
        pairs = product(self.ranked(left)[:4], self.ranked(right)[:4])
        best = max((list(pair) for pair in pairs if _are_distinct(pair)), key=worth, default=[])
        if list_right and len(rest := self.items(right)) > 1:
            longer = [[first, *rest] for first in self.ranked(left)[:4] if _are_distinct([first, *rest])]
            best = max([best, *longer], key=worth)
        return best

    def _match(self, series: Series, phrase: Phrase, own: Sequence[str]) -> Match:
        worths = {term: self._worth(term, series) for term in own}
        score = sum(weight(term) * value for term, value in worths.items())
        score += IN_ORDER * len(series.pairs.intersection(pairwise(own)))
        score += FROM_OTHER_SIDE * weigh((self._said - set(own)) & series.terms)

        row_named = max((self._named(name) for name in series.names), default=1.0)
        if series.is_total and series.row_terms <= {"total", "grand", "subtot", "balanc"}:
            row_named = max(row_named, 0.8)
        column_named = self._named(series.column)
        unsaid = min((weigh(name.needed - self._said) for name in series.names), default=0.0)
        if self.table.is_prose:
            score -= ROW_UNSAID / 2 * (1 - row_named)  # a clause has more words than anybody would ask with
        else:
            score -= ROW_UNSAID * (1 - row_named) + 0.05 * min(unsaid, 4)
            score -= COLUMN_UNSAID * (1 - column_named) * min(1.0, weigh(series.column.needed))
            score -= SECTION_UNSAID * (1 - self._named(series.section))
        score -= 0.1 * (series.is_percent and "percent" not in self._said)
        score += self._has_periods(series, phrase.periods or self.question.periods)
        found = frozenset(term for term in own if term in series.terms or alike(term) & series.terms)
        return Match(series, phrase, score, found, row_named, column_named)

    def _worth(self, term: str, series: Series) -> float:
        if term in series.row_terms or term in series.column.terms:
            return IN_LABEL
        if term in series.section.terms:
            return NEARBY if self.table.is_prose else IN_SECTION
        if alike(term) & series.terms:
            return AS_SYNONYM
        in_caption = term in self.table.caption.terms
        if not in_caption and (term not in self.table.nearby or term in self._parts):
            return 0.0
        if not in_caption:
            return NEARBY
        return OF_TOTAL if series.is_total and weight(term) == 1 else IN_CAPTION

    def _named(self, label: Label) -> float:
        if not label:
            return 1.0
        said = label.needed & self._said
        return weigh(said) / weigh(label.needed)

    def _has_periods(self, series: Series, asked: Sequence[Period]) -> float:
        """A series that has the years asked for beats a column such as "Change", which has none."""
        if self.table.is_records and asked:
            return 0.0 if any(period.holds(own) for period in asked for own in series.periods) else -1.5
        years = {period.year for period in asked} & self.table.years
        return -1.0 * len(years - {period.year for period in series.periods}) / max(len(years), 1)


def worth(matches: Sequence[Match]) -> float:
    """How well several matches explain a question between them."""
    if not matches:
        return float("-inf")
    parallel = all(_are_parallel(one.series, other.series) for one, other in pairwise(matches))
    return sum(match.score for match in matches) - ANOTHER_ITEM * (len(matches) - 1) - (0 if parallel else NOT_PARALLEL)


def is_one_thing(sides: Sides | None, whole: Sequence[Match]) -> bool:
    """Whether a question is better read whole than as two sides."""
    return not sides or worth([*sides[0], *sides[2]]) <= worth(whole)


def _are_parallel(one: Series, other: Series) -> bool:
    """Things that are asked about together mostly differ in just one of row, section and column."""
    apart = one.section != other.section and not (one.is_total or other.is_total)
    return (one.names != other.names) + apart + (one.column != other.column) <= 1


def _are_distinct(matches: Sequence[Match]) -> bool:
    return len({match.series for match in matches}) == len(matches) and all(match.found for match in matches)
