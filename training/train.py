"""Train the judge, and write its adapter where quoth looks for it.

    python -m training.train DATA WORK

DATA holds the public data sets that docs/judge.md lists. WORK keeps the pairs and the progress, so a run that was
stopped goes on where it was. It also gets a copy of the adapter at each point of the learning curve.
"""

import argparse
import statistics
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from quoth.models.catalogue import JUDGE
from quoth.models.download import hub_files
from quoth.progress import silent
from training.examples import HELD_OUT, model_labelled
from training.fitting import fit
from training.lessons import QUESTIONS_A_STEP, Lesson, lessons_from, loss_of, twin_lessons
from training.network import JudgeNetwork
from training.pairs import groups_of
from training.public import public_folders
from training.twins import twin_groups

CURVE = (600, 1200, 2400, 4800)  # questions
REPORT_EVERY = 300


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument("--output", type=Path, default=JUDGE.adapter)
    args = parser.parse_args()

    docs = args.work / "docs"
    folders = [*public_folders(args.data, docs), *model_labelled(docs)]
    groups = [group for folder in folders if folder.name not in HELD_OUT for group in groups_of(folder, args.work)]
    lessons, network = lessons_from(groups, args.epochs), JudgeNetwork(hub_files(JUDGE, silent))
    network.save(args.work / "after-0.safetensors")
    for done in one_pass(network, lessons, QUESTIONS_A_STEP, args.work / "progress.pt"):
        if done in CURVE:
            network.save(args.work / f"after-{done}.safetensors")
    network.save(args.work / f"after-{len(lessons)}.safetensors")
    network.start_second_pass()
    twins = twin_lessons([*twin_groups()], lessons)
    list(one_pass(network, twins, 2 * QUESTIONS_A_STEP, args.work / "twin-progress.pt"))  # they are half as long
    network.end_second_pass()
    network.save(args.output)


def one_pass(network: JudgeNetwork, lessons: Sequence[Lesson], a_step: int, saved: Path) -> Iterator[int]:
    print(f"{len(lessons)} questions, in {sum(len(lesson.pairs) for lesson in lessons)} pairs", flush=True)
    started, losses = time.monotonic(), []
    for done, loss in fit(network, lessons, partial(loss_of, network), a_step, saved):
        losses.append(loss)
        if done % REPORT_EVERY == 0:
            print(f"{done}: loss {statistics.mean(losses):.3f}, {time.monotonic() - started:.0f} s", flush=True)
            losses.clear()
        yield done


if __name__ == "__main__":
    main()
