"""How often the warning `sources_disagree` is given, where documents disagree and where they only seem to.

    python -m benchmarks.disagreeing benchmarks/disagreement/office benchmarks/disagreement/home

A set is a folder with docs/ and cases.jsonl. A case with `"disagree": true` should be warned of, and has each side's
value in `phrases`. Any other should not, so an ordinary set shows the false alarms.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.cached_models import cached_app
from quoth.evals.asking import Sandbox
from quoth.evals.case_files import read_cases
from quoth.evals.cases import first_of_each_kind


class Outcome(NamedTuple):
    """What became of one case."""

    kind: str
    disagree: bool
    warned: bool
    sure_of_one_side: bool  # the worst miss: nothing tells the reader to look further


def outcomes(folder: Path, limit: int | None = None) -> Iterator[Outcome]:
    """Every case, asked with the default options."""
    with cached_app(folder) as app:
        sandbox = Sandbox(app)
        for case in first_of_each_kind(read_cases(folder / "cases.jsonl"), limit):
            result = sandbox.ask([*case.history, case.question], case.options).result
            warned = any(warning.code == "sources_disagree" for warning in result.warnings)
            sides = [group for group in case.phrases if any(phrase in result.answer for phrase in group)]
            one_side = len(sides) == 1 and not result.needs_human_review  # a warning marks it for review
            yield Outcome(case.kind, getattr(case, "disagree", False), warned, one_side)


def report(name: str, results: Sequence[Outcome]) -> str:
    """A table with a row for each kind, and a total for the real disagreements and for the rest."""
    lines = [f"| {name} | Cases | Warned | Missed, and sure of one side |", "| --- | --- | --- | --- |"]
    for disagree, total in ((True, "all that disagree"), (False, "all that do not")):
        its, kinds = [each for each in results if each.disagree == disagree], defaultdict(list)
        for each in its:
            kinds[each.kind].append(each)
        for kind, cases in [*kinds.items(), (total, its)] if its else []:
            warned = [each for each in cases if each.warned]
            sure = len([each for each in cases if each.sure_of_one_side]) if disagree else ""
            lines.append(f"| {kind} | {len(cases)} | {len(warned)} | {sure} |")
    return "\n".join(lines)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="+", type=Path, metavar="SET")
    parser.add_argument("--limit", type=int, help="ask at most this many cases of each kind")
    args = parser.parse_args(argv)
    for folder in args.sets:
        print(report(folder.name, list(outcomes(folder, args.limit))), end="\n\n")


if __name__ == "__main__":
    main()
