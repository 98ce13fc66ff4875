"""The look-ups: skills that go by a document's structure, and so need no model."""

import re
from collections.abc import Sequence
from dataclasses import replace

from quoth.documents.passage import Passage, plain_text, searchable_text
from quoth.index.protocol import Library
from quoth.index.terms import content_terms
from quoth.judging.confidence import PROBABLE, Grounds, confidence
from quoth.questions.dates import in_words
from quoth.questions.query import Query
from quoth.retrieval.coverage import WeightedTerms
from quoth.retrieval.look_up import Request
from quoth.scope.dating import entries_in
from quoth.scope.editions import VERSION, as_numbers, release_heading
from quoth.scope.profiles import profile_of
from quoth.scope.wording import listed
from quoth.selecting.finding import Finding, Quote
from quoth.selecting.lists import as_far_as_fits, list_around
from quoth.selecting.overview import LONGEST_DOCUMENT, overview
from quoth.selecting.sections import LONGEST_SECTION, Section, outline, path_of, section_named
from quoth.selecting.units import REACH, expand_quote
from quoth.tables.skill import from_tables

OUTLINE_WORDS = 180
MORE_WORDS = 110
OVERVIEW_WORDS = 210
LEAST_WORDS = 45  # of each overview, where there are several
MOST_FILES = 20
HITS = 20
COMMON_TERM = 2.0  # the rarity of a term that one passage in seven has, such as the product's name
# How like the subject a section's name must be, from 0 to 1.
LIKENESS = {"overview": 0.5, "list": 0.6, "look-up": 1.0}

_RELEASE_WORDS = (
    "latest newest most recent current version release change changelog new update fix fixed added what last"
)


def from_table(request: Request) -> Finding | None:
    """A table's cell, or a calculation over its cells."""
    return from_tables(request.query, request.found, request.index)


def named_section(request: Request) -> Finding | None:
    """Outline the files that an overview names, or the section whose heading is what was asked about."""
    query, found, index = request.query, request.found, request.index
    if query.wants == "overview" and not content_terms(query.subject):
        return _overviews(query, query.files, index)
    if query.topic and query.wants == "look-up":
        return None
    subject = re.sub(r"(?i)^list |\b(?:kinds|types)\b", "", query.question) if query.wants == "list" else query.subject
    section, likeness = section_named(subject, [*found, *index.by_keywords(subject, HITS, query.files)])
    passages = section.passages(index) if section and likeness >= LIKENESS[query.wants] else []
    if not passages or (query.wants == "list" and len(set(map(path_of, passages))) < 3):
        return None  # a list within one section is for the judge to find
    text = " ".join(map(searchable_text, passages))
    lacking = 1 - WeightedTerms.of(subject, index).coverage(text)
    grounds = Grounds("structure").plus(unlike=1 - likeness, lacking=lacking)
    if confidence(grounds) < PROBABLE:
        return None
    if query.wants == "overview" and section and section.path in ((), (passages[0]["title"],)):
        whole = _overviews(query, [passages[0]["source"]], index)
        return whole and replace(whole, grounds=grounds)
    outlined = outline(passages, OUTLINE_WORDS, index)
    return Finding(f"it names a part of {passages[0]['source']}", grounds, outlined.quotes, note=outlined.note)


def _overviews(query: Query, files: Sequence[str], index: Library) -> Finding | None:
    """Of whole files, or of the part of one that the query names."""
    first, last = query.stretch or (0, LONGEST_DOCUMENT)
    room = max(OVERVIEW_WORDS // max(len(files), 1), LEAST_WORDS)
    quotes, notes = [], []
    for source in files[:MOST_FILES]:
        if own := index.stretch(source, first, last):
            (opening, *rest), note = overview(own, room, index)
            opening, *rest = _under_dates([opening, *rest], index)
            quotes += [opening.under(source) if files[1:] else opening, *rest]
            notes.append(note)
    if files[1:]:
        notes = [f"{len(files) - MOST_FILES:,} more documents are left out."] if files[MOST_FILES:] else []
    return Finding("it asks for whole files", Grounds("structure"), quotes, note=" ".join(notes)) if quotes else None


def _under_dates(quotes: Sequence[Quote], index: Library) -> list[Quote]:
    """In minutes or mail, the first quote of each day has its date."""
    profile, dated, last = profile_of(quotes[0].passage["source"], index), [], ""
    for quote in quotes:
        entries = entries_in(quote.passage, profile, index) if quote.passage["position"] >= 0 else []
        day = next((in_words(each.date) for each in entries if quote.sentences[0] in each.sentences), last)
        dated.append(quote.under(day) if day != last and day not in quote.label else quote)
        last = day
    return dated


def release(request: Request) -> Finding | None:
    """Quote a changelog's entry, when the question is only about the newest release or about one that it names."""
    query, found, index = request.query, request.found, request.index
    named = re.search(rf"(?<![\w.])v?({VERSION})\b", query.question)
    if not (named or (query.when == "latest" and re.search(r"(?i)version|release|change|update", query.question))):
        return None
    asked = set(content_terms(re.sub(rf"v?{VERSION}", "", query.question))) - set(content_terms(_RELEASE_WORDS))
    rest = index.rarity(list(asked))
    hits = index.by_keywords(f"{named[1] if named else ''} changelog release notes version history", HITS, query.files)
    for source in dict.fromkeys(each["source"] for each in [*found, *hits] if _entries(each)):
        passages = index.stretch(source, 0, 10 * LONGEST_SECTION)
        own = (
            content_terms(f"{source.replace('/', ' ')} {passages[0]['title']} {plain_text(passages[0])[:80]}")
            if passages
            else []
        )
        entries = [(version, each, at) for each in passages for version, at in _entries(each)]
        entries = [entry for entry in entries if not named or entry[0] == as_numbers(named[1])]
        if entries and all(term in own or rarity < COMMON_TERM for term, rarity in rest.items()):
            _, passage, at = max(entries, key=lambda entry: entry[0])
            if at is not None:
                end = next((later for _, later in _entries(passage) if later and later > at), len(passage["sentences"]))
                return Finding(f"{source} lists the releases", Grounds("structure"), [Quote(passage, range(at, end))])
            path = path_of(passage)
            section = Section(passage, path[: path.index(release_heading(passage) or path[-1]) + 1])
            quotes, note = outline(section.passages(index), OUTLINE_WORDS, index)
            return Finding(f"{source} lists the releases", Grounds("structure"), quotes, note=note)
    return None


def continue_last_answer(request: Request) -> Finding:
    """What follows the last answer in its document: the next sentences, or the next example."""
    query, conversation, index = request.query, request.conversation, request.index
    marks = (each["bookmark"] for each in reversed(conversation) if "bookmark" in each)
    mark = next((each for each in marks if not query.files or each["source"] in query.files), None)
    passages = index.stretch(mark["source"], mark["position"], mark["position"] + 2 * REACH) if mark else []
    if not (mark and passages and query.topic):
        within = f" in {listed(query.files)}" if query.files else ""
        return Finding.nothing(
            "there is no earlier answer", f"There is no earlier answer{within} to go on from. Ask a question."
        )
    rest = Quote(passages[0], range(mark["sentence"] + 1, len(passages[0]["sentences"])))
    unread = [quote for quote in [rest, *map(Quote.whole, passages[1:])] if quote.sentences]
    if query.wants == "example":
        code = [quote for quote in unread if quote.passage["kind"] == "code"]
        unread = code or [quote for quote in unread if re.search(r"(?i)\bexample|\bfor instance|\be\.g\.", quote.plain)]
        # Code that only installs something shows nothing, and a one-line block is seldom anything else.
        unread.sort(key=lambda quote: "\n" not in quote.plain)
    if not unread:
        sought = "example" if query.wants == "example" else "more text"
        lacking = f"No {sought} follows that answer in {mark['source']}."
        return Finding.nothing(lacking, f"{lacking} Ask a new question.")
    first = unread[0]
    quotes, note = expand_quote(first, MORE_WORDS, "fact", index) if first is not rest else ([rest], "")
    if query.wants == "more" and (items := _from_there_on(list_around(first.passage, index), first)):
        quotes, note = as_far_as_fits(items)
    same_section = path_of(first.passage)[: len(path_of(passages[0]))] == path_of(passages[0])
    grounds = Grounds.carried(mark["confidence"]).plus(other_section=not same_section)
    return Finding(f"it goes on in {mark['source']}", grounds, quotes, note=note)


def _from_there_on(items: Sequence[Quote], first: Quote) -> list[Quote]:
    """What is left of a list."""
    at = first.passage["position"]
    if not any(item.passage["position"] == at for item in items):
        return []
    label = next(item.label for item in items if item.passage["position"] == at) if not first.sentences[0] else ""
    return [replace(first, label=label), *(item for item in items if item.passage["position"] > at)]


def _entries(passage: Passage) -> list[tuple[tuple[int, ...], int | None]]:
    """The releases that a passage tells of, each with the sentence that opens it, or None if a heading does."""
    if (heading := release_heading(passage)) and (version := re.search(VERSION, heading)):
        return [(as_numbers(version[0]), None)]
    openings = (re.match(rf"(?i)(?:version |release |v)({VERSION})\b", each["plain"]) for each in passage["sentences"])
    return [(as_numbers(match[1]), at) for at, match in enumerate(openings) if match]
