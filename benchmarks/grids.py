"""What a grid costs: beside separate questions, when it is run again, and in memory as it grows.

    python -m benchmarks.grids FOLDER

FOLDER holds contracts. The memory is measured on short leases that are made up here.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.hardware import describe

QUESTIONS = (
    "Which law governs it?",
    "How long does it last?",
    "Who are the parties?",
    "How must notice be given?",
    "Can it be transferred to someone else?",
)
LOOPED = 7  # questions that are also asked as a shell loop would, each in a process of its own
SIZES = (50, 500)  # documents
LEASE = """# Lease {number}

This lease is made between {firm} Estates and the tenant, {name}.

It lasts for {months} months, at a rent of £{rent} a month.

It is governed by the law of {place}.
"""


class Run(NamedTuple):
    """One command, from its start to its end."""

    records: list[dict[str, Any]]
    seconds: float
    megabytes: float  # at its peak


def quoth(*arguments: object) -> Run:
    """Run it in a process of its own."""
    started, command = time.perf_counter(), [sys.executable, "-m", "quoth.cli", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        printed = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"quoth {arguments[0]} failed.")
    seconds = time.perf_counter() - started
    return Run([json.loads(line) for line in printed.splitlines()], seconds, usage.ru_maxrss / 1024)


def compare_times(folder: Path, work: Path) -> None:
    """The separate questions are asked by `ask --batch`, so that both sides start once and load the models once."""
    place = ("--corpus", folder, "--home", work / "home")
    quoth("index", "--json", *place)
    first, again = (quoth("grid", *QUESTIONS, "--json", *place) for _ in range(2))
    rows = first.records[0]["rows"]
    lines = [{"question": each, "options": {"files": [row["source"]]}} for row in rows for each in QUESTIONS]
    (work / "batch.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines), encoding="utf-8")
    apart = quoth("ask", "--batch", work / "batch.jsonl", *place)
    pairs = zip((cell for row in rows for cell in row["cells"]), apart.records, strict=True)
    same = [cell["citations"] == record["citations"] for cell, record in pairs]
    print(f"{same.count(True)} of {len(same)} cells have the quotes that a separate question gives")
    print(f"{first.seconds / apart.seconds:6.2f}  the grid: {first.seconds:.1f} s, against {apart.seconds:.1f} s")
    alone = statistics.mean(
        quoth("ask", "--batch", _one_line(line, work), *place).seconds for line in lines[:: len(lines) // LOOPED]
    )
    print(f"{first.seconds / len(lines) / alone:6.2f}  a cell, against {alone:.1f} s for a question in a new process")
    print(f"{again.seconds / first.seconds:6.2f}  the same grid again: {again.seconds:.1f} s", flush=True)


def _one_line(line: dict[str, Any], work: Path) -> Path:
    (path := work / "one.jsonl").write_text(f"{json.dumps(line)}\n", encoding="utf-8")
    return path


def peak_memory(documents: int, work: Path) -> float:
    """In megabytes, for a folder that is indexed already."""
    chance, folder = random.Random(0), work / f"leases-{documents}"
    folder.mkdir()
    for number in range(documents):
        firm, name = chance.sample(["Alder", "Brandt", "Costa", "Dunmore", "Eze", "Farrow", "Gill", "Haddad"], 2)
        figures = {"months": chance.randint(6, 60), "rent": chance.randint(500, 3000)}
        text = LEASE.format(number=number, firm=firm, name=name, place=chance.choice(["Ohio", "Ireland"]), **figures)
        (folder / f"lease-{number}.md").write_text(text, encoding="utf-8")
    place = ("--corpus", folder, "--home", work / "home")
    quoth("index", "--json", *place)
    return quoth("grid", *QUESTIONS, "--json", *place).megabytes


def main() -> None:
    """Print the ratios. The targets are at most 0.7 for a cell, 0.1 for a second run and 1.2 for memory."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=["time", "memory"])
    args = parser.parse_args()
    print(describe())
    with tempfile.TemporaryDirectory() as work:
        if args.only != "memory":
            compare_times(args.folder, Path(work))
        if args.only != "time":
            few, many = (peak_memory(size, Path(work)) for size in SIZES)
            print(f"{many / few:6.2f}  memory for {SIZES[1]} documents: {many:.0f} MB, against {few:.0f} MB")


if __name__ == "__main__":
    main()
