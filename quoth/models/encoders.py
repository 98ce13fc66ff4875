"""The embedder, the reranker, the reader and the judge. Each loads its model when it is first used."""

import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from quoth.errors import QuothError
from quoth.forking import is_forked, refuse_if_forked
from quoth.models.catalogue import MODELS, Model
from quoth.models.download import fingerprint
from quoth.models.protocols import Embedder, Span, Vectors
from quoth.progress import Progress, silent
from quoth.records import notice
from quoth.settings import Settings

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings

    from quoth.models.network import Network, Window

LONGEST_ANSWER = 40  # tokens
REMEMBERED = 512  # pairs; the planner looks at the same evidence again after each tool call
NO_JUDGE = (
    "The judge model is not here, so answers rest on lighter signals. Go online and run `quoth doctor --fetch`, "
    "add it to models_dir, or set judge to false."
)


class Encoders:
    """The models for the chosen language."""

    def __init__(self, settings: Settings, progress: Progress = silent, embeddings: "Embeddings | None" = None) -> None:
        self._settings = settings
        models = MODELS[settings.language]
        cores = settings.cpu_threads or _cores()
        self._pool = ThreadPoolExecutor(cores, thread_name_prefix="quoth-encoder")
        # The small models get many texts at once, so each takes a core. The large ones get one, and take all.
        self.reranker = OnnxReranker(models.reranker, settings, progress, self._pool)
        self.reader = OnnxReader(models.reader, settings, progress, self._pool, cores) if models.reader else None
        judge = models.judge if settings.judge else None
        self._judge = OnnxJudge(judge, settings, progress, self._pool, cores) if judge else None
        self._judge_missing = self._closed = False
        self.embedder: Embedder
        if embeddings is not None or settings.embedder:
            from quoth.models.outside_embedder import OutsideEmbedder

            self.embedder = OutsideEmbedder(settings, embeddings)
        else:
            self.embedder = OnnxEmbedder(models.embedder, settings, progress, self._pool)

    @property
    def judge(self) -> "OnnxJudge | None":
        """The judge, loaded. If it cannot be had, quoth goes on without it and does not try again."""
        if self._judge is None or self._judge_missing:
            return None
        refuse_if_forked()
        try:
            self._judge.load()
        except QuothError:
            self._judge_missing = True
            return None
        return self._judge

    def warnings(self) -> list[dict[str, str]]:
        """Say so if the judge is wanted and could not be had."""
        return [notice("no_judge", NO_JUDGE)] if self._judge_missing else []

    def all(self) -> list["OnnxEncoder"]:
        """Those that run here, as opposed to an embedder of the user's, in the order in which a turn needs them."""
        return [
            each for each in (self.embedder, self.reranker, self.reader, self._judge) if isinstance(each, OnnxEncoder)
        ]

    def load(self) -> None:
        """Load them all now, as far as they can be had, so that no question waits for them."""
        for each in self.all():
            if each is not self._judge or self.judge:
                each.load()

    def preload(self) -> None:
        """Begin loading those that are built already, while the caller gets on with something else."""
        refuse_if_forked()
        threading.Thread(target=self._load_built, name="quoth-preload").start()

    def close(self) -> None:
        """Stop the worker threads and free the models."""
        self._closed = True
        if not is_forked():
            self._pool.shutdown(cancel_futures=True)
            for each in self.all():
                each.unload()

    def _load_built(self) -> None:
        from quoth.models.cache import built_folder

        with suppress(QuothError):  # the turn that needs the model meets the fault again, and reports it
            for each in self.all():
                if not self._closed and built_folder(each.model, self._settings).exists():
                    each.load()


class OnnxEncoder:
    """A model that is loaded once, by whichever thread needs it first."""

    def __init__(
        self, model: Model, settings: Settings, progress: Progress, pool: ThreadPoolExecutor, threads: int = 1
    ) -> None:
        self.model = model
        self._settings = settings
        self._progress = progress
        self._pool = pool
        self._threads = threads
        self._loading = threading.Lock()
        self._network: Network | None = None

    def load(self) -> "Network":
        """Download, build and load the model, as far as that is still needed."""
        from quoth.models.cache import load_network

        refuse_if_forked()
        with self._loading:
            if self._network is None:
                self._network = load_network(self.model, self._settings, self._progress, self._threads)
            return self._network

    def unload(self) -> None:
        """Give its memory back."""
        with self._loading:
            self._network = None


class OnnxEmbedder(OnnxEncoder):
    """Mean-pooled sentence vectors."""

    @property
    def name(self) -> str:
        return fingerprint(self.model, self._settings.models_dir)

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        network = self.load()
        return np.array(list(self._pool.map(lambda text: _embed(network, text), texts)), dtype=np.float32)

    def embed_query(self, text: str) -> Vectors:
        return _embed(self.load(), text)


class OnnxReranker(OnnxEncoder):
    """A cross-encoder. A long text scores as its best window does."""

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        network = self.load()

        def best_window(text: str) -> float:
            return max(float(network.run(window).item()) for window in network.pair_windows(query, text))

        return list(self._pool.map(best_window, texts))


class OnnxReader(OnnxEncoder):
    """An extractive reader that can say "no answer"."""

    def __init__(
        self, model: Model, settings: Settings, progress: Progress, pool: ThreadPoolExecutor, threads: int
    ) -> None:
        super().__init__(model, settings, progress, pool, threads)
        self._read_one = lru_cache(REMEMBERED)(self._read_afresh)

    def read(self, question: str, texts: Sequence[str]) -> list[Span]:
        return [self._read_one(question, text) for text in texts]

    def _read_afresh(self, question: str, text: str) -> Span:
        network = self.load()
        spans = [_best_span(window, network.run(window)) for window in network.pair_windows(question, text)]
        return max(spans, key=lambda span: span.margin)


class OnnxJudge(OnnxEncoder):
    """A small language model that says yes or no."""

    def __init__(
        self, model: Model, settings: Settings, progress: Progress, pool: ThreadPoolExecutor, threads: int
    ) -> None:
        super().__init__(model, settings, progress, pool, threads)
        self._ask = lru_cache(REMEMBERED)(lambda text, instruction: self.load().run_prompt(text, instruction))

    def ask(self, text: str, instruction: str) -> float:
        return self._ask(text, instruction)


def _embed(network: "Network", text: str) -> Vectors:
    total: Vectors = np.sum([network.run(window) * len(window.ids) for window in network.windows(text)], axis=0)
    return total / np.linalg.norm(total)


def _best_span(window: "Window", logits: Vectors) -> Span:
    if not window.offsets:
        return Span(0, 0, -20.0)
    starts, ends = logits[window.first : window.first + len(window.offsets)].T
    allowed = np.triu(np.tri(len(starts), k=LONGEST_ANSWER, dtype=bool))
    scores = np.where(allowed, starts[:, None] + ends[None, :], -np.inf)
    first, last = np.unravel_index(scores.argmax(), scores.shape)
    no_answer = logits[0].sum()  # the model points at its opening token when nothing fits
    # Summed over all spans, since an answer with no clear edges spreads its weight over many.
    some_answer = np.logaddexp.reduce(starts) + np.logaddexp.reduce(ends)
    return Span(window.offsets[first][0], window.offsets[last][1], float(some_answer - no_answer))


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(usable, 8)  # models this small gain nothing from more
