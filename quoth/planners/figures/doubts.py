"""How likely a working is to be right: what the question says that the table does not, and the other way round."""

import re

from quoth.planners.confidence import logistic
from quoth.planners.figures.labels import alike, terms_of, weight
from quoth.planners.figures.matching import Match, Matcher
from quoth.planners.figures.operands import Working
from quoth.planners.figures.request import is_comparative

# All in logits.
AT_BEST = 2.6
STRANGE_WORD = 2.0  # found neither in the table nor near it
STRANGE_WORD_IN_NAMED_FILE = 1.0  # the user has said where to look, so it is more likely their own way to put it
STRANGE_NAME = 3.0  # another company, place or product
OTHER_ROWS_WORD = 1.0
NEARBY_WORD = 0.25
ROW_UNSAID = 2.0
OTHER_ITEM = 1.5  # "marketing costs" against "travel costs": each has a word that the other lacks
CLOSE_RIVAL = 1.2
SPELLING = 2.0  # 1.234 or 03/04/2025, with nothing to say which way to read it
FROM_PROSE = 0.8


def doubts(working: Working, matcher: Matcher, file_named: bool) -> dict[str, float]:
    """Each reason to doubt a working, in logits."""
    table = matcher.table
    explained = working.used.union(*(match.series.terms | match.found for match in working.matches))
    names = _names(matcher.question.text)
    strange = elsewhere = nearby = 0.0
    for term in dict.fromkeys(matcher.terms(matcher.question)):
        forms = alike(term) | {term}
        if weight(term) < 1 or is_comparative(term) or forms & (explained | table.caption.terms | table.groups):
            continue
        if term in table.terms and not table.is_prose and not working.whole_column:
            elsewhere += OTHER_ROWS_WORD / (2 if term in table.nearby else 1)
        elif forms & (table.nearby | table.terms):
            nearby += NEARBY_WORD * (1 if file_named else 3)
        else:
            strange += STRANGE_NAME if term in names else STRANGE_WORD_IN_NAMED_FILE if file_named else STRANGE_WORD

    unsaid = 0.0 if working.whole_column else 1 - min(match.row_named for match in working.matches)
    unsaid *= 0.3 if table.is_prose else 1
    asked_by_month = any(period.month or period.quarter for period in matcher.question.periods)
    as_typed = all(period.guessed for period in matcher.question.periods)
    misdated = asked_by_month and not as_typed and any(cell.period and cell.period.guessed for cell in working.cells)
    return {
        "strange_words": strange,
        "other_rows_words": elsewhere,
        "nearby_words": nearby,
        "label_unsaid": ROW_UNSAID * unsaid,
        "other_item": OTHER_ITEM * (unsaid > 0.3 and strange + elsewhere + nearby > 0),
        "nothing_named": 3.0 * (not any(_is_named(match, matcher) for match in working.matches)),
        "close_rival": CLOSE_RIVAL
        * (not working.whole_column and any(_has_rival(m, working, matcher) for m in working.matches)),
        "spelling": SPELLING * (misdated or bool(working.formula and any(cell.unsure for cell in working.cells))),
        "assumed": working.doubt + FROM_PROSE * table.is_prose,
    }


def confidence(signals: dict[str, float]) -> float:
    """The chance of being right."""
    return logistic(AT_BEST - sum(signals.values()))


def _names(question: str) -> set[str]:
    """The terms of words with a capital or a digit, but for the first word. In Title Case, capitals say nothing."""
    words = question.split()[1:]
    named = [word for word in words if re.search(r"[A-Z\d]", word)]
    return set(terms_of(" ".join(named))) if len(named) < len(words) else set()


def _is_named(match: Match, matcher: Matcher) -> bool:
    """Whether the question says anything of the series, if only by the caption."""
    said = set(matcher.question.terms)
    by_caption = any(weight(term) == 1 for term in said & (matcher.table.caption.terms | matcher.table.nearby))
    return bool(match.found) or (by_caption and (match.series.is_total or not match.series.names))


def _has_rival(match: Match, working: Working, matcher: Matcher) -> bool:
    """Whether other figures, which would not be quoted, fit the question just as well."""
    chosen, rows = {each.series for each in working.matches}, {cell.row for cell in working.cells}
    values = [cell.text for cell in match.series.cells]
    for rival in matcher.ranked(match.phrase)[:4]:
        shown = not working.formula and rival.series.cells[0].row in rows
        same = rival.series in chosen or [cell.text for cell in rival.series.cells] == values
        if not (shown or same) and rival.score > match.score - 0.05:
            return True
    return False
