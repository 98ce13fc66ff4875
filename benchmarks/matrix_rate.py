"""How near the models come to the rate at which this processor can multiply int8 matrices."""

import json
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from benchmarks.hardware import cores
from benchmarks.processes import serve, spread
from quoth.models.download import hub_files, local_files
from quoth.models.encoders import Encoders
from quoth.models.network import Window
from quoth.models.onnx_encoders import OnnxEncoder
from quoth.progress import silent
from quoth.settings import Settings, load_settings

SIDE = 2048
TRIES = 20
RERANKED, JUDGED = 100, 24


def rates(texts: list[str], question: str) -> dict[str, Any]:
    """Operations a second: of one large product, and of each model from text to result."""
    settings = load_settings()
    with closing(Encoders(settings)) as encoders:
        embedder, reranker, judge = encoders.all()[0], encoders.reranker, encoders.judge
        ranked, judged = spread(texts, RERANKED), list(dict.fromkeys(spread(texts, JUDGED)))
        assert judge is not None
        work: dict[str, tuple[OnnxEncoder, Callable[..., Any], list[Window]]] = {
            "embedder": (
                embedder,
                lambda: encoders.embedder.embed_passages(texts),
                [window for text in texts for window in embedder.load().windows(text)],
            ),
            "reranker": (
                reranker,
                lambda: reranker.score(question, ranked),
                _pairs(reranker, question, ranked),
            ),
            "judge": (
                judge,
                lambda: [judge.read(question, "", [text]) for text in judged],
                _pairs(judge, question, judged),
            ),
        }
        encoders.embedder.embed_query(question)  # a model's first run is slower
        reranker.score(question, [question])
        judge.read(question, "", [question])
        measured = {}
        for role, (encoder, run, windows) in work.items():
            seconds, tokens = _seconds(run), sum(len(window.ids) for window in windows)
            operations = 2 * tokens * _weights(encoder, settings)  # a multiplication and an addition
            measured[role] = {"tokens": tokens / seconds, "operations": operations / seconds}
    return {"peak": _peak(settings.cpu_threads or cores()), "encoders": measured}


def _pairs(encoder: OnnxEncoder, question: str, texts: Sequence[str]) -> list[Window]:
    return [window for text in texts for window in encoder.load().pair_windows(question, text)]


def _weights(encoder: OnnxEncoder, settings: Settings) -> int:
    """The int8 weights that are used for each token. Attention is in floating point."""
    files = local_files(encoder.model, settings.models_dir) if settings.models_dir else hub_files(encoder.model, silent)
    config = json.loads(files["config.json"].read_text(encoding="utf-8-sig"))
    width, layers = config["hidden_size"], config["num_hidden_layers"]
    layer = 4 * width**2 + 2 * width * config["intermediate_size"]
    last = 2 * width**2 if encoder.model.head == "rerank" else layer  # which needs only the keys and the values
    return (layers - 1) * layer + last


def _peak(threads: int) -> float:
    random = np.random.default_rng(0)
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["left", "right"], ["product"])],
        "peak",
        [helper.make_tensor_value_info("left", TensorProto.UINT8, [SIDE, SIDE])],
        [helper.make_tensor_value_info("product", TensorProto.INT32, [SIDE, SIDE])],
        [numpy_helper.from_array(random.integers(-64, 64, (SIDE, SIDE), dtype=np.int8), "right")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])
    feed = {"left": random.integers(0, 256, (SIDE, SIDE), dtype=np.uint8)}
    return 2 * SIDE**3 / min(_seconds(lambda: session.run(None, feed)) for _ in range(TRIES))


def _seconds(work: Callable[[], Any]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


if __name__ == "__main__":
    serve(rates)
