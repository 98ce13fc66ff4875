"""Evidence for a claim in other words than a long document's, which shared words are a poor guide to."""

from collections.abc import Sequence

from quoth.claims.evidence import KEPT, ROOM, as_quotes
from quoth.claims.same_words import overlap
from quoth.documents.passage import Passage, context_of
from quoth.models.protocols import Judge
from quoth.selecting.finding import Quote

IN_ITS_WORDS = 0.8  # the share of a claim's words that evidence needs, to be taken as it is
MUCH_TO_CHOOSE_FROM = 2.5 * ROOM  # words


def needs_the_judge(claim: str, quotes: Sequence[Quote], passages: Sequence[Passage]) -> bool:
    """It doubles a claim's time, so it is asked only where most of the close passages had to be left out."""
    words = sum(Quote.whole(passage).words for passage in _close(quotes, passages))
    return words > MUCH_TO_CHOOSE_FROM and overlap(claim, " ".join(quote.plain for quote in quotes)) < IN_ITS_WORDS


def judged_evidence(claim: str, quotes: Sequence[Quote], passages: Sequence[Passage], judge: Judge) -> list[Quote]:
    """The sentences that the judge takes for an answer, when it reads the claim as a question."""
    worth: list[tuple[float, Quote]] = []
    for passage in _close(quotes, passages):
        verdict = judge.read(claim, context_of(passage), [each["plain"] for each in passage["sentences"]])
        worth += [(verdict.answers + min(odds, 1), Quote(passage, [at])) for at, odds in enumerate(verdict.sentences)]
    chosen: list[Quote] = []
    for _, quote in sorted(worth, key=lambda pair: -pair[0]):
        if not chosen or sum(each.words for each in [*chosen, quote]) <= ROOM:
            chosen.append(quote)
    return as_quotes(chosen)


def _close(quotes: Sequence[Quote], passages: Sequence[Passage]) -> list[Passage]:
    """Those of the evidence's one document. None if it is of several, or stands under dates that would be lost."""
    sources = {quote.passage["source"] for quote in quotes}
    if len(sources) != 1 or any(quote.label for quote in quotes):
        return []
    return [passage for passage in passages if passage["source"] in sources][:KEPT]
