"""What each layer is worth: the passes on some sets with that layer switched off, and nothing fitted again.

    python -m benchmarks.ablate SET...

A set is a folder with docs/ and cases.jsonl.
"""

import argparse
from pathlib import Path

from benchmarks.cached_models import cached_app
from quoth import evaluate
from quoth.evals.report import Report
from quoth.graph.compiled import compile_app

LAYERS = ("nothing", "keywords", "vectors", "judge", "loop", "memory")
SETTINGS = {"judge": {"judge": False}, "loop": {"max_steps": 0}, "memory": {"history_turns": 0}}


def without(layer: str, folder: Path, limit: int | None) -> Report:
    """The report on a set with one layer off."""
    with cached_app(folder, **SETTINGS.get(layer, {})) as app:
        if layer in ("keywords", "vectors"):
            setattr(app.index, "by_keywords" if layer == "keywords" else "by_meaning", lambda *_: [])
        return evaluate(compile_app(app, None), folder / "cases.jsonl", limit=limit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="+", type=Path, metavar="SET")
    parser.add_argument("--limit", type=int, help="only the first cases of each kind")
    args = parser.parse_args()
    print(f"| switched off | {' | '.join(LAYERS)} |\n|{' --- |' * (len(LAYERS) + 1)}")
    for folder in args.sets:
        reports = [without(layer, folder, args.limit) for layer in LAYERS]
        for expect, label in (("answer", "answered"), ("refuse", "refused")):
            columns = [[case.passed for case in report.cases if case.expect == expect] for report in reports]
            if columns[0]:
                cells = " | ".join(f"{100 * sum(passes) / len(passes):.0f}" for passes in columns)
                print(f"| `{folder.name}`, rightly {label} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
