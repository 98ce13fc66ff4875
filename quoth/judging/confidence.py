"""The one function that gives an answer's confidence, and how much confidence is enough."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from quoth.judging.weights import CONFIDENCE
from quoth.models.logistic import log_odds, logistic, weighted

SURE = 0.75  # below this, an answer is marked for review and a chat model, if there is one, is consulted
NOT_QUITE_SURE = SURE - 0.001
PROBABLE = 0.45  # by default; a little under even, since hiding a likely answer is a failure too
WORTH_A_LOOK = 0.2  # a refusal shows its best passage as a guess if that is at least this likely
STRICTEST = 0.93  # any higher, and most questions that have an answer are refused, for little gain in precision

# A chat model reads the same text as the judge and is surer than it should be, so its log-odds count half.
VOTE_WEIGHT = 0.5
# Signals that keep the confidence below a level, whatever the others add up to.
AT_MOST = {
    "unknown_name": 0.0,
    "unknown_document": 0.3,
    "other_party": 0.3,
    "other_time": 0.3,
    "written_earlier": 0.6,
    "overtaken": 0.6,
    "guess": 0.6,
    "other_section": 0.6,
    "two_passages": NOT_QUITE_SURE,
    "chat_model": NOT_QUITE_SURE,
}


@dataclass(frozen=True)
class Grounds:
    """What a confidence rests on: the kind of answer, which chooses the weights, and its signals."""

    kind: str
    signals: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def carried(cls, earlier: float) -> "Grounds":
        """Grounds that give a confidence which was worked out before."""
        return cls("carried", {"earlier": log_odds(earlier)})

    def plus(self, **signals: float) -> "Grounds":
        """With more signals."""
        return Grounds(self.kind, {**self.signals, **{name: float(value) for name, value in signals.items() if value}})


def confidence(grounds: Grounds) -> float:
    """The chance that an answer is right."""
    return round(logistic(sum(confidence_terms(grounds).values())), 9)


def confidence_terms(grounds: Grounds) -> dict[str, float]:
    """What each signal adds to the log-odds, for the trace."""
    terms = weighted(grounds.signals, {**CONFIDENCE[grounds.kind], "chat_model": VOTE_WEIGHT})
    for name in sorted(AT_MOST.keys() & grounds.signals.keys()):
        if (excess := sum(terms.values()) - log_odds(AT_MOST[name])) > 0:
            terms[f"{name}_limit"] = -excess
    return terms


def threshold(strictness: float) -> float:
    """The least confidence that is answered: 0 at the most lenient, `PROBABLE` by default, and `STRICTEST` at 1."""
    return 2 * strictness * PROBABLE if strictness < 0.5 else PROBABLE + (2 * strictness - 1) * (STRICTEST - PROBABLE)
