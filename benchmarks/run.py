"""Measure quoth beside Haystack, sentence-transformers and an earlier release, and print the tables as Markdown.

    python -m benchmarks.run QUESTIONS LARGE --everyday SET SET --previous CHECKOUT --home DIR > results.md

QUESTIONS, LARGE and each SET are folders with docs/ and cases.jsonl. Run it on a quiet machine, under Linux or macOS.
Rows are shown on standard error as they come; after Ctrl-C or a failed measure, the rest is still printed.
`python -m benchmarks.growth` measures long logs, wide tables and many files.
"""

import argparse
import sys
import tempfile
import time
import traceback
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks import hardware
from benchmarks.bench import Bench, DataSet
from benchmarks.measures import MEASURES
from benchmarks.processes import ROOT, BenchmarkError
from benchmarks.releases import Release
from benchmarks.tables import ResultRow, ResultTable, line
from quoth import __version__
from quoth.errors import QuothError


def main(argv: Sequence[str] | None = None) -> int:
    """Exit 0 if every chosen measure was made, whether or not it met its target."""
    args, machine = _parser().parse_args(argv), hardware.describe()
    with tempfile.TemporaryDirectory(prefix="quoth-benchmarks-") as work:
        try:
            bench = _bench(args, Path(work))
            _ = bench.models  # downloads them, so that no measure does
        except (BenchmarkError, QuothError) as error:
            print(f"benchmarks: {error}", file=sys.stderr)
            return 2
        findings, complete = _measure(bench, args.only)
        versions = {"quoth": __version__, "onnxruntime": version("onnxruntime"), **bench.peer_versions}
    rows = [finding.cells for finding in findings if isinstance(finding, ResultRow)]
    print(ResultTable("Speed and memory", ("measure", "quoth", "beside", "ratio", "target", "met"), rows))
    print(f"\nHardware: {machine}\nVersions: {', '.join(f'{name} {number}' for name, number in versions.items())}.\n")
    # Two measures may yield the same note or table.
    print("\n".join(dict.fromkeys(f"- {finding}" for finding in findings if isinstance(finding, str))))
    for table in dict.fromkeys(str(finding) for finding in findings if isinstance(finding, ResultTable)):
        print(f"\n{table}")
    return 0 if complete else 1


def _bench(args: argparse.Namespace, work: Path) -> Bench:
    small, large, *everyday = (DataSet.read(each, args.sample) for each in (args.questions, args.large, *args.everyday))
    home = args.home.expanduser().resolve() if args.home else work / "home"
    try:
        home.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BenchmarkError(f"Cannot make {home}: {error.strerror}. Give --home a writable folder.") from None
    releases = [Release.named(str(ROOT), home, work)]
    if args.previous:
        releases.append(Release.named(args.previous, home / "previous", work))
    sizes = {name: getattr(args, name) for name in ("passages", "starts", "rows", "times", "real_vectors")}
    return Bench(
        small, large, everyday or [small], releases, work, home, args.peers_env.expanduser().resolve(), **sizes
    )


def _measure(bench: Bench, names: Sequence[str]) -> tuple[list[ResultRow | ResultTable | str], bool]:
    findings: list[ResultRow | ResultTable | str] = []
    complete, started = True, time.monotonic()
    for name in names:
        print(f"{name}, at {time.monotonic() - started:.0f} s", file=sys.stderr, flush=True)
        try:
            for finding in MEASURES[name](bench):
                findings.append(finding)
                if isinstance(finding, ResultRow):
                    print(line(finding.cells), file=sys.stderr, flush=True)
        except Exception as error:  # one measure must not cost the minutes spent on the others
            print(error if isinstance(error, BenchmarkError) else traceback.format_exc(), file=sys.stderr)
            findings.append(f"**The measure `{name}` failed**; standard error says why.")
            complete = False
        except KeyboardInterrupt:
            return [*findings, f"**Stopped during the measure `{name}`.**"], False
    return findings, complete


def _parser() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:<16} {measure.__doc__}" for name, measure in MEASURES.items())
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.run",
        description=__doc__,
        epilog=f"measures:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("questions", type=Path, metavar="QUESTIONS", help="a small corpus and its cases, asked of both systems")
    add("large", type=Path, metavar="LARGE", help="a large corpus and its cases")
    add("--everyday", type=Path, nargs="+", default=[], metavar="SET", help="the first is timed (default: QUESTIONS)")
    add("--previous", metavar="RELEASE", help="a checkout of an earlier release, or the command that runs one")
    add("--home", type=Path, metavar="DIR", help="keeps indexes, bytecode and Haystack's answers for the next run")
    add("--only", type=_names, default=list(MEASURES), metavar="NAME,NAME", help="the measures to make (default: all)")
    add("--peers-env", type=Path, default=user_cache_path("quoth") / "peers", metavar="DIR", help="made if missing")
    add("--sample", type=_count, default=40, metavar="N", help="cases asked of each corpus (default: 40)")
    add("--passages", type=_count, default=400, metavar="N", help="passages for the models' rates (default: 400)")
    add("--starts", type=_count, default=7, metavar="N", help="times that each new process is timed (default: 7)")
    add("--rows", type=_count, default=5_000, metavar="N", help="rows of the shorter CSV file (default: 5000)")
    add("--times", type=_count, default=10, metavar="N", help="growth of LARGE and the CSV file (default: 10)")
    add("--real-vectors", action="store_true", help="embed the grown corpus; slow (default: synthetic vectors)")
    return parser


def _names(text: str) -> list[str]:
    names = list(dict.fromkeys(name.strip() for name in text.split(",")))
    if unknown := [name for name in names if name not in MEASURES]:
        raise argparse.ArgumentTypeError(f"there is no measure {unknown[0]!r}; choose from {', '.join(MEASURES)}")
    return names


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number from 1 up")
    return int(text)


if __name__ == "__main__":
    sys.exit(main())
