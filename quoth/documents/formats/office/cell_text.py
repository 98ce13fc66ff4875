"""A spreadsheet cell's value, written the way its number format shows it."""

import datetime
import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from quoth.documents.formats.office.cell_dates import date_text, day_number

Token = tuple[bool, str]  # whether it is a code, such as "0" or "mmm", and not a literal; and its text

_LONGEST_FORMAT = 255  # Excel's own limit
_TOKEN = re.compile(
    r'"([^"]*+)"?|\\(.)|\[\$([^\]-]*+)[^\]]*+\]|\[([<>=]{1,2})(-?\d++\.?\d*+)\]|(\[(?:h++|m++|s++)\])|\[[^\]]*+\]|[_*].'
    r"|(General|AM/PM|A/P|E[+-]|y++|m++|d++|h++|s++|[0#?.,%/@;])|(.)",
    re.IGNORECASE,
)
# Japanese and Taiwanese dates may count their years from an era.
_HAS_ERAS = re.compile(r"\[\$-(?:0?411|0?404|ja-JP|zh-TW)", re.IGNORECASE)
_ERA_OR_WEEKDAY = re.compile(r'"[^"]*+"|\[[^\]]*+\]|\\.|General|(?P<era>g*+e++)|(?P<weekday>a{3,4})')
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_PLACES = ("0", "#", "?")
_ROUNDING = Context(prec=700, rounding=ROUND_HALF_UP)


class _FormatSection(NamedTuple):
    """A format has up to four: for positive numbers, negative ones, zero and text."""

    tokens: list[Token]
    conditions: list[tuple[str, float]]


def cell_text(value: object, number_format: str) -> str:
    """What the cell shows, with a point for decimals and a comma for thousands."""
    sections = _sections(number_format[:_LONGEST_FORMAT])
    match value:
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, sections[:3]) if abs(value) < 1e300 else str(value)
        case datetime.date() | datetime.time() | datetime.timedelta():
            has_conditions = bool(sections[0].conditions)
            return date_text(value, (_fitting(day_number(value), sections) if has_conditions else sections[0]).tokens)
    if len(sections) > 3 or (True, "@") in sections[-1].tokens:
        return "".join(str(value) if token == (True, "@") else token[1] for token in sections[-1].tokens)
    return str(value)


def is_date_format(number_format: str) -> bool:
    """Whether a format shows a number as a date or a time."""
    return any(
        is_code and text[0] in "ymdhs[" for is_code, text in _sections(number_format[:_LONGEST_FORMAT])[0].tokens
    )


@lru_cache(maxsize=256)
def _sections(number_format: str) -> list[_FormatSection]:
    sections = [_FormatSection([], [])]
    if _HAS_ERAS.search(number_format):
        number_format = _ERA_OR_WEEKDAY.sub(_in_the_common_calendar, number_format)
    for quoted, escaped, currency, comparison, bound, elapsed, code, other in _TOKEN.findall(
        number_format or "General"
    ):
        if code == ";":
            sections.append(_FormatSection([], []))
        elif comparison:
            sections[-1].conditions.append((comparison, float(bound)))
        elif code or elapsed:
            sections[-1].tokens.append((True, (code or elapsed).lower()))
        elif literal := quoted or escaped or currency or other:
            sections[-1].tokens.append((False, literal))
    return sections


def _in_the_common_calendar(code: re.Match[str]) -> str:
    if code["era"]:
        return "yyyy"
    return "d" * len(code["weekday"]) if code["weekday"] else code[0]


def _fitting(value: float, sections: list[_FormatSection]) -> _FormatSection:
    """The section that shows a number."""
    if any(section.conditions for section in sections):
        fitting = (
            each
            for each in sections
            if all(_COMPARISONS.get(how, operator.ne)(value, to) for how, to in each.conditions)
        )
        return next(fitting, _FormatSection([(True, "general")], []))
    if value < 0 and len(sections) > 1:
        return sections[1]
    return sections[2] if value == 0 and len(sections) > 2 else sections[0]


def _number(value: float, sections: list[_FormatSection]) -> str:
    section = _fitting(value, sections)
    text = " ".join(_unsigned(Decimal(f"{abs(value):.15g}"), section.tokens).split())
    # A format may mark a loss by colour alone, and text has no colour.
    has_sign = section is not sections[0] and re.search(r"[-−(▼]|\b(?:CR|DR)\b", text, re.IGNORECASE)
    return "-" + text if value < 0 and not has_sign and re.search("[1-9]", text) else text


def _unsigned(amount: Decimal, tokens: list[Token]) -> str:
    codes = [text if is_code else "" for is_code, text in tokens]
    if "general" in codes or "@" in codes:
        return "".join(
            f"{float(amount):.15g}" if code in ("general", "@") else text
            for code, (_, text) in zip(codes, tokens, strict=True)
        )
    if not any(code in _PLACES for code in codes):
        return "".join(text for _, text in tokens)
    amount *= 100 ** codes.count("%")
    if "/" in codes and codes[codes.index("/") - 1] in _PLACES:
        return _fraction(amount, tokens, codes.index("/"))
    if exponent_at := next((at for at, code in enumerate(codes) if code in ("e+", "e-")), 0):
        places = sum(code in _PLACES for code in codes[: codes.index(".") if "." in codes else exponent_at]) or 1
        decimals = sum(code in _PLACES for code in codes[:exponent_at]) - places
        power = Decimal(f"{amount:.{max(decimals, 0)}e}").adjusted() // places * places if amount else 0
        sign = "-" if power < 0 else "+" * (codes[exponent_at] == "e+")
        mantissa = _decimal(amount.scaleb(-power), tokens[:exponent_at])
        return f"{mantissa}E{sign}{_decimal(Decimal(abs(power)), tokens[exponent_at + 1 :])}"
    return _decimal(amount, tokens)


def _decimal(amount: Decimal, tokens: list[Token]) -> str:
    """Digits go into their places, from the point outwards, with any literals between them."""
    codes = [text if is_code else "" for is_code, text in tokens]
    point = codes.index(".") if "." in codes else len(codes)
    whole = [at for at, code in enumerate(codes[:point]) if code in _PLACES]
    decimals = [at for at, code in enumerate(codes) if code in _PLACES and at > point]
    commas = [at for at, code in enumerate(codes) if code == ","]
    grouped = any(whole and whole[0] < at < whole[-1] for at in commas)
    amount /= 1000 ** sum(at > max(whole, default=0) for at in commas)
    before, _, after = f"{amount.quantize(Decimal(1).scaleb(-len(decimals)), context=_ROUNDING):f}".partition(".")
    shown = ["" if code in (",", *_PLACES) else text for code, (_, text) in zip(codes, tokens, strict=True)]
    digits = before.lstrip("0").zfill(sum(codes[at] == "0" for at in whole))
    for position, digit in enumerate(reversed(digits)):
        at = whole[max(len(whole) - 1 - position, 0)] if whole else min(point, len(shown) - 1)
        shown[at] = digit + "," * (grouped and position > 0 and position % 3 == 0) + shown[at]
    kept = after.rstrip("0").ljust(sum(codes[at] == "0" for at in decimals), "0")
    for at, digit in zip(decimals, kept, strict=False):
        shown[at] = digit
    if point < len(shown) and not kept:
        shown[point] = shown[point].removesuffix(".")
    return "".join(shown)


def _fraction(amount: Decimal, tokens: list[Token], slash: int) -> str:
    """As in "# ?/?" or "?/16"."""
    before, after = ("".join(text for _, text in side) for side in (tokens[:slash], tokens[slash + 1 :]))
    suffix = after.lstrip("0123456789#?")
    below, has_whole = after.removesuffix(suffix)[:9], bool(re.search(r"[0#?] +[0#?]", before))
    if below.isdecimal() and int(below):
        denominator = int(below)
        numerator = int((amount * denominator).to_integral_value(ROUND_HALF_UP))
    else:
        numerator, denominator = Fraction(amount).limit_denominator(10 ** max(len(below), 1) - 1).as_integer_ratio()
    whole, numerator = divmod(numerator, denominator) if has_whole else (0, numerator)
    shown = f"{whole or ''} {numerator}/{denominator}".strip() if numerator else str(whole)
    return before.rstrip("0#?, ") + shown + suffix
