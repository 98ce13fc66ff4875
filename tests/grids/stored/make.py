"""Makes the stored grid that every later release must open: python -m tests.grids.stored.make

Run it once for each new format. The file of a released format is never made again.
"""

import gzip
import sys
import tempfile
from pathlib import Path

from quoth import build_graph, grid
from quoth.grids.run import GridRun
from quoth.storage.grids import GRID_MIGRATIONS, CellMark

HERE = Path(__file__).parent
CORPUS_NAME = "leases"  # a grid would otherwise record the corpus by its path
QUESTION, MARKED, CORRECTION = "How much is the rent?", "mill-cottage.md", "Raised in May"

if __name__ == "__main__":
    target = HERE / f"format-{len(GRID_MIGRATIONS)}.sqlite.gz"
    if target.exists():
        sys.exit(f"{target.name} exists. Add a migration before making another.")
    with tempfile.TemporaryDirectory() as home:
        with build_graph(corpus=HERE.parents[2] / "examples" / "leases", corpus_name=CORPUS_NAME, home=home) as graph:
            run = GridRun.saved(graph.app, grid(graph, {"Rent": QUESTION}).grid_id)
            run.mark(MARKED, QUESTION, CellMark(verdict="wrong", correction=CORRECTION))
        target.write_bytes(gzip.compress(Path(home, "grids.sqlite").read_bytes(), mtime=0))
