"""What the rest of quoth asks of an encoder."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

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


class Verdict(NamedTuple):
    """What the judge makes of a passage, in log-odds."""

    answers: float  # that the passage answers the question
    sentences: list[float]  # that each sentence is part of the answer, if the passage has one


class Judge(Protocol):
    """Reads a question together with a passage."""

    def read(self, question: str, context: str, sentences: Sequence[str]) -> Verdict:
        """`context` is what the sentences stand under: a title, headings and a lead-in."""
        ...


class Checker(Protocol):
    """Follows an instruction about a text, as far as saying yes or no."""

    def ask(self, text: str, instruction: str) -> float:
        """The log-odds of "yes". The instruction follows the text, and asks a yes-or-no question."""
        ...


class Readers(Protocol):
    """The models that read a text. Beyond English there is only the reranker."""

    @property
    def language(self) -> str:
        """The setting that chose them."""
        ...

    @property
    def reranker(self) -> Reranker: ...

    @property
    def judge(self) -> Judge | None:
        """Loads it. None if it is switched off, or cannot be had."""
        ...

    @property
    def checker(self) -> Checker | None:
        """The same, for the model that checks a chat model's sentences."""
        ...

    def warnings(self, head: Literal["judge", "check"]) -> list[dict[str, str]]:
        """What a user should know if the judge, or the checker, was wanted and could not be had."""
        ...
