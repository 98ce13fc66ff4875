"""The learning curve: how each copy of the adapter that training kept does on kinds of document that it never saw.

    python -m training.curve WORK [KIND...]

WORK is the folder that `training.train` was given. This needs no PyTorch.
"""

import argparse
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from quoth.models.catalogue import JUDGE
from quoth.models.onnx_encoders import OnnxJudge
from quoth.progress import silent
from quoth.settings import Settings
from training.examples import EXAMPLES, HELD_OUT, read_folder
from training.groups import Group
from training.pairs import groups_of

JUDGED = 4  # of the passages that retrieval found for a question
REFUSED = 0.8  # the line is drawn where this share of the questions that have no answer falls below it


def measure(adapter: Path, groups: Sequence[Group], cache_dir: Path) -> tuple[float, float]:
    """Of the questions that have an answer: how often the judge alone picks it, and also puts it above the line."""
    picked, unanswerable = [], []
    with ThreadPoolExecutor(1) as pool:
        judge = OnnxJudge(replace(JUDGE, adapter=adapter), Settings(cache_dir=cache_dir), silent, pool, threads=2)
        for group in groups:
            found = [pair for pair in group["pairs"] if pair["relevance"] is not None][:JUDGED]
            odds = [judge.read(group["question"], pair["context"], pair["sentences"]).answers for pair in found]
            best = max(odds, default=-np.inf)
            if any(pair["answers"] for pair in group["pairs"]):
                picked.append(best if found and found[odds.index(best)]["answers"] else -np.inf)
            else:
                unanswerable.append(best)
    line = np.quantile(unanswerable, REFUSED, method="higher")
    return float(np.mean(np.isfinite(picked))), float(np.mean(np.array(picked) > line))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("kinds", nargs="*", default=HELD_OUT, metavar="KIND")
    args = parser.parse_args()
    folders = [read_folder(EXAMPLES / kind, args.work / "docs") for kind in args.kinds]
    groups = [group for folder in folders for group in groups_of(folder, args.work)]
    print(f"{len(groups)} questions\n| Adapter | Picked | Picked and answered |\n| --- | --- | --- |")
    copies = sorted(args.work.glob("after-*.safetensors"), key=lambda path: int(path.stem.removeprefix("after-")))
    for adapter in [*copies, JUDGE.adapter]:
        picked, answered = measure(adapter, groups, args.work / "built")
        print(f"| {adapter.stem} | {picked:.0%} | {answered:.0%} |", flush=True)


if __name__ == "__main__":
    main()
