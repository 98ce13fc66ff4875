"""`quoth check`: hold one text, or a batch of them, against the documents."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from quoth.cli.flags import add_files, options_given
from quoth.errors import QuothError

if TYPE_CHECKING:
    from quoth.checking.reading import Text
    from quoth.checking.records import Check
    from quoth.graph.compiled import QuothGraph
    from quoth.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", metavar="FILE", help="the file to check; - is text on stdin")
    parser.add_argument("--json", action="store_true", help="print the record as JSON")
    parser.add_argument("--output", type=Path, metavar="FILE", help="also save a report, as one HTML file")
    parser.add_argument("--batch", metavar="FILE", help='check each line, {"text": ...}, of FILE; - is stdin')
    add_files(parser)


def run(args: argparse.Namespace, settings: "Settings") -> int:
    from quoth.cli.files import write_over
    from quoth.cli.render_check import show_check
    from quoth.cli.session import open_graph
    from quoth.cli.terminal import show_json

    if bool(args.text) == bool(args.batch):
        raise QuothError("Give either a file, as in: quoth check summary.md, or - for stdin, or --batch FILE.")
    if args.output:
        _refuse_unless_fit_for_a_report(args)
    if args.batch:
        return _run_batch(args, settings)
    text = _read(args.text, settings.check_chars)
    with open_graph(settings) as graph:
        check = _checked(graph, text, options_given(args))
        (show_json if args.json else show_check)(check)
    if args.output:
        write_over(args.output, check.to_html())
    return 0 if check.all_supported else 1


def _refuse_unless_fit_for_a_report(args: argparse.Namespace) -> None:
    """Before the check, so that its time is not lost."""
    if args.batch:
        raise QuothError("A batch has no report. Leave out --output, or check one file.")
    if args.output.suffix.lower() not in (".html", ".htm"):
        raise QuothError(f"A report is HTML. Name it {args.output.stem}.html, or use --json.")
    if args.output.resolve() == Path(args.text).resolve():
        raise QuothError("The report would replace the file that is checked. Give it another name.")
    if not args.output.parent.is_dir():
        raise QuothError(f"There is no folder {args.output.parent}. Make it, or save the report elsewhere.")


def _read(name: str, most: int) -> "Text":
    from quoth.checking.reading import MOST_BYTES, from_bytes, from_file

    if name != "-":
        return from_file(Path(name).expanduser(), most)
    return from_bytes(sys.stdin.buffer.read(MOST_BYTES + 1), "", most)


def _run_batch(args: argparse.Namespace, settings: "Settings") -> int:
    from quoth.checking.reading import from_string
    from quoth.checking.records import Check
    from quoth.cli.batch import TextLine, parse_line, read_lines
    from quoth.cli.session import open_graph
    from quoth.cli.terminal import show_json, show_warnings

    with open_graph(settings) as graph:
        # A fault of set-up ends the run here, rather than standing in the place of every line.
        show_warnings(warning["message"] for warning in graph.app.index.refresh().warnings())
        for number, line in read_lines(args.batch):
            try:
                given = parse_line(line, TextLine)
                text = from_string(given.text, settings.check_chars)
                check = _checked(graph, text, options_given(args) | (given.options or {}))
            except QuothError as error:
                check = Check(claims=[], error=f"Line {number}: {error}")
            show_json(check)
    return 0


def _checked(graph: "QuothGraph", text: "Text", options: dict[str, Any]) -> "Check":
    from quoth.checking.run import CheckRun
    from quoth.cli.progress import terminal_progress

    run, progress = CheckRun(graph, text, options), terminal_progress()
    for done, _ in enumerate(run, 1):
        progress("Checking sentences", done, len(run.statements))
    return run.finish()
