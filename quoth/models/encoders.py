"""The embedder, the reranker, the judge and the checker. Each loads its model when it is first used."""

import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, TypeVar

import numpy as np

from quoth.errors import QuothError
from quoth.forking import is_forked, refuse_if_forked
from quoth.models.catalogue import MODELS, Model
from quoth.models.checker_input import Excerpts, checker_text
from quoth.models.download import fingerprint
from quoth.models.judge_input import judge_text, tokens_by_sentence
from quoth.models.pointing import pointed_words
from quoth.models.protocols import Embedder, Support, Vectors, Verdict
from quoth.progress import Progress, silent
from quoth.records import notice
from quoth.settings import Settings

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings

    from quoth.models.network import Network

UNREAD = -20.0  # the log-odds of a sentence that has no tokens
REMEMBERED = 512  # pairs; the planner looks at the same evidence again after each tool call
MISSING = {
    "judge": "The judge model is not here, so answers rest on lighter signals.",
    "check": "The checker model is not here, so claims and written sentences are checked by their words alone.",
}
HOW_TO_GET_IT = "Go online and run `quoth doctor --fetch`, add it to models_dir, or set judge to false."

Loaded = TypeVar("Loaded", bound="OnnxEncoder")


class Encoders:
    """The models for the chosen language."""

    def __init__(self, settings: Settings, progress: Progress = silent, embeddings: "Embeddings | None" = None) -> None:
        self._settings = settings
        self.language = settings.language
        models = MODELS[settings.language]
        self.cores = cores = settings.cpu_threads or _cores()
        self._pool = ThreadPoolExecutor(cores, thread_name_prefix="quoth-encoder")
        # The small models get many texts at once, so each takes a core. The large ones get one, and take all.
        self.reranker = OnnxReranker(models.reranker, settings, progress, self._pool)
        self._judge = self._checker = None
        if settings.judge and models.judge and models.checker:
            self._judge = OnnxJudge(models.judge, settings, progress, self._pool, cores)
            self._checker = OnnxChecker(models.checker, settings, progress, self._pool, cores)
        self._missing: set[str] = set()
        self._closed = False
        self.embedder: Embedder
        if embeddings is not None or settings.embedder:
            from quoth.models.outside_embedder import OutsideEmbedder

            self.embedder = OutsideEmbedder(settings, embeddings)
        else:
            self.embedder = OnnxEmbedder(models.embedder, settings, progress, self._pool)

    @property
    def judge(self) -> "OnnxJudge | None":
        """The judge, loaded, if it is switched on and can be had."""
        return self._if_it_loads(self._judge)

    @property
    def checker(self) -> "OnnxChecker | None":
        """The checker, loaded, if it is switched on and can be had."""
        return self._if_it_loads(self._checker)

    def warnings(self, head: Literal["judge", "check"]) -> list[dict[str, str]]:
        """Say so if the judge, or the checker, was wanted and could not be had."""
        return [notice("no_judge", f"{MISSING[head]} {HOW_TO_GET_IT}")] if head in self._missing else []

    def all(self) -> list["OnnxEncoder"]:
        """Those that run here, as opposed to an embedder of the user's, in the order in which a turn needs them."""
        every = (self.embedder, self.reranker, self._judge, self._checker)
        return [each for each in every if isinstance(each, OnnxEncoder)]

    def load(self) -> None:
        """Load them all now, as far as they can be had, so that no question waits for them."""
        for each in self._for_every_turn():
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

    def _for_every_turn(self) -> list["OnnxEncoder"]:
        return [each for each in self.all() if each is not self._checker]

    def _if_it_loads(self, encoder: Loaded | None) -> Loaded | None:
        """If it cannot be had, quoth goes on without it and does not try again."""
        if encoder is None or encoder.model.head in self._missing:
            return None
        refuse_if_forked()
        try:
            encoder.load()
        except QuothError:
            self._missing.add(encoder.model.head)
            return None
        return encoder

    def _load_built(self) -> None:
        from quoth.models.cache import built_folder

        with suppress(QuothError):  # the turn that needs the model meets the fault again, and reports it
            for each in self._for_every_turn():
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


class OnnxJudge(OnnxEncoder):
    """A reader that was trained further, to say whether a passage answers and which of its sentences do."""

    def __init__(
        self, model: Model, settings: Settings, progress: Progress, pool: ThreadPoolExecutor, threads: int
    ) -> None:
        super().__init__(model, settings, progress, pool, threads)
        self._read = lru_cache(REMEMBERED)(self._read_afresh)

    def read(self, question: str, context: str, sentences: Sequence[str]) -> Verdict:
        return self._read(question, context, tuple(sentences))

    def _read_afresh(self, question: str, context: str, sentences: Sequence[str]) -> Verdict:
        """A long passage answers as well as its best window does, and the sentences of other windows count less."""
        network, (text, spans) = self.load(), judge_text(context, sentences)
        outputs = [(window, network.run(window)) for window in network.pair_windows(question, text)]
        answers, odds, short = max(float(output[0, 0]) for _, output in outputs), [UNREAD] * len(sentences), ""
        for window, output in outputs:
            behind, of_text = answers - float(output[0, 0]), output[window.first :]
            own = tokens_by_sentence(window.offsets, spans)
            here = [float(of_text[tokens, 1].mean()) - behind if tokens else UNREAD for tokens in own]
            if here and max(here) > max(odds):
                likeliest = own[here.index(max(here))]
                short = pointed_words(text, window.offsets, of_text[:, 2:], likeliest, float(output[0, 2:].sum()))
            odds = [*map(max, odds, here)]
        return Verdict(round(answers, 3), [round(each, 3) for each in odds], short)


class OnnxChecker(OnnxEncoder):
    """An inference model that was trained further, to rule on a claim and say which sentences decide it."""

    def read(self, claim: str, excerpts: Excerpts) -> Support:
        network, (text, spans) = self.load(), checker_text(excerpts)
        output = network.run(window := network.text_then_claim(text, claim))
        chances = np.exp(output[0, :3] - output[0, :3].max())
        supported, _, contradicted = (round(float(each), 4) for each in chances / chances.sum())
        tokens, marks = tokens_by_sentence(window.offsets, spans), output[window.first :, 3]
        return Support(
            supported, contradicted, [round(float(marks[own].mean()), 3) if own else UNREAD for own in tokens]
        )

    def is_name(self, word: str) -> bool:
        # The vocabulary is in order of frequency, and a word that it lacks is rare.
        lower, capitalised = (self.load().rank_of(each) for each in (word.lower(), word.capitalize()))
        return lower is None or (capitalised is not None and capitalised < lower)


def _embed(network: "Network", text: str) -> Vectors:
    total: Vectors = np.sum([network.run(window) * len(window.ids) for window in network.windows(text)], axis=0)
    return total / np.linalg.norm(total)


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(usable, 8)  # models this small gain nothing from more
