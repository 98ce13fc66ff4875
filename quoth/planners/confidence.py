"""Turning the encoders' signals into the chance that an answer is right, and deciding on it."""

import math

from quoth.models.protocols import Span
from quoth.planners.asked import Asked, is_negated

SURE = 0.7  # below this, an answer is marked for review and a chat model, if there is one, is consulted

WEIGHTS = {"bias": 0.0, "relevance": 0.3, "fact_margin": 0.12}


def signals_of(asked: Asked, read: str, quoted: str, relevance: float, span: Span | None, link: float) -> dict[str, float]:
    """What the confidence rests on. `read` is the passage in its context, and `quoted` what is shown of it."""
    missing = asked.missing(read)
    fact = asked.kind == "fact"
    margin = max(span.margin, -10.0) if span else 0.0
    signals = {
        "relevance": relevance,
        "rel_low": min(relevance, 0),
        "rel_fact": relevance * fact,
        "fact": fact,
        "yesno": asked.kind == "yes-no",
        "topic": asked.kind == "topic",
        "fact_margin": margin * fact,
        "fact_margin_pos": max(margin, 0) * fact,
        "other_margin": margin * (not fact),
        "coverage": 1 - asked.share(missing),
        "cov_quote": asked.coverage(quoted),
        "rarest": max((asked.rarity[t] for t in missing), default=0) / max(asked.rarity.values(), default=1),
        "terms": math.log(1 + len(asked.rarity)),
        "missing_number": any(term[0].isdigit() for term in missing),
        "negation": is_negated(asked.query) and not is_negated(quoted),
        "link": link,
        "context": ": " in asked.query,
    }
    from quoth.planners.asked import names_in
    from quoth.search.terms import content_terms
    signals["missing_name"] = any(set(content_terms(n)) & set(missing) for n in names_in(asked.query[1:]))
    signals["mass"] = math.log(1+sum(v for t, v in asked.rarity.items() if t not in missing))
    return {name: round(float(value), 3) for name, value in signals.items()}


def chance(signals: dict[str, float]) -> float:
    """The chance that an answer with these signals is right."""
    return logistic(WEIGHTS["bias"] + sum(WEIGHTS.get(name, 0.0) * value for name, value in signals.items()))


def threshold(strictness: float) -> float:
    """The least confidence that is answered."""
    return 0.1 + 0.8 * strictness if strictness else 0.0


def logistic(value: float) -> float:
    """A logit as a probability."""
    return 1 / (1 + math.exp(-max(value, -30)))
