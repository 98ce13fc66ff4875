"""`quoth index`: bring the index up to date, and say what was read and what was not."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from quoth.index.report import Report
    from quoth.settings import Settings

_NAMED = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the whole report as JSON")
    parser.add_argument("--rebuild", action="store_true", help="read and embed everything again")


def run(args: argparse.Namespace, settings: "Settings") -> int:
    import json

    from quoth.cli.progress import terminal_progress
    from quoth.cli.render import safe
    from quoth.index.index import Index
    from quoth.models.encoders import Encoders

    progress = terminal_progress()
    with (
        closing(Encoders(settings, progress)) as encoders,
        closing(Index(settings, encoders.embedder, progress)) as index,
    ):
        if args.rebuild:
            report = index.rebuild()
        else:
            index.verify()
            report = index.refresh()
    if args.json:
        print(json.dumps(report.model_dump() | {"warnings": report.warnings()}))
        return 0
    for line in _lines(report):
        print(safe(line.replace("\n", " ")))
    for warning in report.warnings():
        if warning["code"] != "skipped_files":  # the report has just given each one
            print(safe(warning["message"]), file=sys.stderr)
    return 0


def _lines(report: "Report") -> Iterator[str]:
    yield from _section("Added", report.added)
    yield from _section("Changed", report.changed)
    yield from _section("Removed", report.removed)
    by_reason: dict[str, list[str]] = {}
    problems = set(report.problems)
    for source in sorted(report.skipped, key=lambda source: source in problems):  # what matters comes last
        by_reason.setdefault(report.skipped[source], []).append(source)
    for reason, sources in by_reason.items():
        yield from _section(f"Skipped: {reason}", sources)
    for source, notes in report.notes.items():
        yield from _section(f"Read in part: {source}", notes)
    yield (
        f"Files: {len(report.added):,} added, {len(report.changed):,} changed, {len(report.removed):,} removed, "
        f"{report.unchanged:,} unchanged, {len(report.skipped):,} skipped. "
        f"Passages: {report.passages:,}, of which {report.embedded:,} embedded now."
    )


def _section(title: str, items: Sequence[str]) -> Iterator[str]:
    if items:
        yield title
        yield from (f"  {item}" for item in items[:_NAMED])
    if len(items) > _NAMED:
        yield f"  and {len(items) - _NAMED:,} more (--json lists them all)"
