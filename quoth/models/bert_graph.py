"""From a BERT or RoBERTa checkpoint to an ONNX graph of ONNX Runtime's fused operators.

The graph takes one sequence at a time. That wastes nothing on padding and needs no mask, and since
activations are quantised per run, a text's score never depends on what it was batched with.
"""

from collections.abc import Mapping
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto

from quoth.models.catalogue import Head
from quoth.models.onnx_builder import FUSED, GraphBuilder


def build_bert(
    config: Mapping[str, Any], weights: Mapping[str, NDArray[Any]], head: Head, bits: int, values: BinaryIO
) -> ModelProto:
    """The model with its head."""
    graph = BertGraph(config, weights, bits, values)
    hidden = graph.embeddings()
    last = config["num_hidden_layers"] - 1
    for number in range(last + 1):
        # The reranker's head reads the first token alone, so its last layer can skip all the others.
        hidden = graph.layer(hidden, f"encoder.layer.{number}", first_token_only=head == "rerank" and number == last)
    output = {"embed": graph.mean, "rerank": graph.relevance, "judge": graph.verdict}[head](hidden)
    return graph.finish(("ids", "types"), output)


class BertGraph(GraphBuilder):
    """The parts of a BERT. `weights` are named without the model's prefix."""

    def __init__(
        self, config: Mapping[str, Any], weights: Mapping[str, NDArray[Any]], bits: int, values: BinaryIO
    ) -> None:
        super().__init__(bits, values)
        self.config = config
        self.weights = weights
        self.epsilon = config["layer_norm_eps"]

    def embeddings(self) -> str:
        positions = self.weights["embeddings.position_embeddings.weight"]
        types = self.weights["embeddings.token_type_embeddings.weight"]
        if "roberta" in self.config["model_type"]:
            # RoBERTa counts positions from 2, and has one token type for both texts.
            positions, types = positions[2:], np.repeat(types, 2, axis=0)
        words = self.look_up_words(self.weights["embeddings.word_embeddings.weight"])
        placed = self.op("Slice", self.constant(positions), self.ints(0), self.op("Shape", "ids", start=1))
        typed = self.op("Add", self.op("Gather", self.constant(types), "types"), placed)
        return self.add_and_normalise(words, typed, "embeddings.LayerNorm")

    def layer(self, hidden: str, name: str, first_token_only: bool) -> str:
        query, key, value = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        if first_token_only:
            keys, values = self.dense(hidden, key), self.dense(hidden, value)
            hidden = self.op("Slice", hidden, self.ints(0), self.ints(1), self.ints(1))
            projected = [self.dense(hidden, query), keys, values]
        else:
            projected = [self.dense(hidden, part) for part in (query, key, value)]
        attended = self.op("MultiHeadAttention", *projected, domain=FUSED, num_heads=self.config["num_attention_heads"])
        return self.after_attention(hidden, attended, name)

    def after_attention(self, hidden: str, attended: str, name: str) -> str:
        mixed = self.dense(attended, f"{name}.attention.output.dense")
        hidden = self.add_and_normalise(mixed, hidden, f"{name}.attention.output.LayerNorm")
        widened = self.op("Gelu", self.dense(hidden, f"{name}.intermediate.dense"), domain=FUSED)
        return self.add_and_normalise(self.dense(widened, f"{name}.output.dense"), hidden, f"{name}.output.LayerNorm")

    def mean(self, hidden: str) -> str:
        return self.op("ReduceMean", hidden, axes=[1], keepdims=0)

    def relevance(self, hidden: str) -> str:
        is_bert = "classifier.weight" in self.weights
        pooler, classifier = ("pooler.dense", "classifier") if is_bert else ("classifier.dense", "classifier.out_proj")
        return self.exact_dense(self.op("Tanh", self.exact_dense(hidden, pooler)), classifier)

    def verdict(self, hidden: str) -> str:
        return self.op("Concat", self.exact_dense(hidden, "verdict"), self.exact_dense(hidden, "qa_outputs"), axis=-1)

    def dense(self, hidden: str, name: str) -> str:
        return self.product(hidden, self.weights[f"{name}.weight"].T, self.weights[f"{name}.bias"])

    def exact_dense(self, hidden: str, name: str) -> str:
        return self.exact_product(hidden, self.weights[f"{name}.weight"].T, self.weights[f"{name}.bias"])

    def add_and_normalise(self, hidden: str, skip: str, name: str) -> str:
        # Two operators on purpose: the fused SkipLayerNormalization is several times slower on a CPU.
        return self.normalise(self.op("Add", hidden, skip), name)

    def normalise(self, hidden: str, name: str) -> str:
        gain, bias = (self.constant(self.weights[f"{name}.{part}"]) for part in ("weight", "bias"))
        return self.op("LayerNormalization", hidden, gain, bias, epsilon=self.epsilon)
