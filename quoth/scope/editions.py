"""When a document or a release says that it is from, and which of several holds at the time asked about."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from quoth.documents.passage import Passage, plain_text, searchable_text
from quoth.index.protocol import Library, SearchIndex
from quoth.index.terms import content_terms
from quoth.questions.dates import dates_in
from quoth.questions.query import Query

OPENING_CHARACTERS = 600  # in which a document may state its date or its fate
AS_CLOSE = 0.1  # in cosine; a newer document stands in for an older one only if it is about as close to the question

VERSION = r"\d{1,4}(?:\.\d{1,4}){1,3}"
_TAKES_EFFECT = (
    r"\b(?:effective|valid|in force|as of|updated|revised|issued|published|dated?)\b([^.;]{0,40}(?:\.\d+){0,2})"
)
_SUPERSEDED = (
    r"\b(?:is|are|was|were|been|status:) (?:now )?(?:superseded|obsolete|withdrawn|archived)\b|(?:^|[.(] ?)superseded\b"
)
_NOT_THEN = r"(?:before|after|since|until|till|by|from|than|prior to|as of)"
_CHANGELOG = r"change|release|history|news|what.?s.new"
_OWN_VERSION = r"(?<![^\W_])(?:v|version |rev\.? ?|revision )(\d{1,4}(?:\.\d{1,4}){0,3})(?![^\W_])"


class Edition(NamedTuple):
    """What a passage's document says of its own age. A greater one is newer."""

    in_force: bool = True
    date: str = ""
    version: tuple[int, ...] = ()

    @property
    def label(self) -> str:
        """For an answer: "2023-01-01, superseded"."""
        version = f"version {'.'.join(map(str, self.version))}" if self.version else ""
        return ", ".join(filter(None, [self.date, version, "" if self.in_force else "superseded"])) or "undated"


def edition_of(passage: Passage, library: Library) -> Edition:
    """From its headings, its document's metadata, opening words, title or file name."""
    if passage.get("tool"):
        return Edition()
    opening = _opening(passage, library)
    names = f"{passage['title']} / {PurePosixPath(passage['source']).stem}"
    stated = " / ".join(re.findall(_TAKES_EFFECT, opening, re.I))
    dates = (dates_in(text) for text in (passage["heading"] or "", passage.get("date", "")[:10], stated, names))
    version = re.search(_OWN_VERSION, f"v{passage.get('version', '')} / {names} / {opening[:100]}", re.I)
    return Edition(
        not (passage.get("superseded") or re.search(_SUPERSEDED, f"{opening}. {names}", re.I)),
        max((found[0].iso for found in dates if found), key=len, default=""),
        as_numbers(version[1]) if version else (),
    )


def holds_at(when: str, passage: Passage, library: Library) -> bool:
    """Whether the passage's document is of that time or, as a rule does and a report does not, took effect before."""
    date = edition_of(passage, library).date
    lasts = re.search(r"(?i)\b(?:effective|valid|in force)\b", _opening(passage, library))
    return bool(date and (_agree(date, when) or (lasts and date < when)))


def time_of(passage: Passage, query: Query, library: Library) -> Literal["other_time", "written_earlier", ""]:
    """How a passage misses the year that a query names: it gives another, or gives none and is from another."""
    year = query.when[:4]
    if not year.isdigit() or re.search(rf"(?i)(?:[£$€]|\b{_NOT_THEN} (?:\w+,? ){{0,2}}){year}", query.question):
        return ""
    own, everywhere = _years(plain_text(passage)), _years(f"{searchable_text(passage)} {passage['source']}")
    asks_for_a_date = re.match(r"(?i)when\b|(?:on )?(?:what|which) (?:date|day)", query.question)
    if year in own or (year in everywhere and not (own and asks_for_a_date)):
        return ""
    if own and asks_for_a_date:
        return "other_time"
    date = edition_of(passage, library).date
    if holds_at(query.when, passage, library) or date.startswith(year):
        return ""
    # Last year's minutes may well speak of "next year".
    is_last_year = date[:4] == str(int(year) - 1)
    if own or (date and not is_last_year):
        return "other_time"
    return "written_earlier" if date else ""


def as_numbers(version: str) -> tuple[int, ...]:
    """A version in a form that sorts: 3.10 comes after 3.9."""
    return tuple(map(int, version.split(".")))


def release_heading(passage: Passage) -> str | None:
    """The changelog heading that a passage stands under, such as "2.4.0 (9 January 2025)"."""
    is_changelog = re.search(_CHANGELOG, f"{passage['source'].rpartition('/')[2]} {passage['title']}", re.I)
    for name in (passage["heading"] or "").split(" > "):
        # A clause's number looks the same, but has no date beside it.
        if re.match(rf"(?:[^\W\d]+ )?\[?v?{VERSION}\b", name, re.I) and (is_changelog or dates_in(name)):
            return name
    return None


def series_of(passage: Passage) -> frozenset[str]:
    """What the editions of one document share: its title without dates and versions."""
    title = re.sub(_OWN_VERSION, "", passage["title"], flags=re.I)
    for mention in dates_in(title):
        title = title.replace(mention.written, "")
    return frozenset(content_terms(title))


def files_dated(when: str, sources: Sequence[str]) -> list[str]:
    """Those whose name has a date within this year, month or day."""
    return [source for source in sources if when[:4] in source and date_in_name(source).startswith(when)]


def filter_by_edition(query: Query, candidates: Sequence[Passage], index: SearchIndex) -> list[Passage]:
    """The candidates less those from another time than the one asked about, where one from that time is at hand."""
    if query.when in ("", "next"):
        return list(candidates)
    dated = [(passage, edition_of(passage, index)) for passage in candidates]
    dated = [(passage, edition) for passage, edition in dated if edition != Edition()]
    outdated: list[Passage] = []
    for series in {series_of(passage) for passage, _ in dated}:
        editions = [(passage, edition) for passage, edition in dated if series_of(passage) == series]
        outdated += _replaced(query, editions, index) if query.when == "latest" else _not_then(query, editions, index)
    return [passage for passage in candidates if passage not in outdated or _speaks_of(passage, query.when)]


def _not_then(query: Query, editions: Sequence[tuple[Passage, Edition]], index: SearchIndex) -> list[Passage]:
    """Those of other times than the one asked about. If none is of that time, the last one before it held then."""
    if any(edition.date.startswith(query.when) for _, edition in editions):
        return [passage for passage, edition in editions if edition.date and not _agree(edition.date, query.when)]
    earlier = [(passage, edition._replace(in_force=True)) for passage, edition in editions if edition.date < query.when]
    later = [passage for passage, edition in editions if edition.date > query.when]
    return later + _replaced(query, earlier, index) if earlier else []


def _replaced(query: Query, dated: Sequence[tuple[Passage, Edition]], index: SearchIndex) -> list[Passage]:
    """Those for which a newer edition has something about as close to the query."""
    cosines = (
        index.similarities(query.text, [passage for passage, _ in dated]) if len(dated) > 1 else [0.0] * len(dated)
    )
    rows = [(passage, edition, close) for (passage, edition), close in zip(dated, cosines, strict=True)]
    return [
        passage
        for passage, edition, close in rows
        if any(newer > edition and near > close - AS_CLOSE for _, newer, near in rows)
    ]


def _years(text: str) -> set[str]:
    """Those that it names, and those within a span such as 2020-24."""
    years = set(re.findall(r"(?<![\d£$€])(?:19|20)\d\d(?!\d)", text))
    for first, last in re.findall(r"\b((?:19|20)\d\d) ?(?:[-–/]|to|and|until|through) ?(\d{4}|\d\d)\b(?!-\d)", text):
        years.update(map(str, range(int(first), min(int(first[: -len(last)] + last), 2099) + 1)))
    return years


def _opening(passage: Passage, library: Library) -> str:
    return " ".join(map(plain_text, library.stretch(passage["source"], 0, 1)))[:OPENING_CHARACTERS]


def _agree(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)


def _speaks_of(passage: Passage, when: str) -> bool:
    return any(mention.iso.startswith(when) for mention in dates_in(searchable_text(passage)))


@lru_cache(maxsize=16_384)
def date_in_name(source: str) -> str:
    """The most exact date in a file's path; empty if it has none."""
    return max((mention.iso for mention in dates_in(source.rpartition(".")[0] or source)), key=len, default="")
