"""From scored passages to an answer's quotes: those of the best, and those of any that come close."""

from collections.abc import Sequence

from quoth.documents.passage import passage_key
from quoth.index.protocol import Library
from quoth.judging.scoring import JUDGED, ScoredPassage
from quoth.questions.query import Query
from quoth.retrieval.look_up import sentence_with
from quoth.selecting.finding import Quote, Selection
from quoth.selecting.sentences import best_sentences
from quoth.selecting.units import expand_quote

# Room for quotes, in words.
ROOM = {"pointed-at": 45, "fact": 70, "yes-no": 80, "look-up": 80, "unjudged": 110, "explanation": 120}
WIDEST_ROOM = 150  # for a list, a procedure or an overview
SECOND_ROOM = 50
ANSWER_WORDS = 170

POINTED_AT = 0.8  # a sentence this likely has the very fact
CLOSE = 2.0  # in merit. A passage this close to the best is quoted too, rather than guessed between


def main_quotes(best: ScoredPassage, query: Query, length: str, library: Library) -> Selection:
    """The sentences that answer, with as much around them as the question calls for."""
    passage, room = best.passage, 0 if length == "brief" else _room(best, query)
    quote = Quote.whole(passage) if length == "full" else best_sentences(passage, best.sentences, room)
    if query.subject and (at := sentence_with(passage, query.subject)) is not None and at not in quote.sentences:
        quote = Quote(passage, sorted({at, *(quote.sentences if room else ())}))
    if length == "brief" and not quote.plain.endswith(":"):
        return Selection([quote])
    return expand_quote(quote, room, query.wants, library)


def short_quote(scored: ScoredPassage) -> Quote:
    """The sentences that answer, for an answer that has several passages."""
    return best_sentences(scored.passage, scored.sentences, SECOND_ROOM)


def with_rivals(quotes: Sequence[Quote], scored: Sequence[ScoredPassage], library: Library) -> list[Quote]:
    """The quotes, and then passages that do nearly as well as the best, as far as there is room."""
    quotes = list(quotes)
    for rival in (each for each in scored if each.merit > scored[0].merit - CLOSE):
        more, is_cut = expand_quote(short_quote(rival), 0, "fact", library)
        is_new = {passage_key(each.passage) for each in quotes}.isdisjoint(passage_key(each.passage) for each in more)
        if is_new and not is_cut and sum(each.words for each in [*quotes, *more]) <= ANSWER_WORDS:
            quotes += more
    return _in_reading_order(quotes)


def _in_reading_order(quotes: Sequence[Quote]) -> list[Quote]:
    """The best section first, but the quotes of one section in its own order, since they may be steps."""
    sections = [(quote.passage["source"], quote.passage["heading"] or id(quote)) for quote in quotes]
    places = [
        (sections.index(section), quote.passage["position"]) for section, quote in zip(sections, quotes, strict=True)
    ]
    if any(position < 0 for _, position in places):
        return list(quotes)
    return [quotes[at] for at in sorted(range(len(quotes)), key=places.__getitem__)]


def _room(best: ScoredPassage, query: Query) -> int:
    if best.grounds.kind not in JUDGED.values():
        return ROOM["unjudged"]
    if query.wants == "fact" and max(best.sentences) >= POINTED_AT:
        return ROOM["pointed-at"]
    return ROOM.get(query.wants, WIDEST_ROOM)
