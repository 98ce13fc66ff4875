"""How likely a working is to be right: what the question says that the table does not, and the other way round."""

import re
from itertools import pairwise

from quoth.judging.confidence import logistic
from quoth.tables.labels import alike, terms_of, weigh, weight
from quoth.tables.matching import Match, Matcher
from quoth.tables.operands import Working
from quoth.tables.request import is_comparative

# All in logits.
AT_BEST = 2.6
UNKNOWN_WORD_PENALTY = 2.8  # found neither in the table nor near it
STRANGE_WORD_IN_NAMED_FILE = 1.1  # the user has said where to look, so it is more likely their own way to put it
STRANGE_VERB = 0.8  # "borrow", in "how many atlases did adults borrow"
STRANGE_KIND = 1.0  # "region", in "which region sold most", where no header says that the rows are regions
STRANGE_NAME = 3.0  # another company, place or product
OTHER_ROWS_WORD = 1.0
NEARBY_WORD = 0.25
ROW_UNSAID = 2.0
COLUMN_UNSAID = 1.6
OTHER_ITEM = 1.6  # "sugar costs" against "flour costs", or against "total costs"
NOTHING_NAMED = 3.0
CLOSE_RIVAL = 1.2
SPELLING = 2.0  # 1.234 or 03/04/2025, with nothing to say which way to read it
FROM_PROSE = 0.8

_VERB_LIKE = re.compile(r"(?:ed|ly)$|^(?:bought|held|kept|left|lost|sent|took|won)$")
_BEFORE_A_NOUN = r"\b(?:the|an?|of|in|for|on|at|from|to|by|and|per|many|much|total|average|did|does|do|is|was)"


def doubts(working: Working, matcher: Matcher, file_named: bool) -> dict[str, float]:
    """Each reason to doubt a working."""
    table, matches = matcher.table, working.matches
    strange, elsewhere, nearby = _unexplained(working, matcher)
    # In a list of entries, a question that names no row is about them all.
    of_all = working.whole_column or (table.is_records and bool(working.formula or matcher.question.periods))
    unsaid = max(
        0.0 if of_all and not match.found & match.series.row_terms else 1 - match.row_named for match in matches
    )
    if table.is_prose and all(match.row_named for match in matches):
        unsaid *= 0.3  # nobody asks with all the words of a clause
    lenient = file_named and not of_all
    costs = {term: _strangeness(term, matcher.question.text, lenient) for term in strange}
    # In "what do Deluxe kettles cost", the column says what is wanted, and "kettles" only what the rows are.
    rows = {term for match in matches if match.column_named and match.series.column for term in match.series.row_terms}
    for before, term in pairwise(matcher.question.terms):
        if before in rows and costs.get(term, STRANGE_NAME) < STRANGE_NAME:
            costs[term] = min(costs[term], STRANGE_KIND / 2)
    found = frozenset().union(*(match.found for match in matches))
    qualifies = any(
        costs.get(term, 0) > STRANGE_VERB and after in found for term, after in pairwise(matcher.question.terms)
    )
    several_columns = not table.is_prose and len({series.column for series in table.series}) > 1
    column_unsaid = any(not match.column_named and weigh(match.series.column.needed) >= 1 for match in matches)
    return {
        "strange_names": sum(cost for cost in costs.values() if cost == STRANGE_NAME),
        "strange_words": sum(cost for cost in costs.values() if cost != STRANGE_NAME),
        "other_rows_words": sum(OTHER_ROWS_WORD / (2 if term in table.nearby else 1) for term in elsewhere),
        "nearby_words": NEARBY_WORD * len(nearby) * (1 if file_named else 3),
        "row_unsaid": ROW_UNSAID * unsaid,
        "column_unsaid": COLUMN_UNSAID * (column_unsaid and several_columns and (of_all or bool(working.formula))),
        "other_item": OTHER_ITEM * (qualifies or (unsaid > 0.3 and bool(strange or elsewhere or nearby))),
        "nothing_named": NOTHING_NAMED
        * (not working.used and not any(_is_named(each, matcher, of_all) for each in matches)),
        "close_rival": CLOSE_RIVAL * any(_has_rival(match, working, matcher) for match in matches),
        "spelling": SPELLING * _rests_on_a_guess(working, matcher),
        "assumed": working.doubt + FROM_PROSE * table.is_prose,
    }


def confidence(signals: dict[str, float]) -> float:
    """The chance of being right."""
    return logistic(AT_BEST - sum(signals.values()))


def _unexplained(working: Working, matcher: Matcher) -> tuple[list[str], list[str], list[str]]:
    """The question's words that the cells' labels lack: found nowhere, found in other rows, and found nearby."""
    table = matcher.table
    explained = working.used.union(*(match.series.terms | match.found for match in working.matches))
    explained |= (
        table.caption.terms
        | table.groups
        | set(terms_of(" ".join(c.text for c in working.cells[:10] if len(c.text) < 40)))
    )
    strange, elsewhere, nearby = [], [], []
    for term in dict.fromkeys(matcher.terms(matcher.question)):
        forms = alike(term) | {term}
        if weight(term) < 1 or is_comparative(term) or forms & explained:
            continue
        if term in table.terms and not table.is_prose:
            elsewhere.append(term)
        elif forms & (table.nearby | table.terms):
            nearby.append(term)
        else:
            strange.append(term)
    return strange, elsewhere, nearby


def _strangeness(term: str, question: str, lenient: bool) -> float:
    """A word that the table lacks matters most if it is a name, and least if it is a verb."""
    words = question.split()
    at = next((at for at, word in enumerate(words) if term in terms_of(word)), 0)
    word, before = words[at].strip("?.,!"), " ".join(words[:at])
    in_title_case = not any(map(str.islower, words))
    if re.search(r"\d", word) or (at and not word.islower() and not in_title_case):
        return STRANGE_NAME
    if re.search(r"\b(?:which|what)(?: of the)?$", before, re.IGNORECASE):
        return STRANGE_KIND
    after_a_subject = re.search(r"\b(?:did|does|do|would|will)\b", before, re.IGNORECASE) and at >= len(words) - 4
    is_quantity = bool(alike(term))  # "cost" and "weigh" ask for a figure that the table must give
    if (
        (after_a_subject or _VERB_LIKE.search(word))
        and not is_quantity
        and not re.search(rf"{_BEFORE_A_NOUN}$", before, re.IGNORECASE)
    ):
        return STRANGE_VERB
    return STRANGE_WORD_IN_NAMED_FILE if lenient else UNKNOWN_WORD_PENALTY


def _is_named(match: Match, matcher: Matcher, of_all: bool) -> bool:
    """Whether the question says anything of the series, if only by the caption."""
    said = set(matcher.question.terms)
    by_caption = any(weight(term) == 1 for term in said & (matcher.table.caption.terms | matcher.table.nearby))
    return bool(match.found) or (by_caption and (of_all or match.series.is_total or not match.series.names))


def _has_rival(match: Match, working: Working, matcher: Matcher) -> bool:
    """Whether other figures, which would not be quoted, fit the question just as well."""
    if matcher.table.is_prose:
        figures = {(cell.period, cell.amount) for cell in match.series.cells}
        if len(figures) > len({period for period, _ in figures}):
            return True  # two sentences, alike in their words, with different figures
    chosen = {each.series for each in working.matches}
    chosen.update(matcher.peers(match) if working.whole_column or matcher.table.is_records else ())
    rows, values = {cell.row for cell in working.cells}, [cell.text for cell in match.series.cells]
    for rival in matcher.ranked(match.phrase)[:4]:
        shown = not working.formula and rival.series.cells[0].row in rows
        same = rival.series in chosen or [cell.text for cell in rival.series.cells] == values
        if not (shown or same) and rival.score > match.score - 0.05:
            return True
    return False


def _rests_on_a_guess(working: Working, matcher: Matcher) -> bool:
    by_month = any((period.month or period.quarter) and not period.guessed for period in matcher.question.periods)
    misdated = by_month and any(cell.period and cell.period.guessed for cell in working.cells)
    return misdated or bool(working.formula and any(cell.unsure for cell in working.cells))
