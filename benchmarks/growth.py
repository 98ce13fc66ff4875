"""How the index's cost grows with a long log, a wide table, many files and many rows: python -m benchmarks.growth

Questions go through the real graph and models. Passages get made-up vectors, so that indexing takes little time.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from benchmarks.hardware import describe
from benchmarks.scaled import SyntheticEmbeddings
from quoth import build_graph
from quoth.index.index import Index
from quoth.models.encoders import Encoders
from quoth.models.outside_embedder import OutsideEmbedder
from quoth.settings import Settings

WORDS = "pump valve filter sensor relay motor gauge heater boiler switch cable fuse drain tank belt brake".split()  # noqa: SIM905
PLACES = "Aarhus Bergen Cork Dijon Essen Faro Ghent Hull Izmir Jena Kiel Lyon Malmo Nantes Oslo Porto".split()  # noqa: SIM905
SETTLED = 2.6  # seconds after which the index trusts a file's times


class GrowthBench:
    """Makes corpora in a scratch folder, and times things on them."""

    def __init__(self, scratch: Path, clock: Callable[[], float]) -> None:
        self.scratch, self.clock = scratch, clock
        self.encoders = Encoders(Settings())
        self.embeddings = SyntheticEmbeddings(self.encoders.embedder)
        self.chance = random.Random(0)

    def corpus(self, name: str, files: dict[str, str]) -> Settings:
        """Write the files. Gives the settings for them, with a home of their own."""
        for source, text in files.items():
            path = self.scratch / name / source
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return Settings(corpus=self.scratch / name, home=self.scratch / f"{name}-home")

    @contextmanager
    def index(self, settings: Settings) -> Iterator[Index]:
        """The finished index."""
        with closing(Index(settings, OutsideEmbedder(settings, self.embeddings))) as index:
            index.refresh()
            yield index

    @contextmanager
    def asker(self, settings: Settings) -> Iterator[Callable[[str], object]]:
        """A function that asks a question in a new thread, with everything loaded."""
        with build_graph(corpus=settings.corpus, home=settings.home, embeddings=self.embeddings) as graph:

            def ask(question: str) -> object:
                return graph.invoke({"question": question}, {"configurable": {"thread_id": str(time.time_ns())}})

            ask(self.question())
            time.sleep(SETTLED)
            ask(self.question())
            yield ask

    def median(self, work: Callable[[], object], before: Callable[[], object] = tuple, times: int = 9) -> float:
        """The median seconds of `work`. `before` runs ahead of it each time, and is not timed."""
        taken = []
        for _ in range(times):
            before()
            start = self.clock()
            work()
            taken.append(self.clock() - start)
        return statistics.median(taken)

    def question(self) -> str:
        """A question that the sentences answer, and that is seldom the same twice."""
        return f"When was the {self.chance.choice(WORDS)} in {self.chance.choice(PLACES)} replaced?"

    def sentence(self) -> str:
        """A line of a maintenance log."""
        what, where, number = self.chance.choice(WORDS), self.chance.choice(PLACES), self.chance.randrange(10**6)
        return (
            f"2024-{number % 12 + 1:02}-{number % 28 + 1:02} INFO The {what} in {where} was replaced, order {number}.\n"
        )


def appended_line(bench: GrowthBench) -> None:
    """A question after a line is added to a 9 MB log, against an ordinary one."""
    settings = bench.corpus("log", {"plant.log": "".join(bench.sentence() for _ in range(143_000))})

    def append() -> None:
        with (settings.corpus / "plant.log").open("a") as log:
            log.write(bench.sentence())

    with bench.asker(settings) as ask:
        ordinary = bench.median(lambda: ask(bench.question()))
        after = bench.median(lambda: ask(bench.question()), before=append)
    _report("a question after a line is added to a 9 MB log", after, ordinary, "at most 5")


def sparse_table(bench: GrowthBench) -> None:
    """The index of a CSV with 1,000 columns and five cells in each row, against the file."""
    for rows in (1_000, 4_000):
        lines = [",".join(["id", *(f"{WORDS[column % 16]}_{column}" for column in range(1, 1_000))])]
        for row in range(rows):
            filled = {0: f"r{row}"} | {bench.chance.randrange(1, 1_000): str(row * 7 % 997) for _ in range(4)}
            lines.append(",".join(filled.get(column, "") for column in range(1_000)))
        settings = bench.corpus(f"sparse-{rows}", {"wide.csv": "\n".join(lines) + "\n"})
        with bench.index(settings):
            pass
        index, file = (
            sum(path.stat().st_size for path in top.rglob("*")) / 1e6 for top in (settings.home, settings.corpus)
        )
        print(f"{index / file:6.2f}  the index of a sparse CSV: {index:.1f} MB against {file:.1f} MB (under 15)")


def many_files(bench: GrowthBench) -> None:
    """Finding that none of 10,000 files has changed, against a whole question."""
    settings = bench.corpus("many", {f"{n // 100}/note-{n}.md": bench.sentence() for n in range(10_000)})
    with bench.asker(settings) as ask, bench.index(settings) as index:
        check, question = bench.median(index.refresh), bench.median(lambda: ask(bench.question()))
    _report("the freshness check at 10,000 files", check, question, "under 0.2")


def many_rows(bench: GrowthBench) -> None:
    """The index's share of a question on 50,000 rows, against that on 5,000."""
    shares = []
    for rows in (50_000, 5_000):
        lines = (f"{n},{bench.chance.choice(WORDS)},{bench.chance.choice(PLACES)},{n * 7 % 997}\n" for n in range(rows))
        settings = bench.corpus(f"rows-{rows}", {"orders.csv": "order,part,town,price\n" + "".join(lines)})
        with bench.index(settings) as index:
            time.sleep(SETTLED)
            shares.append([_search_time(bench, index, sources) for sources in ((), ("orders.csv",))])
    for label, large, small in zip(("", ", with the file named"), *shares, strict=True):
        _report(f"the index's share at 50,000 rows{label}", large, small, "at most 2")


def _search_time(bench: GrowthBench, index: Index, sources: tuple[str, ...]) -> float:
    def search() -> None:
        query = f"What is the price of the {bench.chance.choice(WORDS)} in order {bench.chance.randrange(5_000)}?"
        index.refresh()
        found = index.by_keywords(index.corrected(query), 30, sources) + index.by_meaning(query, 30, sources)
        index.similarities(query, found[:8])

    return bench.median(search, times=41)


def _report(label: str, seconds: float, against: float, target: str) -> None:
    print(f"{seconds / against:6.2f}  {label}: {seconds * 1e3:.0f} ms against {against * 1e3:.0f} ms ({target})")


MEASURES = {"log": appended_line, "sparse": sparse_table, "files": many_files, "rows": many_rows}


def main() -> None:
    """Print each ratio, with its target in brackets."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=MEASURES, action="append")
    parser.add_argument("--cpu", action="store_true", help="count processor time, as on a busy machine")
    args = parser.parse_args()
    print(describe())
    with tempfile.TemporaryDirectory(prefix="quoth-growth-") as scratch:
        bench = GrowthBench(Path(scratch), time.process_time if args.cpu else time.perf_counter)
        with closing(bench.encoders):
            for name in args.only or MEASURES:
                MEASURES[name](bench)


if __name__ == "__main__":
    main()
