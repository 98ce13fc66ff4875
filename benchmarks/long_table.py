"""Whole questions on CSV files of several lengths: looking a cell up, and counting rows.

`index` and `first_count` are also run on an earlier release, so this imports only what that has.
"""

import csv
import io
import random
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import growth
from benchmarks.processes import BenchmarkError, serve, spread
from quoth.evals.matching import words
from quoth.records import Result
from quoth.settings import Settings

ASKED = 9
_SYLLABLES = "ka lo mi ren dor sha vi tu bel nor an is ol em ber wick son ley ton fa gri".split()  # noqa: SIM905


class Order(NamedTuple):
    """A row."""

    order: str
    part: str
    town: str
    price: int


class Invoice(NamedTuple):
    """A row whose cells, but for the town, are seldom in another."""

    invoice: str
    customer: str
    email: str
    town: str
    date: datetime
    amount: str
    note: str


def questions(folder: str, sizes: list[int]) -> dict[str, list[dict[str, Any]]]:
    """By kind of question and then by size: the seconds of each, and how many were right. The files take turns."""
    bench = growth.GrowthBench(Path(folder), time.perf_counter)
    found: dict[str, list[dict[str, Any]]] = {
        kind: [{"seconds": [], "right": 0} for _ in sizes] for kind in ("look-up", "count")
    }
    with closing(bench.encoders), ExitStack() as stack:
        tables, askers = [_orders(size) for size in sizes], []
        for table in tables:
            askers.append(stack.enter_context(bench.asker(_corpus(bench, "orders", table))))
        for cases in zip(*map(_cases, tables), strict=True):
            for at, (kind, question, expected) in enumerate(cases):
                started = time.perf_counter()
                output = askers[at](question)
                found[kind][at]["seconds"].append(time.perf_counter() - started)
                found[kind][at]["right"] += _is_right(Result.model_validate(output), kind, expected)
    return found


def index(folder: str, shape: str, size: int) -> None:
    """Index a table, in a process apart from those that are timed."""
    bench = growth.GrowthBench(Path(folder), time.process_time)
    with closing(bench.encoders), bench.index(_corpus(bench, shape, _table(shape, size))):
        pass


def first_count(folder: str, shape: str, size: int) -> float:
    """The processor seconds of the first question in this process that needs the whole table."""
    bench, table, town = growth.GrowthBench(Path(folder), time.process_time), _table(shape, size), growth.PLACES[0]
    settings, expected = _corpus(bench, shape, table), sum(each.town == town for each in table)
    del table  # or the garbage collector's time on it would be counted
    with closing(bench.encoders), bench.asker(settings) as ask:
        started = bench.clock()
        output = ask(f"How many {shape} are from {town}?")
        seconds = bench.clock() - started
    if not _is_right(Result.model_validate(output), "count", expected):
        raise BenchmarkError(f"The first count of {shape} was not {expected}.")
    return seconds


def _table(shape: str, size: int) -> Sequence[Order | Invoice]:
    return _orders(size) if shape == "orders" else _invoices(size)


def _corpus(bench: growth.GrowthBench, shape: str, table: Sequence[Order | Invoice]) -> Settings:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([table[0]._fields, *table])
    return bench.corpus(f"{shape}-{len(table)}", {f"{shape}.csv": text.getvalue()})


def _invoices(count: int) -> list[Invoice]:
    chance = random.Random(0)

    def word() -> str:
        return "".join(chance.choices(_SYLLABLES, k=chance.randint(2, 4)))

    def invoice(number: int) -> Invoice:
        name, note = f"{word()} {word()}", " ".join(word() for _ in range(chance.randint(3, 14)))
        return Invoice(
            invoice=f"INV-{100_000 + number}",
            customer=name.title(),
            email=f"{name.replace(' ', '.')}@example.com",
            town=chance.choice(growth.PLACES),
            date=datetime(2015, 1, 1) + timedelta(seconds=chance.randrange(10 * 365 * 86_400)),
            amount=f"${chance.uniform(1, 20_000):,.2f}",
            note=f"{note.capitalize()}.",
        )

    return list(map(invoice, range(count)))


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
    serve(questions, index, first_count)
