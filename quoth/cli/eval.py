"""`quoth eval`: measure the answers on a file of cases."""

import argparse
import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from quoth.cli.files import write_over
from quoth.cli.flags import add_per_turn
from quoth.errors import QuothError

if TYPE_CHECKING:
    from quoth.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cases", type=_path, metavar="CASES", help="a file of cases: JSON lines, JSON or CSV")
    parser.add_argument("--limit", type=int, metavar="N", help="only the first N cases of each kind")
    parser.add_argument("--min-pass", metavar="SHARE", help="exit 1 if fewer pass than this, such as 0.9 or 90%%")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument("--save", type=_path, metavar="FILE", help="write the report as JSON, for --against")
    parser.add_argument("--against", type=_path, metavar="FILE", help="compare with a saved run, case by case")
    parser.add_argument("--html", type=_path, metavar="FILE", help="write a page, with precision against coverage")
    parser.add_argument("--baseline", action="store_true", help="also ask the chat model alone; needs --model")
    parser.add_argument("--judge", metavar="MODEL", help="add this Ollama model's opinion of each answer")
    parser.add_argument("--advise", action="store_true", help="also try each strictness, and say which suits")
    add_per_turn(parser)


def run(args: argparse.Namespace, settings: "Settings") -> int:
    from quoth.cli.progress import terminal_progress
    from quoth.cli.session import open_graph
    from quoth.cli.terminal import show, show_error, show_json, show_warnings
    from quoth.evals.case_files import read_cases
    from quoth.evals.cases import first_of_each_kind
    from quoth.evals.comparing import compare
    from quoth.evals.own_files import among_documents, without
    from quoth.evals.page import as_page
    from quoth.evals.report import Report
    from quoth.evals.text import as_text

    # All that can be wrong with the arguments is found before the first question.
    least = 0.0 if args.min_pass is None else _share(args.min_pass)
    cases = first_of_each_kind(read_cases(args.cases), args.limit)
    before = Report.load(args.against) if args.against else None
    _check_target(args.save, [args.cases, args.html])
    _check_target(args.html, [args.cases, args.against])

    from quoth.evals.run import evaluate

    own = among_documents(filter(None, (args.cases, args.against, args.save, args.html)), settings)
    with open_graph(without(own, settings)) as graph:
        report = evaluate(
            graph, cases, judge=args.judge, baseline=args.baseline, advise=args.advise, progress=terminal_progress()
        )
    report.warnings += [
        f"{path} is in the corpus, so this run left it out, which takes an index of its own. Move it out."
        for path in own
    ]

    comparison = compare(before, report) if before else None
    try:  # a closed pipe must not cost the files, nor a full disk the figures
        if args.save:
            write_over(args.save, report.to_json())
        if args.html:
            write_over(args.html, as_page(report, comparison))
    finally:
        if args.json:
            changes = [{"id": new.id, "change": how} for how, _, new in comparison.changes()] if comparison else None
            show_json(report.model_dump(mode="json") | {"changes": changes})
        else:
            show(as_text(report, comparison), wrap=False)
    show_warnings(report.warnings)
    if report.pass_rate < least - 1e-9:
        show_error(f"quoth: {report.pass_rate:.1%} passed, and --min-pass asks for {least:.1%}.")
        return 1
    return 0


def _path(name: str) -> Path:
    return Path(name).expanduser()


def _share(text: str) -> float:
    with suppress(ValueError):
        number = float(text.strip().removesuffix("%").replace(",", "."))
        share = number / 100 if "%" in text or number > 1 else number
        if 0 <= share <= 1:
            return share
    raise QuothError(f"--min-pass {text} is not a share. Give one from 0 to 1, or a percentage such as 90%.")


def _check_target(path: Path | None, others: list[Path | None]) -> None:
    if path is None:
        return
    if any(other and other.resolve() == path.resolve() for other in others):
        raise QuothError(f"{path} is named twice, and would be overwritten. Choose another file to write to.")
    folder = path.resolve().parent
    writable = os.access(path, os.W_OK) if path.exists() else folder.is_dir() and os.access(folder, os.W_OK)
    if path.is_dir() or not writable:
        raise QuothError(f"Cannot write {path}. Name a file in a folder that exists and may be written to.")
