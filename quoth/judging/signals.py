"""What the confidence in a quoted passage rests on. benchmarks/fit_weights.py fits the weights."""

from collections.abc import Sequence

from quoth.documents.passage import Passage, context_of, searchable_text
from quoth.judging.confidence import chance
from quoth.models.protocols import Span
from quoth.questions.conversation import Exchange
from quoth.questions.wording import Asked, is_negated

LEAST_MARGIN = -10.0  # below this the reader's "no" gets no firmer
SAME_TOPIC = 0.3  # of the query, found in earlier turns

WITH_READER = {
    "bias": -0.204,
    "relevance": 0.148,
    "relevance_of_heading": 0.183,
    "margin": 0.09,
    "plain_fact": -0.328,
    "plain_fact_margin": 0.015,
    "same_topic": 3.081,
    "same_topic_fact": 0.94,
    "linked": 0.605,
    "negation_lost": -0.284,
}
WITHOUT_READER = {"bias": -1.069, "relevance": 0.18, "coverage": 4.38}


def signals_of(
    asked: Asked,
    passage: Passage,
    quoted: str,
    relevance: float,
    span: Span | None,
    linked: bool,
    conversation: Sequence[Exchange],
) -> dict[str, float]:
    """The signals for quoting `quoted` from `passage`, with a second passage if `linked`."""
    asked = asked.without_topic()
    coverage = asked.coverage(searchable_text(passage))
    if span is None:
        return {"relevance": round(relevance, 3), "coverage": round(coverage, 3)}
    # The reader knows only short answers, so its "no" says nothing about an explanation.
    margin = max(span.margin, 0.0 if asked.kind == "explanation" else LEAST_MARGIN)
    same_topic = _goes_on_from(conversation, asked, passage)
    plain_fact = asked.kind == "fact" and not linked
    signals = {
        "relevance": relevance,
        # A passage under a heading that matches the query is about it, and does not just mention it.
        "relevance_of_heading": relevance * asked.coverage(context_of(passage)),
        "margin": margin,
        # The reader was trained on questions of fact that stand alone, so more is asked of it there.
        "plain_fact": plain_fact,
        "plain_fact_margin": margin * (plain_fact and not same_topic),
        # People word a follow-up loosely, and both encoders mark it down for that.
        "same_topic": coverage * (same_topic and not plain_fact),
        "same_topic_fact": coverage * (same_topic and plain_fact),
        "linked": linked,
        "negation_lost": is_negated(asked.query) and not is_negated(quoted),
    }
    return {name: round(float(value), 3) for name, value in signals.items()}


def confidence_from(signals: dict[str, float]) -> float:
    """The chance that an answer with these signals is right."""
    return chance(signals, WITH_READER if "margin" in signals else WITHOUT_READER)


def _goes_on_from(conversation: Sequence[Exchange], asked: Asked, passage: Passage) -> bool:
    answered = [exchange for exchange in conversation if exchange["sources"]]
    said = " ".join(f"{exchange['query']} {exchange['answer']}" for exchange in answered)
    return any(passage["source"] in exchange["sources"] for exchange in answered) or (
        bool(answered) and asked.coverage(said) > SAME_TOPIC
    )
