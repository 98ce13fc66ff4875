"""A corpus several times the size of a given one, and vectors that cost nothing to make."""

import hashlib
import random
import re
import shutil
from pathlib import Path
from typing import cast

import numpy as np
from langchain_core.embeddings import Embeddings

from benchmarks.processes import serve
from quoth.models.protocols import Embedder

DIMENSIONS = 384
FREE_DIMENSIONS = 16  # real vectors lie near a surface of few dimensions too; fully random ones are a far harder search
REWORDED_SUFFIXES = (".md", ".txt", ".rst")
CHANGED_ONE_IN = 3
COINED_ONE_IN = 8  # of the changed words, so that the vocabulary grows with the corpus
_WORD = re.compile(r"(?<![\w<&/])([A-Za-z]{4,})")  # not the name of a tag or an entity


def multiply(corpus: str, target: str, times: int) -> None:
    """The corpus itself, and reworded copies of its text files: the same shape, with other passages."""
    shutil.copytree(corpus, target)
    for path in sorted(Path(corpus).rglob("*")):
        if not (path.is_file() and path.suffix in REWORDED_SUFFIXES):
            continue
        name, pieces = path.relative_to(corpus), _WORD.split(path.read_text(encoding="utf-8", errors="replace"))
        for copy in range(1, times):
            written = Path(target, f"copy-{copy}", name)
            written.parent.mkdir(parents=True, exist_ok=True)
            written.write_text(_reworded(pieces, random.Random(f"{copy} {name}")), encoding="utf-8")


def _reworded(pieces: list[str], chance: random.Random) -> str:
    """`pieces` has the words at its odd positions. Some give way to other words of the same file."""
    changed, words = pieces.copy(), pieces[1::2]
    places = range(1 + 2 * chance.randrange(CHANGED_ONE_IN), len(pieces), 2 * CHANGED_ONE_IN)
    ending = chance.choice("bcdfgklmnprtvz")
    for number, (place, word) in enumerate(zip(places, chance.choices(words, k=len(places)), strict=True)):
        changed[place] = word if number % COINED_ONE_IN else word + ending
    return "".join(changed)


class SyntheticEmbeddings(Embeddings):
    """A passage's vector comes from a hash of its text. A query is really embedded, so that it takes its real time."""

    def __init__(self, real: Embedder) -> None:
        self._real = real
        self._basis = np.random.default_rng(0).standard_normal((FREE_DIMENSIONS, DIMENSIONS), dtype=np.float32)

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        digests = b"".join(hashlib.blake2b(text.encode(), digest_size=FREE_DIMENSIONS).digest() for text in texts)
        points = np.frombuffer(digests, np.int8).reshape(len(texts), FREE_DIMENSIONS).astype(np.float32)
        return cast(list[list[float]], points @ self._basis)  # making lists would be timed as indexing

    def embed_query(self, text: str) -> list[float]:
        return cast(list[float], self._real.embed_query(text))


if __name__ == "__main__":
    serve(multiply)
