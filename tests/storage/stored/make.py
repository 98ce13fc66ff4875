"""Writes a home and a PostgreSQL database for later releases to open. Run it with the release's own code:

    PYTHONPATH=RELEASE python tests/storage/stored/make.py NAME POSTGRES_URL

What a release wrote is never made again.
"""

import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from langchain_core.embeddings import DeterministicFakeEmbedding

from quoth import Threads, build_graph

HERE = Path(__file__).parent
DOCUMENTS = {
    "museum.md": "# Museum\n\nThe museum closes at five on weekdays.\n",
    "rooms.csv": "room,seats\nAttic,12\nCellar,40\n",
}
QUESTION = "When does the museum close?"
COMMON = {"corpus_name": "stored", "preference_days": 36_500, "episode_days": 36_500}


def embeddings():
    return DeterministicFakeEmbedding(size=8)


def fill(folder, **settings):
    with build_graph(
        corpus=folder / "corpus", home=folder / "home", embeddings=embeddings(), **COMMON, **settings
    ) as graph:
        graph.invoke({"question": QUESTION}, {"configurable": {"thread_id": "finished"}})
        graph.invoke(
            {"question": "What is 47 * 23?"}, {"configurable": {"thread_id": "paused"}}, interrupt_before=["act"]
        )
        graph.invoke({"question": "What is 2 + 3?"}, {"configurable": {"thread_id": "finished", "owner": "ann"}})
        Threads(graph, "ann").remember("length", "brief")


if __name__ == "__main__":
    name, url = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(HERE / f"{name}.tar.xz", "x:xz") as archive:
        folder = Path(scratch)
        (folder / "corpus").mkdir()
        for source, text in DOCUMENTS.items():
            (folder / "corpus" / source).write_text(text)
        fill(folder)
        fill(folder, postgres_url=url)
        subprocess.run(["pg_dump", "--inserts", "--no-owner", "--file", folder / "postgres.sql", url], check=True)
        for path in sorted(folder.iterdir()):
            archive.add(path, path.name)
