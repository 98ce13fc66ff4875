"""How an adapter does on the twin passages that are never trained on. This needs no PyTorch.

python -m training.twin_scores [--multilingual] [ADAPTER]
"""

import argparse
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from quoth.models.catalogue import JUDGE, MULTILINGUAL_JUDGE
from quoth.models.onnx_encoders import OnnxJudge
from quoth.progress import silent
from quoth.settings import Settings
from training.curve import REFUSED
from training.twins import OTHER_LANGUAGES, TWINS, twin_groups


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("adapter", nargs="?", type=Path)
    parser.add_argument("--multilingual", action="store_true", help="that judge, on the twins in other languages")
    args = parser.parse_args()
    model, folder = (MULTILINGUAL_JUDGE, OTHER_LANGUAGES) if args.multilingual else (JUDGE, TWINS)
    picked, unanswerable, shorts = [], [], []
    with ThreadPoolExecutor(1) as pool:
        judge = OnnxJudge(replace(model, adapter=args.adapter or model.adapter), Settings(), silent, pool, threads=1)
        for group in twin_groups(held_out=True, folder=folder):
            read = [
                (judge.read(group["question"], pair["context"], pair["sentences"]), pair) for pair in group["pairs"]
            ]
            best, its_pair = max(read, key=lambda each: each[0].answers)
            if any(pair["answers"] for pair in group["pairs"]):
                picked.append(best.answers if its_pair["answers"] else -np.inf)
            else:
                unanswerable.append(best.answers)
            shorts += [(verdict.short, labelled[1]) for verdict, pair in read if (labelled := pair.get("short"))]
    answered = np.array(picked) > np.quantile(unanswerable, REFUSED, method="higher")
    print(f"{len(picked)} with an answer: {np.isfinite(picked).mean():.0%} picked, {answered.mean():.0%} answered")
    same, none = np.mean([found == label for found, label in shorts]), np.mean([not found for found, _ in shorts])
    close = np.mean([bool(found) and (found in label or label in found) for found, label in shorts])
    print(f"{len(shorts)} short answers: {same:.0%} the same, {close:.0%} one within the other, {none:.0%} none")


if __name__ == "__main__":
    main()
