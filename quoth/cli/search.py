"""`quoth search`: the ranked passages, with no planner and no thread."""

import argparse
from contextlib import closing
from typing import TYPE_CHECKING

from quoth.errors import QuothError

if TYPE_CHECKING:
    from quoth.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY")
    parser.add_argument("--limit", type=int, choices=range(1, 21), metavar="N", help="how many passages, up to 20")
    parser.add_argument("--json", action="store_true", help="print a list of citations, each with its score")


def run(args: argparse.Namespace, settings: "Settings") -> int:
    from quoth.cli.render import paint, place, preview, show_json, show_warnings, wrapped
    from quoth.cli.session import open_index
    from quoth.documents.citing import cite_whole
    from quoth.documents.passage import plain_text
    from quoth.records import Notice
    from quoth.retrieval.evidence import best_score
    from quoth.retrieval.ranking import Searcher

    query = " ".join(args.query).encode("utf-8", "replace").decode().strip()
    if not 0 < len(query) <= settings.question_chars:
        raise QuothError(f"A query must have from 1 to {settings.question_chars} characters. Give a few words.")
    encoders, index = open_index(settings, vectors="skip")
    with closing(encoders), closing(index):
        warnings = index.refresh().warnings()
        limit = args.limit or settings.passages
        found = Searcher(index, encoders.reranker, limit).search(query, at_least=limit)
    if args.json:
        show_json([{**cite_whole(item["passage"]).model_dump(), "score": best_score(item)} for item in found])
    else:
        for item in found:
            print(paint(f"{best_score(item):5.1f}", "bold"), place(cite_whole(item["passage"])))
            print(wrapped(preview(plain_text(item["passage"])), " " * 6))
    show_warnings(map(Notice.model_validate, warnings))
    return 0
