"""Finding a model's original files: in the user's folder, or on the Hugging Face hub."""

import hashlib
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from quoth.errors import QuothError
from quoth.models.catalogue import Model
from quoth.progress import Progress

WEIGHTS = "model.safetensors"
FILES = ("config.json", "tokenizer.json", WEIGHTS)


def local_files(model: Model, models_dir: Path) -> dict[str, Path]:
    """The model's files under `models_dir`, in a folder named with or without its publisher."""
    for name in (model.name, model.slug, model.name.split("/")[-1]):
        files = {file: models_dir / name / file for file in FILES}
        if all(path.is_file() for path in files.values()):
            return files
    raise QuothError(
        f"{model.name} is not in {models_dir}. Put its {', '.join(FILES)} in {models_dir / model.name}, "
        "or unset models_dir to download it."
    )


def fingerprint(model: Model, models_dir: Path | None) -> str:
    """A name for these very weights, since a folder may hold a retrained model under the usual name."""
    if models_dir is None:
        return f"{model.slug}-{model.revision[:12]}"
    path = local_files(model, models_dir)[WEIGHTS]
    with path.open("rb") as weights:
        weights.seek(path.stat().st_size // 2)
        return f"{model.slug}-{hashlib.sha256(weights.read(1 << 20)).hexdigest()[:12]}"


def hub_files(model: Model, progress: Progress) -> dict[str, Path]:
    """The model's files from the hub's cache, downloading those that are not there yet."""
    import huggingface_hub as hub

    cached = {file: hub.try_to_load_from_cache(model.name, file, revision=model.revision) for file in FILES}
    if all(isinstance(path, str) for path in cached.values()):
        return {file: Path(str(path)) for file, path in cached.items()}
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        size = hub.get_hf_file_metadata(hub.hf_hub_url(model.name, WEIGHTS, revision=model.revision)).size or 1
        report = partial(progress, f"Downloading {model.name} ({size / 1e6:.0f} MB)")
        report(0, size)
        counter = _byte_counter(lambda done: report(min(done, size - 1), size))
        files = {
            file: Path(hub.hf_hub_download(model.name, file, revision=model.revision, tqdm_class=counter))
            for file in FILES
        }
        report(size, size)
    except Exception as error:  # the hub client raises its own, httpx's and the system's
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise QuothError(
            f"Cannot download {model.name}: {cause}. Go online and run `quoth doctor --fetch`, "
            "or set QUOTH_MODELS_DIR to a folder that holds the models."
        ) from None
    return files


def _byte_counter(tell: Callable[[int], None]) -> Any:
    """A stand-in for the hub client's progress bar, which draws nothing and tells how many bytes have come."""
    from tqdm import tqdm

    class Counter(tqdm):  # type: ignore[misc]
        def __init__(self, **given: Any) -> None:
            super().__init__(**{**given, "disable": True})

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            tell(max(int(self.n), 1))

    return Counter
