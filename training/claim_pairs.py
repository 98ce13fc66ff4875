"""From claims to what the checker is trained on: each claim with the evidence that quoth itself gathers for it."""

import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypedDict

from quoth.app import App
from quoth.claims.evidence import as_quotes, candidates_for, evidence_for, excerpts_of
from quoth.models.checker_input import Excerpts
from quoth.questions.query import Query
from quoth.records import Verdict
from quoth.selecting.finding import Quote
from quoth.settings import Settings
from training.claims import Claim, ClaimFolder
from training.examples import Place
from training.pairs import marked_sentences

MOST_WORDS = 230  # a pair with more would be cut, and its label might then be wrong
HALF_SHOWN = 0.4  # this share of the claims that need several sentences is also taught with one of them missing


class ClaimPair(TypedDict):
    """A claim, its evidence, and what the checker should say."""

    claim: str
    excerpts: Excerpts
    verdict: Verdict
    marks: list[bool]  # for each sentence, whether the verdict rests on it; empty if that is not taught


def pairs_of(folder: ClaimFolder, work: Path) -> list[ClaimPair]:
    """The folder's pairs. They are kept in `work`, since finding them takes minutes."""
    path, chance = work / "claim-pairs" / f"{folder.name}.json", random.Random(folder.name)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with App(Settings(corpus=folder.docs, home=work / "home")) as app:
            app.index.refresh()
            found = [pair for claim in folder.claims for pair in _pairs(claim, app, chance)]
        path.write_text(json.dumps(found), encoding="utf-8")
    pairs: list[ClaimPair] = json.loads(path.read_text(encoding="utf-8"))
    return pairs


def _pairs(claim: Claim, app: App, chance: random.Random) -> Iterator[ClaimPair]:
    query = Query(claim.text, files=(claim.source,))
    quotes = evidence_for(query, candidates_for(query, app.searcher), app.index)
    whole = [Quote.whole(each) for each in app.index.passages(claim.source)]
    lacking = [place for place in claim.evidence if not _within(quotes, [place])]
    if claim.verdict != "not_found" and (claim.needs_all or len(lacking) == len(claim.evidence)):
        quotes = _with_room_for(_within(whole, lacking if claim.needs_all else lacking[:2]), quotes, claim)
    if not quotes or sum(quote.words for quote in quotes) > MOST_WORDS:
        return
    yield _pair(claim.text, quotes, claim.verdict, () if claim.verdict == "not_found" else claim.evidence)
    if claim.verdict == "supported" and claim.needs_all and claim.evidence[1:] and chance.random() < HALF_SHOWN:
        rest = _within(quotes, [chance.choice(claim.evidence)], inside=False)
        yield from [_pair(claim.text, rest, "not_found", ())] if rest else []


def _with_room_for(added: Sequence[Quote], quotes: Sequence[Quote], claim: Claim) -> list[Quote]:
    """With the evidence that was missed, in place of other sentences if there would be too many."""
    needed, others = _within(quotes, claim.evidence), _within(quotes, claim.evidence, inside=False)
    while others and sum(quote.words for quote in [*added, *needed, *others]) > MOST_WORDS:
        others.pop()
    return as_quotes([*added, *needed, *others])


def _within(quotes: Sequence[Quote], places: Sequence[Place], inside: bool = True) -> list[Quote]:
    """The sentences that overlap the places, or else those that do not."""
    kept = (
        Quote(quote.passage, [at for at in quote.sentences if marked_sentences(quote.passage, places)[at] == inside])
        for quote in quotes
    )
    return [quote for quote in kept if quote.sentences]


def _pair(claim: str, quotes: Sequence[Quote], verdict: Verdict, places: Sequence[Place]) -> ClaimPair:
    marks = [marked_sentences(quote.passage, places)[at] for quote in quotes for at in quote.sentences]
    is_taught = any(marks) and not claim.endswith("?")  # a yes-or-no question's label is a whole paragraph
    return {"claim": claim, "excerpts": excerpts_of(quotes), "verdict": verdict, "marks": marks if is_taught else []}
