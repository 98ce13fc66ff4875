"""The figures behind an Office chart, from the copy of them that the chart keeps."""

import datetime
from typing import Any

from quoth.documents import limits
from quoth.documents.formats.markup import attribute, child, descendants
from quoth.documents.formats.office.cell_dates import EPOCH
from quoth.documents.formats.office.cell_text import cell_text, is_date_format
from quoth.documents.structure.extract import Extract
from quoth.documents.structure.inline import Text, unread


def add_chart(out: Extract, chart: Any, titles: list[Text]) -> None:
    """The chart's titles, then a table for each set of categories, with a column for each series."""
    for title in titles:
        out.add("prose", title)
    tables: dict[tuple[tuple[int, str], ...], list[tuple[str, dict[int, str]]]] = {}
    axis_formats = (attribute(child(axis, "numFmt"), "formatCode") for axis in descendants(chart, "dateAx"))
    axis_format = next(filter(is_date_format, filter(None, axis_formats)), None)
    for series in descendants(chart, "ser"):
        labels = _points(child(series, "cat"), axis_format) or _points(child(series, "xVal"))
        name = " ".join(value.text or "" for value in descendants(child(series, "tx"), "v"))
        if values := _points(child(series, "val")) or _points(child(series, "yVal")):
            tables.setdefault(tuple(labels.items()), []).append((name, values))
    if not tables:
        out.add("prose", unread("chart"))
    for categories, columns in tables.items():
        labels, points = dict(categories), sorted({at for _, values in columns for at in values})
        limits.check_cells(len(points) * len(columns))
        rows = [[labels.get(at, ""), *(values.get(at, "") for _, values in columns)] for at in points]
        header = ["", *(name or "Value" for name, _ in columns)]
        out.add_table([header, *rows], has_header=True)


def _points(data: Any, date_format: str | None = None) -> dict[int, str]:
    """The values by position. Categories of several levels are joined, outermost first.

    `date_format` is that of a date axis, for numbers that have none of their own.
    """
    number_format = next((code.text for code in descendants(data, "formatCode")), None)
    are_numbers = next(descendants(data, "numCache", "numLit"), None) is not None
    if date_format and are_numbers and not is_date_format(number_format or ""):
        number_format = date_format
    points: dict[int, str] = {}
    for level in list(descendants(data, "lvl")) or [data]:
        found = {int(point.get("idx", 0)): _shown(point, number_format) for point in descendants(level, "pt")}
        outer = ""
        for at in points:  # an outer category is saved only at its first point
            outer = found.get(at, outer)
            points[at] = f"{outer} {points[at]}".strip()
        points = points or found
    return points


def _shown(point: Any, number_format: str | None) -> str:
    text = str(point.findtext("{*}v", ""))
    number_format = point.get("formatCode", number_format)
    if number_format is None:
        return text
    try:
        is_date = is_date_format(number_format)
        return cell_text(EPOCH + datetime.timedelta(float(text)) if is_date else float(text), number_format)
    except (ValueError, OverflowError):
        return text
