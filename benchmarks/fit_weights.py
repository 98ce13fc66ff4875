"""Fit the built-in planner's weights, and show how they do on cases that they were not fitted on.

    python -m benchmarks.fit_weights confidence SET...    the weights in quoth/judging/signals.py
    python -m benchmarks.fit_weights links SET...         the weights in quoth/judging/links.py

A set is a folder with docs/ and cases.jsonl. With QUOTH_LANGUAGE=multilingual, `confidence` fits the weights that are
used where there is no reader.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quoth import build_graph
from quoth.evals.asking import Sandbox
from quoth.evals.case_files import read_cases
from quoth.evals.checks import PASS, Originals, verdict
from quoth.judging.candidates import candidates
from quoth.judging.links import links
from quoth.models.encoders import Encoders
from quoth.questions.wording import Asked

REFUSAL_WEIGHT = 1.5  # answering what should be refused counts for this many needless refusals
FOLDS = 5


class Row(NamedTuple):
    """One answer on offer, or one link. `signals` is empty where the weights have no say."""

    set: str
    kind: str
    case: int
    signals: dict[str, float]
    right: bool
    unanswerable: bool = False


def answers(folder: Path) -> Iterator[Row]:
    """Every case, asked so leniently that whatever is on offer is answered."""
    with build_graph(corpus=folder / "docs") as graph:
        sandbox, originals = Sandbox(graph), Originals(graph.deps.settings.corpus, graph.deps.searcher.index)
        for number, case in enumerate(read_cases(folder / "cases.jsonl")):
            result = sandbox.ask([*case.history, case.question], {"strictness": 0}).result
            plans = [event.detail.get("signals", {}) for event in result.trace if event.node == "plan"]
            signals = plans[-1] if plans and "relevance" in plans[-1] else {}
            right = verdict(case, result, originals) == PASS
            yield Row(folder.name, case.kind, number, signals, right, case.expect == "refuse")


def ties(folder: Path) -> Iterator[Row]:
    """Every link from each case's best passage. It is right if the case needs that other file too."""
    with build_graph(corpus=folder / "docs") as graph:
        searcher, reader = graph.deps.searcher, Encoders(graph.deps.settings).reader
        searcher.index.refresh()
        for number, case in enumerate(read_cases(folder / "cases.jsonl")):
            asked, evidence = Asked.of(case.question, searcher.index), searcher.search(case.question)
            best = candidates(asked, evidence, searcher, reader)[0]
            others = [group for group in case.sources if best.passage["source"] not in group]
            if len(case.sources) > 1 and len(others) == len(case.sources):
                continue  # the first passage is wrong already
            needed = {source for group in others for source in group} if len(case.sources) > 1 else set()
            held = [item["passage"] for item in evidence]
            for link in links(best.passage, best.pointed_at, asked, held, searcher.index):
                yield Row(folder.name, case.kind, number, link.signals, link.passage["source"] in needed)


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


def fit(rows: Sequence[Row], what: str) -> dict[str, float]:
    """The weights, by name."""
    rows = [row for row in rows if row.signals]
    inputs = np.array([[1.0, *row.signals.values()] for row in rows])
    right = np.array([row.right for row in rows], dtype=float)
    if what == "links":
        weights = regression(inputs, right, np.ones(len(rows)), penalty=0.1)
    else:
        # First find what tells right answers from questions that have none; then scale that to all the answers.
        counts = np.array([REFUSAL_WEIGHT if row.unanswerable else float(row.right) for row in rows])
        weights = regression(inputs, right, counts, penalty=2.0)
        odds = np.column_stack([np.ones(len(rows)), inputs @ weights])
        shift, stretch = regression(odds, right, np.ones(len(rows)), penalty=0.0)
        weights *= stretch
        weights[0] += shift
    return dict(zip(["bias", *rows[0].signals], weights.round(3).tolist(), strict=True))


def held_out(rows: Sequence[Row], what: str, groups: Sequence[object]) -> str:
    """Passes by kind, with each group of rows judged by weights that were fitted on the others."""
    passed = defaultdict(list)
    for group in dict.fromkeys(groups):
        weights = fit([row for row, its in zip(rows, groups, strict=True) if its != group], what)
        for row in (row for row, its in zip(rows, groups, strict=True) if its == group):
            odds = weights["bias"] + sum(weights[name] * value for name, value in row.signals.items())
            if what == "links":
                passed["links found" if row.right else "other passages left out"].append((odds > -3) == row.right)
            else:
                passed[f"{row.set} {row.kind}"].append(row.unanswerable if row.signals and odds < 0 else row.right)
    return ", ".join(f"{name} {100 * np.mean(passes):.0f}" for name, passes in sorted(passed.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["confidence", "links"])
    parser.add_argument("sets", nargs="+", type=Path, metavar="SET")
    parser.add_argument("--rows", type=Path, help="keep the signals in this file, and reuse them if it exists")
    args = parser.parse_args()
    if args.rows and args.rows.exists():
        rows = [Row(*row) for row in json.loads(args.rows.read_text())]
    else:
        rows = [row for folder in args.sets for row in (ties if args.what == "links" else answers)(folder)]
    if args.rows:
        args.rows.write_text(json.dumps(rows))
    print(json.dumps(fit(rows, args.what), indent=4))
    print(f"{FOLDS} folds:", held_out(rows, args.what, [row.case % FOLDS for row in rows]))
    if args.what == "confidence" and len(args.sets) > 1:
        print("Each set held out:", held_out(rows, args.what, [row.set for row in rows]))


if __name__ == "__main__":
    main()
