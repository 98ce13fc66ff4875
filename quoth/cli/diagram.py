"""`quoth diagram`: draw the compiled graph, loading no model."""

import argparse
from typing import TYPE_CHECKING

from quoth.errors import QuothError

if TYPE_CHECKING:
    from quoth.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=("mermaid", "ascii", "svg"), default="mermaid")
    parser.add_argument("--thread", metavar="ID", help="mark the path that a turn of this thread took")
    parser.add_argument("--turn", type=int, metavar="N", help="which turn (default: the last)")


def run(args: argparse.Namespace, settings: "Settings") -> int:
    from quoth.cli.session import open_graph
    from quoth.graph.diagram import draw
    from quoth.threads.threads import Threads

    if args.turn is not None and args.thread is None:
        raise QuothError("--turn counts the turns of a thread. Add --thread ID.")
    with open_graph(settings) as graph:
        print(draw(graph, args.format, [] if args.thread is None else Threads(graph).path(args.thread, args.turn)))
    return 0
