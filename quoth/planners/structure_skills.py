"""The look-ups: skills that go by a document's structure, and so need no model."""

import re

from quoth.documents.passage import Passage, plain_text, searchable_text
from quoth.index.terms import content_terms
from quoth.judging.confidence import PROBABLE, Grounds, confidence
from quoth.retrieval.coverage import WeightedTerms
from quoth.retrieval.editions import VERSION, as_numbers, release_heading
from quoth.retrieval.look_up import Request, occurrences, sentence_with
from quoth.selecting.finding import Finding, Quote
from quoth.selecting.sections import LONGEST_SECTION, Section, outline, path_of, section_named
from quoth.selecting.sentences import best_sentences
from quoth.selecting.units import REACH, expand_quote
from quoth.tables.skill import from_tables

OUTLINE_WORDS = 180
MORE_WORDS = 110
MOST_FILES = 20
MOST_MENTIONS = 5_000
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
        parts = [
            outline(index.stretch(name, 0, LONGEST_SECTION), OUTLINE_WORDS // len(query.files[:5]), index)
            for name in query.files[:5]
        ]
        quotes = [quote for part in parts for quote in part.quotes]
        note = " ".join(filter(None, (part.note for part in parts)))
        return Finding("it asks for whole files", Grounds("structure"), quotes, note=note) if quotes else None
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
    outlined = outline(passages, OUTLINE_WORDS, index)
    return Finding(f"it names a part of {passages[0]['source']}", grounds, outlined.quotes, note=outlined.note)


def mentions(request: Request) -> Finding:
    """One line from each file that has the term or, failing that, all of its words in one passage."""
    query, index = request.query, request.index
    query_terms = WeightedTerms.of(query.subject, index)
    exact = occurrences(query.subject, index, query.files, MOST_MENTIONS)
    hits = exact or [
        hit
        for hit in index.by_keywords(query.subject, 10 * HITS, query.files)
        if query_terms.coverage(searchable_text(hit)) == 1
    ]
    if not hits:
        return Finding.nothing(
            "no file has it",
            f"No file mentions {query.subject}. Check the spelling, or try a shorter term.",
        )
    first = {hit["source"]: hit for hit in reversed(hits)}
    quotes = []
    for source, hit in sorted(first.items())[:MOST_FILES]:
        at = sentence_with(hit, query.subject)
        sentences = best_sentences(hit, query_terms.by_sentence(hit), room=0).sentences if at is None else [at]
        quotes.append(Quote(hit, sentences, label=source))
    more, at_least = len(first) - MOST_FILES, "At least " if len(hits) == MOST_MENTIONS else ""
    note = f"{at_least}{more} more files have it. Limit the question to a folder to see them." if more > 0 else ""
    grounds = Grounds("structure").plus(unlike=0 if exact else 0.5)
    return Finding(f"{len(first)} files have it", grounds, quotes, note=note)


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
    mark = next((each["bookmark"] for each in reversed(conversation) if "bookmark" in each), None)
    passages = index.stretch(mark["source"], mark["position"], mark["position"] + 2 * REACH) if mark else []
    if not (mark and passages and query.topic):
        return Finding.nothing(
            "there is no earlier answer to go on from",
            "There is no earlier answer to go on from. Ask a question.",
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
    same_section = path_of(first.passage)[: len(path_of(passages[0]))] == path_of(passages[0])
    grounds = Grounds.carried(mark["confidence"]).plus(other_section=not same_section)
    return Finding(f"it goes on in {mark['source']}", grounds, quotes, note=note)


def _entries(passage: Passage) -> list[tuple[tuple[int, ...], int | None]]:
    """The releases that a passage tells of, each with the sentence that opens it, or None if a heading does."""
    if (heading := release_heading(passage)) and (version := re.search(VERSION, heading)):
        return [(as_numbers(version[0]), None)]
    openings = (re.match(rf"(?i)(?:version |release |v)({VERSION})\b", each["plain"]) for each in passage["sentences"])
    return [(as_numbers(match[1]), at) for at, match in enumerate(openings) if match]
