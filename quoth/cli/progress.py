"""A progress bar on standard error; in a pipe, a plain line for each long job."""

import shutil
import sys
import threading
import time

from quoth.cli.render import safe
from quoth.progress import Progress

PATIENCE = 0.5  # seconds of work before anything is shown
BAR_WIDTH = 24


def terminal_progress() -> Progress:
    """Progress for a command."""
    return _Bar()


class _Bar:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._started: dict[str, float] = {}
        self._shown: set[str] = set()

    def __call__(self, label: str, done: int, total: int) -> None:
        with self._lock:
            elapsed = time.monotonic() - self._started.setdefault(label, time.monotonic())
            # A job of a few long steps, such as a download, would otherwise be over before it is named.
            due = elapsed > PATIENCE or label.startswith(("Downloading", "Preparing"))
            if done >= total:
                del self._started[label]
                if label in self._shown and sys.stderr.isatty():
                    self._write("\r\x1b[K")
                self._shown.discard(label)
            elif due:
                self._show(label, done, total, elapsed)

    def _show(self, label: str, done: int, total: int, elapsed: float) -> None:
        if sys.stderr.isatty():
            filled = BAR_WIDTH * done // total
            left = f", {elapsed * (total - done) / done:.0f} s left" if done and total > 10 else ""
            line = f"{safe(label)} {'█' * filled}{'░' * (BAR_WIDTH - filled)} {done}/{total}{left}"
            self._write(f"\r\x1b[K{line[: shutil.get_terminal_size().columns - 1]}")
        elif label not in self._shown:
            self._write(f"{safe(label)}...\n")
        self._shown.add(label)

    def _write(self, text: str) -> None:
        print(text, end="", file=sys.stderr, flush=True)
