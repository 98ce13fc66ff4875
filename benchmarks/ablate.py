"""What each layer is worth: the passes on some sets with that layer switched off, and nothing fitted again.

    python -m benchmarks.ablate SET...

A set is a folder with docs/ and cases.jsonl.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from quoth import build_graph, evaluate
from quoth.documents.passage import Passage
from quoth.graph.compiled import QuothGraph, compile_graph
from quoth.graph.edges import wire
from quoth.models.encoders import Encoders
from quoth.models.protocols import Reader, Reranker
from quoth.planners.builtin import BuiltinPlanner
from quoth.retrieval.ranking import CANDIDATES, Searcher, fuse
from quoth.tools.registry import Toolbox

LAYERS = ("nothing", "keywords", "vectors", "reranker", "reader", "loop", "memory")
SETTINGS = {"loop": {"max_steps": 0}, "memory": {"history_turns": 0}}


class Remembering:
    """A reranker that scores a pair once, since the variants ask much the same."""

    def __init__(self, reranker: Reranker) -> None:
        self._reranker = reranker
        self._scores: dict[tuple[str, str], float] = {}

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        new = [text for text in texts if (query, text) not in self._scores]
        self._scores.update(zip(((query, text) for text in new), self._reranker.score(query, new), strict=True))
        return [self._scores[query, text] for text in texts]


def without(layer: str, graph: QuothGraph, reranker: Reranker, reader: Reader | None) -> QuothGraph:
    """The graph with one layer off. Without the reranker's order, its score is still the signal for the first hit."""
    settings = graph.deps.settings.model_copy(update=SETTINGS.get(layer, {}))
    index = graph.deps.searcher.index

    class Lacking(Searcher):
        def candidates(self, query: str, sources: Sequence[str] = ()) -> list[Passage]:
            searches = {"keywords": index.by_keywords, "vectors": index.by_meaning}
            fused = fuse(*(search(query, CANDIDATES, sources) for name, search in searches.items() if name != layer))
            return fused[:1] if layer == "reranker" else fused

    searcher = Lacking(index, reranker, settings.passages)
    planner = BuiltinPlanner(searcher, None if layer == "reader" else reader)
    toolbox = Toolbox(searcher, settings, [])
    deps = replace(graph.deps, settings=settings, searcher=searcher, planner=planner, toolbox=toolbox)
    return compile_graph(wire(deps), deps, graph.storage, None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="+", type=Path, metavar="SET")
    parser.add_argument("--limit", type=int, help="only the first cases of each kind")
    args = parser.parse_args()
    print(f"| switched off | {' | '.join(LAYERS)} |\n|{' --- |' * (len(LAYERS) + 1)}")
    for folder in args.sets:
        with build_graph(corpus=folder / "docs") as graph:
            encoders = Encoders(graph.deps.settings)
            reranker = Remembering(encoders.reranker)
            variants = (without(layer, graph, reranker, encoders.reader) for layer in LAYERS)
            reports = [evaluate(variant, folder / "cases.jsonl", limit=args.limit) for variant in variants]
        for expect, label in (("answer", "answered"), ("refuse", "refused")):
            columns = [[case.passed for case in report.cases if case.expect == expect] for report in reports]
            if columns[0]:
                cells = " | ".join(f"{100 * sum(passes) / len(passes):.0f}" for passes in columns)
                print(f"| `{folder.name}`, rightly {label} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
