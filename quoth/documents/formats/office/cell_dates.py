"""A spreadsheet's dates and times, as their format shows them."""

import datetime

from quoth.months import MONTHS

_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
EPOCH = datetime.datetime(1899, 12, 30)  # day 0 of a date that is saved as a number
_ISO = [(True, "yyyy"), (False, "-"), (True, "mm"), (False, "-"), (True, "dd")]
_NUMERIC = frozenset({"yy", "yyyy", "m", "mm", "d", "dd"})


def date_text(value: datetime.date | datetime.time | datetime.timedelta, tokens: list[tuple[bool, str]]) -> str:
    """The date as its format shows it. One that is all figures has its year first, since 1/2/24 reads two ways."""
    moment = _moment(value)
    tokens = _year_first(_with_minutes(tokens))
    codes = [text for is_code, text in tokens if is_code]
    if not any(code[0] in "ymdhns[" for code in codes):
        return "" if not tokens else moment.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    decimals = min(codes.count("0"), 6)
    moment += datetime.timedelta(seconds=0.5 / 10**decimals)
    fraction = iter(f"{moment.microsecond:06}")
    twelve_hours = "am/pm" in codes or "a/p" in codes
    return "".join(
        text if not is_code else next(fraction, "0") if text == "0" else _field(text, moment, twelve_hours)
        for is_code, text in tokens
    ).strip()


def day_number(value: datetime.date | datetime.time | datetime.timedelta) -> float:
    """The number that a spreadsheet saves for it."""
    return (_moment(value) - EPOCH) / datetime.timedelta(days=1)


def _moment(value: datetime.date | datetime.time | datetime.timedelta) -> datetime.datetime:
    match value:
        case datetime.datetime():
            return value
        case datetime.date():
            return datetime.datetime.combine(value, datetime.time())
        case datetime.time():
            return datetime.datetime.combine(EPOCH, value)
    return EPOCH + value


def _with_minutes(tokens: list[tuple[bool, str]]) -> list[tuple[bool, str]]:
    """An "m" after hours or before seconds means minutes, and becomes "n"."""
    fields = [at for at, (is_code, text) in enumerate(tokens) if is_code and text.lstrip("[")[0] in "ymdhs"]
    kinds = ["", *(tokens[at][1].lstrip("[")[0] for at in fields), ""]
    tokens = list(tokens)
    for index, at in enumerate(fields):
        if tokens[at][1] in ("m", "mm") and (kinds[index] == "h" or kinds[index + 2] == "s"):
            tokens[at] = True, "n" * len(tokens[at][1])
    return tokens


def _year_first(tokens: list[tuple[bool, str]]) -> list[tuple[bool, str]]:
    fields = [at for at, (is_code, text) in enumerate(tokens) if is_code and text in _NUMERIC]
    if sorted(tokens[at][1][0] for at in fields) != ["d", "m", "y"]:
        return tokens
    if any(text.isalpha() and not is_code for is_code, text in tokens[fields[0] : fields[-1]]):  # as in 2024年3月1日
        return tokens
    return [*tokens[: fields[0]], *_ISO, *tokens[fields[-1] + 1 :]]


def _field(code: str, moment: datetime.datetime, twelve_hours: bool) -> str:
    kind, length = code[0], len(code)
    if code in ("am/pm", "a/p"):
        return code.upper().split("/")[moment.hour >= 12]
    if kind == "[":
        seconds = int((moment - EPOCH).total_seconds())
        return f"{seconds // {'h': 3600, 'm': 60, 's': 1}[code[1]]:0{length - 2}}"
    if kind == "y":
        return str(moment.year) if length > 2 else f"{moment.year % 100:02}"
    if kind in "md" and length > 2:
        name = MONTHS[moment.month - 1] if kind == "m" else _DAYS.split()[moment.weekday()]
        return name[:3] if length == 3 else name[0] if code == "mmmmm" else name
    hour = (moment.hour - 1) % 12 + 1 if twelve_hours else moment.hour
    numbers = {"m": moment.month, "d": moment.day, "h": hour, "n": moment.minute, "s": moment.second}
    return f"{numbers[kind]:0{min(length, 2)}}" if kind in numbers else "" if code in ("@", "general") else code
