"""Makes the stored threads that every later release must open: python -m tests.threads.stored.make

Run it once for each new format. The file of a released format is never made again.
"""

import gzip
import sys
import tempfile
from pathlib import Path

from quoth import Threads, build_graph
from quoth.storage.backend import DATABASE_FILE
from quoth.storage.transcripts import MIGRATIONS
from tests.threads.asking import ATTACK, REFUNDS, SUM, ask, on

HERE = Path(__file__).parent
CORPUS_NAME = "sample"  # a thread would otherwise record the corpus by its path


def fill(graph):
    for question in (REFUNDS, "Who won the chess olympiad?", ATTACK, SUM):
        ask(graph, question, "finished")
    Threads(graph).fork("finished", 1, "forked")
    graph.invoke({"question": SUM}, on("paused"), interrupt_before=["act"])
    ask(graph, "What is 2 + 3?", "finished", owner="ann")
    Threads(graph, "ann").remember("length", "brief")


if __name__ == "__main__":
    target = HERE / f"format-{len(MIGRATIONS)}.sqlite.gz"
    if target.exists():
        sys.exit(f"{target.name} exists. Add a migration before making another.")
    with tempfile.TemporaryDirectory() as home:
        with build_graph(corpus=HERE.parents[2] / "corpus", corpus_name=CORPUS_NAME, home=home) as graph:
            fill(graph)
        target.write_bytes(gzip.compress(Path(home, DATABASE_FILE).read_bytes(), mtime=0))
