"""An embedder of the user's choosing: an Ollama model, or any LangChain `Embeddings`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

import numpy as np
from langchain_core.embeddings import Embeddings

from quoth.errors import QuothError, UnavailableError
from quoth.models.protocols import Vectors
from quoth.settings import Settings

BATCH = 32
LONGEST_PIECE = 1_000  # characters; Ollama cuts an over-long input without a word


class OutsideEmbedder:
    """Gives LangChain's `Embeddings` an identity, batches, unit length and clear errors."""

    def __init__(self, settings: Settings, embeddings: Embeddings | None) -> None:
        self._settings = settings
        self._given = embeddings

    @property
    def name(self) -> str:
        if self._given is None:
            return f"ollama:{self._settings.embedder}"
        traits = (getattr(self._given, name, None) for name in ("model", "model_name", "size", "dimensions"))
        kind = type(self._given)
        return ":".join([f"{kind.__module__}.{kind.__name__}", *(str(t) for t in traits if isinstance(t, str | int))])

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        starts = [range(0, max(len(text), 1), LONGEST_PIECE) for text in texts]
        pieces = [text[at : at + LONGEST_PIECE] for text, cuts in zip(texts, starts, strict=True) for at in cuts]
        with self._explained():
            batches = [self._embeddings.embed_documents(pieces[at : at + BATCH]) for at in range(0, len(pieces), BATCH)]
        weighted = np.concatenate(batches) * np.array([[len(piece) + 1] for piece in pieces])
        return _unit(np.add.reduceat(weighted, np.cumsum([0, *map(len, starts)])[:-1]))

    def embed_query(self, text: str) -> Vectors:
        with self._explained():
            return _unit(np.array(self._embeddings.embed_query(text)))

    @cached_property
    def _embeddings(self) -> Embeddings:
        if self._given is not None:
            return self._given
        from langchain_ollama import OllamaEmbeddings

        from quoth.models.served import connection

        url = self._settings.ollama_url
        client = {"timeout": self._settings.model_timeout, **connection(url)}
        return OllamaEmbeddings(model=self._settings.embedder or "", base_url=url, client_kwargs=client)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        if self._given is not None:
            yield  # the user's own object raises the user's own errors
            return
        import httpx
        from ollama import ResponseError

        model, url = self._settings.embedder, self._settings.ollama_url
        try:
            yield
        except ResponseError as error:
            raise QuothError(f"Ollama cannot embed with {model}: {error.error}. Run: ollama pull {model}") from None
        except (ConnectionError, httpx.HTTPError, ValueError):
            raise UnavailableError(f"Ollama does not answer at {url}. Start it with: ollama serve") from None


def _unit(vectors: np.ndarray) -> Vectors:
    unit: Vectors = (vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)).astype(np.float32)
    return unit
