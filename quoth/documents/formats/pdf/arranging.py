"""From a page's fragments to its lines in reading order, with its tables and charts each kept together."""

import re
from typing import NamedTuple

from quoth.documents.formats.pdf.charts import without_charts
from quoth.documents.formats.pdf.layout import markers_joined, reading_order
from quoth.documents.formats.pdf.page import Box, Fragment, Line
from quoth.documents.formats.pdf.ruled_tables import with_ruled_tables
from quoth.documents.formats.pdf.tagged import in_tagged_order, is_tagged, with_tagged_tables

_TYPED_RULE = re.compile(r"(?:[-=] ?){10,}+x?")


class Arranged(NamedTuple):
    lines: list[Line]
    charts: list[list[Fragment]]  # the labels of each


def arrange(fragments: list[Fragment], rules: list[Box]) -> Arranged:
    """What the file declares comes first, then what is drawn, and only then what the places of the words suggest."""
    fragments, charts = without_charts([each for each in fragments if not _TYPED_RULE.fullmatch(each.text)], rules)
    fragments = markers_joined(with_ruled_tables(with_tagged_tables(fragments), rules))
    charts = [labels for labels in charts if labels]
    if not is_tagged(fragments):
        return Arranged(reading_order(fragments, rules), charts)
    untagged = reading_order([each for each in fragments if not each.tag], rules)
    top = min(each.baseline for each in fragments if each.tag)
    above = [line for line in untagged if line[0].baseline < top]
    return Arranged(above + in_tagged_order(fragments) + [line for line in untagged if line not in above], charts)
