"""The details of a claim that code can compare exactly: quotations, addresses, dates, figures and names."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import product
from typing import Literal, NamedTuple

from quoth.claims.figures import Figure, figures_in, implied_figures
from quoth.index.terms import content_terms, terms
from quoth.questions.dates import PartialDate, dates_with_places
from quoth.questions.names import names_in

Kind = Literal["quotation", "address", "date", "number", "name"]

ROUGHLY = Decimal("0.1")  # how far "about 500" may be out
SHORTEST_ROOT = 4  # letters

QUOTATION = r"[\"“]([^\"“”]+)[\"”]|(?<!\w)['‘]((?:[^'‘’]|(?<=\w)['’](?=\w))+)['’](?!\w)"
_ADDRESS = r"(?<![\w.@/-])[\w.+/:-]*\w{2}[.@][^\W\d]{2}[\w.@/?=#-]*(?<![.?])"
_CODE = r"(?<![\d.])\d+(?:\.\d+)+\.\d{1,3}(?!\.?\d)"  # a version or a clause, such as 3.11.4
# The words before a figure that make it inexact, and on which side of it the true one may lie.
_HEDGES: dict[str, tuple[Decimal | int, Decimal | int]] = {
    r"about|around|roughly|approximately|some|close to": (1 - ROUGHLY, 1 + ROUGHLY),
    r"nearly|almost|just under|less than|fewer than": (1 - 2 * ROUGHLY, 1),
    r"over|more than|upwards of": (1, 1 + 2 * ROUGHLY),
}
_TITLE = r"\b(?:Mrs?|Ms|Miss|Dr|Prof|Cllr)\b\.? "
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"


class Detail(NamedTuple):
    """Words of a claim that its evidence does not bear out."""

    kind: Kind
    start: int
    claimed: str
    found: str = ""  # what the evidence has in their place, if anything
    parts: int = 1  # of a name, how many of its words are lacking


def unmet_details(claim: str, evidence: str, is_name: Callable[[str], bool]) -> list[Detail]:
    """In the claim's order. `is_name` says whether a capitalised word is more than an ordinary one."""
    unmet = []
    for found in re.finditer(QUOTATION, claim):
        if not stands_in(quoted := found[1] or found[2], evidence):
            unmet.append(Detail("quotation", found.start() + 1, quoted))
    rest = claim
    for found in re.finditer(_ADDRESS, claim):
        rest = _blanked(rest, *found.span())
        if found[0].lower() not in evidence.lower():
            unmet.append(Detail("address", found.start(), found[0]))
    for found in re.finditer(_CODE, rest):
        rest = _blanked(rest, *found.span())
        if found[0] not in (held := re.findall(_CODE, evidence)):
            others = [each for each in held if each not in claim]
            unmet.append(Detail("number", found.start(), found[0], others[0] if others else ""))
    unmet += _unmet_dates(rest, evidence)
    rest = _without_dates(rest)
    unmet += [*_unmet_figures(rest, evidence), *_unmet_names(rest, evidence, is_name)]
    return sorted(unmet, key=lambda detail: detail.start)


def stands_in(quotation: str, text: str) -> bool:
    """Word for word, but for case and punctuation. An ellipsis or a bracket stands for any words."""
    pieces = [_letters(piece) for piece in re.split(r"\.\.\.|…|\[[^\]]*\]", quotation)]
    rest = _letters(text)
    for piece in filter(str.strip, pieces):
        _, found, rest = rest.partition(piece)
        if not found:
            return False
        rest = f" {rest}"
    return True


def _unmet_dates(claim: str, evidence: str) -> Iterator[Detail]:
    """A day and its month must stand together. The year may stand apart, as it does in a heading."""
    held = [(evidence[start:end], date) for start, end, readings in dates_with_places(evidence) for date in readings]
    stated = dates_with_places(claim)
    own = {date._replace(year="") for *_, readings in stated for date in readings}
    for start, end, readings in stated:
        if not any(_has_date(date, [each for _, each in held], evidence) for date in readings):
            alike = (words for words, date in held if bool(date.day) >= bool(readings[0].day) and date.month)
            others = [words for words, date in held if date.month and date._replace(year="") not in own]
            same_day = [words for words, date in held if date.year and date[1:] == readings[0][1:]]
            found = [*same_day, *(words for words in alike if words in others)]
            yield Detail("date", start, claim[start:end], found[0] if found else "")


def _has_date(date: PartialDate, held: Sequence[PartialDate], evidence: str) -> bool:
    for other in (each for each in held if each.month == date.month):
        # In "3 to 5 May", the first day has no month of its own.
        in_range = re.search(rf"\b0?{date.day.lstrip('0')}(?:st|nd|rd|th)? ?(?:[-–&]|to|and|until) ?\d", evidence)
        in_range = in_range or re.search(rf"\d ?(?:[-–&]|to|and) ?{date.day.lstrip('0')}\b", evidence)
        has_day = date.day in ("", other.day) or bool(in_range and other.day)
        if has_day and (date.year in ("", other.year) or (not other.year and date.year in evidence)):
            return True
    return False


def _unmet_figures(claim: str, evidence: str) -> Iterator[Detail]:
    stated = [each for each in figures_in(claim) if claim[each.start : each.end].lower() != "one"]
    held = figures_in(_without_dates(evidence))
    in_dates = [each for each in figures_in(evidence) if _is_year(each)]
    spare = [each for each in held if not any(_agree(figure, each, "") for figure in stated)]
    spare = [each for each in spare if evidence[each.start : each.end].lower() != "one"]
    for figure in stated:
        before = claim[: figure.start]
        if not any(_agree(figure, each, before) for each in [*held, *in_dates, *implied_figures(evidence)]):
            rivals = [each for each in spare if _are_rivals(figure, each, claim, evidence)]
            found = evidence[rivals[0].start : rivals[0].end] if rivals else ""
            yield Detail("number", figure.start, claim[figure.start : figure.end], found)


def _agree(stated: Figure, held: Figure, before: str) -> bool:
    if stated.unit and held.unit:
        if stated.unit != held.unit:
            in_days = {each.unit: each.amount for each in (stated, held)}
            return in_days.keys() == {"day", "second"} and in_days["second"] == in_days["day"] * 86_400
        amounts = [[each.amount, *filter(None, [each.other_number])] for each in (stated, held)]
        pairs = [*product(*amounts)]
    else:  # a table's cell has its unit in the header
        pairs = [*product(_numbers(stated), _numbers(held))]
    hedge = (sides for words, sides in _HEDGES.items() if re.search(rf"(?i)(?<!\bno )(?<!not )\b(?:{words}) $", before))
    low, high = next(hedge, (1, 1))
    # "Fell by 5%" may be written "-5%", but no temperature loses its sign.
    signed = [(a, b if a < 0 or stated.kind == "heat" else abs(b)) for a, b in pairs]
    return any(a == b or a * low <= b <= a * high for a, b in signed)


def _numbers(figure: Figure) -> list[Decimal]:
    if figure.unit == "clock":
        return [] if figure.amount % 60 else [figure.number, figure.number % 12]
    return [figure.number, *filter(None, [figure.other_number])]


def _are_rivals(stated: Figure, held: Figure, claim: str, evidence: str) -> bool:
    """Whether they measure or count the same sort of thing."""
    if stated.kind or held.kind:
        return stated.kind == held.kind
    if _is_year(stated) or _is_year(held):
        return _is_year(stated) and _is_year(held)
    beside = [
        set(content_terms(" ".join([*text[: each.start].split()[-2:], *text[each.end :].split()[:2]]).lower()))
        for each, text in ((stated, claim), (held, evidence))
    ]
    return bool(beside[0] & beside[1])


def _is_year(figure: Figure) -> bool:
    return 1000 < figure.number < 2100 and figure.end - figure.start == len("YYYY")


def _unmet_names(claim: str, evidence: str, is_name: Callable[[str], bool]) -> Iterator[Detail]:
    known, held = set(terms(evidence.lower())), names_in(re.sub(_TITLE, "", evidence))
    initials = {_initials(name) for name in held}
    for name in names_in(re.sub(r"\w*\d\w*", "_", re.sub(_TITLE, "", claim))):
        words = re.findall(r"\b[A-ZÀ-Þ][\w.]*\w", re.sub(r"['’]s\b", "", name))
        lacking = [word for word in words if is_name(word) and not _is_known(word, known, initials)]
        if lacking and not (len(words) > 1 and _initials(name) in known):
            rivals = [other for other in held if _is_another(name, other) and other not in claim]
            claimed = name if name in claim else lacking[0]
            yield Detail("name", claim.find(claimed), claimed, rivals[0] if rivals else "", len(lacking))


def _is_another(name: str, other: str) -> bool:
    """ "Jo Hill" for "Al Hill" is another person, and "Friday" for "Monday" another day."""
    one, two = name.split(), other.split()
    return {name, other} <= set(_DAYS.split()) or (len(one) == len(two) > 1 and not set(one).isdisjoint(two))


def _is_known(word: str, known: set[str], initials: set[str]) -> bool:
    """As it is, as the initials of a name, or as the place that an adjective such as "Canadian" is made from."""
    plain = word.lower().replace(".", "")
    if plain in known or known.issuperset(content_terms(word.lower())):
        return True
    root = re.sub(r"(?:i?ans?|ese|ish|is?)$", "", plain)
    is_of_a_place = root != plain and len(root) >= SHORTEST_ROOT and any(term.startswith(root) for term in known)
    return is_of_a_place or (word.isupper() and any(plain in each for each in initials))


def _initials(name: str) -> str:
    return "".join(word[0] for word in name.split() if word[0].isupper()).lower()


def _without_dates(text: str) -> str:
    for start, end, _ in dates_with_places(text):
        text = _blanked(text, start, end)
    return text


def _blanked(text: str, start: int, end: int) -> str:
    return f"{text[:start]}{' ' * (end - start)}{text[end:]}"


def _letters(text: str) -> str:
    words = " ".join(re.findall(r"[^\W_]+", text.casefold()))
    return f" {words} "
