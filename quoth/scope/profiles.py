"""A document as a thing: its kind, the names that it goes by, its date, its parties and its series.

All of it is read from the document's path and opening when a question needs it, so the index stores nothing more.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import PurePosixPath

from quoth.documents.passage import Passage
from quoth.index.protocol import Library
from quoth.index.terms import content_terms
from quoth.questions.dates import dates_in
from quoth.questions.names import names_in
from quoth.questions.references import KIND_OF
from quoth.scope.editions import date_in_name, edition_of, series_of

OPENING_PASSAGES = 8
OPENING_CHARACTERS = 1_200
LONGEST_TITLE_LINE = 12  # words

CONTRACTS = frozenset({"contract", "lease", "nda", "licence"})
ATTENDANCE = r"(?:(?:\w+ )?present|attendees|attendance|attending|in attendance|participants|here)\b"

_ROLES = (
    r"(?:from|to|cc|landlord|tenants?|lessor|lessee|client|customer|supplier|contractor|employer|employee|lender"
    r"|borrower|buyer|seller|licensor|licensee|owner|resident|parties)"
)
_WRITER = r"(?:from:|author:|(?:written|prepared|compiled|taken) by:?) ([^.;]+)"
_ACTS = r"The ([A-Z][a-z]+) (?:shall|will|must|may|agrees|(?!is|was|has|means|includes|begins|starts|ends)[a-z]+s)\b"
# "Editing a bucket policy" is about policies, and is not one.
_A_TOPIC = r"\b(?:an?|how|what|your) |^(?:\w+ing (?:the|with)|using|about) "


@dataclass(frozen=True)
class Profile:
    """What a person knows a document by. The sets hold terms."""

    source: str
    title: str = ""
    kinds: frozenset[str] = frozenset()  # of `references.NOUNS`
    names: frozenset[str] = frozenset()  # of its path, its title and a mail's subject
    proper_names: frozenset[str] = frozenset()  # in its opening
    opening: frozenset[str] = frozenset()
    parties: tuple[str, ...] = ()  # who signs it, sends or gets it, or was at the meeting
    date: str = ""  # ISO
    series: frozenset[str] = frozenset()
    sender: frozenset[str] = frozenset()  # or whoever says that they wrote it


def profile_of(source: str, library: Library) -> Profile:
    """An empty one if the file has gone."""
    passages = library.stretch(source, 0, OPENING_PASSAGES - 1)
    if not passages:
        return Profile(source)
    first: Passage = {**passages[0], "heading": None}  # a heading may date one entry of many
    lines = tuple(_opening_lines(passages))
    return _profile(source, first["title"], lines, edition_of(first, library).date, series_of(first))


def attendance(passages: Iterable[Passage]) -> Iterable[tuple[Passage, list[int]]]:
    """The sentences that list who was at a meeting, with their passages."""
    for passage in passages:
        heading = (passage["heading"] or "").rpartition(" > ")[2]
        is_list = any(re.fullmatch(rf"{ATTENDANCE}:?", text, re.I) for text in (heading, passage.get("lead", "")))
        listed = []
        for at, sentence in enumerate(passage["sentences"]):
            if label := re.match(r"([\w ]{1,25}):", sentence["plain"]):
                is_list = bool(re.match(ATTENDANCE, label[1], re.I))
            if is_list:
                listed.append(at)
            is_list = is_list and not (label and sentence["plain"][label.end() :].strip())
        if listed:
            yield passage, listed


def names_present(passage: Passage, at: int) -> str:
    """One of those sentences without its label. In plain text, a line of apologies may have run on from it."""
    sentence = passage["sentences"][at]
    lines = re.split(r"(?<![,:;&])(?<! and)\n", passage["text"][sentence["start"] : sentence["end"]])
    is_labelled = ":" in sentence["plain"]
    return (
        re.sub(r"[*_]", "", lines[0].partition(":")[2])
        if is_labelled and lines[1:]
        else sentence["plain"].rpartition(":")[2]
    )


def _opening_lines(passages: Sequence[Passage]) -> Iterable[str]:
    """The first headings and sentences. Those who were present come first, each line under that label."""
    for passage, listed in attendance(passages):
        yield from (f"Present: {names_present(passage, at)}" for at in listed)
    room, heading = OPENING_CHARACTERS, None
    for passage in passages:
        if passage["heading"] != heading:
            heading = passage["heading"]
            yield f"# {(heading or '').rpartition(' > ')[2]}"
        for sentence in passage["sentences"]:
            yield sentence["plain"][:room]
            if (room := room - len(sentence["plain"])) <= 0:
                return


@lru_cache(maxsize=4_096)
def _profile(source: str, title: str, lines: tuple[str, ...], date: str, series: frozenset[str]) -> Profile:
    path = re.sub(r"[-_/]+", " ", str(PurePosixPath(source).with_suffix("")))
    text = [line for line in lines if not line.startswith(("# ", "Present: "))]
    subjects = [found[1] for line in text if (found := re.match(r"Subject: (.+)", line))]
    title_lines = [line for line in text[:3] if line.isupper() and len(line.split()) <= LONGEST_TITLE_LINE]
    kinds = _kinds(source, [path, title, *title_lines], lines)
    names = [path, *subjects[:1], *title_lines, "" if title.startswith("From: ") else title]
    proper_names = [name for line in text for name in _names_within(line)]
    parties = _parties(lines)
    if kinds & CONTRACTS:  # a contract is often filed under a party or an address
        parties += [name for name in _filed_under(path, proper_names) if name not in parties]
    sent = [date.iso for line in text[:8] if re.match(r"(?:Date|Sent):", line) for date in dates_in(line)]
    if kinds & CONTRACTS and len(date) <= len("YYYY"):  # it opens with the day on which it was made
        sent = [each.iso for line in text for each in dates_in(line) if len(each.iso) == len("YYYY-MM-DD")]
    return Profile(
        source,
        subjects[0] if subjects and "mail" in kinds else title,
        kinds,
        _terms(names),
        _terms([*proper_names, *parties]),
        _terms(lines),
        tuple(dict.fromkeys(parties)),
        max([date, *sent[:1]], key=len),
        series,
        _terms([found[1] for line in text if (found := re.match(_WRITER, line, re.I))][:1]),
    )


def _kinds(source: str, names: Sequence[str], lines: Sequence[str]) -> frozenset[str]:
    """By how it opens, and by the nouns in its names."""
    labels = {line.partition(":")[0].lower() for line in lines if ":" in line}
    if source.lower().endswith((".eml", ".mbox")) or ("from" in labels and labels & {"subject", "sent"}):
        return frozenset({"mail"})
    words = [word for name in names if not re.search(_A_TOPIC, name, re.I) for word in re.findall(r"\w+", name.lower())]
    words += [folder.lower().removesuffix("s") for folder in PurePosixPath(source).parts[:-1]]
    kinds = {KIND_OF[word] for word in words if word in KIND_OF} - {"document", "mail"}
    if "present" in labels:
        kinds.add("meeting")
    if any(re.match(r"(?:# )?abstract\b", line, re.I) for line in lines):
        kinds.add("paper")
    if re.search(r"non.?disclosure|confidentiality agreement", " ".join(names), re.I):
        kinds.add("nda")
    if "contract" in kinds and ("rental" in words or labels & {"landlord", "lessor"}):
        kinds.add("lease")
    if kinds & CONTRACTS:
        kinds.add("contract")
    dates = [date_in_name(source), *(each.iso for each in dates_in(" / ".join(names)))]
    if "meeting" in kinds or (not kinds and any(len(each) > len("YYYY") for each in dates)):
        kinds.add("notes")
    return frozenset(kinds)


def _parties(lines: Sequence[str]) -> list[str]:
    parties: list[str] = []
    for line in lines:
        if line.startswith("Present: "):
            parties += filter(None, map(str.strip, re.split(r",|;| and ", line.removeprefix("Present: "))))
        elif given := re.search(rf"(?i)(?:^|: ){_ROLES}(?:; \w+)?: ([^;]+)|\bbetween (.+ and .+)", line):
            parties += names_in(re.split(r"<| (?:for|at|of|whose) ", given[1])[0] if given[1] else given[2])
        for before in re.findall(rf"([^()]+) \((?:the )?[\"“]?(?i:{_ROLES})[\"”]?\)", line):
            parties += names_in(before)[-1:]
        parties += re.findall(_ACTS, line)
    return parties


def _filed_under(path: str, proper_names: Sequence[str]) -> list[str]:
    """Each pair of words in the path that is part of a proper name, such as "Tanner Row"."""
    words = [word for word in path.lower().split() if word not in KIND_OF and content_terms(word)]
    pairs = [f"{one} {other}" for one, other in pairwise(words)]
    return [pair.title() for pair in pairs if any(pair in name.lower() for name in proper_names)]


def _names_within(line: str) -> list[str]:
    """Less a first word, which has its capital anyway."""
    return [name for name in names_in(line) if " " in name or not line.startswith(name)]


def _terms(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(term for text in texts for term in content_terms(text.lower()))
