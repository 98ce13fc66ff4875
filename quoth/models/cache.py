"""Building each encoder once, and loading it from the cache ever after."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from quoth.errors import QuothError
from quoth.models.catalogue import Model
from quoth.models.download import WEIGHTS, fingerprint, hub_files, local_files
from quoth.models.network import Network
from quoth.progress import Progress
from quoth.settings import Settings

BUILD_FORMAT = 1
PROBES = (
    ("When does the museum open?", "The museum opens at nine on weekdays, and an hour later on Sundays."),
    ("How deep is the lake?", "Bread keeps longer in a linen bag than in the refrigerator."),
    ("Who repaired the bridge?", "After the flood of 1952, army engineers rebuilt the bridge in eleven days."),
)
LARGEST_PROBE_ERROR = 0.25  # relative; sound int8 stays well below, and saturated kernels go far above


def built_folder(model: Model, settings: Settings) -> Path:
    """Where the built model is, or will be."""
    return settings.cache_dir / f"encoders-{BUILD_FORMAT}" / fingerprint(model, settings.models_dir)


def load_network(model: Model, settings: Settings, progress: Progress, threads: int) -> Network:
    """The model from the cache. It is built first if it is missing or damaged."""
    folder = built_folder(model, settings)
    if network := _open(folder, model, threads):
        return network
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "build.lock"):
            if network := _open(folder, model, threads):  # another process built it while we waited
                return network
            files = local_files(model, settings.models_dir) if settings.models_dir else hub_files(model, progress)
            progress(f"Preparing {model.name}", 0, 1)
            _build(model, files, folder)
            progress(f"Preparing {model.name}", 1, 1)
    except OSError as error:
        raise QuothError(
            f"Cannot keep the models in {folder.parent}: {error.strerror}. Set QUOTH_CACHE_DIR to a writable folder."
        ) from None
    return Network(folder / "model.onnx", folder / "tokenizer.json", model.window, threads)


def _open(folder: Path, model: Model, threads: int) -> Network | None:
    try:
        return Network(folder / "model.onnx", folder / "tokenizer.json", model.window, threads)
    except Exception:  # neither library gives its errors a class of their own
        return None


def _build(model: Model, files: dict[str, Path], folder: Path) -> None:
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    try:
        config = json.loads(files["config.json"].read_text(encoding="utf-8-sig"))
        graph = _quickest_sound_graph(model, config, load_file(files[WEIGHTS]), files["tokenizer.json"])
    except (SafetensorError, ValueError, KeyError) as error:
        place = files[WEIGHTS].parent
        raise QuothError(f"The files in {place} are damaged ({error}). Remove them and fetch them again.") from None
    shutil.copyfile(files["tokenizer.json"], folder / "tokenizer.json")
    (folder / "model.partial").write_bytes(graph)
    (folder / "model.partial").replace(folder / "model.onnx")


def _quickest_sound_graph(model: Model, config: dict[str, Any], weights: dict[str, Any], tokenizer: Path) -> bytes:
    """8-bit kernels can overflow on x86 processors without VNNI; 7-bit weights cannot."""
    from quoth.models.onnx_graph import build_onnx

    def probe(graph: bytes) -> np.ndarray:
        network = Network(graph, tokenizer, model.window)
        return np.concatenate([network.run(network.pair_windows(*pair)[0]).ravel() for pair in PROBES])

    exact = build_onnx(config, weights, model.head, bits=32).SerializeToString()
    expected = probe(exact)
    for bits in (8, 7):
        graph: bytes = build_onnx(config, weights, model.head, bits).SerializeToString()
        if np.linalg.norm(probe(graph) - expected) <= LARGEST_PROBE_ERROR * np.linalg.norm(expected):
            return graph
    return bytes(exact)
