"""What the confidence in a quoted passage rests on. benchmarks/fit_weights.py fits the weights."""

import re
from dataclasses import dataclass

from quoth.questions.query import Query

MOST_MARGIN = 12.0  # beyond this the reader gets no surer
USUAL_COSINE = 0.65  # of a passage that answers, when the question comes with its background

_DENIAL = r"\b(?:not|no|never|neither|nor|without|cannot|except|only)\b|n['’]t\b"


@dataclass(frozen=True)
class Opinions:
    """What each model makes of some text. The reader's margin is 0, and the judge None, if it was not asked."""

    reranker: float
    cosine: float
    margin: float
    judge: float | None
    beyond_doubt: bool  # so the judge was not asked
    coverage: float
    highest_rarity: float  # of a term that no passage has: 5 among 75 passages, and 6.5 among 330


def signals_of(query: Query, text: str, opinions: Opinions, *, same_topic: bool, linked: bool) -> dict[str, float]:
    """The signals for answering with `text`. It is `linked` if it comes from two passages."""
    score, judge = opinions.reranker, opinions.judge or 0.0
    plain_fact = query.wants == "fact" and not linked
    denies = query.wants == "yes-no" and bool(re.search(_DENIAL, text, re.I))
    signals = {
        **({} if opinions.judge is None else {"judge": judge}),
        "beyond_doubt": opinions.beyond_doubt,
        # Asked whether a text answers "May I?", the judge says no when the text does.
        "judge_echoes_no": max(-judge, 0) * denies,
        "cosine": opinions.cosine,
        # With a few sentences of background to go by, the embedder is a much better guide.
        "cosine_of_background": (opinions.cosine - USUAL_COSINE) * _ramp(len(query.background.split()), 12, 24),
        # In a few pages, a passage seldom has the question's words by chance.
        "coverage_in_small_corpus": opinions.coverage * (1 - _ramp(opinions.highest_rarity, 5, 6.5)),
        # The reader was trained on an encyclopaedia, and a high reranker score is the sign of such a question.
        "reader": min(max(opinions.margin, 0), MOST_MARGIN) * max(score, 3) / 5,
        "plain_fact": plain_fact,
        "reranker_without_reader": max(score, 0) * (not plain_fact),
        # People word a follow-up loosely, and the judge marks it down for that.
        "same_topic": same_topic * opinions.coverage * (0 if opinions.beyond_doubt else 1 - _ramp(judge, -1, 2)),
        # The rest count only where there is no judge.
        "reranker": score,
        "margin": max(opinions.margin, -MOST_MARGIN),
        "coverage": opinions.coverage,
    }
    return {name: round(float(value), 3) for name, value in signals.items()}


def _ramp(value: float, low: float, high: float) -> float:
    """0 up to `low`, 1 from `high`, and a straight line between."""
    return min(max((value - low) / (high - low), 0), 1)
