"""Telling a table of labels and values, such as "Tenant | Ada Quill", from one whose first row names its columns."""

import re
from collections import Counter

from quoth.documents.structure.blocks import Block
from quoth.months import ANY_MONTH

_SAMPLE_ROWS = 50
_LABEL_WORDS = 6
_COLUMN_NAME = re.compile(
    r"\b(?:value|detail|description|meaning|definition|note|comment|remark|answer|response|information|info|result"
    r"|amount|price|cost|total|count|quantity|number|name|type|default|limit|quota|setting|example|purpose|action"
    r"|status|date|time|topic|title|role|grade|score|weight|percentage|point|range|spec|specification|data|content"
    r"|requirement|reading|assignment|deadline|due|rate|fee|size|unit|code|id)s?\b",
    re.IGNORECASE,
)
_FIELD_NAME = re.compile(
    r"\b(?:name|address|phone|telephone|e-?mail|website|date|type|status|owner|author|title|subject|location|office"
    r"|contact|reference|version|tenant|landlord|client|customer|supplier|buyer|seller|employer|employee|company"
    r"|manager|department|project|instructor|founded|industry|headquarters)\b",
    re.IGNORECASE,
)
_PROPER_NAME = re.compile(r"[A-ZÀ-Þ][\w.'’-]*+(?: (?:& )?[A-ZÀ-Þ][\w.'’-]*+)+")
_DATE = re.compile(rf"\d[-/.]\d{{1,2}}[-/.]\d|\b(?:{ANY_MONTH})", re.IGNORECASE)
_NO_VALUE = re.compile(r"[-–—?]|n/?a|none|tb[acd]|free|unknown|\[unread .*", re.IGNORECASE)


def is_labelled(rows: list[Block], *, first_is_set_off: bool = False) -> bool:
    """Whether the rows hold labels, each followed by its value, so that none of them is a header."""
    pairs = [row for row in rows[:_SAMPLE_ROWS] if sum(map(bool, row.cells)) > 1]
    if not pairs:
        return False
    if all(map(_marks_its_labels, pairs[:2])) and 2 * sum(map(_marks_its_labels, pairs)) > len(pairs):
        return True
    filled = [[cell for cell in row.cells if cell] for row in pairs]
    if len(pairs) < 2 or any(len(cells) != 2 for cells in filled) or not pairs[0].cells[0]:
        return False
    labels, (first, *values) = [cells[0] for cells in filled], [cells[1] for cells in filled]
    if len(set(labels)) < len(labels) or not all(map(_could_be_label, labels)) or _COLUMN_NAME.search(first):
        return False
    kinds = Counter(_kind(value) for value in values if not _NO_VALUE.fullmatch(value))
    # A word over figures and a few remarks is a column's name. It takes more variety to show that it is not.
    is_plain_word = _kind(first) == "words" and not _PROPER_NAME.fullmatch(first)
    mixed = len(kinds) > 1 + is_plain_word and max(kinds.values()) <= 0.6 * kinds.total()
    fields = 2 * sum(bool(_FIELD_NAME.search(label)) for label in labels[1:]) >= len(labels) - 1
    fields = fields and set(kinds) != {"figure"}
    if first_is_set_off or len(pairs[0].bold_cells) > max(1, len(pairs[1].bold_cells)):
        return (mixed or fields) and (_kind(first) != "words" or (fields and bool(_PROPER_NAME.fullmatch(first))))
    return mixed or fields or (_kind(first) in ("date", "address", "figure") and set(kinds) == {"words"})


def is_column_name(cell: str) -> bool:
    """Whether a cell holds a few words of the kind that columns are named with."""
    most_spaces = 2 if cell[0].isupper() else 0
    return cell.count(" ") <= most_spaces and bool(_COLUMN_NAME.search(cell) or _FIELD_NAME.search(cell))


def _marks_its_labels(row: Block) -> bool:
    """Whether every other cell ends in a colon, or is bold while the next is not."""
    columns = [column for column, cell in enumerate(row.cells) if cell]
    labels, values = columns[::2], columns[1::2]
    by_colon = all(row.cells[at].endswith(":") for at in labels) and not any(row.cells[at][-1] == ":" for at in values)
    by_weight = len(labels) == len(values) and row.bold_cells == set(labels)
    return by_colon or by_weight


def _could_be_label(cell: str) -> bool:
    return cell.count(" ") < _LABEL_WORDS and cell[0].isalpha()


def _kind(value: str) -> str:
    if "@" in value or "://" in value:
        return "address"
    digits = sum(map(str.isdecimal, value))
    if not digits or len(value) > 40:
        return "words"
    return (
        "date" if _DATE.search(value) else "figure" if digits >= sum(map(str.isalpha, value)) else "words and figures"
    )
