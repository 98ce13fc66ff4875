"""What the index is doing, for a progress bar and for whoever asks."""

from collections.abc import Iterator
from contextlib import contextmanager

from quoth.progress import Progress


class Activity:
    """Passes progress on, and remembers it while the work lasts."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._running: dict[object, tuple[str, int, int]] = {}

    @property
    def now(self) -> tuple[str, int, int] | None:
        """The label, the count done and the total of the work that began last."""
        return next(reversed([*self._running.values()]), None)

    @contextmanager
    def reporting(self, *, quietly: bool = False) -> Iterator[Progress]:
        """The callback for one piece of work. Quiet work is remembered but not passed on."""

        def report(label: str, done: int, total: int) -> None:
            self._running[report] = (label, done, total)
            if not quietly:
                self._progress(label, done, total)

        try:
            yield report
        finally:
            self._running.pop(report, None)
