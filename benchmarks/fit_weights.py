"""Fit the weights in quoth/judging/weights.py, and score each set with weights that never saw it.

    python -m benchmarks.fit_weights confidence SET...
    python -m benchmarks.fit_weights links SET...

A set is a folder with docs/ and cases.jsonl. `confidence` fits the weights of each kind of answer that the sets bring
about: set QUOTH_JUDGE=false for those that need no judge. benchmarks.fit_tables fits those of tables.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.cached_models import cached_app
from quoth.evals.asking import Sandbox
from quoth.evals.case_files import read_cases
from quoth.evals.checks import PASS, Originals, verdict
from quoth.judging.confidence import AT_MOST, SURE, threshold
from quoth.judging.weights import CONFIDENCE
from quoth.models.logistic import chance
from quoth.questions.parse import parse
from quoth.retrieval.gathering import find
from quoth.retrieval.links import LINK_WEIGHTS, NEEDED, links
from quoth.retrieval.ordering import candidates_for

REFUSAL_WEIGHT = 1.75  # answering what should be refused counts for this many needless refusals
CAUTION = 0.8  # the log-odds of an answer are shrunk to this share, since a new folder is harder than the fitted ones
FOLDS = 5
FITTED = ("judged", "judged_multilingual", "unjudged_english", "unjudged_multilingual", "structure")


class SignalRow(NamedTuple):
    """One answer on offer, or one link."""

    set: str
    kind: str
    case: int
    signals: dict[str, float]
    right: bool
    unanswerable: bool = False
    confidence: float = 0.0
    weights: str = ""  # the kind of answer

    def weighed(self, weights: Mapping[str, float]) -> "SignalRow":
        """With other weights, under the same limits."""
        limits = [level for name, level in AT_MOST.items() if name in self.signals]
        return self._replace(confidence=min([chance(self.signals, weights), *limits]))


def answers(folder: Path) -> Iterator[SignalRow]:
    """Every case, with its last question asked so leniently that whatever is on offer is answered."""
    with cached_app(folder) as app:
        sandbox, originals = Sandbox(app), Originals(app.settings.corpus, app.index)
        for number, case in enumerate(read_cases(folder / "cases.jsonl")):
            result = sandbox.ask([*case.history, case.question], {"strictness": 0}).result
            plan = [{}, *(event.detail for event in result.trace if event.node == "plan")][-1]
            right = case.expect == "answer" and verdict(case, result, originals) == PASS
            signals, weights, unanswerable = plan.get("signals", {}), plan.get("weights", ""), case.expect == "refuse"
            yield SignalRow(folder.name, case.kind, number, signals, right, unanswerable, result.confidence, weights)


def ties(folder: Path) -> Iterator[SignalRow]:
    """Every link from each case's best passage. It is right if the case needs that other file too."""
    with cached_app(folder) as app:
        app.index.refresh()
        for number, case in enumerate(read_cases(folder / "cases.jsonl")):
            query = parse(case.question, app.index)[0]
            evidence = find(query, app.searcher)
            first = candidates_for(query, evidence, app.index)[0].passage
            others = [group for group in case.sources if first["source"] not in group]
            if len(case.sources) > 1 and len(others) == len(case.sources):
                continue  # the first passage is wrong already
            needed = {source for group in others for source in group} if len(case.sources) > 1 else set()
            for link in links(first, query, [item["passage"] for item in evidence], app.index):
                yield SignalRow(folder.name, case.kind, number, link.signals, link.passage["source"] in needed)


def regression(inputs: np.ndarray, right: np.ndarray, counts: np.ndarray, penalty: float) -> np.ndarray:
    """Logistic regression by Newton's method, with a ridge penalty on all but the first column."""
    scale = np.where(inputs.std(axis=0) > 0, inputs.std(axis=0), 1)
    scaled, weights = inputs / scale, np.zeros(inputs.shape[1])
    ridge = np.diag([1e-6] + [penalty] * (len(weights) - 1))
    for _ in range(25):
        chances = 1 / (1 + np.exp(-scaled @ weights))
        curvature = (scaled.T * counts * chances * (1 - chances)) @ scaled + ridge
        weights -= np.linalg.solve(curvature, scaled.T @ (counts * (chances - right)) + ridge @ weights)
    return weights / scale


def fit(rows: Sequence[SignalRow], names: Sequence[str]) -> dict[str, float]:
    """The weights of these signals."""
    inputs = np.array([[1.0 if name == "bias" else row.signals.get(name, 0) for name in names] for row in rows])
    right = np.array([row.right for row in rows], dtype=float)
    counts = np.array([REFUSAL_WEIGHT if row.unanswerable else 1.0 for row in rows])
    weights = regression(inputs, right, counts, penalty=0.5)
    if rows[0].weights in FITTED:
        weights *= CAUTION
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def held_out(rows: Sequence[SignalRow], names: Sequence[str], groups: Sequence[object]) -> list[SignalRow]:
    """The rows, each group with its confidence from weights that were fitted on the others."""
    others = {group: [row for row, its in zip(rows, groups, strict=True) if its != group] for group in set(groups)}
    weights = {group: fit(rest, names) for group, rest in others.items()}
    return [row.weighed(weights[group]) for row, group in zip(rows, groups, strict=True)]


def report(rows: Sequence[SignalRow]) -> str:
    """Percent passed by kind at the default strictness, and how far the confidence can be trusted."""
    passed, least = defaultdict(list), threshold(0.5)
    for row in rows:
        passed[f"{row.set} {row.kind}"].append(row.right if row.confidence >= least else row.unanswerable)
    right, sure = (
        np.array(column)
        for column in zip(*((r.right, r.confidence) for r in rows if r.confidence >= least), strict=True)
    )
    bins = np.minimum(sure * 10, 9).astype(int)
    error = sum(abs((sure - right)[bins == each].sum()) for each in range(10)) / len(sure)
    return (
        ", ".join(f"{name} {100 * np.mean(passes):.0f}" for name, passes in passed.items())
        + f"\ncalibration error {error:.3f}; {right[sure >= SURE].mean():.1%} of sure answers are right, "
        f"and {right[sure >= SURE].sum() / right.sum():.0%} of right answers are sure"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["confidence", "links"])
    parser.add_argument("sets", nargs="+", type=Path, metavar="SET")
    args = parser.parse_args()
    if args.what == "links":
        rows = [row for folder in args.sets for row in ties(folder)]
        print(json.dumps(fit(rows, list(LINK_WEIGHTS)), indent=4))
        judged = held_out(rows, list(LINK_WEIGHTS), [row.case % FOLDS for row in rows])
        found, wrongly = (
            np.mean([row.confidence >= NEEDED for row in judged if row.right == kind]) for kind in (True, False)
        )
        print(f"{FOLDS} folds: {found:.0%} of the links are found, with {wrongly:.0%} of the other passages")
        return
    rows = [row for folder in args.sets for row in answers(folder)]
    rescored = [row for row in rows if row.weights not in FITTED]
    for kind in FITTED:
        if its := [row for row in rows if row.weights == kind]:
            print(f"{kind}, from {len(its)} answers:", json.dumps(fit(its, list(CONFIDENCE[kind]))))
            groups = [row.set if len(args.sets) > 1 else row.case % FOLDS for row in its]
            rescored += held_out(its, list(CONFIDENCE[kind]), groups)
    print("With today's weights:", report(rows))
    print("Held out:", report(rescored))


if __name__ == "__main__":
    main()
