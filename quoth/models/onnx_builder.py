"""Putting an ONNX graph together, one operator at a time."""

from collections.abc import Callable
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, external_data_helper, helper, numpy_helper

Weights = Callable[[str], NDArray[Any]]  # a tensor by name, read when it is asked for
FUSED = "com.microsoft"
VALUES = "model.values"
_PAGE = 65_536  # what a mapped file is aligned to, on Windows too


class GraphBuilder:
    """Each method adds to the graph and returns the name of its result.

    `bits` is 8 or 7 for quantised weights, or 32 for the original ones. Large constants are written to `values`,
    the file beside the graph: ONNX Runtime maps it into memory, so it loads sooner and is never held twice.
    """

    def __init__(self, bits: int, values: BinaryIO) -> None:
        self.bits = bits
        self._values = values
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"{kind}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def constant(self, value: NDArray[Any]) -> str:
        name = f"constant_{len(self._constants)}"
        tensor = numpy_helper.from_array(np.ascontiguousarray(value), name)
        if value.nbytes >= _PAGE:
            self._values.write(bytes(-self._values.tell() % _PAGE))
            external_data_helper.set_external_data(tensor, VALUES, self._values.tell(), value.nbytes)
            self._values.write(tensor.raw_data)
            tensor.ClearField("raw_data")
        self._constants.append(TensorProto.FromString(tensor.SerializeToString()))  # a copy, which frees the bytes
        return name

    def ints(self, *values: int) -> str:
        return self.constant(np.array(values, dtype=np.int64))

    def look_up_words(self, table: NDArray[Any]) -> str:
        # The word table is much of a model's size, and loses nothing that matters at half precision.
        return self.op("Cast", self.op("Gather", self.constant(table.astype(np.float16)), "ids"), to=TensorProto.FLOAT)

    def exact_product(self, hidden: str, matrix: NDArray[Any], bias: NDArray[Any] | None = None) -> str:
        product = self.op("MatMul", hidden, self.constant(matrix))
        return product if bias is None else self.op("Add", product, self.constant(bias))

    def product(self, hidden: str, matrix: NDArray[Any], bias: NDArray[Any] | None = None) -> str:
        if self.bits == 32:
            return self.exact_product(hidden, matrix, bias)
        scale = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / (2 ** (self.bits - 1) - 1)  # one for each channel
        inputs = [hidden, self.constant(np.rint(matrix / scale).astype(np.int8)), self.constant(scale)]
        return self.op(
            "DynamicQuantizeMatMul", *inputs, *([] if bias is None else ["", self.constant(bias)]), domain=FUSED
        )

    def finish(self, inputs: tuple[str, ...], output: str) -> ModelProto:
        """The model. Each input is one row of whole numbers, a token each."""
        given = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"]) for name in inputs]
        result = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        return helper.make_model(
            helper.make_graph(self._nodes, "quoth", given, result, self._constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
            ir_version=9,
        )
