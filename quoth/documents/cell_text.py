"""A spreadsheet cell's value, written the way its number format shows it."""

import datetime
import re
from decimal import ROUND_HALF_UP, Context, Decimal

_TOKEN = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|([#0?][#0?,]*(?:\.[#0?]*)?,*)|(.)')
_EXOTIC = re.compile(r"General|@|[Ee][+-]|[#0?]/[#0?\d]|\[[<>=]", re.IGNORECASE)
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


def cell_text(value: object, number_format: str) -> str:
    """Dates are written year first, which no reader can mistake."""
    match value:
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, number_format)
        case datetime.datetime():
            return value.isoformat(" ", "seconds").removesuffix(":00").removesuffix(" 00:00")
        case datetime.time():
            return value.isoformat("seconds").removesuffix(":00")
        case datetime.timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)


def _number(value: float, number_format: str) -> str:
    sections = number_format.split(";")
    own_sign = value < 0 and len(sections) > 1
    section = sections[own_sign]
    tokens = _TOKEN.findall(section)
    if _EXOTIC.search(section) or sum(bool(token[3]) for token in tokens) != 1:
        return f"{value:.15g}"
    percent = any(token[4] == "%" for token in tokens)
    amount = Decimal(f"{abs(value):.15g}") * (100 if percent else 1)
    text = "".join(_digits(amount, token[3]) if token[3] else "".join(token) for token in tokens).strip()
    # A format may mark a loss by colour alone, and text has no colour.
    return "-" + text if value < 0 and not (own_sign and re.search(r"[-(]", text)) else text


def _digits(amount: Decimal, pattern: str) -> str:
    amount /= 1000 ** (len(pattern) - len(pattern.rstrip(",")))
    whole, _, decimals = pattern.rstrip(",").partition(".")
    rounded = amount.quantize(Decimal(1).scaleb(-len(decimals)), context=_ROUNDING)
    before, _, after = format(rounded, ",f" if "," in whole else "f").partition(".")
    after = after.rstrip("0").ljust(decimals.count("0"), "0")
    return before.zfill(whole.count("0")) + (f".{after}" if after else "")
