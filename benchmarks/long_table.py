"""Whole questions on CSV files of several lengths: looking a cell up, and counting rows."""

import random
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import growth
from benchmarks.processes import serve, spread
from quoth.evals.matching import words
from quoth.records import Result

ASKED = 9


class Order(NamedTuple):
    """A row."""

    order: str
    part: str
    town: str
    price: int


def questions(folder: str, sizes: list[int]) -> dict[str, list[dict[str, Any]]]:
    """By kind of question and then by size: the seconds of each, and how many were right. The files take turns."""
    bench = growth.GrowthBench(Path(folder), time.perf_counter)
    found: dict[str, list[dict[str, Any]]] = {
        kind: [{"seconds": [], "right": 0} for _ in sizes] for kind in ("look-up", "count")
    }
    with closing(bench.encoders), ExitStack() as stack:
        tables, askers = [_orders(size) for size in sizes], []
        for table in tables:
            text = "".join(",".join(map(str, row)) + "\n" for row in [Order._fields, *table])
            askers.append(stack.enter_context(bench.asker(bench.corpus(f"rows-{len(table)}", {"orders.csv": text}))))
        for cases in zip(*map(_cases, tables), strict=True):
            for at, (kind, question, expected) in enumerate(cases):
                started = time.perf_counter()
                output = askers[at](question)
                found[kind][at]["seconds"].append(time.perf_counter() - started)
                found[kind][at]["right"] += _is_right(Result.model_validate(output), kind, expected)
    return found


def _orders(count: int) -> list[Order]:
    chance = random.Random(0)  # the same file each time, so that a kept index still fits
    return [
        Order(f"A{10_000 + number}", chance.choice(growth.WORDS), chance.choice(growth.PLACES), number * 7 % 997)
        for number in range(count)
    ]


def _cases(table: list[Order]) -> Iterator[tuple[str, str, int]]:
    for row, town in zip(spread(table, ASKED), growth.PLACES, strict=False):
        yield "look-up", f"What is the price of order {row.order}?", row.price
        yield "count", f"How many orders are from {town}?", sum(each.town == town for each in table)


def _is_right(result: Result, kind: str, expected: int) -> bool:
    if kind == "count":
        return bool(result.computed) and result.computed[-1].value == expected
    return result.status == "answered" and str(expected) in words(result.answer)


if __name__ == "__main__":
    serve(questions)
