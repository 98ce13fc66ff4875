"""Helpers for the tests of the index. Run as a module, it is another process that uses one."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
import zlib
from pathlib import Path

import numpy as np
import pytest

from quoth.errors import QuothError
from quoth.index.index import Index
from quoth.index.terms import terms
from quoth.settings import Settings

BREAK = "\n\n##\n\n"  # keeps short paragraphs from being joined into one passage


class WordEmbedder:
    """A user's own embedder: the sum of a fixed random vector for each word. It is quick, and lists what it did."""

    def __init__(self, name="words", size=32, seconds_each=0.0):
        self.name, self.size, self.seconds_each = name, size, seconds_each
        self.seen = []

    def embed_passages(self, texts):
        self.seen += texts
        time.sleep(self.seconds_each * len(texts))
        return np.array([self.embed_query(text) for text in texts])

    def embed_query(self, text):
        seeds = [zlib.crc32(f"{self.name} {term}".encode()) for term in terms(text) or [""]]
        total = sum(np.random.default_rng(seed).normal(size=self.size) for seed in seeds)
        return (total / np.linalg.norm(total)).astype(np.float32)


class Corpus:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(exist_ok=True)

    def write(self, name, *paragraphs):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(BREAK.join(paragraphs) + "\n", encoding="utf-8")
        return path

    def fill(self, files, paragraphs):
        for file in range(files):
            self.write(f"shelf{file}.md", *(f"Crate c{file}x{at} holds part p{file}x{at}." for at in range(paragraphs)))


def texts(passages):
    return [passage["text"] for passage in passages]


def start(settings, job):
    """Run one of the jobs below in a process of its own."""
    command = [sys.executable, "-m", __name__, settings.model_dump_json(), job]
    return subprocess.Popen(command, cwd=Path(__file__).parents[2])


def edit_and_ask(settings, name):
    index = Index(settings, WordEmbedder())
    for round_ in range(5):
        sentence = f"Worker {name} wrote {name}word{round_}."
        Corpus(settings.corpus).write(f"{name}.md", sentence)
        index.refresh()
        assert texts(index.by_keywords(name, 5)) == [sentence]
        assert texts(index.by_meaning(f"{name}: {sentence}", 1)) == [sentence]
    index.close()


def die_while(settings, stage):
    from quoth.index import chroma_embedded, freshness

    def die(*_):
        os.kill(os.getpid(), signal.SIGKILL)

    def progress(label, done, total):
        if label.startswith(stage) and done > total / 2:
            die()

    freshness._PASSAGES_A_COMMIT = 50
    if stage == "Sealing":
        chroma_embedded.write_seal = die
    Index(settings, WordEmbedder(), progress).refresh()


def ask_without_vectors(settings, _):
    index = Index(settings, WordEmbedder(seconds_each=0.02), vectors="skip")
    assert index.refresh().vectors_missing
    index.warm()
    assert index.by_keywords("crate", 1)
    assert not index.by_meaning("crate", 1)
    assert "chromadb" not in sys.modules


def ask_from(settings, folder):
    os.chdir(folder)
    edit_and_ask(settings, "ann")


def ask_after_damage(settings, _):
    index = Index(settings, WordEmbedder())
    assert len(index.by_meaning("crate", 5)) == 3
    report = index.refresh()
    assert (report.rebuilt, report.embedded) == (True, 0)


def ask_in_a_fork(settings, _):
    def child():
        for each in (index, Index(settings, WordEmbedder())):
            with pytest.raises(QuothError, match=r"was forked .*spawn"):
                each.by_meaning("crate", 5)
            each.close()

    index = Index(settings, WordEmbedder())
    index.refresh()
    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(30)
    assert process.exitcode == 0
    assert len(index.by_meaning("crate", 5)) == 3


if __name__ == "__main__":
    function, _, argument = sys.argv[2].partition(" ")
    globals()[function](Settings.model_validate_json(sys.argv[1]), argument)
