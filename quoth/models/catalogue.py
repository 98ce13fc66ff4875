"""Which pretrained models are used, and for what."""

from dataclasses import dataclass
from typing import Literal

Head = Literal["embed", "rerank", "read"]


@dataclass(frozen=True)
class Model:
    """A BERT-shaped model on the Hugging Face hub."""

    name: str
    head: Head
    window: int  # tokens in one run; a longer text is read in several windows

    @property
    def slug(self) -> str:
        """The name as a folder name."""
        return self.name.replace("/", "--")


@dataclass(frozen=True)
class ModelSet:
    """The encoders for one value of the `language` setting."""

    embedder: Model
    reranker: Model
    reader: Model | None


MODELS = {
    "english": ModelSet(
        embedder=Model("sentence-transformers/all-MiniLM-L6-v2", "embed", window=256),
        reranker=Model("cross-encoder/ms-marco-MiniLM-L6-v2", "rerank", window=384),
        reader=Model("deepset/tinyroberta-squad2", "read", window=384),
    ),
    "multilingual": ModelSet(
        embedder=Model("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "embed", window=128),
        reranker=Model("cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", "rerank", window=384),
        reader=None,
    ),
}
