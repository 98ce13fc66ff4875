"""A corpus of several folders, listed as one. They share an index, so their passages are ranked together."""

from pathlib import Path

from quoth.documents.files.discovery import Folder, Listing
from quoth.settings import Settings
from quoth.storable import storable


class SeveralFolders:
    """Names each file by its path from the folder that holds them all. Nothing else in that folder is looked at."""

    def __init__(self, settings: Settings) -> None:
        self._root = settings.corpus
        self._folders = {path: _folder(path, settings) for path in settings.folders}

    def scan(self) -> Listing:
        """The corpus as it is now. Raises `QuothError` if any of its folders is missing or closed to us."""
        whole = Listing()
        for path, folder in self._folders.items():
            listing = folder.scan()
            steps = (path if path.is_dir() else path.parent).relative_to(self._root).parts
            prefix = "".join(f"{storable(step)}/" for step in steps)
            whole.files |= {prefix + source: stat for source, stat in listing.files.items()}
            whole.skipped |= {prefix + source: reason for source, reason in listing.skipped.items()}
            whole.problems |= {prefix + source: reason for source, reason in listing.problems.items()}
            whole.looked_at += listing.looked_at
        return whole


def corpus_folder(settings: Settings) -> Folder | SeveralFolders:
    """What lists the files of the corpus that the settings name."""
    return SeveralFolders(settings) if settings.folders[1:] else _folder(settings.corpus, settings)


def _folder(path: Path, settings: Settings) -> Folder:
    return Folder(path, settings.home, settings.include, settings.exclude)
