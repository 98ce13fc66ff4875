"""What a question names in a list: the entries that pass its filters, and the column to count, add up or show."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from quoth.tables.filters import Filter, by_bound, by_dates, by_values
from quoth.tables.labels import Label, alike, label, terms_of, weigh, weight
from quoth.tables.matching import Match, Matcher, Sides
from quoth.tables.operations import LackingError
from quoth.tables.request import Bound, Phrase, TableRequest
from quoth.tables.table import Column, Series, Table, adds_up

# What is counted or measured: up to the first plural, or else one word.
_THINGS = re.compile(
    r"(?:\b(?:how many(?: more| fewer)?|number of|count(?: of)?|most|fewest)|(?:cent|centage|share|tion|%) of)"
    r"(?: (?:of|the|all|my|our|total))* "
    r"((?:(?!(?:is|was|has|does|do|are|were|did|in|of)\b)[\w-]+ ){0,3}?(?!does|this)(?:\w{3,}s|staff|people)\b|\w+)",
    re.IGNORECASE,
)
_MOST_OF_A_PART = 3
_ROWS = frozenset(terms_of("rows entries records items lines files people times things"))
_NAMING = frozenset(terms_of("id name code no"))
_MONEY = frozenset(terms_of("amount total value")) | alike("cost") | alike("revenu")
_PEOPLE = frozenset(terms_of("name customer client owner author student member assignee rep")) | alike("staff")


class EntryMatcher(Matcher):
    """A `Matcher` for a table's `entries`. Raises `LackingError` for a filter that cannot be applied."""

    is_list = True

    def __init__(self, table: Table, request: TableRequest) -> None:
        super().__init__(table, request)
        self._cues, phrase = request.cues.keys(), request.phrase
        # "How common is it?" asks for a cell, even where some cells say "common".
        degree = [*terms_of(" ".join(re.findall(r"(?i)\bhow (\w+)", request.question)))]
        self.filters = [each for each in by_values(table, phrase, self.guesses) if [*each.terms] != degree]
        self._said = [term for term in phrase.terms if not any(term in each.terms for each in self.filters)]
        self._figures = self._figure_columns()
        self.filters += [by_bound(self._bounded(bound), bound) for bound in request.bounds]
        self._conditions = list(self.filters)
        if "change" not in self._cues and not ("difference" in self._cues and self.span[1:]):
            if self.span and not any(column.period for column in self._figures):
                self._keep_dates()
            self.span, self.named = [], []  # they have done their work, as a filter or in the choice of columns
        self.used.update(_ROWS, *(each.terms for each in self.filters))
        self.used.update(*(each.label.terms for each in table.columns if each.holds != "figures"))
        self.used.update(*(each.column.label.terms for each in self.filters))
        self.rows = self._passing(self.filters)
        self._is_counted = False
        self._is_column_unsaid = False  # then any cell may be the one that was asked for
        self._distinct: list[Column] = []
        # Of a table that was read in part, more rows may match than were found.
        is_unknown = table.is_partial and (request.calculates or len(self.rows) > _MOST_OF_A_PART)
        self.columns = [] if is_unknown else self._asked_columns()

    def items(self, phrase: Phrase) -> list[Match]:
        choices = [each for each in self.filters if each.is_choice]
        listed = [each for each in choices if sum(other.column is each.column for other in choices) > 1]
        listed = [each for each in listed if each.column is listed[0].column]
        groups = [(each.terms, sorted(each.rows.intersection(self.rows))) for each in listed]
        if not groups or (self._is_counted and not self._cues & {"difference", "ratio"}):
            groups = [(tuple(term for each in choices for term in each.terms), self.rows)]
        found = frozenset(self._said).union(*(each.terms for each in self.filters))
        every = [self._series(terms, rows, name) for terms, rows in groups for name in self._labels()]
        known = self.used - _ROWS
        return [Match(each, phrase, frozenset(t for t in found if _is_in(t, each.terms | known))) for each in every]

    def sides(self, connector: re.Pattern[str], surely_two: bool) -> Sides | None:
        items = self.items(self.request.phrase)
        is_part = "share" in self._cues and len(self._labels()) == 1
        return (items[:1], items[1:]) if len(items) == 2 and not is_part else None

    def peers(self, match: Match) -> list[Series]:
        # One series for each value of the column that is asked about: "which region", "who", "which month".
        size = {"year": 1, "quarter": 2, "month": 3}.get(self.request.asks_when)
        column = next(iter(self._subjects()), None)
        if not ((size and self.table.periods) or column):
            return []
        groups = defaultdict(list)
        for row in self.rows:
            date = self.columns[0].dates[row]
            if size and date:
                groups[str((date.year, size > 1 and (date.end[1] + 2) // 3, size > 2 and date.month))].append(row)
            elif column and column.texts[row]:
                groups[column.texts[row].casefold()].append(row)
        is_grouped = len(groups) < len(self.rows) or self._is_counted or "change" in self._cues
        return [self._series((), rows, match.series.column) for rows in groups.values() if is_grouped]

    def whole(self, part: Match) -> list[Series]:
        # In "what share of unpaid orders are from the North", the last condition picks the part.
        last = self._conditions[-1].column if self._conditions else None
        rows = self._passing([each for each in self.filters if each.column is not last])
        return [self._series((), rows, part.series.column)] if last else []

    def shown(self) -> set[int]:
        """The columns that say which entry a cell belongs to, and why it was kept."""
        worded = [column for column in self.table.columns if column.holds != "figures"]
        if self._is_column_unsaid:
            return {each.at for each in self.table.columns if each.at is not None}
        naming = [*worded[:1], *[column for column in worded if column.holds == "names"][:1], *self._subjects()]
        return {each.at for each in (*naming, *(each.column for each in self.filters)) if each.at is not None}

    def _asked_columns(self) -> list[Column]:
        """The columns whose cells answer; none if the question asks for nothing that the table has."""
        request, named = self.request, self._named(self._figures, self._said)
        things = terms_of(said[1]) if (said := _THINGS.search(request.question)) else ()
        if said and "share" in self._cues and not said[1].endswith("s") and not alike(things[-1] if things else ""):
            things = ()  # "what percentage of the grade" counts nothing
        is_subject = things and things[-1] in self.table.caption.terms - self.table.terms  # "expenses", of "Cost"
        if said and things and (is_subject or not self._named(self._figures, things[-1:])):
            is_value = any(things[-1] in each.terms for each in self.filters) and things[-1] not in self.table.terms
            quantities = [each for each in named or self._figures if _is_in("quantiti", each.label.terms)]
            if is_value and quantities and not request.bounds:
                return quantities[:1]  # "how many toasters"
            return self._counted(said[1].lower(), things[-1], is_value)
        bounded = [each.column for each in self.filters]
        free = [column for column in named if column not in bounded]
        if not (self._cues - {"remainder"} or request.says(r"\btotal\b|\bhow much\b")):
            dates = [each for each in self.table.columns if each.holds == "dates" and request.asks_when]
            asked = [*free, *self._subjects(), *dates]
            if not asked and request.says(r"^(?:which|who|list|show)\b"):
                asked = [each for each in self.table.columns if each.holds == "names"][:1]
                self._is_column_unsaid = True
            elif asked and len(self.rows) <= _MOST_OF_A_PART:  # "Who won in that year?" names only one of two
                labelled = {term for each in self.table.columns for term in each.label.terms} | self.table.caption.terms
                self._is_column_unsaid = any(weight(term) == 1 and not _is_in(term, labelled) for term in self._said)
            return asked if self.filters else []
        if not (chosen := free or named):
            if not (self.table.is_alone or self.filters or self._cues or request.says(r"\btotal\b")):
                return []  # "How much is the deposit?" does not ask for the sum of whatever table stands near it
            filled = [each for each in self._figures if any(each.texts[row] for row in self.rows)]
            chosen = self._only(filled, "no column is named")
        return chosen

    def _counted(self, word: str, thing: str, is_value: bool) -> list[Column]:
        """The column whose different values are counted; any column if it is the rows that are."""
        worded = [column for column in self.table.columns if column.holds != "figures"]
        # The title of a document says less about its table than the name of a file that holds nothing else.
        caption, is_alone = self.table.caption, self.table.is_alone
        is_about_rows = thing in _ROWS or (_is_in(thing, caption.terms) and (is_alone or word in caption.text.lower()))
        plain = [each for each in worded if not is_value and weigh(each.label.needed - _NAMING) <= 1]
        self._distinct = self._named(plain, [thing])[:1]
        if is_about_rows and self._distinct and not self.request.says(r"\b(?:different|distinct|unique)\b"):
            self._distinct = [each for each in self._distinct if thing in each.label.terms]
        # One row that says "Quizzes" does not say how many there are.
        is_value &= bool(self.rows[1:])
        is_listed = is_alone and self.table.kind == "rows" and bool(self.filters and self.rows[1:])
        # "The maximum number of keys" is a figure that some text states.
        is_stated = self.request.says(r"\b(?:m(?:ax|in)imum|limit|quota|allowed|can)\b") and "count" in self._cues
        is_stated |= self.request.says(r"\b(?:max\w*|min\w*) number\b" if is_alone else r"\bnumber of\b")
        is_rows = bool(self._distinct) or is_about_rows or is_value or is_listed
        self._is_counted = is_rows and not is_stated and len(self.table.entries) > 1
        return (self._distinct or worded[:1]) if self._is_counted else []

    def _subjects(self) -> list[Column]:
        """The columns of words that the question asks about, and does not filter by."""
        taken = [each.column for each in self.filters if each.is_choice]
        worded = [each for each in self.table.columns if each.holds != "figures" and each not in taken]
        named = [each for each in worded if self._named([each], self._said)]
        if self._is_counted:
            named = [each for each in named if each not in self._distinct]
        people = [each for each in worded if each.label.terms & _PEOPLE and self.request.says(r"^who\b")]
        asked = re.search(r"\b(?:which|what) (\w+)", self.request.question, re.IGNORECASE)
        return people[:1] or self._named(named, terms_of(asked[1]) if asked else ()) or named

    def _named(self, columns: Iterable[Column], said: Sequence[str]) -> list[Column]:
        """The columns that these terms name best, and any that other terms name, in the order they are said."""
        terms = {each: [term for term in said if _is_in(term, each.label.terms)] for each in columns}
        scores = {
            column: sum(weight(term) * (1 if term in column.label.terms else 0.25) for term in set(found))
            - 0.01 * weigh(column.label.needed - set(said))
            for column, found in terms.items()
            if found and (set(found) != {"total"} or column.label.needed == {"total"})
        }
        best = [column for column in scores if scores[column] == max(scores.values())]
        listed = [each for each in scores if each.label.needed <= set(said) - set(terms[best[0]]) - {"total", "amount"}]
        if listed and self.request.says(r"\b(?:and|than|to|as a)\b"):
            return sorted({*best, *listed}, key=lambda each: said.index(terms[each][0]))
        return [each for each in best if each.label == best[0].label] if self._is_tied(best) else best

    def _is_tied(self, columns: Sequence[Column]) -> bool:
        others = [each for each in columns if each.label != columns[0].label and each.holds == "figures"]
        self.guesses += [f"{columns[0].name} was taken, not {each.name}" for each in others[:1]]
        return bool(others)

    def _only(self, columns: Sequence[Column], lack: str) -> list[Column]:
        """The one column of figures or, as a guess, the one of money."""
        if len({column.label for column in columns}) < 2:
            return list(columns)
        money = list(filter(_is_money, columns))
        money = [each for each in money if each.label.needed == {"total"}] or money
        is_sum = "sum" in self._cues or self.request.says(r"\btotal\b")
        if len(money) != 1 or (is_sum and not adds_up(money[0].label)):
            raise LackingError(f"{lack}: say one of {', '.join(column.name for column in columns[:8])}")
        if not self.request.says(r"[$€£¥]|\bhow much\b") and not set(self._said) & alike("cost"):
            self.guesses.append(f"{lack}, so {money[0].name} was taken")
        self.used |= alike("cost")
        return money

    def _bounded(self, bound: Bound) -> Column:
        """The column that a bound is on: the one named just after it, or else last before it."""
        question, (start, end) = self.request.question, bound.said.span()
        after, before = terms_of(question[end:].split(" and ")[0])[:1], terms_of(question[: start + 7])[::-1]
        near = (self._named(self._figures, [term]) for term in (*after, *before) if term != "total")
        columns = next(filter(None, near), None)
        if not columns and after and after[0] in self.table.caption.terms | _ROWS:
            raise LackingError("it cannot put a limit on a count")
        if not (columns := columns or self._only(self._figures, "the limit names no column")):
            raise LackingError("it has no figures")
        return columns[-1]

    def _figure_columns(self) -> list[Column]:
        """The columns of figures. Of those headed by a period, the ones asked for, or else the latest."""
        figures = [column for column in self.table.columns if column.holds == "figures"]
        dated = sorted({column.period for column in figures if column.period}, key=lambda period: period.end)
        asked = [own for own in dated if any(each.holds(own) for each in self.span)] if self.span else dated[-1:]
        if self.request.says(r"\bhow much\b") and alike("cost").intersection(self._said):
            figures = list(filter(_is_money, figures)) or figures
        return [column for column in figures if not column.period or column.period in asked or "change" in self._cues]

    def _keep_dates(self) -> None:
        dated = [column for column in self.table.columns if column.holds == "dates"]
        column = next(iter(self._named(dated, self._said) or dated or self.table.columns))
        if any(column.dates) or not {period.year for period in self.span} <= self.table.years_around - {0}:
            self.filters.append(by_dates(column, self.request.phrase, self.span))
            if column.is_guessed and any(period.month or period.quarter for period in self.span):
                self.guesses.append("dates were read with the day first")

    def _passing(self, filters: Sequence[Filter]) -> list[int]:
        """The entries that pass every filter, or one of those that choose among the values of a column."""
        rows = self.table.entries
        for each in filters:
            either = [other.rows for other in filters if other.column is each.column and other.is_choice]
            rows &= each.rows.union(*either) if each.is_choice and either[1:] else each.rows
        return sorted(rows)

    def _labels(self) -> list[Label]:
        return list(dict.fromkeys(column.label for column in self.columns))

    def _series(self, terms: Sequence[str], rows: Sequence[int], column: Label) -> Series:
        cells = [cell for each in self.columns if each.label == column for cell in each.cells.pick(rows)]
        if self._is_counted and self._distinct and "share" not in self._cues:
            cells = list({cell.text.casefold(): cell for cell in reversed(cells) if cell.text}.values())[::-1]
        name = Label(tuple(terms), frozenset(terms), frozenset(terms))
        return Series(name, label(""), column, cells, is_counted=self._is_counted)


def _is_money(column: Column) -> bool:
    amounts = list(filter(None, column.amounts[:200]))
    is_plain = not any(amount.unit for amount in amounts)
    return any(amount.currency for amount in amounts) or (is_plain and bool(column.label.terms & _MONEY))


def _is_in(term: str, terms: frozenset[str] | set[str]) -> bool:
    return term in terms or not alike(term).isdisjoint(terms)
