"""Building each encoder once, and loading it from the cache ever after."""

import hashlib
import json
import re
import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from quoth.errors import QuothError
from quoth.locks import file_lock
from quoth.models.catalogue import Model
from quoth.models.download import WEIGHTS, fingerprint, hub_files, local_files
from quoth.models.network import Network
from quoth.progress import Progress
from quoth.settings import Settings

if TYPE_CHECKING:
    from onnx import ModelProto

BUILD_FORMAT = 2
PROBES = (
    ("When does the museum open?", "The museum opens at nine on weekdays, and an hour later on Sundays."),
    ("How deep is the lake?", "Bread keeps longer in a linen bag than in the refrigerator."),
    ("Who repaired the bridge?", "After the flood of 1952, army engineers rebuilt the bridge in eleven days."),
)
LARGEST_PROBE_ERROR = 0.25  # relative; sound int8 stays well below, and saturated kernels go far above


def built_folder(model: Model, settings: Settings) -> Path:
    """Where the built model is, or will be."""
    name = fingerprint(model, settings.models_dir)
    if model.adapter:
        name += f"-{adapter_digest(model.adapter)}"
    return settings.cache_dir / f"encoders-{BUILD_FORMAT}" / name


@cache
def adapter_digest(adapter: Path) -> str:
    """A name for these very weights, so that a retrained judge is built afresh."""
    return hashlib.sha256(adapter.read_bytes()).hexdigest()[:12]


def load_network(model: Model, settings: Settings, progress: Progress, threads: int) -> Network:
    """The model from the cache. It is built first if it is missing or damaged."""
    folder = built_folder(model, settings)
    if network := _open(folder, model, threads):
        return network
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with file_lock(folder.with_name(f"{folder.name}.lock"), f"the model {model.name}"):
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
    return Network(folder, model.window, threads)


def _open(folder: Path, model: Model, threads: int) -> Network | None:
    try:
        return Network(folder, model.window, threads)
    except Exception:  # neither library gives its errors a class of their own
        return None


def _build(model: Model, files: dict[str, Path], folder: Path) -> None:
    """Build in a folder apart, so that no other process opens half a model."""
    from safetensors import SafetensorError

    partial = folder.with_name(f"{folder.name}.partial")
    partial.mkdir(exist_ok=True)
    shutil.copyfile(files["tokenizer.json"], partial / "tokenizer.json")
    try:
        config = json.loads(files["config.json"].read_text(encoding="utf-8-sig"))
        _build_graph(model, config, files[WEIGHTS], partial)
    except (SafetensorError, ValueError, KeyError) as error:
        place = files[WEIGHTS].parent
        raise QuothError(f"The files in {place} are damaged ({error}). Remove them and fetch them again.") from None
    shutil.rmtree(folder, ignore_errors=True)
    partial.replace(folder)


def _build_graph(model: Model, config: dict[str, Any], checkpoint: Path, folder: Path) -> None:
    """The quickest sound graph. 8-bit kernels can overflow on x86 processors without VNNI; 7-bit weights cannot."""
    from safetensors.numpy import load_file

    from quoth.models.bert_graph import build_bert
    from quoth.models.deberta_graph import build_deberta

    stored = load_file(checkpoint).items()
    weights = {re.sub(r"^(?:bert|roberta|deberta)\.", "", name): value.astype(np.float32) for name, value in stored}
    if model.adapter:
        _apply(load_file(model.adapter), weights)
    if model.head == "check":  # a few of its activations are so large that int8 would change its verdicts
        _write(folder, lambda values: build_deberta(config, weights, model.window, 32, values))
        return

    def probe(bits: int) -> np.ndarray:
        _write(folder, lambda values: build_bert(config, weights, model.head, bits, values))
        network = Network(folder, model.window)
        return np.concatenate([network.run(network.pair_windows(*pair)[0]).ravel() for pair in PROBES])

    expected = probe(32)
    if not any(
        np.linalg.norm(probe(bits) - expected) <= LARGEST_PROBE_ERROR * np.linalg.norm(expected) for bits in (8, 7)
    ):
        probe(32)


def _apply(adapter: dict[str, np.ndarray], weights: dict[str, np.ndarray]) -> None:
    """Add what training learnt: a head, and for some layers an update that is stored as two thin matrices."""
    exact = {name: value.astype(np.float32) for name, value in adapter.items()}
    for name, value in exact.items():
        layer, _, part = name.rpartition(".")
        if part == "up":
            weights[f"{layer}.weight"] += value @ exact[f"{layer}.down"]
        elif part != "down":
            weights[name] = value


def _write(folder: Path, build: "Callable[[BinaryIO], ModelProto]") -> None:
    from quoth.models.onnx_builder import VALUES

    with (folder / VALUES).open("wb") as values:
        (folder / "model.onnx").write_bytes(build(values).SerializeToString())
