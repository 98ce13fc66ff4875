"""The embedder, the reranker, the judge and the checker. Each loads its model when it is first used."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from quoth.forking import refuse_if_forked
from quoth.models.catalogue import Model
from quoth.models.checker_input import Excerpts, checker_text
from quoth.models.download import fingerprint
from quoth.models.judge_input import judge_text, tokens_by_sentence
from quoth.models.pointing import pointed_words
from quoth.models.protocols import Support, Vectors, Verdict
from quoth.progress import Progress
from quoth.settings import Settings

if TYPE_CHECKING:
    from quoth.models.network import Network

UNREAD = -20.0  # the log-odds of a sentence that has no tokens
REMEMBERED = 512  # pairs; the planner looks at the same evidence again after each tool call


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

    def change_to(self, model: Model) -> None:
        """Take another model for the same job. This is done before the first use."""
        with self._loading:
            self.model, self._network = model, None

    def unload(self) -> None:
        """Give its memory back."""
        with self._loading:
            self._network = None


class OnnxEmbedder(OnnxEncoder):
    """Mean-pooled sentence vectors."""

    def __init__(self, model: Model, settings: Settings, progress: Progress, pool: ThreadPoolExecutor) -> None:
        super().__init__(model, settings, progress, pool)
        self._name_of = cache(fingerprint)  # which may have to read the weights

    @property
    def name(self) -> str:
        return self._name_of(self.model, self._settings.models_dir)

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
