"""What the rest of quoth asks of an encoder."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from quoth.models.checker_input import Excerpts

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


class ModelChoice(NamedTuple):
    """Which models read a corpus."""

    language: str  # "english" or "multilingual"
    obstacle: str = ""  # why the multilingual ones could not be had, if they were wanted


ChooseModels = Callable[[bool], ModelChoice]  # it is told whether the corpus is mostly not in English


class Reranker(Protocol):
    """Reads a query together with a text."""

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        """A logit for each text, from about -11 (unrelated) to 11 (answers it)."""
        ...


class Verdict(NamedTuple):
    """What the judge makes of a passage, in log-odds."""

    answers: float  # that the passage answers the question
    sentences: list[float]  # that each sentence is part of the answer, if the passage has one
    short: str = ""  # the few words of the likeliest sentence that answer, if a few do


class Judge(Protocol):
    """Reads a question together with a passage."""

    def read(self, question: str, context: str, sentences: Sequence[str]) -> Verdict:
        """`context` is what the sentences stand under: a title, headings and a lead-in."""
        ...


class Support(NamedTuple):
    """What the checker makes of a claim. What is left of the two chances is that it is not found."""

    supported: float
    contradicted: float
    sentences: list[float]  # for each, the log-odds that the verdict rests on it


class Checker(Protocol):
    """Reads a claim together with its evidence."""

    def read(self, claim: str, excerpts: Excerpts) -> Support:
        """A yes-or-no question is read as the claim that its answer is yes."""
        ...

    def is_name(self, word: str) -> bool:
        """Whether a capitalised word is seldom written in lower case, as "Osei" is and "Tenant" is not."""
        ...


class Readers(Protocol):
    """The models that read a text. Beyond English there is no checker."""

    @property
    def language(self) -> str:
        """Whether they are the "english" or the "multilingual" ones."""
        ...

    @property
    def reranker(self) -> Reranker: ...

    @property
    def judge(self) -> Judge | None:
        """Loads it. None if it is switched off, or cannot be had."""
        ...

    @property
    def checker(self) -> Checker | None:
        """The same, for the model that checks claims."""
        ...

    def warnings(self, head: Literal["judge", "check"]) -> list[dict[str, str]]:
        """What a user should know if the judge, or the checker, was wanted and could not be had."""
        ...
