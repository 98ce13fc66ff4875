"""What minutes, notes and mail say of one subject, day by day. No model is run."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from quoth.documents.passage import Passage, passage_key
from quoth.index.protocol import SearchIndex
from quoth.index.terms import content_terms
from quoth.questions.dates import days_ahead
from quoth.questions.follow_ups import spoken_of
from quoth.questions.query import Query
from quoth.retrieval.coverage import WeightedTerms
from quoth.scope.dating import Entry, entries_in
from quoth.scope.matching import Shelf
from quoth.scope.profiles import attendance

HITS = 120
LONGEST_THREAD = 200  # passages
# "The slipway" stands for "the slipway repairs" if this share of its mentions have both words.
STANDS_FOR = {"later": 0.25, "earlier": 0.5}
MOST_OF_IT = 0.5

_OF_TIME = frozenset(
    content_terms("still yet now anymore latest status news next upcoming date day time currently take")
)


class Mention(NamedTuple):
    """One day's word on the subject."""

    date: str
    passage: Passage
    sentences: list[int]  # from the one that speaks of it, to the end of its item or paragraph
    terms: list[str]  # those of the subject that it has
    is_headed: bool  # its heading or its mail's subject line has them


def timeline_of(query: Query, found: Sequence[Passage], index: SearchIndex) -> list[Mention]:
    """The newest first. There is none unless one of the best passages found is dated."""
    shelf = Shelf(index, query.files)
    if not any(entries_in(each, shelf.profile(each["source"]), index) for each in found[:3]):
        return []
    subject = _subject(query, [party for each in found[:3] for party in shelf.profile(each["source"]).parties], index)
    terms = WeightedTerms.of(subject, index)
    hits = _with_threads([*found, *index.by_keywords(subject, HITS, query.files)], terms, shelf)
    mentions = [each for hit in hits if query.allows(hit) for each in _mentions(hit, query, terms, shelf)]
    best: dict[tuple[str, str], Mention] = {}
    for mention in sorted(_on_the_subject(mentions, terms), key=lambda each: _worth(each, terms)):
        best[mention.date, mention.passage["source"]] = mention
    return [best[key] for key in sorted(best, reverse=True)]


def own_heading(passage: Passage) -> str:
    """The heading just above a passage, unless that is the document's title."""
    heading = (passage["heading"] or "").rpartition(" > ")[2]
    return "" if heading == passage["title"] else heading


def _subject(query: Query, people: Sequence[str], index: SearchIndex) -> str:
    """The words for the thing asked about. In "Is Ada still treasurer?" that is the office, since Ada is everywhere."""
    skipped = _OF_TIME.union(content_terms(" ".join(people).lower()))
    question = re.sub(r" (?:now|currently|these days)\b", "", query.question)
    for text in (query.news_of or "", " ".join([*spoken_of(question), query.topic])):
        words = [word for word in re.findall(r"[\w'-]+", text) if set(content_terms(word.lower())) - skipped]
        if known := [word for word in words if all(map(index.knows, content_terms(word.lower())))]:
            return " ".join(known)
    return query.news_of or query.question


def _with_threads(hits: Sequence[Passage], terms: WeightedTerms, shelf: Shelf) -> list[Passage]:
    """All of a mail is about what its subject line says, though a reply may not repeat it.

    Where there is such a thread, mail between other people is about something else.
    """
    mail = [
        each
        for source in dict.fromkeys(hit["source"] for hit in hits)
        if "mail" in (each := shelf.profile(source)).kinds
    ]
    threads = [each for each in mail if each.names.issuperset(terms.rarity)]
    people = {party for each in threads for party in each.parties}
    others = {each.source for each in mail if threads and each not in threads and people.isdisjoint(each.parties)}
    passages = [
        *hits,
        *(passage for each in threads for passage in shelf.index.stretch(each.source, 0, LONGEST_THREAD)),
    ]
    return list({passage_key(each): each for each in passages if each["source"] not in others}.values())


def _mentions(passage: Passage, query: Query, terms: WeightedTerms, shelf: Shelf) -> Iterator[Mention]:
    profile = shelf.profile(passage["source"])
    above = set(content_terms(own_heading(passage).lower())) | (profile.names if "mail" in profile.kinds else set())
    headed = above & terms.rarity.keys()
    present = [at for _, listed in attendance([passage]) for at in listed]
    for entry in entries_in(passage, profile, shelf.index):
        plain = {at: passage["sentences"][at]["plain"] for at in entry.sentences if at not in present}
        held = {at: headed | (terms.rarity.keys() - terms.missing(text)) for at, text in plain.items()}
        if starts := [at for at in plain if held[at] and (query.when != "next" or _announces(plain[at], entry))]:
            start = max(starts, key=lambda at: (terms.share(held[at]), -at))
            # Under a heading that names the subject, all that follows is about it.
            is_headed = terms.share(headed) >= MOST_OF_IT
            rest = [at for at in plain if at >= start and (is_headed or _in_one_item(passage, start, at))]
            near = rest[:1] if query.when == "next" else rest[:2]
            yield Mention(entry.date, passage, rest, sorted(set().union(*(held[at] for at in near))), is_headed)


def _on_the_subject(mentions: Sequence[Mention], terms: WeightedTerms) -> list[Mention]:
    """Those with the most of its words, and those with a word that seldom stands for anything else."""
    most = max((terms.share(each.terms) for each in mentions), default=0.0)
    if most < MOST_OF_IT:
        return []
    whole = [each for each in mentions if terms.share(each.terms) >= most - 1e-9]
    with_the_rest = {
        term: sum(term in each.terms for each in whole) / max(sum(term in each.terms for each in mentions), 1)
        for term in terms.rarity
    }
    # To miss the newest word is worse than to show a stray one, so less is asked of what came later.
    last = max(each.date for each in whole)
    return [
        each
        for each in mentions
        if each in whole
        or max(with_the_rest[term] for term in each.terms) >= STANDS_FOR["later" if each.date > last else "earlier"]
    ]


def _worth(mention: Mention, terms: WeightedTerms) -> tuple[float, bool, float, int]:
    """For choosing among one day's mentions."""
    own = terms.coverage(mention.passage["sentences"][mention.sentences[0]]["plain"])
    is_mail = not own_heading(mention.passage)
    return (
        round(terms.share(mention.terms), 6),
        mention.is_headed,
        own if is_mail else 0.0,
        -mention.passage["position"],
    )


def _in_one_item(passage: Passage, first: int, last: int) -> bool:
    sentences = passage["sentences"]
    between = passage["text"][sentences[first]["start"] : sentences[last]["start"] + 2]
    return not re.search(r"\n\s*(?:\n|[-*+•] |\d+[.)])", between)


def _announces(sentence: str, entry: Entry) -> bool:
    return any(day > entry.date for day in days_ahead(sentence, entry.date))
