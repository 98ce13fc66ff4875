"""Whether some sentences support a claim or contradict it. The checker reads, and code compares the details."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from quoth.claims.details import Detail, unmet_details
from quoth.claims.same_words import departs_from, overlap
from quoth.judging.confidence import Grounds, confidence
from quoth.models.checker_input import Excerpts
from quoth.models.logistic import log_odds
from quoth.models.protocols import Checker, Support
from quoth.records import Verdict

SAME_SUBJECT = 0.2  # with a smaller share of a claim's words, evidence is about something else and cannot contradict it
SAME_STATEMENT = 0.7  # with this share, it makes the same statement


@dataclass(frozen=True)
class Ruling:
    """A verdict, and what it rests on."""

    verdict: Verdict
    grounds: Grounds
    cited: Sequence[int]  # the sentences that decide it, counted through all of the excerpts
    unmet: Sequence[Detail] = ()

    @property
    def confidence(self) -> float:
        """The chance that the verdict is right."""
        return confidence(self.grounds)


def rule_on(claim: str, excerpts: Excerpts, checker: Checker | None) -> Ruling:
    """No claim is supported while one of its details is unmet, whatever the checker says."""
    sentences = [sentence for _, own in excerpts for sentence in own]
    headings = ". ".join(context for context, _ in excerpts)
    support = checker.read(claim, excerpts) if checker else _by_words(claim, sentences, headings)
    likeliest = sorted(range(len(sentences)), key=lambda at: -support.sentences[at])
    cited = [at for at in likeliest if support.sentences[at] > 0] or likeliest[:1]

    def unmet_in(chosen: Sequence[int]) -> list[Detail]:
        text = " ".join(sentences[at] for at in sorted(chosen))
        return unmet_details(claim, f"{text} {headings}", checker.is_name if checker else _has_capital(claim))

    # A detail may stand in a further sentence, but may not be borrowed from there if the cited ones say otherwise.
    for at in likeliest[len(cited) :]:
        unmet = unmet_in(cited)
        if unmet and not any(detail.found for detail in unmet) and _count(unmet_in([*cited, at])) < _count(unmet):
            cited.append(at)
    unmet = unmet_in(cited)
    shared = overlap(claim, " ".join([headings, *sentences]))
    # In other words than its evidence, a claim may have worked its figure out, as "14 days" from "up to 21".
    is_same = overlap(claim, " ".join([headings, *(sentences[at] for at in cited)])) >= SAME_STATEMENT
    differs = is_same and any(detail.found for detail in unmet)
    verdict, odds = _verdict(support if shared >= SAME_SUBJECT else support._replace(contradicted=0.0), unmet, differs)
    if verdict == "contradicted" and not any(detail.found for detail in unmet):
        # Show what the document has instead. The claim's own figure may stand there too, said of something else.
        closest = max(cited, key=lambda at: overlap(claim, sentences[at]))
        for at in likeliest if unmet else [closest]:
            if rivalled := [each for each in unmet_in([at]) if each.found and (not unmet or _is_in(each, unmet))]:
                cited, unmet = [*{*cited, at}], [*rivalled, *(each for each in unmet if not _is_in(each, rivalled))]
                break
    signals = {"checker": odds, "words": shared}
    grounds = Grounds(verdict if checker else "by_words", signals).plus(unmet_detail=bool(unmet))
    return Ruling(verdict, grounds, sorted(cited), unmet)


def word_for_word(claim: str, sentences: Sequence[str]) -> Ruling | None:
    """A claim that is a whole sentence of a document needs no model."""
    same = (at for at, each in enumerate(sentences) if each.casefold() == claim.casefold())
    return next((Ruling("supported", Grounds("word_for_word"), [at]) for at in same), None)


def _count(unmet: Sequence[Detail]) -> int:
    return sum(detail.parts for detail in unmet)


def _is_in(detail: Detail, details: Sequence[Detail]) -> bool:
    return any(each.start == detail.start for each in details)


def _verdict(support: Support, unmet: Sequence[Detail], differs: bool) -> tuple[Verdict, float]:
    """With the checker's log-odds for it."""
    if not unmet and support.supported > 0.5:
        return "supported", log_odds(support.supported)
    # What the checker gave to "supported" goes to the verdict that the details call for.
    contradicted = support.contradicted + (support.supported if differs else 0.0)
    not_found = 1 - support.contradicted - support.supported + (support.supported if unmet and not differs else 0.0)
    if contradicted > not_found:
        return "contradicted", log_odds(contradicted)
    return "not_found", log_odds(not_found)


def _by_words(claim: str, sentences: Sequence[str], headings: str) -> Support:
    shares = [overlap(claim, sentence) for sentence in sentences]
    is_same = not departs_from(claim, sentences, headings) and max(shares) >= SAME_STATEMENT
    return Support(0.9 if is_same else 0.05, 0.05, [share - max(shares) + 0.01 for share in shares])


def _has_capital(claim: str) -> Callable[[str], bool]:
    """Without a checker's vocabulary, any capitalised word but the first is taken for a name."""
    return lambda word: not claim.startswith(word)
