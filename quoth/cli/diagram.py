"""`quoth diagram`: draw the compiled graph, loading no model."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from quoth.errors import QuothError

if TYPE_CHECKING:
    from quoth.settings import Settings

PICTURE = Path("quoth-graph.png")  # where a PNG goes that would land in the terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=("mermaid", "ascii", "svg", "png"), help="default: mermaid, or FILE's")
    parser.add_argument("--output", type=Path, metavar="FILE", help="write to this file")
    parser.add_argument("--thread", metavar="ID", help="mark the path that a turn of this thread took")
    parser.add_argument("--turn", type=int, metavar="N", help="which turn (default: the last)")


def run(args: argparse.Namespace, settings: "Settings") -> int:
    from quoth.cli.files import write_over
    from quoth.cli.session import open_graph
    from quoth.cli.terminal import show
    from quoth.graph.diagram import draw
    from quoth.threads.threads import Threads

    if args.turn is not None and args.thread is None:
        raise QuothError("--turn counts the turns of a thread. Add --thread ID.")
    form: Any = args.format or {".png": "png", ".svg": "svg"}.get(args.output and args.output.suffix.lower(), "mermaid")
    with open_graph(settings) as graph:
        drawing: str | bytes = draw(
            graph, form, [] if args.thread is None else Threads(graph).path(args.thread, args.turn)
        )
    if output := args.output or (PICTURE if form == "png" and sys.stdout.isatty() else None):
        write_over(output.expanduser(), drawing, mode=0o666)
        show(f"Wrote {output}.", wrap=False)
    elif isinstance(drawing, bytes):
        sys.stdout.buffer.write(drawing)
    else:
        print(drawing)
    return 0
