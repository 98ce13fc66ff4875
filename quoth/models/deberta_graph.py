"""From a DeBERTa v3 checkpoint to an ONNX graph. It is a BERT whose attention also weighs how far apart tokens are."""

from collections.abc import Mapping
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto

from quoth.models.bert_graph import BertGraph
from quoth.models.checker_input import distance_buckets
from quoth.models.onnx_builder import FUSED


def build_deberta(
    config: Mapping[str, Any], weights: Mapping[str, NDArray[Any]], window: int, bits: int, values: BinaryIO
) -> ModelProto:
    """Each token gets four numbers. The first token's first three are the verdicts; the fourth marks evidence."""
    graph = _Deberta(config, weights, bits, values)
    graph.place(window)
    hidden = graph.normalise(graph.look_up_words(weights["embeddings.word_embeddings.weight"]), "embeddings.LayerNorm")
    for number in range(config["num_hidden_layers"]):
        name = f"encoder.layer.{number}"
        hidden = graph.after_attention(hidden, graph.attend(hidden, f"{name}.attention.self"), name)
    pooled = graph.op("Gelu", graph.exact_dense(hidden, "pooler.dense"), domain=FUSED)
    output = graph.op("Concat", graph.exact_dense(pooled, "classifier"), graph.exact_dense(hidden, "evidence"), axis=2)
    return graph.finish(("ids", "types"), output)


class _Deberta(BertGraph):
    def place(self, window: int) -> None:
        """Work out, once for all layers, which rows of the distance table this many tokens need."""
        self.heads = self.config["num_attention_heads"]
        table, length = self.weights["encoder.rel_embeddings.weight"], self.op("Shape", "ids", start=1)
        normal = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + self.epsilon)
        self.distances = normal * self.weights["encoder.LayerNorm.weight"] + self.weights["encoder.LayerNorm.bias"]
        square = self.op("Concat", length, length, axis=0)
        buckets = self.op("Slice", self.constant(distance_buckets(self.config, window)), self.ints(0, 0), square)
        self.first = self.op("Reshape", self.op("ReduceMin", buckets), self.ints(1))
        self.end = self.op("Add", self.op("Reshape", self.op("ReduceMax", buckets), self.ints(1)), self.ints(1))
        self.places = self.op("Expand", self.op("Sub", buckets, self.first), self.ints(self.heads, 1, 1))
        self.places_back = self.op("Transpose", self.places, perm=[0, 2, 1])

    def attend(self, hidden: str, name: str) -> str:
        query, key, value = (self.dense(hidden, f"{name}.{part}_proj") for part in ("query", "key", "value"))
        scale = (3 * self.config["hidden_size"] / self.heads) ** -0.5
        to_distance = self.by_distance(query, f"{name}.key_proj", self.places, scale)
        from_distance = self.by_distance(key, f"{name}.query_proj", self.places_back, scale)
        bias = self.op("Add", to_distance, self.op("Transpose", from_distance, perm=[0, 2, 1]))
        inputs = (query, key, value, "", "", self.op("Unsqueeze", bias, self.ints(0)))
        return self.op("MultiHeadAttention", *inputs, domain=FUSED, num_heads=self.heads, scale=scale)

    def by_distance(self, tokens: str, projection: str, places: str, scale: float) -> str:
        """For each head and each two tokens, what the first makes of the distance to the second."""
        projected = self.distances @ self.weights[f"{projection}.weight"].T + self.weights[f"{projection}.bias"]
        table = (projected * scale).reshape(len(projected), self.heads, -1).transpose(1, 2, 0).astype(np.float32)
        used = self.op("Slice", self.constant(table), self.first, self.end, self.ints(2))
        split = self.op("Reshape", tokens, self.ints(-1, self.heads, table.shape[1]))
        scores = self.op("MatMul", self.op("Transpose", split, perm=[1, 0, 2]), used)
        return self.op("GatherElements", scores, places, axis=2)
