"""Train the checker, and write its adapter where quoth looks for it.

    python -m training.train_checker DATA WORK

DATA holds the public data sets that docs/checker.md lists. WORK keeps the pairs and the progress, so a run that was
stopped goes on where it was.
"""

import argparse
import random
import statistics
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from quoth.models.catalogue import CHECKER
from quoth.models.checker_input import VERDICTS
from quoth.models.download import hub_files
from quoth.progress import silent
from training.checker_network import CheckerNetwork
from training.claim_pairs import ClaimPair, pairs_of
from training.claims import claim_folders
from training.examples import HELD_OUT
from training.fitting import fit
from training.lessons import sentence_loss
from training.public import public_folders

PAIRS_A_STEP = 8
REPORT_EVERY = 400


def loss_of(network: CheckerNetwork, pairs: Sequence[ClaimPair]) -> Tensor:
    """On the verdicts, and on which sentences they rest."""
    outputs = network([network.tokens(pair["claim"], pair["excerpts"]) for pair in pairs])
    wanted = torch.tensor([VERDICTS.index(pair["verdict"]) for pair in pairs])
    loss = cross_entropy(torch.stack([verdict for verdict, _ in outputs]), wanted, label_smoothing=0.03)
    marked = [
        sentence_loss(odds, pair["marks"]) for (_, odds), pair in zip(outputs, pairs, strict=True) if pair["marks"]
    ]
    return loss + sum(marked) / len(pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--output", type=Path, default=CHECKER.adapter)
    parser.add_argument("--pairs", type=int, default=2800, help="how many to train on; each takes about a second")
    args = parser.parse_args()

    public_folders(args.data, args.work / "docs")
    folders = [folder for folder in claim_folders(args.data, args.work / "docs") if folder.name not in HELD_OUT]
    pairs = [pair for folder in folders for pair in pairs_of(folder, args.work)]
    random.Random(0).shuffle(pairs)
    pairs = pairs[: args.pairs]
    network, started, losses = CheckerNetwork(hub_files(CHECKER, silent)), time.monotonic(), []
    print(f"{len(pairs)} pairs", flush=True)
    for done, loss in fit(network, pairs, partial(loss_of, network), PAIRS_A_STEP, args.work / "checker-progress.pt"):
        losses.append(loss)
        if done % REPORT_EVERY == 0:
            print(f"{done}: loss {statistics.mean(losses):.3f}, {time.monotonic() - started:.0f} s", flush=True)
            losses.clear()
    network.save(args.output)


if __name__ == "__main__":
    main()
