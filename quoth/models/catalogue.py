"""Which pretrained models are used, and for what."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

Head = Literal["embed", "rerank", "judge", "check"]


@dataclass(frozen=True)
class Model:
    """A model on the Hugging Face hub."""

    name: str
    revision: str  # pinned, so that every machine has the same weights
    head: Head
    window: int  # tokens in one run; a longer text is read in several windows
    adapter: Path | None = None  # what training added to the downloaded weights

    @property
    def slug(self) -> str:
        """The name as a folder name."""
        return self.name.replace("/", "--")


@dataclass(frozen=True)
class ModelSet:
    """The encoders for English, or for all languages."""

    embedder: Model
    reranker: Model
    judge: Model


JUDGE = Model(
    "deepset/tinyroberta-squad2",
    "12b287c9df677e28b07f0a023850dba68c997dbf",
    "judge",
    window=384,
    adapter=Path(__file__).with_name("judge.safetensors"),
)
# It reads only English, and is fetched only for a check or a written answer.
CHECKER = Model(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    "check",
    window=384,
    adapter=Path(__file__).with_name("checker.safetensors"),
)
MULTILINGUAL_RERANKER = Model(
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", "1427fd652930e4ba29e8149678df786c240d8825", "rerank", window=384
)
# The reranker's own weights with an adapter, so it needs no download of its own.
MULTILINGUAL_JUDGE = replace(
    MULTILINGUAL_RERANKER, head="judge", adapter=Path(__file__).with_name("multilingual_judge.safetensors")
)
MODELS = {
    "english": ModelSet(
        embedder=Model(
            "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", "embed", window=256
        ),
        reranker=Model(
            "cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a", "rerank", window=384
        ),
        judge=JUDGE,
    ),
    "multilingual": ModelSet(
        embedder=Model(
            "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
            "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
            "embed",
            window=128,
        ),
        reranker=MULTILINGUAL_RERANKER,
        judge=MULTILINGUAL_JUDGE,
    ),
}
