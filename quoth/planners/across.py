"""The skills that go through every document in scope."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import chain

from quoth.documents.citing import cite_whole
from quoth.documents.passage import Passage, searchable_text
from quoth.index.terms import content_terms
from quoth.judging.confidence import WORTH_A_LOOK, Grounds
from quoth.number_words import UP_TO_TWELVE
from quoth.questions.names import sure_names_in
from quoth.questions.query import MOST_FILES_ASKED, Query
from quoth.retrieval.coverage import WeightedTerms
from quoth.retrieval.look_up import Request, occurrences, sentence_with
from quoth.retrieval.timeline import own_heading
from quoth.scope.profiles import OPENING_PASSAGES, attendance, names_present
from quoth.scope.wording import listed
from quoth.selecting.finding import Finding, Quote
from quoth.selecting.sentences import best_sentences

MOST_LISTED = 60
MOST_MENTIONS = 5_000
HITS = 200
RUN_IN_WORDS = 3  # a sentence this short, such as "7. Parking.", only heads the next

MAY_BE_A_NO = "Each quote is what that document says on this, which may be a no."
_BOUND = r"\b(?:more|less|fewer|over|under|above|below|least|most|than|before|after|exceed\w*|between)\b"


def each_document(query: Query, answer: Callable[[Query], Finding | None], enough: float) -> Finding:
    """One quote from each document that answers, and the names of those that do not."""
    found = {each.files[0]: answer(each) for each in query.for_each_file()}
    answers = {source: each for source, each in found.items() if each and each.confidence >= enough}
    meeting = _meeting_the_condition(query, answers)
    others = [source for source in answers if meeting is not None and source not in meeting]
    silent = [source for source in found if source not in answers]
    close = [each.quotes[0] for source in silent if (each := found[source]) and each.confidence >= WORTH_A_LOOK]
    answers = {source: each for source, each in answers.items() if source not in others}
    notes = [
        MAY_BE_A_NO if query.across != "each" and meeting is None and answers else "",
        f"Something else stands in {listed(others, MOST_FILES_ASKED)}." if others else "",
        f"No answer was found in {listed(silent, MOST_FILES_ASKED)}." if silent else "",
        f"Worth a look: {'; '.join(cite_whole(each.passage).place for each in close)}." if close else "",
        _unread(len(query.files) - len(found)),
    ]
    note = " ".join(filter(None, notes))
    if not answers:
        return Finding.nothing("no document answers", note)
    if query.across == "count" and (meeting is None or len(found) < len(query.files)):
        return Finding.nothing(
            "it cannot tell a yes from a no", "I cannot count these. Ask “which”, and read each one."
        )
    quotes = [[replace(each.quotes[0], label=source), *each.quotes[1:]] for source, each in answers.items()]
    weakest = min(answers.values(), key=lambda each: each.confidence)
    why = f"{len(answers)} of {len(found)} documents answer"
    return Finding(why, weakest.grounds, [*chain(*quotes)], note=note, computed=_count(query, len(answers)))


def mentions(request: Request) -> Finding:
    """One line from each file, or each page, that has the term or all of its words in one passage."""
    query, index = request.query, request.index
    subject = re.sub(r"(?i)^(?:the|an?|our|my) (?=\w)", "", query.subject)
    query_terms = WeightedTerms.of(subject, index)
    exact = occurrences(subject, index, query.files, MOST_MENTIONS)
    hits = list(exact)
    if not exact or query.across or query.asks_page:
        near = index.by_keywords(subject, HITS, query.files)
        hits += [hit for hit in near if query_terms.coverage(searchable_text(hit)) > 0.999]
    if not hits:
        return Finding.nothing(
            "no file has it", f"No file mentions {subject}. Check the spelling, or try a shorter term."
        )
    # A passage with the words in its own text shows more than one that has them in its headings.
    hits.sort(key=lambda hit: sentence_with(hit, subject) is None)
    first = {(hit["source"], (hit["page"] or 0) if query.asks_page else 0): hit for hit in reversed(hits)}
    order = {source: at for at, source in enumerate(query.files)}
    places = sorted(first, key=lambda place: (order.get(place[0], 0), place))
    quotes = [_line_on(subject, first[place], place[1], query_terms) for place in places[:MOST_LISTED]]
    more, at_least = len(first) - MOST_LISTED, "At least " if len(exact) == MOST_MENTIONS else ""
    note = f"{at_least}{more} more files have it. Limit the question to a folder to see them." if more > 0 else ""
    grounds = Grounds("structure").plus(unlike=0 if exact else 0.5)
    return Finding(f"{len(first)} files have it", grounds, quotes, note=note, computed=_count(query, len(first)))


def attended(request: Request) -> Finding:
    """The meetings whose list of those present has a name."""
    query, index, name = request.query, request.index, set(content_terms(request.query.subject.lower()))
    quotes, absent, unlisted = list[Quote](), list[str](), list[str]()
    for source in query.files:
        lists = attendance(index.stretch(source, 0, OPENING_PASSAGES - 1))
        lines = [Quote(passage, [at]) for passage, sentences in lists for at in sentences]
        own = [
            each for each in lines if name <= set(content_terms(names_present(each.passage, each.sentences[0]).lower()))
        ]
        if name and own:
            quotes.append(replace(own[0], label=source))
        else:
            (absent if lines else unlisted).append(source)
    if not quotes:
        return Finding.nothing("no list has the name", f"No list of those present has {query.subject}.")
    notes = [
        f"Not listed as present in {listed(absent, MOST_LISTED)}." if absent else "",
        f"There is no list of those present in {listed(unlisted, MOST_LISTED)}." if unlisted else "",
    ]
    grounds, note = Grounds("structure").plus(guess=bool(unlisted)), " ".join(filter(None, notes))
    return Finding(f"{len(quotes)} lists have it", grounds, quotes, note=note, computed=_count(query, len(quotes)))


def _line_on(subject: str, hit: Passage, page: int, query_terms: WeightedTerms) -> Quote:
    at = sentence_with(hit, subject)
    quote = best_sentences(hit, query_terms.by_sentence(hit), room=0) if at is None else Quote(hit, [at])
    if quote.words <= RUN_IN_WORDS and quote.sentences[-1] + 1 < len(hit["sentences"]):
        quote = Quote(hit, [*quote.sentences, quote.sentences[-1] + 1])
    heading = own_heading(hit) if query_terms.missing(quote.plain) else ""
    return replace(quote, label=", ".join(filter(None, [hit["source"], f"page {page}" if page else "", heading])))


def _count(query: Query, count: int) -> tuple[str, int] | None:
    return ("count of documents", count) if query.across == "count" else None


def _unread(count: int) -> str:
    return f"{count:,} more documents were not read. Limit the question to a folder to reach them." if count else ""


def _meeting_the_condition(query: Query, answers: Mapping[str, Finding]) -> list[str] | None:
    """For "which": those whose quote has the figures and names asked about. None if words alone cannot tell."""
    figures = _figures(query.question)
    # By their first letters, so that "Scottish" finds "Scotland".
    names = {word[:4].lower() for name in sure_names_in(query.question) for word in name.split() if word.isalpha()}
    if query.across == "each" or re.search(_BOUND, query.question) or not (figures or names):
        return None
    texts = {source: " ".join(quote.plain for quote in each.quotes) for source, each in answers.items()}
    meeting = [
        source
        for source, text in texts.items()
        if figures <= _figures(text) and names <= {word[:4] for word in re.findall(r"\w+", text.lower())}
    ]
    return meeting if meeting or figures else None


def _figures(text: str) -> set[str]:
    """In digits, whether they are written so or in words."""
    written = [str(UP_TO_TWELVE[word]) for word in re.findall(r"\w+", text.lower()) if word in UP_TO_TWELVE]
    written += re.findall(r"\d[\d,]*(?:\.\d+)?", text)
    return {re.sub(r"\.0+$", "", figure.replace(",", "")) for figure in written}
