"""The fields at the top of a Markdown file: its title, other names, date, version and any other labelled value."""

import datetime
import re
from typing import NamedTuple

from quoth.documents.cutting.sentences import HIDDEN, hidden, visible
from quoth.documents.formats.markdown_inline import hide_markup
from quoth.documents.passage import About
from quoth.documents.structure.blocks import Block, check_count

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*+\n(?=[\w\"' -]*+[:=#])((?:.*+\n)+?)(?:\1|\.\.\.)[ \t]*+(?:\n|\Z)")
_FIELD = re.compile(r"""^["']?(\w[\w .-]{0,60}+)["']?[ \t]*+[:=](.*+(?:\n[ \t-].*+)*+)""", re.MULTILINE)
_SYNTAX = re.compile(r"""(?<![^\s\[,:=])["']|["'](?![^\s\],])|(?<=[:=] )(?:\[|[>|][-+]?$)|\]$""", re.MULTILINE)
_NEXT_ITEM = re.compile(r"(:?)\n[ \t]*+- ")
_DATE_FIELDS = ("effective", "effective date", "effective from", "updated", "last updated", "modified", "date")
_DATE_FORMATS = ("%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y")
_SUPERSEDED = re.compile(r"supersed|deprecated|obsolete|archived|replaced|withdrawn|retired|outdated", re.IGNORECASE)
_LONGEST_VALUE = 200


class FrontMatter(NamedTuple):
    end: int
    blocks: list[Block]
    title: str | None
    aliases: str
    about: About


def front_matter(text: str) -> FrontMatter:
    """YAML or TOML, valid or not. Each field is a row of its own, such as "status: paused"."""
    found = _FRONT_MATTER.match(text)
    if not found:
        return FrontMatter(0, [], None, "", About())
    blocks, values = [], dict[str, str]()
    for field in _FIELD.finditer(found[2]):
        name = re.sub(r"[-_ ]+", " ", field[1].strip().lower())
        view = _NEXT_ITEM.sub(_comma, _SYNTAX.sub(hidden, hide_markup(field[0]) if "[[" in field[0] else field[0]))
        value = visible(view[field.start(2) - field.start() :])
        values.setdefault(name, value[:_LONGEST_VALUE])
        if value and (name != "title" or not text[found.end() : found.end() + 1_000].strip()):
            start, cells = found.start(2) + field.start(), [field[1].strip(), value]
            blocks.append(Block("row", start, view.rstrip(), group=0, cells=cells, labelled=True))
            check_count(len(blocks))
    aliases = values.get("aliases") or values.get("alias", "")
    return FrontMatter(found.end(), blocks, values.get("title"), aliases, _about(values))


def _comma(item: re.Match[str]) -> str:
    return (": " if item[1] else ", ").ljust(len(item[0]), HIDDEN)


def _about(values: dict[str, str]) -> About:
    about = About()
    if date := next(filter(None, (_iso_date(values.get(name, "")) for name in _DATE_FIELDS)), None):
        about["date"] = date
    if version := values.get("version") or values.get("revision"):
        about["version"] = version
    flagged = any(values.get(name, "").lower() in ("true", "yes") for name in ("superseded", "deprecated", "archived"))
    if flagged or _SUPERSEDED.match(values.get("status", "").replace("supersedes", "")) or values.get("superseded by"):
        about["superseded"] = True
    return about


def _iso_date(value: str) -> str | None:
    """None for a date such as 01/02/2024, which could be either of two."""
    for date_format in _DATE_FORMATS if value else ():
        try:
            return (
                datetime.datetime.strptime(value[:10] if "%m" in date_format else value, date_format).date().isoformat()
            )
        except ValueError:
            continue
    return None
