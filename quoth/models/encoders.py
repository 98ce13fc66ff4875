"""Which models run on this machine: those for English or those for other languages, as far as they can be had."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING, Literal, TypeVar

from quoth.errors import QuothError
from quoth.forking import is_forked, refuse_if_forked
from quoth.models.catalogue import CHECKER, MODELS
from quoth.models.onnx_encoders import OnnxChecker, OnnxEmbedder, OnnxEncoder, OnnxJudge, OnnxReranker
from quoth.models.protocols import Embedder, ModelChoice
from quoth.progress import Progress, silent
from quoth.records import notice
from quoth.settings import Settings

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings

MISSING = {
    "judge": "The judge model is not here, so answers rest on lighter signals.",
    "check": "The checker model is not here, so claims and written sentences are checked by their words alone.",
}
HOW_TO_GET_IT = "Go online and run `quoth doctor --fetch`, add it to models_dir, or set judge to false."

Loaded = TypeVar("Loaded", bound=OnnxEncoder)


class Encoders:
    """The models for the chosen language. With "auto" they are the English ones, until `choose_for` says otherwise."""

    def __init__(self, settings: Settings, progress: Progress = silent, embeddings: "Embeddings | None" = None) -> None:
        self._settings = settings
        self._progress = progress
        self.language = "english" if settings.language == "auto" else settings.language
        self._choice = None if settings.language == "auto" else ModelChoice(self.language)
        self._choosing = threading.Lock()
        models = MODELS[self.language]
        self.cores = cores = settings.cpu_threads or _cores()
        self._pool = ThreadPoolExecutor(cores, thread_name_prefix="quoth-encoder")
        # The small models get many texts at once, so each takes a core. The large ones get one, and take all.
        self.reranker = OnnxReranker(models.reranker, settings, progress, self._pool)
        self._judge = self._checker = None
        if settings.judge:
            self._judge = OnnxJudge(models.judge, settings, progress, self._pool, cores)
            self._checker = OnnxChecker(CHECKER, settings, progress, self._pool, cores)
        self._missing: set[str] = set()
        self._closed = False
        self.embedder: Embedder
        if embeddings is not None or settings.embedder:
            from quoth.models.outside_embedder import OutsideEmbedder

            self.embedder = OutsideEmbedder(settings, embeddings)
        else:
            self.embedder = OnnxEmbedder(models.embedder, settings, progress, self._pool)

    def choose_for(self, mostly_foreign: bool) -> ModelChoice:
        """Take the models that suit some documents. The first choice stands, since vectors depend on it."""
        with self._choosing:
            if self._choice is None:
                obstacle = self._why_not_multilingual() if mostly_foreign else ""
                if mostly_foreign and not obstacle:
                    self.change_to("multilingual")
                self._choice = ModelChoice(self.language, obstacle)
            return self._choice

    def change_to(self, language: Literal["english", "multilingual"]) -> None:
        """Take that language's models. This is done before any is used."""
        self.language, models = language, MODELS[language]
        self.reranker.change_to(models.reranker)
        if isinstance(self.embedder, OnnxEmbedder):
            self.embedder.change_to(models.embedder)
        if self._judge:
            self._judge.change_to(models.judge)

    @property
    def judge(self) -> OnnxJudge | None:
        """The judge, loaded, if it is switched on and can be had."""
        return self._if_it_loads(self._judge)

    @property
    def checker(self) -> OnnxChecker | None:
        """The checker, loaded, if it is switched on, reads the language and can be had."""
        return self._if_it_loads(self._checker) if self.language == "english" else None

    def warnings(self, head: Literal["judge", "check"]) -> list[dict[str, str]]:
        """Say so if the judge, or the checker, was wanted and could not be had."""
        return [notice("no_judge", f"{MISSING[head]} {HOW_TO_GET_IT}")] if head in self._missing else []

    def all(self) -> list[OnnxEncoder]:
        """Those that run here, as opposed to an embedder of the user's, in the order in which a turn needs them."""
        every = (self.embedder, self.reranker, self._judge, self._checker if self.language == "english" else None)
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

    def _why_not_multilingual(self) -> str:
        """Fetch those models, unless they are built already. Offline, the English ones are better than none."""
        from quoth.models.cache import built_folder, load_network

        models = MODELS["multilingual"]
        needed = [models.embedder, models.reranker] if isinstance(self.embedder, OnnxEmbedder) else [models.reranker]
        try:
            for model in needed:
                if not built_folder(model, self._settings).exists():
                    load_network(model, self._settings, self._progress, threads=1)
        except QuothError as error:
            return str(error)
        return ""

    def _for_every_turn(self) -> list[OnnxEncoder]:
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


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(usable, 8)  # models this small gain nothing from more
