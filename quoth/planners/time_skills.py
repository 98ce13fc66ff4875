"""The skills for minutes, notes and mail, in which a later word overtakes an earlier one."""

from quoth.documents.passage import searchable_text
from quoth.judging.confidence import Grounds
from quoth.retrieval.coverage import WeightedTerms
from quoth.retrieval.look_up import Request
from quoth.retrieval.timeline import own_heading, timeline_of
from quoth.scope.profiles import OPENING_PASSAGES, attendance
from quoth.selecting.finding import Finding, Quote
from quoth.selecting.news import EARLIER_WORDS, dated_quote, has_passed, newest_first

UNKNOWN_SUBJECT = 0.5  # a timeline that lacks more of the subject's words than this is of something else


def news(request: Request) -> Finding | None:
    """How something stands now, or when it was last announced for."""
    query = request.query
    if query.news_of is None and query.when != "next":
        return None
    if not (mentions := timeline_of(query, request.found, request.index)):
        return None
    asked = query.news_of or query.question.replace("next", "").replace("upcoming", "")
    terms = WeightedTerms.of(asked, request.index)
    told = " ".join(searchable_text(each.passage) for each in mentions)
    lacking = terms.share(set(terms.missing(told)).difference(*(each.terms for each in mentions)))
    if lacking > UNKNOWN_SUBJECT:
        return None
    newest = mentions[0]
    is_in_part = any(len(each.terms) > len(newest.terms) for each in mentions) and not newest.is_headed
    grounds = Grounds("structure").plus(lacking=lacking, guess=lacking > 0 or is_in_part)
    why = f"{newest.passage['source']} has the newest of {len(mentions)} mentions"
    if query.when == "next":
        quote = dated_quote(newest._replace(sentences=newest.sentences[:1]), EARLIER_WORDS, "Announced")
        return Finding(why, grounds, [quote], note=has_passed(quote.plain, newest.date))
    quotes, note = newest_first(mentions)
    return Finding(why, grounds, quotes, note=note)


def who_was_there(request: Request) -> Finding | None:
    """The list of those present at the meetings that the query is limited to."""
    query, quotes = request.query, []
    for source in query.files:
        first = query.stretch[0] if query.stretch else 0
        opening = filter(query.allows, request.index.stretch(source, first, first + OPENING_PASSAGES - 1))
        for passage, sentences in attendance(opening):
            label = ", ".join(filter(None, [source if query.files[1:] else "", own_heading(passage)]))
            quotes.append(Quote(passage, sentences, label=label))
    return Finding("it lists those present", Grounds("structure"), quotes) if quotes else None
