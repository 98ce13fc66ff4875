"""Fit the confidence of verdicts, on the claims that the checker was not trained on.

    python -m benchmarks.fit_verdicts

Each claim is checked against its whole folder. The checker's scores are kept in the home.
"""

import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.cached_models import remember_checker
from benchmarks.fit_weights import regression
from quoth.app import App
from quoth.graph.compiled import compile_app
from quoth.judging.confidence import SURE
from quoth.judging.weights import CONFIDENCE
from quoth.models.checker_input import VERDICTS
from quoth.models.logistic import chance
from quoth.settings import load_settings
from training.claims import read_claims
from training.examples import EXAMPLES, HELD_OUT

# A wrong "supported" counts this many times: it is the costly mistake, and real texts err more subtly than these.
WRONGLY_SUPPORTED = 7.0


class Row(NamedTuple):
    """One claim, and what quoth made of it."""

    folder: str
    claim: str
    label: str
    verdict: str
    signals: dict[str, float]


def rows_of(name: str) -> Iterator[Row]:
    """The claims of one folder of examples."""
    folder = read_claims(EXAMPLES / name, EXAMPLES)
    with App(load_settings(corpus=folder.docs)) as app:
        remember_checker(app)
        graph = compile_app(app)
        for claim in folder.claims:
            out = graph.invoke({"question": claim.text, "as_claim": {"topic": ""}})
            yield Row(name, claim.text, claim.verdict, out["verdict"], out["trace"][1]["detail"]["signals"])


def fit(rows: Sequence[Row], verdict: str) -> dict[str, float]:
    """The weights for one verdict."""
    own, names = [row for row in rows if row.verdict == verdict and row.signals], list(CONFIDENCE[verdict])
    inputs = np.array([[1.0 if name == "bias" else row.signals.get(name, 0.0) for name in names] for row in own])
    right = np.array([row.label == verdict for row in own])
    counts = np.where(right | (verdict != "supported"), 1.0, WRONGLY_SUPPORTED)
    return dict(zip(names, regression(inputs, right.astype(float), counts, penalty=1.0).round(2).tolist(), strict=True))


def main() -> None:
    """Print the weights, and figures for which each folder had weights that were fitted on the others."""
    rows = [row for name in HELD_OUT if (EXAMPLES / name / "claims.txt").exists() for row in rows_of(name)]
    true = statistics.mean(row.verdict == "supported" for row in rows if row.label == "supported")
    false = statistics.mean(row.verdict != "supported" for row in rows if row.label != "supported")
    right = statistics.mean(row.verdict == row.label for row in rows)
    print(f"{len(rows)} claims: balanced {(true + false) / 2:.0%}, right verdict {right:.0%}")
    for verdict in VERDICTS:
        given, sure = [row for row in rows if row.verdict == verdict], []
        for folder in {row.folder for row in rows}:
            weights = fit([row for row in rows if row.folder != folder], verdict)
            own = (row for row in given if row.folder == folder)
            sure += [row.label == verdict for row in own if not row.signals or chance(row.signals, weights) >= SURE]
        print(f'"{verdict}": {fit(rows, verdict)},')
        print(
            f"  {sum(row.label == verdict for row in given)} of {len(given)} are right; {sum(sure)} of {len(sure)} sure"
        )


if __name__ == "__main__":
    main()
