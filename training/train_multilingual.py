"""Train the judge for other languages, and write its adapter where quoth looks for it.

    python -m training.train_multilingual DATA WORK

The arguments are those of training.train. Most of what it learns from is English, and carries over.
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from quoth.models.catalogue import MULTILINGUAL_JUDGE
from quoth.models.download import hub_files
from quoth.progress import silent
from training.examples import HELD_OUT, model_labelled
from training.groups import Group
from training.lessons import QUESTIONS_A_STEP, Lesson, lessons_from, twin_lessons
from training.network import JudgeNetwork
from training.pairs import groups_of
from training.public import public_folders
from training.train import one_pass
from training.twins import OTHER_LANGUAGES, twin_groups

EVERY = 3  # of the English questions on whole documents, one in so many is used, to save time
ENGLISH_TWINS = 7_000
OFF_THE_SUBJECT = 500
ARTICLES = "-2"  # ends the names of the files with long passages, which only the second pass has


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--output", type=Path, default=MULTILINGUAL_JUDGE.adapter)
    args = parser.parse_args()

    work, chance = args.work / "multilingual", random.Random(0)
    folders = [*public_folders(args.data, work / "docs"), *model_labelled(work / "docs")]
    thinned = [replace(folder, examples=folder.examples[::EVERY]) for folder in folders if folder.name not in HELD_OUT]
    groups = [group for folder in thinned for group in groups_of(folder, work)]
    foreign = [*twin_groups(folder=OTHER_LANGUAGES)]
    articles = [group for group in foreign if group["folder"].endswith(ARTICLES)]
    twins = [*chance.sample([*twin_groups()], ENGLISH_TWINS), *(each for each in foreign if each not in articles)]
    on_documents = lessons_from(groups, epochs=1)
    first = [*on_documents, *twin_lessons(twins)]
    network = JudgeNetwork(hub_files(MULTILINGUAL_JUDGE, silent))
    list(one_pass(network, chance.sample(first, len(first)), 2 * QUESTIONS_A_STEP, work / "progress.pt"))
    second = [*twin_lessons(foreign, on_documents), *_off_the_subject(foreign, chance)]
    list(one_pass(network, chance.sample(second, len(second)), 2 * QUESTIONS_A_STEP, work / "second-progress.pt"))
    network.forget_short_answers()
    network.save(args.output)


def _off_the_subject(groups: Sequence[Group], chance: random.Random) -> Iterator[Lesson]:
    """Questions with a passage of another block. Having seen only near ones, the judge would accept some of these."""
    for group in chance.sample(list(groups), OFF_THE_SUBJECT):
        own = group["pairs"][0]["sentences"]
        others = [each for each in groups if each["folder"] == group["folder"] and each["pairs"][0]["sentences"] != own]
        if wrong := [pair for pair in chance.choice(others)["pairs"] if not pair["answers"]]:
            yield Lesson(group["question"], wrong[:1])


if __name__ == "__main__":
    main()
