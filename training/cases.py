"""Write the held-out examples as sets of cases, which `quoth eval` and the scripts in benchmarks/ can ask.

    python -m training.cases DATA OUT

DATA holds the public data sets that docs/judge.md lists. OUT gets a folder for each set.
"""

import argparse
import json
import random
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from quoth.evals.matching import words
from training.examples import EXAMPLES, HELD_OUT, Example, read_folder
from training.public import public_folders

MOST_QUESTIONS = 150  # of one folder, so that none outweighs the others
PHRASE_WORDS = 6


def as_case(example: Example, docs: Path, kind: str) -> dict[str, Any]:
    """An answer passes if it quotes a few words running from a labelled place, or from an arguable one."""
    question = example.question if example.whole_folder else f"In {example.source}: {example.question}"
    if not example.answers:
        return {"question": question, "kind": f"{kind}, unanswered", "expect": "refuse"}
    places, phrases = [*example.answers, *example.arguable], []
    for place in places:
        labelled = words((docs / place.source).read_text(encoding="utf-8")[place.start : place.end])
        starts = range(0, max(len(labelled) - PHRASE_WORDS, 0) + 1, PHRASE_WORDS // 2)
        phrases += [" ".join(labelled[start : start + PHRASE_WORDS]) for start in starts]
    sources = sorted({place.source for place in places})
    return {"question": question, "kind": kind, "sources": [sources], "phrases": [[*filter(None, phrases)]]}


def write_set(folder: Path, docs: Path, cases: Sequence[dict[str, Any]]) -> None:
    shutil.copytree(docs, folder / "docs", dirs_exist_ok=True)
    (folder / "cases.jsonl").write_text("".join(f"{json.dumps(case)}\n" for case in cases), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    public = args.out / ".public"
    public_folders(args.data, public)
    for path in sorted(EXAMPLES.glob("*/questions.txt")):
        folder, cases = read_folder(path.parent, public), []
        if folder.name in HELD_OUT:
            # One with only an arguable place may be answered or refused.
            clear = [each for each in folder.examples if each.answers or not each.arguable]
            drawn = random.Random(0).sample(clear, min(len(clear), MOST_QUESTIONS))
            cases += [as_case(example, folder.docs, "question") for example in drawn]
        if path.with_name("look-ups.txt").exists():
            look_ups = read_folder(path.parent, public, "look-ups.txt").examples
            cases += [as_case(example, folder.docs, "look-up") for example in look_ups]
        if cases:
            write_set(args.out / folder.name, folder.docs, cases)


if __name__ == "__main__":
    main()
