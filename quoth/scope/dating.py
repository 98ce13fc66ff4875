"""When each part of some minutes, notes or mail was written."""

import re
from itertools import groupby
from typing import NamedTuple

from quoth.documents.passage import Passage
from quoth.index.protocol import Library
from quoth.questions.dates import dates_in
from quoth.scope.editions import date_in_name, release_heading
from quoth.scope.profiles import CONTRACTS, Profile

TIMELINES = frozenset({"meeting", "notes", "mail", "letter", "report"})
MOST_PASSAGES = 2_000  # of one file, that are read for their dates

_SENT = r"(?:Date|Sent): .+|On .+ wrote:"
# What stands around a message's own words.
_ENVELOPE = (
    r"(?i)(?:from|to|cc|date|sent|subject|attachments): .*|on .+ wrote:"
    r"|(?:hi|hello|dear|good \w+)(?: \S+){0,4}(?<![.!?])|(?:\w+ )?regards,?|\W*"
)


class Entry(NamedTuple):
    """Those sentences of a passage that were written on one day."""

    date: str  # ISO
    passage: Passage
    sentences: list[int]


def entries_in(passage: Passage, profile: Profile, library: Library) -> list[Entry]:
    """None unless it is part of a timeline. A rule or a contract holds until it is replaced, so it is in none."""
    if profile.kinds & (CONTRACTS | {"policy", "manual"}) or release_heading(passage):
        return []
    if "mail" in profile.kinds:
        return _messages(passage, profile, library)
    in_headings = (each.iso for each in dates_in(passage["heading"] or "") if len(each.iso) > len("YYYY"))
    named = date_in_name(passage["source"])
    date = named if len(named) == len("YYYY-MM-DD") else next(in_headings, "")
    if not date and profile.kinds & TIMELINES and len(profile.date) > len("YYYY"):
        date = profile.date
    return [Entry(date, passage, [*range(len(passage["sentences"]))])] if date else []


def days_of(profile: Profile, library: Library) -> dict[str, tuple[int, int]]:
    """The first and last position of each day's entry, in a file that may hold many meetings or messages."""
    days: dict[str, tuple[int, int]] = {}
    for passage in library.stretch(profile.source, 0, MOST_PASSAGES):
        for entry in entries_in(passage, profile, library):
            first, _ = days.get(entry.date, (passage["position"], 0))
            days[entry.date] = (first, passage["position"])
    return days


def is_envelope(sentence: str) -> bool:
    """Whether it is a mail's header, greeting or signature."""
    is_signature = len(sentence.split()) < 6 and sentence.rstrip(",").istitle() and not re.search(r"[.!?:\d]", sentence)
    return is_signature or bool(re.fullmatch(_ENVELOPE, sentence))


def _messages(passage: Passage, profile: Profile, library: Library) -> list[Entry]:
    """A thread that was saved as text has its dates among its sentences."""
    date = passage.get("date", "")[:10] or _last_sent(passage, library) or profile.date
    dated = []
    for at, sentence in enumerate(passage["sentences"]):
        date = _sent_on(sentence["plain"]) or date
        if date and not is_envelope(sentence["plain"]):
            dated.append((date, at))
    return [Entry(day, passage, [at for _, at in run]) for day, run in groupby(dated, lambda each: each[0])]


def _last_sent(passage: Passage, library: Library) -> str:
    before = library.stretch(passage["source"], max(passage["position"] - 50, 0), passage["position"])[:-1]
    lines = (sentence["plain"] for each in reversed(before) for sentence in reversed(each["sentences"]))
    return next(filter(None, map(_sent_on, lines)), "")


def _sent_on(line: str) -> str:
    found = dates_in(line) if re.fullmatch(_SENT, line) else []
    return found[0].iso if found else ""
