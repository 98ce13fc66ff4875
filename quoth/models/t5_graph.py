"""From a T5 checkpoint to an ONNX graph that gives the log-odds of "yes" as the reply's first word.

That takes the encoder and a single step of the decoder, so nothing is ever generated.
"""

from collections.abc import Mapping, Sequence
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto

from quoth.models.onnx_builder import FUSED, GraphBuilder, Weights


def build_t5(
    config: Mapping[str, Any], weights: Weights, yes_and_no: Sequence[int], longest: int, values: BinaryIO
) -> ModelProto:
    """The model, for prompts of at most `longest` tokens. `yes_and_no` are the ids of those two words."""
    graph = _T5(config, weights, values)
    yes, no = weights("lm_head.weight")[list(yes_and_no)]
    return graph.finish(("ids",), graph.exact_product(graph.first_step(graph.encoder(longest)), (yes - no)[:, None]))


class _T5(GraphBuilder):
    def __init__(self, config: Mapping[str, Any], weights: Weights, values: BinaryIO) -> None:
        super().__init__(7, values)  # 8 bits overflow on processors without VNNI, and the replies turn to noise
        self.config = config
        self.weights = weights

    def encoder(self, longest: int) -> str:
        hidden, bias = self.look_up_words(self.weights("shared.weight")), self.position_bias(longest)
        for number in range(self.config["num_layers"]):
            name = f"encoder.block.{number}.layer"
            normal = self.normalise(hidden, f"{name}.0.layer_norm")
            projected = [self.dense(normal, f"{name}.0.SelfAttention.{part}") for part in "qkv"]
            heads = self.config["num_heads"]
            attended = self.op("MultiHeadAttention", *projected, "", "", bias, domain=FUSED, num_heads=heads, scale=1.0)
            hidden = self.op("Add", hidden, self.dense(attended, f"{name}.0.SelfAttention.o"))
            hidden = self.feed_forward(hidden, f"{name}.1")
        return self.normalise(hidden, "encoder.final_layer_norm")

    def position_bias(self, longest: int) -> str:
        """What each head adds for the distance between two tokens: [1, heads, tokens, tokens]."""
        table = self.weights("encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight")
        by_distance = table[self.buckets(np.arange(-longest, longest + 1))].T[None]
        places = self.op("Slice", self.constant(np.arange(longest)), self.ints(0), self.op("Shape", "ids", start=1))
        distances = self.op("Sub", places, self.op("Unsqueeze", places, self.ints(1)))
        return self.op("Gather", self.constant(by_distance), self.op("Add", distances, self.ints(longest)), axis=2)

    def buckets(self, distances: NDArray[Any]) -> NDArray[Any]:
        """Near tokens have a bucket each, and far ones share ever wider buckets. Each direction has half of them."""
        half = self.config["relative_attention_num_buckets"] // 2
        near, size = half // 2, np.abs(distances)
        share = np.log(np.maximum(size, near) / near) / np.log(self.config["relative_attention_max_distance"] / near)
        far = np.minimum(near + (share * near + 1e-6).astype(int), half - 1)
        return np.asarray(np.where(size < near, size, far) + half * (distances > 0))

    def first_step(self, encoded: str) -> str:
        hidden = self.constant(self.weights("shared.weight")[None, [self.config["decoder_start_token_id"]]])
        across = self.op("Transpose", encoded, perm=[0, 2, 1])
        for number in range(self.config["num_decoder_layers"]):
            name = f"decoder.block.{number}.layer"
            # A lone token attends only to itself, which leaves two matrices in a row.
            value, output = (self.matrix(f"{name}.0.SelfAttention.{part}") for part in "vo")
            hidden = self.op(
                "Add", hidden, self.product(self.normalise(hidden, f"{name}.0.layer_norm"), value @ output)
            )
            normal = self.normalise(hidden, f"{name}.1.layer_norm")
            hidden = self.op("Add", hidden, self.attend(normal, encoded, across, f"{name}.1.EncDecAttention"))
            hidden = self.feed_forward(hidden, f"{name}.2")
        return self.normalise(hidden, "decoder.final_layer_norm")

    def attend(self, token: str, encoded: str, across: str, name: str) -> str:
        """One token's look at the text. The key and value matrices are applied on its side, once, not to every word."""
        heads, size = self.config["num_heads"], self.config["d_kv"]
        keys, values = (self.weights(f"{name}.{part}.weight").reshape(heads, size, -1) for part in "kv")
        query = self.shaped(self.dense(token, f"{name}.q"), heads, 1, size)
        query = self.shaped(self.exact_product(query, keys), 1, heads, -1)
        mixed = self.op("MatMul", self.op("Softmax", self.op("MatMul", query, across), axis=-1), encoded)
        attended = self.exact_product(self.shaped(mixed, heads, 1, -1), values.transpose(0, 2, 1))
        return self.dense(self.shaped(attended, 1, 1, -1), f"{name}.o")

    def feed_forward(self, hidden: str, name: str) -> str:
        normal = self.normalise(hidden, f"{name}.layer_norm")
        gate, value = (self.dense(normal, f"{name}.DenseReluDense.wi_{part}") for part in "01")
        wide = self.op("Mul", self.op("FastGelu", gate, domain=FUSED), value)
        # A few tokens have huge values here, which one scale for all tokens cannot hold. So each gets its own.
        scale = self.op(
            "Add", self.op("ReduceMax", self.op("Abs", wide), axes=[-1]), self.constant(np.array([1e-6], np.float32))
        )
        narrow = self.dense(self.op("Div", wide, scale), f"{name}.DenseReluDense.wo")
        return self.op("Add", hidden, self.op("Mul", narrow, scale))

    def dense(self, hidden: str, name: str) -> str:
        return self.product(hidden, self.matrix(name))

    def matrix(self, name: str) -> NDArray[Any]:
        return self.weights(f"{name}.weight").T

    def normalise(self, hidden: str, name: str) -> str:
        gain = self.constant(self.weights(f"{name}.weight"))
        return self.op("SimplifiedLayerNormalization", hidden, gain, epsilon=self.config["layer_norm_epsilon"], axis=-1)

    def shaped(self, value: str, *shape: int) -> str:
        return self.op("Reshape", value, self.ints(*shape))
