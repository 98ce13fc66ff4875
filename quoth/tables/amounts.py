"""Numbers as tables spell them: $1,234.50, (87), 1.234,5 €, 12'000, 4.1)%, 540 g, or a dash for nothing."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

CURRENCY = r"(?:[A-Z]{0,3}[$€£¥₹]|\b(?:USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|RMB|CNY|SEK|NOK|DKK)(?![A-Za-z]))"
SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_MONEY_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9}  # without a currency, "m" is metres
_CURRENCY_WORDS = {"dollar": "$", "euro": "€", "pound": "£"}

_FOOTNOTE = re.compile(r"(?<=[\d%)])\s*(?:\((?:\d|[a-z])\))+$|[*†‡]+$")
_DASH = re.compile(r"-+|nil", re.IGNORECASE)
_AMOUNT = re.compile(
    r"(?P<before>[-+(\s]*)(?P<digits>\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|[.,]\d+)"
    r"(?P<power>[eE][-+]?[01]?\d)?(?P<after>[-)\s]*)(?P<unit>%|[^\W\d][^\W\d]*(?:[/ ][^\W\d]+)?|°[CF]?)?[)\s]*"
)
_PLAIN = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]{1,2})?")  # most cells of a long table
_ONE_NUMBER = re.compile(r"(\D*[0-9])([0-9.,' ]{0,24})(\D*)")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[.,]\d{2,3})*[.,]\d{3}")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")  # 1.234 is about one, or about a thousand
_MOST_DIGITS = 30
_LONGEST_AMOUNT = 80  # characters
_ENOUGH_VOTES = 15
_DASHES = str.maketrans("−–—‒’", "----'")
_AS_ONES = bytes.maketrans(b"0123456789", b"1111111111")


class Amount(NamedTuple):
    """A number as it is written. `scale` is what a word such as "million" multiplies it by."""

    value: Decimal
    unit: str = ""
    scale: int = 1
    currency: str = ""

    @property
    def size(self) -> Decimal:
        """The value, scaled."""
        return self.value * self.scale

    @property
    def number(self) -> int | float:
        """Scaled, and as a checkpoint can hold it: its integers have 64 bits."""
        return int(self.size) if self.size == int(self.size) and abs(self.size) < 2**63 else float(self.size)


def read_amount(text: str, decimal_mark: str = ".") -> Amount | None:
    """The number that a cell holds, if that is all it holds. `decimal_mark` settles only forms like 1.234."""
    if len(text) > _LONGEST_AMOUNT:
        return None
    if _PLAIN.fullmatch(text):
        return Amount(Decimal(text))
    # A column has many figures and few spellings. "$17,264.16" is read as "$11,111.11" was, with its own digits.
    if parts := _ONE_NUMBER.fullmatch(text):
        start, rest, end = parts[1], parts[2].encode(), parts[3]
        if spelling := _spelling(start + rest.translate(_AS_ONES).decode() + end, decimal_mark):
            like, power = spelling
            value = Decimal(start[-1] + rest.translate(None, b".,' ").decode() + power)
            return Amount(-value if like.value < 0 else value, like.unit, like.scale, like.currency)
    return _read_in_full(text, decimal_mark)


@lru_cache(maxsize=4096)
def _spelling(text: str, decimal_mark: str) -> tuple[Amount, str] | None:
    """An amount and its power of ten, such as "e-2", provided that its digits are just those of the text."""
    amount = _read_in_full(text, decimal_mark)
    if not (amount and amount.value):
        return None
    power = f"e{amount.value.as_tuple().exponent}"
    return (amount, power) if abs(amount.value) == Decimal(re.sub("[^0-9]", "", text) + power) else None


def _read_in_full(text: str, decimal_mark: str) -> Amount | None:
    currency = re.search(CURRENCY, text)
    bare = _bare(text)
    if _DASH.fullmatch(bare.rstrip(" %")):
        return Amount(Decimal(0))
    match = _AMOUNT.fullmatch(bare)
    if not match or len(match["digits"]) > _MOST_DIGITS:
        return None
    digits = re.sub("[ ']", "", match["digits"])
    mark = decimal_mark if _EITHER_WAY.fullmatch(match["digits"]) else _decimal_mark_in(digits)
    whole, _, fraction = digits.rpartition(mark) if mark and mark in digits else (digits, "", "")
    if not (whole.isdecimal() or not whole or _GROUPED.fullmatch(whole)):
        return None  # a date, a version or an address
    value = Decimal(re.sub("[.,]", "", whole) + (f".{fraction}" if fraction else "") + (match["power"] or ""))
    negative = "(" in match["before"] or "-" in match["before"] + match["after"]
    unit = re.sub("^per ?cent$", "%", (match["unit"] or "").lower())
    scale = SCALES.get(unit.removesuffix("s")) or (_MONEY_SCALES.get(unit) if currency else None)
    sign = _CURRENCY_WORDS.get(unit.removesuffix("s")) or (currency[0][-1] if currency else "")
    return Amount(-value if negative else value, "" if scale or (sign and not currency) else unit, scale or 1, sign)


def only_figure(text: str) -> int | float | None:
    """The figure in some prose, unless it has several, or digits that are not a figure."""
    found = re.findall(rf"(?<!\S)[^\s\d]*+\d\S*(?: (?:{'|'.join(SCALES)})\b)?", text)
    amount = read_amount(found[0].strip("()").rstrip(").,;:!?")) if len(found) == 1 else None
    return amount.number if amount else None


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark that some cells show they use, if any of them shows it."""
    votes: list[str] = []
    for text in texts:
        if len(votes) < _ENOUGH_VOTES and (digits := _digits(text)) and not _EITHER_WAY.fullmatch(digits):
            grouped_by = set(digits) & {".", ","}
            votes += [_decimal_mark_in(digits) or ("." if "," in grouped_by else ",")] if grouped_by else []
    return max(".,", key=votes.count) if votes else None


def reads_either_way(text: str) -> bool:
    """Whether the cell alone cannot tell a decimal mark from a thousands separator."""
    return bool(_EITHER_WAY.fullmatch(_digits(text)))


def _bare(text: str) -> str:
    plain = unicodedata.normalize("NFKC", re.sub("[¹²³⁴⁵⁶⁷⁸⁹]+$", "", text)).translate(_DASHES)
    return re.sub(CURRENCY, "", _FOOTNOTE.sub("", plain.strip())).strip()


def _digits(text: str) -> str:
    """A number's digits and marks, if it has a mark."""
    match = _AMOUNT.fullmatch(_bare(text)) if ("." in text or "," in text) and read_amount(text) else None
    return match["digits"] if match else ""


def _decimal_mark_in(digits: str) -> str | None:
    """The last mark in a number, unless it comes more than once and so groups thousands."""
    marks = re.findall("[.,]", digits)
    return marks[-1] if marks and marks.count(marks[-1]) == 1 else None
