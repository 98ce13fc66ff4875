"""`quoth index`: bring the index up to date, and say what was read and what was not."""

import argparse
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from quoth.index.report import IndexReport
    from quoth.settings import Settings

_NAMED = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the whole report as JSON")
    parser.add_argument("--rebuild", action="store_true", help="read and embed everything again")


def run(args: argparse.Namespace, settings: "Settings") -> int:
    from quoth.cli.session import open_app
    from quoth.cli.terminal import show_json, show_lines, show_warnings

    with open_app(settings) as app:
        if args.rebuild:
            report = app.folder_index.rebuild()
        else:
            app.folder_index.verify()
            report = app.folder_index.refresh()
    if args.json:
        show_json(report.model_dump() | {"warnings": report.warnings()})
        return 0
    show_lines(line.replace("\n", " ") for line in _lines(report))
    # The report has just named each skipped file.
    show_warnings(warning["message"] for warning in report.warnings())
    return 0


def _lines(report: "IndexReport") -> Iterator[str]:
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
    for source, hidden in report.left_out.items():
        yield from _section(f"Left out of {source}, which hides it", hidden)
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
