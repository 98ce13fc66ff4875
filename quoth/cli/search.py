"""`quoth search`: the ranked passages, with no planner and no thread."""

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING

from quoth.errors import QuothError

if TYPE_CHECKING:
    from quoth.app import App
    from quoth.search import Hits
    from quoth.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY")
    parser.add_argument("--limit", type=int, choices=range(1, 21), metavar="N", help="how many passages, up to 20")
    parser.add_argument("--json", action="store_true", help="print a list of citations, each with its score")


def run(args: argparse.Namespace, settings: "Settings") -> int:
    from quoth.cli.render import show_passages
    from quoth.cli.session import open_app
    from quoth.cli.terminal import show_json, show_warnings

    with open_app(settings, vectors="skip", one_question=True) as app:
        hits = find(app, " ".join(args.query), settings.files, args.limit)
    if args.json:
        show_json(hits.passages)
    else:
        show_passages((f"{hit.score:5.1f} ", hit) for hit in hits.passages)
    show_warnings(warning.message for warning in hits.warnings)
    return 0


def find(app: "App", query: str, files: Sequence[str], limit: int | None = None) -> "Hits":
    """The best passages for what was typed."""
    from quoth.search import search_passages

    if not 0 < len(query.strip()) <= app.settings.question_chars:
        raise QuothError(f"A query must have from 1 to {app.settings.question_chars} characters. Give a few words.")
    return search_passages(app.searcher, query.strip(), limit or app.settings.passages, files)
