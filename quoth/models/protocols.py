"""What the rest of quoth asks of an encoder."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


class Embedder(Protocol):
    """Texts to unit vectors. Making one and reading `name` loads no model."""

    @property
    def name(self) -> str:
        """Its identity: vectors made under different names must never meet."""
        ...

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        """One row for each text."""
        ...

    def embed_query(self, text: str) -> Vectors:
        """One vector."""
        ...


class Reranker(Protocol):
    """Reads a query together with a text."""

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        """A logit for each text, from about -11 (unrelated) to 11 (answers it)."""
        ...


class Span(NamedTuple):
    """The likeliest answer in a text, by character offsets."""

    start: int
    end: int
    margin: float  # the log-odds that the text has an answer at all


class Reader(Protocol):
    """Points at the words that answer a question."""

    def read(self, question: str, texts: Sequence[str]) -> list[Span]:
        """The best span of each text."""
        ...


class Judge(Protocol):
    """Follows an instruction about a text, as far as saying yes or no."""

    def ask(self, text: str, instruction: str) -> float:
        """The log-odds of "yes". The instruction follows the text, and asks a yes-or-no question."""
        ...


class Readers(Protocol):
    """The models that read a candidate. There are none beyond English."""

    @property
    def reranker(self) -> Reranker: ...

    @property
    def reader(self) -> Reader | None: ...

    @property
    def judge(self) -> Judge | None:
        """Loads it. None if it is switched off, or cannot be had."""
        ...

    def warnings(self) -> list[dict[str, str]]:
        """What a user should know about a model that could not be had."""
        ...
