"""Keeping a run's cases and reports out of the corpus that it measures, since they hold the answers."""

import re
from collections.abc import Iterable
from pathlib import Path

from quoth.index.several_folders import corpus_folder
from quoth.settings import Settings


def among_documents(paths: Iterable[Path], settings: Settings) -> list[Path]:
    """Those of the files that the corpus would read."""
    inside = {path for path in map(Path.resolve, paths) if _folder_of(path, settings)}
    if not inside or not all(folder.exists() for folder in settings.folders):
        return []
    return sorted(inside & {Path(file.path) for file in corpus_folder(settings).scan().files.values()})


def without(paths: Iterable[Path], settings: Settings) -> Settings:
    """The settings, with a pattern for each of these files of the corpus, whatever signs its name has."""
    names = (path.relative_to(folder).as_posix() for path in paths if (folder := _folder_of(path, settings)))
    patterns = ("/" + re.sub(r"[\\*?\[\] ]", r"\\\g<0>", name) for name in names)
    return settings.model_copy(update={"exclude": (*settings.exclude, *patterns)})


def _folder_of(path: Path, settings: Settings) -> Path | None:
    return next((folder for folder in settings.folders if folder in path.parents), None)
