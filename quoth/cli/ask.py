"""`quoth ask`: one question, or a batch."""

import argparse
import secrets
from typing import TYPE_CHECKING, Any

from quoth.cli.flags import add_per_turn, options_given
from quoth.errors import QuothError

if TYPE_CHECKING:
    from quoth.graph.compiled import QuothGraph
    from quoth.records import Result
    from quoth.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question", nargs="*", metavar="QUESTION")
    parser.add_argument("--thread", metavar="ID", help="continue this thread (default: start a new one)")
    parser.add_argument("--json", action="store_true", help="print the record as JSON")
    parser.add_argument("--batch", metavar="FILE", help='ask each line, {"question": ...}, of FILE; - is stdin')
    add_per_turn(parser)


def run(args: argparse.Namespace, settings: "Settings") -> int:
    from quoth.cli.render import show_result
    from quoth.cli.session import open_graph
    from quoth.cli.terminal import show_json

    if bool(args.question) == bool(args.batch):
        raise QuothError('Give either a question, as in: quoth ask "How do refunds work?", or --batch FILE.')
    if args.batch:
        return _run_batch(args, settings)
    with open_graph(settings, vectors="skip", preload=True, one_question=True) as graph:
        result = _ask(graph, " ".join(args.question), args.thread, options_given(args))
        (show_json if args.json else show_result)(result)  # closing may have to wait for a model to finish loading
    return 0 if result.status == "answered" else 1


def _run_batch(args: argparse.Namespace, settings: "Settings") -> int:
    from quoth.cli.batch import BatchLine, parse_line, read_lines
    from quoth.cli.session import open_graph
    from quoth.cli.terminal import show_json, show_warnings
    from quoth.records import Result

    with open_graph(settings, preload=True) as graph:
        # A fault of set-up ends the run here, rather than standing in the place of every line.
        show_warnings(warning["message"] for warning in graph.app.index.refresh().warnings())
        for number, line in read_lines(args.batch):
            thread_id = args.thread
            try:
                asked = parse_line(line, BatchLine)
                thread_id = thread_id if asked.thread_id is None else asked.thread_id
                result = _ask(graph, asked.question, thread_id, options_given(args) | (asked.options or {}))
            except QuothError as error:
                result = Result(status="error", answer=f"Line {number}: {error}", thread_id=thread_id)
            show_json(result)
    return 0


def _ask(graph: "QuothGraph", question: str, thread_id: str | None, options: dict[str, Any]) -> "Result":
    from quoth.records import Result

    thread = secrets.token_hex(4) if thread_id is None else thread_id
    out = graph.invoke({"question": question, "options": options}, {"configurable": {"thread_id": thread}})
    return Result.model_validate(out)
