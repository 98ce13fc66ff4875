"""The measures beside an earlier release. The two take turns, so that a drift in the machine's speed cancels."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from statistics import median
from typing import Any, TypeVar

import numpy as np

from benchmarks.bench import WARM_UP, Bench
from benchmarks.releases import Ask, Release
from benchmarks.tables import Findings, ResultRow, seconds

T = TypeVar("T")


def everyday(bench: Bench) -> Findings:
    """A warm question on the first everyday set, beside the previous release: the median and the 95th percentile."""
    data = bench.everyday[0]
    cases = list({case["question"]: case for case in data.cases}.values())  # the models remember a repeated one
    with ExitStack() as stack:
        askers = [stack.enter_context(release.batch(data.docs)) for release in bench.releases]
        for ask in askers:
            ask({"question": WARM_UP})
            ask({"question": f"{data.answerable(1)[0]} Please."})  # this one reaches every model
        taken = _in_turn(askers, cases, _last_turn)
    for name, percent, target in (("median", 50, 1.5), ("95th percentile", 95, 2)):
        figures = [float(np.percentile(each, percent)) for each in taken]
        yield _row(f"a question, warm, {name} on `{data.name}`", figures, target)
    yield (
        f"On `{data.name}`, {len(cases)} of {data.case_count} cases, evenly spaced, went through "
        "`quoth ask --batch -`. Each line was timed from outside, and the releases took turns at going first."
    )


def start(bench: Bench) -> Findings:
    """New processes: a question on the first everyday set beside the previous release, the help, and the threads."""
    data, this = bench.everyday[0], bench.releases[0]

    def ask(release: Release, question: str) -> float:
        return release.run("ask", data.docs, "--", question).seconds

    questions = data.answerable(bench.starts)
    for release in bench.releases:
        release.run("index", data.docs)
        ask(release, questions[0])  # leaves the bytecode and the files in their caches
    figures = [median(each) for each in _in_turn(bench.releases, questions, ask)]
    yield _row(f"`quoth ask` on `{data.name}` in a new process, already indexed", figures, target=0.6)
    for command, limit in (("--help", 0.3), ("threads list", 1)):
        taken = median([this.run(command, data.docs).seconds for _ in range(1 + bench.starts)][1:])
        yield ResultRow(f"`quoth {command}`", seconds(taken), "", "", f"{limit} s", taken <= limit)
    yield (
        f"A new process is timed from start to exit, with its bytecode compiled, as the median of {bench.starts}. "
        f"`quoth ask` got {len(set(questions))} different questions that have an answer."
    )


def first_count(bench: Bench, rows: int) -> Findings:
    """The first count in a process, which parses the table, on CSV files of two shapes."""
    releases = [release for release in bench.releases if release.is_checkout]

    def job(name: str, release: Release, shape: str) -> Any:
        return release.job(name, "long_table", folder=release.home / "long-tables", shape=shape, size=rows)

    for shape, cells in (("orders", "mostly repeated"), ("invoices", "mostly distinct")):
        for release in releases:
            job("index", release, shape)
        figures = [median(each) for each in _in_turn(releases, [shape] * bench.starts, partial(job, "first_count"))]
        yield _row(f"the first count in a process, {rows:,} rows of {cells} cells", figures, target=0.33)
    yield (
        f"The first count is processor time, with the models loaded, as the median of {bench.starts} new processes. "
        "Every count was right."
    )
    if releases != bench.releases:
        yield "The first count needs a checkout of the previous release, since a command cannot take synthetic vectors."


def _in_turn(sides: Sequence[T], items: Sequence[Any], time: Callable[[T, Any], float]) -> list[list[float]]:
    """The seconds of each side for each item. The side that goes first changes from one item to the next."""
    taken: list[list[float]] = [[] for _ in sides]
    for number, item in enumerate(items):
        for at, side in list(enumerate(sides))[:: -1 if number % 2 else 1]:
            taken[at].append(time(side, item))
    return taken


def _last_turn(ask: Ask, case: dict[str, Any]) -> float:
    line = {"thread_id": secrets.token_hex(4), "options": case["options"]}
    return [ask(line | {"question": question}) for question in [*case["history"], case["question"]]][-1]


def _row(name: str, figures: Sequence[float], target: float) -> ResultRow:
    mine, *previous = figures
    return (
        ResultRow.growth(name, mine, previous[0], "previous release", target)
        if previous
        else ResultRow.alone(name, mine)
    )
